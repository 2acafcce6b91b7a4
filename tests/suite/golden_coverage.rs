//! Goldens that show nothing of a frame, a node or a texture.

use serde_json::{Value, json};

use crate::project::{Project, WAVES};

const SETTINGS: &str = "size = '16x16'\n";

const CROSSFADE: &str = "precision highp float; varying vec2 uv;
uniform sampler2D before, after; uniform float amount;
void main() { gl_FragColor = mix(texture2D(before, uv), texture2D(after, uv), amount); }";

fn create_project(files: &[(&str, &str)]) -> Project {
    Project::new(&[&[("pixelproof.toml", SETTINGS)], files].concat())
}

fn create_shader(color: &str) -> String {
    format!(
        "precision highp float; varying vec2 uv; uniform float gain, u_time;
        void main() {{ gl_FragColor = {color}; }}"
    )
}

/// A scene with a gradient, and `node` over it from line 5 on.
fn create_scene_project(node: &str) -> Project {
    let scene =
        format!("version = 1\nsize = [16, 16]\n[[node]]\neffect = 'a.frag'\n[[node]]\n{node}\n");
    create_project(&[("a.frag", WAVES), ("s.toml", &scene)])
}

fn get_inconclusive_details(json: &Value) -> String {
    let checks = json["checks"].as_array().unwrap().iter();
    let inconclusive = checks.filter(|check| check["outcome"] == "inconclusive");
    inconclusive.map(|check| check["details"].to_string()).collect()
}

#[test]
fn accept_names_a_texture_that_an_unset_uniform_hides() {
    let project = create_project(&[("a.frag", CROSSFADE)]);
    let details = get_inconclusive_details(&project.run("test --accept", 3));
    assert!(details.contains("texture `after`") && details.contains("--set amount="), "{details}");
    assert!(!details.contains("`before`"), "{details}");
    assert_eq!(project.run("test", 0)["counts"], json!({ "pass": 2 }));

    let set_amount = |amount| {
        project.write("pixelproof.toml", format!("{SETTINGS}test.'a.frag'.set.amount = {amount}"))
    };
    set_amount(0.0);
    project.run("test --accept", 0);
    set_amount(0.5);
    project.run("test --accept", 0);
    project.write("a.frag", CROSSFADE.replace("texture2D(after, uv)", "vec4(1, 0, 1, 1)"));
    project.run("test", 1);
}

#[test]
fn accept_names_a_texture_that_a_cocos_default_hides() {
    for (default, hidden) in [(0, "after"), (1, "before")] {
        let effect = crate::unset_inputs::create_cocos_effect(
            &format!("amount: {{ value: {default} }}"),
            "uniform sampler2D before, after; uniform Values { float amount; };",
            "mix(texture(before, uv), texture(after, uv), amount) * uv.xyxy",
        );
        let json = create_project(&[("a.effect", &effect)]).run("test --accept", 3);
        let details = get_inconclusive_details(&json);
        assert!(
            details.contains(&format!("texture `{hidden}`")) && details.contains("--set amount="),
            "{details}"
        );
    }
}

#[test]
fn accept_names_a_late_node_and_a_time_that_shows_it() {
    let red = "color = '#f00'\nsize = 6";
    for node in [
        format!("{red}\nopacity = {{ from = 0, to = 1, duration = 0.5, delay = 1 }}"),
        format!(
            "{red}\nposition = {{ from = [-90, 0], to = [90, 0], duration = 0.2, delay = 50 }}"
        ),
        format!(
            "{red}\nposition = {{ from = [-300, 0], to = [700, 0], duration = 1, delay = 10 }}"
        ),
        "effect = 'a.frag'\nscale = { from = 0, to = 0.5, duration = 1, delay = 3 }".to_owned(),
    ] {
        let project = create_scene_project(&node);
        let details = get_inconclusive_details(&project.run("test s.toml --accept", 3));
        assert!(details.contains("the node on line 5"), "{node}: {details}");
        project.run("test s.toml", 0);
        let time = details.split("shows at ").nth(1).unwrap().split(' ').next().unwrap();
        project.write("pixelproof.toml", format!("{SETTINGS}times = [0, {time}]"));
        project.run("test s.toml --accept", 0);
        // The golden at the other time still counts.
        project.run("test s.toml@0 --accept", 0);
    }
}

#[test]
fn accept_ignores_disabled_nodes_and_copies_of_a_visible_node() {
    for node in [
        "color = '#f00'\nvisible = false",
        "color = '#f00'\nsize = 4\ncopies = 9\nspacing = 8\nposition = { from = [0, 0], to = [30, 0], duration = 9 }",
    ] {
        create_scene_project(node).run("test s.toml --accept", 0);
    }
}

#[test]
fn goldens_that_all_show_nothing_never_pass() {
    for (color, expected) in [
        ("vec4(uv * gain, 0.5, 1.0)", "--set gain="),
        ("vec4(uv * step(2.0, u_time), 0.0, 1.0)", "shows at 2.6 s"),
        ("vec4(1.0); discard", "nothing is drawn"),
    ] {
        let project = create_project(&[("a.frag", &create_shader(color))]);
        let json = project.run("test --accept", 3);
        assert_eq!(json["counts"], json!({ "accepted": 2, "inconclusive": 1 }));
        let json = project.run("test", 3);
        assert_eq!(json["counts"], json!({ "inconclusive": 2 }));
        assert!(get_inconclusive_details(&json).contains(expected), "{json}");
    }
}

#[test]
fn goldens_that_are_flat_by_design_or_only_at_first_pass() {
    for color in ["vec4(0.0, 0.0, 0.0, 1.0)", "vec4(0.5 + gain)", "vec4(uv * u_time, 0.0, 1.0)"] {
        let project = create_project(&[("a.frag", &create_shader(color))]);
        project.run("test --accept", 0);
        project.run("test", 0);
        project.run("test a.frag@0", 0);
    }
}

#[test]
fn checker_golden_rejects_a_frame_that_an_unset_uniform_flattens() {
    use pixelproof::testing::{Checker, Outcome};
    let project = create_project(&[("a.frag", &create_shader("vec4(uv * gain, 0.5, 1.0)"))]);
    let scene =
        pixelproof::input::open(project.path("a.frag").to_str().unwrap(), &Default::default());
    let scene = scene.unwrap().with_size("8x8".parse().unwrap());
    let checker = Checker { accept: true, ..Checker::default() };
    assert_eq!(
        checker.golden("a", &project.path("a.png"), &scene, 0.0).outcome,
        Outcome::Inconclusive
    );
    assert!(project.path("a.png").exists());
}

#[test]
fn accept_reports_nothing_for_built_in_effects_and_example_scenes() {
    let directories = ["examples/scenes", "examples/scenes/pitfalls"];
    let paths = directories.into_iter().flat_map(|directory| std::fs::read_dir(directory).unwrap());
    let scenes = paths
        .map(|entry| std::path::absolute(entry.unwrap().path()).unwrap().display().to_string())
        .filter(|path| path.ends_with(".toml"));
    let inputs = scenes.chain(pixelproof::effects::names().map(str::to_owned));
    let tests: String = inputs
        .enumerate()
        .map(|(index, input)| format!("test.t{index}.input = '{input}'\n"))
        .collect();
    // `paint` draws nothing in its first second, so its default goldens really are blank.
    let tests = tests.replace(".input = 'paint'", " = { input = 'paint', times = [3] }");
    let project = Project::new(&[("pixelproof.toml", &format!("size = '48x48'\n{tests}"))]);
    assert!(project.run("test --accept", 0)["counts"]["accepted"].as_u64().unwrap() > 60);
}

#[test]
fn accept_names_a_texture_that_shows_only_between_two_constant_times() {
    let shader = CROSSFADE.replace("float amount", "float u_time");
    let shader = shader.replace("amount", "float(u_time > 2.0 && u_time < 2.5)");
    let json = create_project(&[("a.frag", &shader)]).run("test --accept", 3);
    let details = get_inconclusive_details(&json);
    assert!(details.contains("`after`") && details.contains("shows at 2.25 s"), "{details}");
}

#[test]
fn accept_names_an_unset_mix_weight() {
    for (weight, status) in
        [("gain", 3), ("smoothstep(0.6, 0.9, gain)", 3), ("0.5 + gain", 0), ("uv.x + gain", 0)]
    {
        let shader = create_shader(&format!("mix(uv.xyxy, uv.yxxy, {weight})"));
        let project = create_project(&[("a.frag", &shader)]);
        let details = get_inconclusive_details(&project.run("test --accept", status));
        assert_eq!(details.contains("--set gain="), status == 3, "{details}");
        project.write("pixelproof.toml", format!("{SETTINGS}test.'a.frag'.set.gain = 0"));
        project.run("test --accept", 0);
    }
}
