//! Goldens that release 0.1.0 stored under rendering rules 1, checked under today's rules.

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::project::Project;

const FIXTURE_DIRECTORY: &str = "tests/suite/rules_1";

const UNAFFECTED: [&str; 5] =
    ["plain.frag", "plain-toy.frag", "plain-centroid.frag", "plain.effect", "plain.toml"];

fn copy_fixture() -> Project {
    let project = Project::new(&[]);
    for entry in WalkDir::new(FIXTURE_DIRECTORY) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(FIXTURE_DIRECTORY).unwrap().to_str().unwrap();
            project.write(name, std::fs::read(&path).unwrap());
        }
    }
    project
}

fn list_rule_changes(check: &Value) -> Vec<&str> {
    let details = check["details"].as_array().unwrap().iter();
    details.filter_map(|detail| detail.as_str()?.strip_prefix("rule change: ")).collect()
}

#[test]
fn unaffected_golden_passes_until_its_shader_changes_by_one_code() {
    let (project, line) = (copy_fixture(), format!("test {}", UNAFFECTED.join(" ")));
    assert_eq!(project.run(&line, 0)["counts"], json!({ "pass": 5 }));
    for name in UNAFFECTED {
        project
            .write(name, String::from_utf8(project.read(name)).unwrap().replace("0.25", "0.254"));
    }
    let json = project.run(&line, 1);
    assert_eq!(json["counts"], json!({ "changed": 5 }));
    assert!(
        json["checks"].as_array().unwrap().iter().all(|check| list_rule_changes(check).is_empty())
    );
}

#[test]
fn affected_golden_names_its_rule_change_and_can_be_accepted() {
    let project = copy_fixture();
    for (name, outcome, status, keyword) in [
        ("canvas.frag", "obsolete", 1, "glslCanvas"),
        ("centroid.toml", "obsolete", 1, "centroid"),
        ("channel.frag", "obsolete", 1, "Shadertoy channels"),
        ("clip-range.effect", "obsolete", 1, "built-in uniforms"),
        ("concave.toml", "obsolete", 1, "concave"),
        ("exif.toml", "obsolete", 1, "EXIF"),
        ("offset.toml", "obsolete", 1, "texel offsets"),
        // It moves blue by one code, as a correct GPU may.
        ("sample-rate.frag", "outdated", 0, "iSampleRate"),
    ] {
        let check = &project.run(&format!("test {name}"), status)["checks"][0];
        assert_eq!(check["outcome"], outcome, "{name}");
        let changes = list_rule_changes(check);
        assert!(matches!(changes[..], [change] if change.contains(keyword)), "{name}: {changes:?}");
        assert!(check["details"].to_string().contains("--accept"), "{name}");
        project.run(&format!("test {name} --accept"), 0);
        assert_eq!(project.run(&format!("test {name}"), 0)["counts"], json!({ "pass": 1 }));
    }
}

fn replace_text(project: &Project, name: &str, from: &str, to: &str) {
    project.write(name, String::from_utf8(project.read(name)).unwrap().replace(from, to));
}

#[test]
fn accept_updates_the_rules_of_an_identical_golden() {
    let project = copy_fixture();
    // The macro makes a rule change apply, and moves no pixel.
    replace_text(&project, "plain.frag", "void main", "#define UNUSED __LINE__\nvoid main");
    assert_eq!(project.run("test plain.frag --accept", 0)["counts"], json!({ "accepted": 1 }));
    assert_eq!(project.run("test plain.frag --accept", 0)["counts"], json!({ "pass": 1 }));
    replace_text(&project, "plain.frag", "0.25", "0.254");
    assert_eq!(project.run("test plain.frag", 1)["counts"], json!({ "changed": 1 }));
}

#[test]
fn comments_and_glsl_do_not_count_as_cocos_state() {
    let project = copy_fixture();
    let code = "{ float stage = 2.0 / 512.0; /* __LINE__ */ return vec4(uv, 0.25 + stage, 1.0); }";
    replace_text(&project, "plain.effect", "{ return vec4(uv, 0.25, 1.0); }", code);
    replace_text(&project, "plain.effect", "fs:frag", "fs:frag # priority");
    assert_eq!(project.run("test plain.effect", 1)["counts"], json!({ "changed": 1 }));
    for state in ["priority: 1", "depthStencilState: { depthFunc: 515 }"] {
        replace_text(&project, "plain.effect", "# priority", &format!("\n      {state}"));
        assert_eq!(project.run("test plain.effect", 0)["counts"], json!({ "outdated": 1 }));
        replace_text(&project, "plain.effect", &format!("\n      {state}"), "# priority");
    }
}

#[test]
fn mismatched_capture_names_the_applicable_rule_change() {
    let project = copy_fixture();
    project.write("captures/canvas.frag@0.png", project.read("golden/canvas.frag@0.png"));
    let check = &project.run("test canvas.frag --accept", 1)["checks"][1];
    assert_eq!(check["outcome"], "mismatch");
    assert!(matches!(list_rule_changes(check)[..], [change] if change.contains("glslCanvas")));
    assert!(check["details"].to_string().contains("capture it again"));
}
