//! Frames that are flat only because an input was never set.

use crate::project::Project;

const SIZE: &str = "--size 16x12";

fn create_shader(declarations: &str, color: &str) -> String {
    format!(
        "precision highp float; varying vec2 uv; {declarations}\nvoid main() {{ gl_FragColor = {color}; }}"
    )
}

pub fn create_cocos_effect(properties: &str, declarations: &str, color: &str) -> String {
    format!(
        "CCEffect %{{\n  techniques:\n  - passes:\n    - vert: vs:vert\n      frag: fs:frag\n      properties: {{ {properties} }}\n}}%
CCProgram vs %{{\n precision highp float;\n #include <cc-global>\n in vec3 a_position; in vec2 a_texCoord; out vec2 uv;
 vec4 vert() {{ uv = a_texCoord; return cc_matViewProj * vec4(a_position, 1.0); }}\n}}%
CCProgram fs %{{\n precision highp float; in vec2 uv;\n {declarations}\n vec4 frag() {{ return {color}; }}\n}}%"
    )
}

/// Compares the exact frame of `input` with itself, and returns the `unset-input` messages.
#[track_caller]
fn diff_exact_frame(project: &Project, input: &str, expected_status: i32) -> String {
    project.run(&format!("render {input} {SIZE} -o frame.png"), 0);
    let json = project.run(&format!("diff {input} frame.png {SIZE}"), expected_status);
    let causes = json["causes"].as_array().unwrap().iter();
    let unset = causes.filter(|cause| cause["kind"] == "unset-input");
    unset.map(|cause| cause["message"].as_str().unwrap()).collect()
}

#[test]
fn diff_names_exactly_the_required_uniforms() {
    let declarations = "uniform vec4 tint; uniform float gain, fade, offset; uniform bool hidden;";
    for (color, required) in [
        ("vec4(uv + offset, 0.5, 1.0) * tint", &["tint"][..]),
        ("vec4(uv, 0.5, 1.0) * tint * gain", &["gain", "tint"]),
        ("hidden ? vec4(0.0) : vec4(uv * gain * (1.0 - fade), 0.0, 1.0)", &["gain"]),
        ("vec4(mix(vec2(0.7), uv, step(3.0, gain)), 0.2, 1.0)", &["gain"]),
        ("vec4(uv * gain, 0.0, uv.x)", &["gain"]),
        ("tint", &["tint"]),
    ] {
        let project = Project::new(&[("a.frag", &create_shader(declarations, color))]);
        let message = diff_exact_frame(&project, "a.frag", 3);
        let named = ["fade", "gain", "hidden", "offset", "tint"]
            .into_iter()
            .filter(|name| message.contains(&format!("--set {name}=")));
        assert_eq!(named.collect::<Vec<_>>(), required, "{message}");
        let suggested_options = message.split("try `").nth(1).unwrap().split('`').next().unwrap();
        diff_exact_frame(&project, &format!("a.frag {suggested_options}"), 0);
    }
}

#[test]
fn diff_passes_frames_that_are_flat_by_design_or_by_choice() {
    for (color, options) in [
        ("vec4(0.2, 0.4, 0.6, 1.0)", ""),
        ("vec4(0.2 + tint.r, 0.4, 0.6, 1.0)", ""),
        ("vec4(uv, 0.5, 1.0) * tint", " --set tint=0,0,0,0"),
        ("vec4(uv, 0.5, 1.0) + tint", ""),
    ] {
        let project = Project::new(&[("a.frag", &create_shader("uniform vec4 tint;", color))]);
        assert_eq!(diff_exact_frame(&project, &format!("a.frag{options}"), 0), "");
    }
}

#[test]
fn diff_detects_cocos_placeholders() {
    let (sampler, block) = ("uniform sampler2D albedo;", "uniform Values { float gain; };");
    let scaled = "vec4(uv * gain, 0.5, 1.0)";
    for (properties, declarations, color, status, expected) in [
        ("albedo: { value: white }", sampler, "texture(albedo, uv)", 3, "--texture albedo=FILE"),
        ("albedo: { value: grey }", sampler, "texture(albedo, uv)", 3, "--texture albedo=FILE"),
        ("albedo: { value: white }", sampler, "texture(albedo, uv) * uv.xyxy", 0, ""),
        ("", block, scaled, 3, "--set gain="),
        ("gain: { value: 0 }", block, scaled, 0, ""),
    ] {
        let effect = create_cocos_effect(properties, declarations, color);
        let message = diff_exact_frame(&Project::new(&[("a.effect", &effect)]), "a.effect", status);
        assert!(message.contains(expected), "{properties}: {message}");
    }
}

#[test]
fn diff_detects_an_unset_material_in_a_varied_frame() {
    let scene = "version = 1\nsize = [16, 12]\n[[node]]\neffect = 'ramp.frag'\n\
        [[node]]\neffect = 'glow.frag'\nsize = 8\nblend = 'add'\n";
    let project = Project::new(&[
        ("ramp.frag", &create_shader("", "vec4(uv, 0.0, 1.0)")),
        ("glow.frag", &create_shader("uniform float gain;", "vec4(uv * gain, 0.0, 1.0)")),
        ("scene.toml", scene),
    ]);
    let message = diff_exact_frame(&project, "scene.toml", 3);
    assert!(
        message.contains("material `glow`") && message.contains("--set glow.gain="),
        "{message}"
    );
    diff_exact_frame(&project, "scene.toml --set glow.gain=0.5", 0);
    project
        .write("scene.toml", format!("{scene}values.gain = {{ from = 0, to = 1, duration = 1 }}"));
    assert_eq!(diff_exact_frame(&project, "scene.toml", 0), "");
}

#[test]
fn diff_passes_a_feature_too_thin_for_the_downscaled_frame() {
    let color = "vec4(vec2(gl_FragCoord.x == 90.5) + uv * gain, 0.0, 1.0)";
    let project = Project::new(&[("a.frag", &create_shader("uniform float gain;", color))]);
    project.run("render a.frag --size 100x4 -o frame.png", 0);
    let json = project.run("diff a.frag frame.png --size 100x4 --profile exact", 0);
    assert_eq!(json["verdict"], "pass");
}

#[test]
fn diff_finds_values_from_constants_and_formats_them_by_type() {
    for (ty, condition, expected) in [
        ("int", "x == 2", "x=2`"),
        ("int", "x > 6 && x < 8", "x=7`"),
        ("int", "x != 0", "x=1`"),
        ("bool", "x", "x=true`"),
        ("float", "x >= 50.0", "x=50`"),
        ("float", "x < 0.0", "x=-"),
        ("float", "x > 200.0 + uv.y", "x=201`"),
    ] {
        let color = format!("{condition} ? uv.xyxy : vec4(1.0)");
        let project =
            Project::new(&[("a.frag", &create_shader(&format!("uniform {ty} x;"), &color))]);
        let message = diff_exact_frame(&project, "a.frag", 3);
        assert!(message.contains(&format!("--set {expected}")), "{condition}: {message}");
    }
}

#[test]
fn diff_detects_a_blended_sprite_that_an_unset_tint_makes_black() {
    let scene = "version = 1\nsize = [16, 12]\nbackground = '#345'\n\
        node = [{ effect = 'a.frag', blend = 'alpha' }]";
    for (color, status) in [("vec4(uv.xyx * tint, uv.x)", 3), ("vec4(tint, uv.x)", 0)] {
        let shader = create_shader("uniform vec3 tint;", color);
        let project = Project::new(&[("a.frag", &shader), ("s.toml", scene)]);
        assert_eq!(diff_exact_frame(&project, "s.toml", status).contains("tint="), status == 3);
        project.run("test s.toml --accept", status);
    }
}
