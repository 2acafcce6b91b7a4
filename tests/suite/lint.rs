//! `pixelproof lint`. In each shader here, a line that should have a finding ends in `//! KIND`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::cli::{expect, json, run_with};

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Checks that the findings are just those that `text` marks, and returns them.
#[track_caller]
fn check(name: &str, text: &str) -> Vec<Value> {
    let marks = (1..).zip(text.lines()).filter_map(|(line, text)| {
        Some((line, text.split_once("//! ").or(text.split_once("#! "))?.1.trim()))
    });
    let marks: Vec<(u64, &str)> = marks.collect();
    let report =
        json(&folder_with(&[(name, text)]), &format!("lint {name}"), i32::from(!marks.is_empty()));
    let findings = report["findings"].as_array().unwrap();
    let found =
        findings.iter().map(|one| (one["line"].as_u64().unwrap(), one["kind"].as_str().unwrap()));
    assert_eq!(found.collect::<Vec<_>>(), marks, "{text}\n{report:#}");
    assert!(findings.iter().all(|one| one["file"] == name && one["fix"] != ""));
    findings.clone()
}

/// `body` has `p`, from -1 to 1 across the frame, and leaves its result in `shade`.
fn fragment(precision: &str, body: &str) -> String {
    format!(
        "precision {precision} float; varying vec2 uv; uniform float u_time, width, height;
        void main() {{ vec2 p = 2.0 * uv - 1.0; float shade = 0.0;
        {body}
        gl_FragColor = vec4(vec3(shade), 1.0); }}"
    )
}

#[track_caller]
fn check_body(body: &str) -> Vec<Value> {
    check("a.frag", &fragment("highp", body))
}

#[test]
fn faults_on_one_line_are_counted_together_and_come_with_a_pixel() {
    let found = check_body("shade = pow(p.x, 2.0) + pow(p.y, 2.0); //! undefined");
    let sample = &found[0]["sample"];
    assert_eq!((&sample["size"], &sample["count"]), (&"128x128".into(), &(128 * 96).into()));
    assert_eq!(sample["pixel"], serde_json::json!([0, 0]));
    assert_eq!(sample["operands"], serde_json::json!({ "x": -0.9921875, "y": 2.0 }));
}

#[test]
fn each_function_is_held_to_its_domain_and_a_nan_is_traced_to_its_start() {
    for body in [
        "float root = sqrt(p.x); //! nan\n shade = log(root + 1.0) * 0.5;",
        "shade = step(0.5, sqrt(p.x)); //! undefined",
        "shade = acos(2.0 * p.x); //! nan",
        "shade = normalize(max(p, 0.0)).x; //! nan",
        "shade = 0.1 / floor(p.x); //! undefined",
        "shade = float(7 / int(3.0 * p.x)) / 9.0; //! undefined",
        "shade = smoothstep(0.6, 0.4, length(p)); //! undefined",
        "shade = clamp(0.0, 1.0, p.x); //! undefined",
        "shade = atan(floor(p.y), floor(p.x)); //! undefined",
        "float big = exp(200.0 * p.x); //! nan\n shade = big / (big + 1.0);",
        "shade = pow(cos(u_time), 2.0); //! undefined",
    ] {
        check_body(body);
    }
}

#[test]
fn a_fault_that_is_guarded_or_never_shows_is_no_finding() {
    for body in [
        "if (dot(p, p) < 1.0) shade = sqrt(1.0 - dot(p, p));",
        "float root = sqrt(p.x); shade = p.x > 0.0 ? root : 0.5;",
        "shade = sqrt(p.x); if (p.x < 0.0) discard;",
        "shade = 1.0 / (1.0 + exp(200.0 * p.x));",
        "shade = atan(p.y, p.x) + normalize(p).x;",
        "float a; if (p.x > 0.0) a = 1.0; if (p.x > 0.5) shade = a * p.y;",
        "float s = sin(p.x), top = max(s, -2.0), a; if (top == s) a = floor(abs(p.y) + 0.9); shade = a + s;",
        "shade = smoothstep(height, width, p.x) / width;",
        "shade = fract(40.0 * p.x + u_time) * sin(90.0 * p.y);",
    ] {
        check_body(body);
    }
}

#[test]
fn ranges_find_a_base_that_only_rounding_makes_negative() {
    let rim = "float facing = normalize(vec3(0.02 * p, 1.0)).z;\n shade = pow(1.0 - facing, 0.3);";
    let found = check_body(&format!("{rim} //! possibly-undefined"));
    let sample = &found[0]["sample"];
    assert!(sample["operands"]["x"][0].as_f64().unwrap() < 0.0);
    assert!(sample["pixel"][0].as_u64().unwrap().abs_diff(64) < 12);
    check_body(&rim.replace("1.0 - facing", "max(1.0 - facing, 0.0)"));
}

#[test]
fn unset_variables_are_found_where_they_are_read() {
    check_body(
        "float sum;\n for (float i = 0.0; i < 9.0 * uv.x; i++)\n sum += 0.1; //! unset\n shade = 0.5 * uv.y; if (uv.x > 0.5) shade = sum;",
    );
    check_body("float a; if (p.x > 0.0) a = 1.0;\n shade = a * uv.y; //! unset");
    check("a.frag", "void main() {\n gl_FragColor.rgb = vec3(1.0); //! unset\n }");
    check("a.glsl", "void mainImage(out vec4 color, vec2 at) {\n color += 0.5; //! unset\n }");
}

#[test]
fn a_sine_hash_is_reported_once_and_not_where_its_noise_goes() {
    check_body(
        "float n = fract(sin(dot(floor(9.0 * p), vec2(12.3, 45.6))) * 23456.7); //! unstable-hash\n shade = fract(n * 99.0);",
    );
}

#[test]
fn mediump_time_decays_until_it_is_wrapped_in_highp() {
    let stripes = "shade = abs(2.0 * fract(2.0 * uv.x + 0.6 * u_time) - 1.0);";
    let found = check("a.frag", &fragment("mediump", &format!("{stripes} //! mediump-decay")));
    assert!((5.0..60.0).contains(&found[0]["sample"]["time"].as_f64().unwrap()));
    let mended = fragment("mediump", &stripes.replace("0.6 * u_time", "fract(0.6 * u_time)"));
    check("a.frag", &mended.replace("uniform float", "uniform highp float"));

    let folder = folder_with(&[("a.frag", &fragment("highp", stripes))]);
    expect(&folder, "lint a.frag", 0);
    assert!(expect(&folder, "lint a.frag --precision mediump", 1).out.contains("[mediump-decay]"));
    check(
        "a.frag",
        &fragment("mediump", "shade = length(300.0 * p) / 500.0; //! mediump-overflow"),
    );
}

#[test]
fn switches_that_a_host_defines_and_vertex_shaders_are_covered() {
    check_body("#if GLOW\n shade = pow(p.x, 2.0) * float(LEVEL + 1); //! undefined\n#endif");
    check(
        "a.vert",
        "attribute vec3 a_position; void main() {\n gl_Position = vec4(sqrt(a_position), 1.0); //! nan\n }",
    );
}

#[test]
fn comments_and_options_allow_findings() {
    let fault = "shade += pow(p.x, 2.0);";
    check_body(&format!(
        "{fault} // pixelproof: allow(unset, undefined)
        shade *= pow(p.y, 2.0); //! undefined
        // pixelproof: allow(undefined)
        shade += sqrt(p.x);"
    ));
    check_body(&format!("{fault}\n\n /* pixelproof: allow-file(undefined) */"));

    let text = fragment("highp", "shade = smoothstep(0.6, 0.4, p.x);");
    let folder =
        folder_with(&[("a,b.frag", &text), ("notes.toml", "a = 1"), ("part.glsl", "float x;")]);
    expect(&folder, "lint . --allow undefined", 0);
    assert!(expect(&folder, "lint . --fail-on error", 0).out.contains("1 warning in 1 file"));
    let out = expect(&folder, "lint . --github", 1).out;
    assert!(
        out.starts_with("::warning file=a%2Cb.frag,line=3,col=17,") && out.lines().count() == 2,
        "{out}"
    );
}

#[test]
fn a_broken_file_or_an_empty_folder_is_bad_input() {
    let folder = folder_with(&[
        ("a.frag", "void main() { PI; }"),
        ("b.frag", &fragment("highp", "shade = sqrt(p.x);")),
    ]);
    let report = json(&folder, "lint .", 2);
    assert_eq!(["findings", "failures"].map(|key| report[key].as_array().unwrap().len()), [1, 1]);
    expect(&folder_with(&[]), "lint .", 2);
    expect(&folder, "lint b.frag --allow nonsense", 2);
}

#[test]
fn the_reference_shaders_and_the_built_in_effects_are_clean() {
    let names: Vec<_> = pixelproof::effects::names().collect();
    let line = format!("lint reference/shaders {}", names.join(" "));
    let outcome = run_with(env!("CARGO_MANIFEST_DIR").as_ref(), &line, &[]);
    assert_eq!(outcome.status, 0, "{}{}", outcome.out, outcome.errors);
}

const EFFECT: &str = "CCEffect %{
  techniques:
  - name: plain
    passes:
    - vert: vs:vert
      frag: fs:frag
      blendState:
        targets:
        - blend: true
          blendSrc: src_aplha #! misspelt
          blendDts: one #! misspelt
      properties: &shared
        glow: { value: 0.5 }
        raduis: { value: 0.5 } #! misspelt
        spare: { value: 1 } #! unused-property
        alphaThreshold: { value: 0.5 } #! unused-property
  - name: fancy
    passes:
    - { vert: 'vs:vert', frag: 'fs:frag', properties: *shared }
    - { vert: 'vs:vert', frag: 'fs:rim', depthStencilState: { depthTest: false } }
}%
CCProgram vs %{
  precision highp float;
  #include <builtin/uniforms/cc-global>
  in vec3 a_position; in vec2 a_texCoord; out vec2 uv;
  vec4 vert() { uv = a_texCoord; return cc_matViewProj * vec4(a_position, 1); }
}%
CCProgram fs %{
  precision highp float;
  #include <builtin/internal/alpha-test>
  in vec2 uv;
  uniform float loose; //! creator-3
  uniform Params {
    float glow;
    vec4 tint; //! creator-3
    float radius, spare;
  };
  vec4 frag() {
    float shade = glow / radius;
    #if USE_RINGS
      for (float i = 0.0; i < radius; i++) shade += 0.1; //! webgl-1
      #if USE_SOFT
        shade *= pow(uv.x - 0.5, 2.0); //! undefined
      #endif
    #endif
    #if USE_BITS
      shade *= float(int(uv.x * 9.0) & 1); //! webgl-1
    #endif
    return tint * shade;
  }
  vec4 rim() {
    #if USE_OLD
      return missing; //! broken-variant
    #endif
    return vec4(sqrt(uv.y - 0.5)); //! nan
  }
}%";

#[test]
fn a_cocos_effect_is_checked_in_every_technique_pass_and_switch() {
    let found = check("a.effect", &EFFECT.replace('\n', "\r\n"));
    assert_eq!(found[2]["fix"], "did you mean `radius`?");
    assert_eq!(found[found.len() - 1]["options"][0], "--define technique=fancy");
}

#[test]
fn a_material_may_only_name_what_its_effect_has() {
    let material = r#"{ "_effectAsset": { "__uuid__": "e-1" },
        "_props": [{ "glow": 0.2, "tint": { "__type__": "cc.Color" },
            "glwo": 0.3 }] }"#;
    let meta = r#"{ "imported": true, "uuid": "e-1" }"#;
    let folder = folder_with(&[("a.effect", EFFECT), ("a.effect.meta", meta), ("a.mtl", material)]);
    let report = json(&folder, "lint a.mtl", 1);
    let own = report["findings"].as_array().unwrap().iter().filter(|one| one["file"] == "a.mtl");
    let own: Vec<_> =
        own.map(|one| format!("{} {} {}", one["line"], one["kind"], one["fix"])).collect();
    assert_eq!(own, [r#"3 "misspelt" "did you mean `glow`?""#]);
}

#[test]
fn a_bool_is_tried_both_ways() {
    let text = "precision highp float; varying vec2 uv; uniform bool on; void main() {
        if (on) gl_FragColor = vec4(sqrt(-uv.x)); //! nan
        else gl_FragColor = vec4(sqrt(-uv.y)); //! nan
    }";
    check("a.frag", text);
}

#[test]
fn a_mediump_variable_in_a_highp_shader_is_held_to_fp16() {
    check_body("mediump float x = p.x * 1e3;\n shade = sqrt(x * x) / 1e3; //! mediump-overflow");
}

#[test]
fn a_loop_that_stalls_in_fp16_is_a_finding() {
    let body =
        "for (float a = u_time; a < u_time + 2.5; a += 0.125) shade = 1.0; //! mediump-decay";
    check("a.frag", &fragment("mediump", body));
}

#[test]
fn an_error_in_either_stage_is_reported_as_what_it_is() {
    let vertex = "// once #version 300 es\nvoid main() { gl_Position = vec4(1); }";
    let twice = "const int PI = 3; const int PI = 3;\n#if FOG\n#endif\nvoid main() {}";
    let files = [
        ("a.frag", "void main() {}"),
        ("a.vert", "nonsense"),
        ("b.vert", vertex),
        ("c.frag", twice),
    ];
    let folder = folder_with(&files);
    expect(&folder, "lint b.vert", 0);
    for (name, cause) in [("a.frag", "a.vert:1"), ("c.frag", "declared twice")] {
        let report = json(&folder, &format!("lint {name}"), 2).to_string();
        assert!(report.contains(cause), "{report}");
    }
}
