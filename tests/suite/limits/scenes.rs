//! The limits of scene files and meshes.

use super::*;

#[track_caller]
fn assert_scene(counts: [usize; 2], cause: &str, body: impl Fn(usize) -> String) {
    assert_limit("a.toml", counts, cause, |n| format!("version = 1\n{}", body(n)));
}

#[track_caller]
fn assert_scene_refused(project: &Project, body: &str, cause: &str) {
    project.write("a.toml", format!("version = 1\n{body}"));
    assert_refused(project, "render a.toml -o out.png", cause);
}

#[test]
fn nodes_and_their_values_are_limited() {
    assert_limit("a.toml", [64 << 20, (64 << 20) + 1], "67108864 bytes", |n| {
        padded("version = 1", n)
    });
    assert_scene([999, 1000], "1000000 nodes", |n| {
        format!("node = [{{ copies = 1000, child = [{{ copies = {n} }}] }}]")
    });
    let keys = format!("{{ keys = [{}] }}", "[0, 1], ".repeat(1000));
    for node in [
        format!("[[node]]\nopacity = {keys}"),
        format!("[[node]]\nname = '{}'", "a".repeat(100_000)),
        format!(
            "material.m = {{ effect = 'ring', values.peak = {keys} }}\n[[node]]\nmaterial = 'm'\ncull = 'none'"
        ),
    ] {
        assert_scene([100, 23_000], "67108864 values", |n| format!("{node}\ncopies = {n}"));
    }
}

#[test]
fn depth_is_limited() {
    let chain = |n: usize, keys: &str| {
        (0..n)
            .map(|depth| format!("[[node{}]]\n{keys}\n", ".child".repeat(depth)))
            .collect::<String>()
    };
    assert_scene([80, 81], "80 deep", |n| chain(n, ""));
    assert_scene([8, 9], "8 deep", |n| {
        chain(n, "mask = 'inside'") + "child = [{ color = '#fff' }]"
    });
}

#[test]
fn passes_and_triangles_are_limited() {
    let passes = |size: &str, n| numbered(&format!("[[pass]]\nname = 'p@'\nsize = '{size}'\n"), n);
    assert_scene([255, 256], "256 passes", |n| passes("1x1", n));
    assert_scene([16, 17], "16777216 triangles", |n| {
        format!(
            "node = [{{ shape = 'plane', segments = [1024, 512], color = '#fff', visible = false, copies = {n} }}]"
        )
    });
    let project = Project::new(&[]);
    assert_scene_refused(&project, &passes("16384x16384", 2), "536870912 pixels");
    let layers = "size = [16384, 4096]\nnode = [{ color = '#fff', copies = 9000 }]";
    assert_scene_refused(&project, layers, "67108864 tiles");
}

#[test]
fn what_does_not_fit_in_memory_is_refused() {
    let shader = "uniform lowp float a[60000]; void main() { gl_FragColor = vec4(a[1]); }";
    let project = Project::new(&[("a.frag", shader)]);
    let draws = "node = [{ effect = 'a.frag', sway = true, copies = 10000 }]";
    for body in [draws, &format!("node = [{}]", "{a.a=1},".repeat(3 << 20))] {
        assert_scene_refused(&project, body, "not enough memory");
    }
}

#[test]
fn a_page_of_many_draw_calls_fits_in_memory() {
    let node = "{ copies = 100000, effect = 'twinkle', values.speed.random = [1, 2] }";
    let project = Project::new(&[("a.toml", &format!("version = 1\nnode = [{node}]"))]);
    let (status, printed) = capped(&project, "capture a.toml -o a.html");
    assert_eq!(status, 0, "{printed}");
}

#[test]
fn meshes_are_limited() {
    let project = Project::new(&[("short.bin", "000000000000")]);
    // Files this long are only holes, and take no room.
    for name in ["long.obj", "long.bin"] {
        std::fs::File::create(project.path(name)).unwrap().set_len((2 << 30) + 1).unwrap();
    }
    let refused = |mesh, cause| {
        assert_scene_refused(
            &project,
            &format!("node = [{{ mesh = '{mesh}', color = '#fff' }}]"),
            cause,
        );
    };
    refused("long.obj", "2147483648 bytes");
    for (count, buffer, cause) in
        [(3, "long", "2147483648 bytes"), (16_777_217, "short", "16777216")]
    {
        let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"componentType": 5126, "count": @, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0],
                "sparse": {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}}],
            "bufferViews": [{"buffer": 0, "byteLength": 12}], "buffers": [{"uri": "$.bin", "byteLength": 12}]}"#;
        project.write("a.gltf", gltf.replace('@', &count.to_string()).replace('$', buffer));
        refused("a.gltf", cause);
    }
}

#[test]
fn more_paint_schedules_than_fit_in_memory_are_refused() {
    let node = "[[node]]\neffect = 'paint'\ncopies = 2500\nvalues.seed.spread = [0, 2499]";
    assert_scene_refused(&Project::new(&[]), node, "`paint` schedule");
}

#[test]
fn a_trace_that_does_not_fit_in_memory_is_refused() {
    let steps = "s = sin(s) + 0.5;\n".repeat(2000);
    let shader = format!(
        "void main() {{ highp float s = gl_FragCoord.x; {steps} gl_FragColor = vec4(s); }}"
    );
    let scene = "version = 1\nsize = [4, 4]\nnode = [{ effect = 'a.frag', copies = 4000 }]";
    let project = Project::new(&[("a.frag", &shader), ("a.toml", scene)]);
    assert_refused(&project, "explain a.toml --pixel 1,1", "memory for a trace");
}
