//! `pixelproof test`, run as a user runs it.

use std::process::Stdio;
use std::time::Instant;

use pixelproof::image::RgbaImage;
use pixelproof::{Renderer, files, testing};
use serde_json::{Value, json};

use crate::project::{Project, WAVES};

const SCENE: &str = "version = 1\n[[node]]\nsize = [400, 400]\neffect = \"ring\"\n";

/// With small frames, unless the files say otherwise.
fn project(files: &[(&str, &str)]) -> Project {
    Project::new(&[&[("pixelproof.toml", "size = \"24x16\"\n")], files].concat())
}

/// `outcome name` for each check.
fn outcomes(json: &Value) -> Vec<String> {
    let line = |check: &Value| format!("{} {}", check["outcome"], check["name"]).replace('"', "");
    json["checks"].as_array().unwrap().iter().map(line).collect()
}

fn brighter() -> String {
    WAVES.replace("0.25", "0.254")
}

#[test]
fn a_golden_is_missing_then_accepted_then_held_to_the_bit() {
    let project = project(&[("fx/a.frag", WAVES)]);
    assert_eq!(outcomes(&project.run("test", 1)), ["missing fx/a.frag@0", "missing fx/a.frag@0.7"]);
    assert!(!project.path("fx/golden").exists());
    assert_eq!(project.run("test --accept", 0)["counts"], json!({ "accepted": 2 }));
    assert_eq!(project.run("test", 0)["counts"], json!({ "pass": 2 }));

    let golden = "fx/golden/a.frag@0.7.png";
    project.run("render fx/a.frag --size 24x16 --time 0.7 -o frame.png", 0);
    assert_eq!(project.read(golden), project.read("frame.png"));
    let mut frame = files::read_image(project.path(golden)).unwrap();
    frame[(5, 3)][3] -= 1;
    files::write_frame(project.path(golden), &frame).unwrap();
    let (before, json) = (project.read(golden), project.run("test --report r.html", 1));
    assert_eq!(outcomes(&json), ["pass fx/a.frag@0", "changed fx/a.frag@0.7"]);
    assert_eq!(json["checks"][1]["details"][0], "1 of 384 pixels differ, by up to 1 at pixel 5,3");
    assert_eq!(project.read(golden), before);
    assert_eq!(project.run("test --size 16x24", 1)["counts"], json!({ "changed": 2 }));
}

#[test]
fn only_the_named_changes_are_accepted() {
    let project = project(&[("a.frag", WAVES), ("b.frag", WAVES), ("c@2x.frag", WAVES)]);
    project.run("test --accept", 0);
    ["a.frag", "b.frag", "c@2x.frag"].iter().for_each(|name| project.write(name, brighter()));
    project.run("test --accept a.frag@0.7 ./c@2x.frag", 0);
    let changed: Vec<_> = outcomes(&project.run("test", 1))
        .into_iter()
        .filter(|line| !line.starts_with("pass"))
        .collect();
    assert_eq!(changed, ["changed a.frag@0", "changed b.frag@0", "changed b.frag@0.7"]);
    assert!(
        project.run("test --accept b.frg", 2)["error"]
            .to_string()
            .contains("did you mean `b.frag`")
    );
    assert!(
        project.run("test --accept b.frag@3", 2)["error"].to_string().contains("not tested at 3")
    );
}

#[test]
fn it_finds_scenes_and_shaders_and_leaves_other_files() {
    let project = project(&[
        ("pixelproof.toml", "size = \"8x8\"\ntimes = [0]\nexclude = [\"old/\", \"*.part.frag\"]"),
        ("scene.toml", SCENE),
        ("deep/er/雪 wave.glsl", WAVES),
        ("Cargo.toml", "[package]\nname = \"game\""),
        ("noise.glsl", "float domain(float x) { return x; }"),
        ("model.mtl", "newmtl stone"),
        ("old/a.frag", WAVES),
        ("deep/a.part.frag", WAVES),
        (".hidden/a.frag", WAVES),
        (".gitignore", "build/"),
        ("build/a.frag", WAVES),
    ]);
    let found = ["accepted deep/er/雪 wave.glsl@0", "accepted scene.toml@0"];
    assert_eq!(outcomes(&project.run("test --accept", 0)), found);
    // The settings above a folder hold wherever the search starts.
    assert_eq!(outcomes(&project.run("test deep deep/er", 0)), ["pass deep/er/雪 wave.glsl@0"]);
    let inside = project.command("test").current_dir(project.path("deep")).output().unwrap();
    assert_eq!(String::from_utf8(inside.stdout).unwrap(), "1 checked: 1 pass\n");
}

#[test]
fn test_and_lint_read_the_same_gitignore_files() {
    let project = Project::new(&[
        ("game/pixelproof.toml", "size = '4x4'\ntimes = [0]"),
        ("game/.gitignore", "{{name\n[z-a]\nbuild/\n"),
        ("game/fx/a.frag", WAVES),
        ("game/fx/build/b.frag", "junk"),
    ]);
    let check = || {
        for folder in ["game", "game/fx"] {
            let json = project.run(&format!("test --accept {folder}"), 0);
            assert_eq!(json["checks"].as_array().unwrap().len(), 1);
            let found = pixelproof::lint::files_in(&project.path(folder)).unwrap();
            assert_eq!(found, [project.path("game/fx/a.frag")]);
        }
    };
    check();
    // Outside a repository they hold too, but one above the project does not.
    std::fs::remove_dir(project.path(".git")).unwrap();
    project.write(".gitignore", "*.frag");
    if !project.path("").ancestors().any(|folder| folder.join(".git").exists()) {
        check();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_test_whose_path_is_not_utf8_is_an_error() {
    use std::os::unix::ffi::OsStrExt;
    let project = project(&[("a.frag", WAVES)]);
    let folder = project.path("").join(std::ffi::OsStr::from_bytes(b"\xd6\xd0"));
    std::fs::create_dir(&folder).unwrap();
    project.run("test --accept", 0);
    std::fs::write(folder.join("b.frag"), WAVES).unwrap();
    assert!(project.run("test", 2)["checks"][2]["details"][0].to_string().contains("not UTF-8"));
}

#[test]
fn no_mistake_makes_a_test_vanish() {
    let project = project(&[("empty/notes.txt", "")]);
    assert!(project.run("test", 2)["error"].to_string().contains("no tests in ."));
    project.write("a.glsl", WAVES);
    project.run("test --accept", 0);
    project.run("test . empty", 2);
    project.run("test nowhere", 2);

    project.write("a.glsl", WAVES.replace("main", "mian"));
    project.write("b.toml", "version = 1\n[[node]\n");
    project.write("c.frag", WAVES);
    let json = project.run("test --accept", 2);
    assert_eq!(
        outcomes(&json),
        ["error a.glsl", "error b.toml", "accepted c.frag@0", "accepted c.frag@0.7"]
    );
    assert_eq!(json["stale"], json!([]));
}

#[test]
fn the_settings_file_adds_tests_and_points_at_its_mistakes() {
    let settings = "\u{feff}size = [8, 6]\r\ntimes = [0.5]\r\n[test.\"a.frag\"]\r\ntimes = [1, -0.25, 1]\r\n\
        [test.bright]\r\ninput = \"a.frag\"\r\nset = { gain = 0.125 }\r\n[test.ring]\r\nsize = \"9x9\"\r\n";
    let project = project(&[("fx/pixelproof.toml", settings), ("fx/a.frag", WAVES)]);
    let found = outcomes(&project.run("test --accept", 0)).join(" ").replace("accepted fx/", "");
    assert_eq!(found, "a.frag@-0.25 a.frag@1 bright@0.5 ring@0.5");
    let bright = files::read_image(project.path("fx/golden/bright@0.5.png")).unwrap();
    assert_eq!((bright.dimensions(), bright[(0, 0)][2]), ((8, 6), 159));
    assert_eq!(outcomes(&project.run("test fx/bright", 0)), ["pass fx/bright@0.5"]);

    for (text, complaint) in [
        ("\ntime = [1]", "did you mean `times`"),
        ("\ntimes = []", "a list of seconds"),
        ("\ntimes = [nan]", "finite"),
        ("\n[test.\"../escape\"]", "cannot be the name of a test"),
    ] {
        project.write("fx/pixelproof.toml", text);
        let error = project.run("test", 2)["error"].to_string();
        assert!(error.contains(complaint) && error.contains("pixelproof.toml:2"), "{error}");
    }
}

#[test]
fn the_settings_file_reads_values_as_a_scene_does() {
    let shader = "uniform lowp vec3 c[2]; void main() { gl_FragColor = vec4(c[0] + c[1], 1); }";
    let project = project(&[("a.frag", shader)]);
    for (input, name, value, text) in [
        ("paint", "palette", "['#ff0000ff', '#00ff00ff', '#0000ffff']", "#f00,#0f0,#00f"),
        ("ring", "speed", "1_000", "1000"),
        ("a.frag", "c", "['#f00', '#00f']", "1,0,0,0,0,1"),
    ] {
        let test = format!("input = '{input}', size = '16x16', times = [3], set.{name} = {value}");
        project.write("pixelproof.toml", format!("test.t = {{ {test} }}"));
        project.run("test t --accept", 0);
        project
            .run(&format!("render {input} --size 16x16 --time 3 --set {name}={text} -o a.png"), 0);
        assert!(project.read("golden/t@3.png") == project.read("a.png"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn goldens_that_folders_share_by_a_link_are_not_pruned() {
    let project = project(&[("a/x.frag", WAVES), ("b/y.frag", WAVES), ("golden/notes.txt", "")]);
    for link in ["a/golden", "b/golden"] {
        std::os::unix::fs::symlink("../golden", project.path(link)).unwrap();
    }
    project.run("test --accept", 0);
    for folder in [".", "a"] {
        let json = project.run(&format!("test --accept --prune {folder}"), 0);
        assert_eq!([&json["deleted"], &json["stale"]], [&json!([]); 2]);
    }
    assert_eq!(project.run("test", 0)["counts"], json!({ "pass": 4 }));
}

#[test]
fn a_capture_is_judged_as_diff_does_whatever_the_size_of_the_goldens() {
    let scene = "version = 1\nsize = [8, 8]\nnode = [{ image = 'p', size = 8 }]\n\
        pass = [{ name = 'p', node = [{ color = '#fff', size = 5 }] }]";
    let project = project(&[("pixelproof.toml", "size = '4x2'\ntimes = [0]"), ("s.toml", scene)]);
    project.run("render s.toml --size 16x16 -o captures/phone/s.toml@0.png", 0);
    project.run("test --accept", 0);
    project.run("render s.toml --size 4x2 -o frame.png", 0);
    assert_eq!(project.read("golden/s.toml@0.png"), project.read("frame.png"));
}

#[test]
fn stale_goldens_are_listed_and_only_our_own_are_pruned() {
    let project = project(&[("a.frag", WAVES), ("gone/b.frag", WAVES)]);
    project.run("test --accept", 0);
    std::fs::remove_file(project.path("gone/b.frag")).unwrap();
    for foreign in ["golden/button.png", "golden/icon@2.png"] {
        files::write_png(project.path(foreign), &RgbaImage::new(1, 1), &[]).unwrap();
    }
    let stale = ["golden/icon@2.png", "gone/golden/b.frag@0.7.png", "gone/golden/b.frag@0.png"];
    assert_eq!(project.run("test --accept", 0)["stale"], json!(stale));
    assert_eq!(project.run("test a.frag@0 --accept --prune", 0)["deleted"], json!([]));
    project.run("test --prune", 2);
    assert_eq!(project.run("test --accept --prune", 0)["deleted"], json!(stale[1..]));
    assert_eq!(project.run("test", 0)["stale"], json!(stale[..1]));
}

#[test]
fn shards_run_each_check_once() {
    let project = project(&[]);
    (0..7).for_each(|index| project.write(&format!("{}/{index}.frag", index % 2), WAVES));
    let whole = outcomes(&project.run("test --accept", 0)).join("\n").replace("accepted", "pass");
    for count in [3, 8] {
        let shard = |part| outcomes(&project.run(&format!("test --shard {part}/{count}"), 0));
        let mut all: Vec<_> = (1..=count).flat_map(shard).collect();
        all.sort();
        assert_eq!(all.join("\n"), whole);
    }
    for wrong in ["0/2", "3/2", "1/0", "2"] {
        project.run(&format!("test --shard {wrong}"), 2);
    }
}

#[test]
fn golden_must_be_identical_if_no_rule_change_applies() {
    let project = project(&[("a.frag", WAVES)]);
    project.run("test --accept", 0);
    let path = project.path("golden/a.frag@0.png");
    let exact = files::read_image(&path).unwrap();
    let (older, newer) = (Some(Renderer::RULES - 1), Some(Renderer::RULES + 1));
    for (rules, error, status, outcome) in [
        (older, 0, 0, "pass"),
        (older, 1, 1, "changed"),
        (None, 0, 0, "pass"),
        (None, 1, 1, "changed"),
        (newer, 0, 0, "pass"),
        (newer, 1, 2, "error"),
    ] {
        let mut golden = exact.clone();
        golden[(7, 7)][2] -= error;
        let text = rules.map(|rules| (files::RULES_KEYWORD, rules.to_string()));
        files::write_png(&path, &golden, text.as_slice()).unwrap();
        assert_eq!(project.run("test a.frag@0", status)["checks"][0]["outcome"], outcome);
        let after = if outcome == "error" { 2 } else { 0 };
        project.run("test a.frag@0 --accept", after);
        assert_eq!(project.run("test a.frag@0", after)["counts"]["outdated"], Value::Null);
    }
}

#[test]
fn a_damaged_golden_is_an_error_until_it_is_accepted() {
    let project = project(&[("a.frag", WAVES)]);
    project.run("test --accept", 0);
    let whole = project.read("golden/a.frag@0.png");
    project.write("golden/a.frag@0.png", &whole[..whole.len() / 2]);
    project.write("golden/a.frag@0.7.png", "version https://git-lfs.github.com/spec/v1\n");
    assert_eq!(project.run("test", 2)["counts"], json!({ "damaged": 2 }));
    project.run("test --accept", 0);
    assert_eq!(project.read("golden/a.frag@0.png"), whole);
}

#[test]
fn stored_captures_are_judged_and_never_accepted() {
    let project = project(&[("a.frag", WAVES)]);
    project.run("render a.frag --size 40x30 --time 0.3 -o captures/phone/a.frag@0.3.png", 0);
    let json = project.run("test --accept", 0);
    assert_eq!(outcomes(&json)[2], "pass captures/phone/a.frag@0.3.png");
    assert_eq!(json["checks"][2]["judgement"]["drawn"], 1200);

    project.run("render a.frag --size 40x30 --time 0.4 -o captures/tablet/a.frag@0.3.png", 0);
    assert_eq!(
        outcomes(&project.run("test --accept", 1))[3],
        "mismatch captures/tablet/a.frag@0.3.png"
    );
    project.run("test a.frag", 1);
    project.write("captures/tablet/a.frg.png", "");
    assert_eq!(outcomes(&project.run("test", 2))[4], "error captures/tablet/a.frg.png");
}

#[cfg(unix)]
#[test]
fn junit_is_well_formed_whatever_the_names() {
    let project =
        project(&[("ok.frag", WAVES), ("<a>&\"b\".frag", WAVES), ("z.frag", "\u{1} ]]> <")]);
    project.run("test --accept ok.frag", 0);
    project.run("test --junit out/junit.xml", 2);
    let text = String::from_utf8(project.read("out/junit.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let totals =
        ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key).unwrap());
    assert_eq!(totals, ["5", "2", "1"]);
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases: Vec<_> = cases
        .map(|case| {
            (
                case.attribute("name").unwrap(),
                case.first_element_child().map(|why| why.tag_name().name()),
            )
        })
        .collect();
    assert_eq!(cases[0], ("<a>&\"b\".frag@0", Some("failure")));
    assert_eq!(cases[3..], [("ok.frag@0.7", None), ("z.frag", Some("error"))]);
}

#[test]
fn the_library_makes_the_same_check() {
    let project = project(&[("a.frag", WAVES)]);
    project.run("test --accept", 0);
    testing::assert_suite(project.path(""));
    project.write("a.frag", brighter());
    let results = testing::Suite::find(&[project.path("")]).unwrap().run(&Default::default());
    assert_eq!(results.totals(), "2 checked: 2 changed");
    if std::env::var_os("PIXELPROOF_ACCEPT").is_none() {
        let folder = project.path("");
        let panic = std::panic::catch_unwind(|| testing::assert_suite(folder)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("PIXELPROOF_ACCEPT=1"));
    }
}

#[test]
fn a_killed_run_leaves_each_golden_old_or_new() {
    let project = project(&[]);
    let goldens = || -> Vec<_> {
        (0..24).map(|time| project.read(&format!("golden/a.frag@{time}.png"))).collect()
    };
    let times: Vec<_> = (0..24).map(|time| time.to_string()).collect();
    // Large enough that writing outlasts a time slice, so that a busy machine lets us in.
    let accept = format!("test --accept --size 640x640 --time {}", times.join(","));
    let sources = [WAVES.to_owned(), WAVES.replace("vec4(uv,", "vec4(uv.yx,")];
    let versions = sources.map(|source| {
        project.write("a.frag", source);
        let start = Instant::now();
        project.run(&accept, 0);
        (start.elapsed(), goldens())
    });
    let [(_, old), (whole_run, new)] = &versions;

    // Each file beyond the goldens is one that a run had open when it was killed.
    let has_unfinished = || project.path("golden").read_dir().unwrap().count() > 24;
    let (mut was_cut_short, mut round) = (false, 0);
    // If the timed run was held up, the delays overshoot. So further rounds strike with none.
    while round < 100 || !(was_cut_short && has_unfinished()) {
        assert!(round < 2000, "no run was killed while it wrote");
        for (time, bytes) in old.iter().enumerate() {
            project.write(&format!("golden/a.frag@{time}.png"), bytes);
        }
        let mut run = project.command(&accept).stdout(Stdio::null()).spawn().unwrap();
        // From the first write, however long a busy machine takes to get there.
        while project.read("golden/a.frag@0.png") == old[0] && run.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        std::thread::sleep(*whole_run * if round < 100 { round } else { 0 } / 400);
        run.kill().unwrap();
        run.wait().unwrap();
        let now = goldens();
        assert!((0..24).all(|time| now[time] == old[time] || now[time] == new[time]));
        was_cut_short |= (1..24).contains(&(0..24).filter(|&time| now[time] == new[time]).count());
        round += 1;
    }
    project.run("test --accept --prune", 0);
    assert_eq!(project.path("golden").read_dir().unwrap().count(), 2);
}
