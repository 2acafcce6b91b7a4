//! Files that a command must neither skip, delete nor misreport.

use pixelproof::files;
use serde_json::json;

use crate::project::{Project, WAVES};

const SETTINGS: &str = "size = '8x8'\ntimes = [0]\n";

#[test]
fn capture_too_small_for_its_test_is_inconclusive() {
    let project =
        Project::new(&[("a.frag", WAVES), ("pixelproof.toml", "size = '64x48'\ntimes = [0]")]);
    project.run("test --accept", 0);
    for (size, status) in [("1x1", 3), ("16x16", 3), ("640x1", 3), ("32x24", 0), ("16x80", 0)] {
        project.run(&format!("render a.frag --size {size} -o captures/a.frag@0.png"), 0);
        let details = project.run("test", status)["checks"][1]["details"].to_string();
        assert_eq!(details.contains("too small to stand for a 64x48 test"), status == 3, "{size}");
    }
    project.write("pixelproof.toml", SETTINGS);
    project.run("render a.frag --size 8x8 -o captures/a.frag@0.png", 0);
    project.run("test --accept", 0);
}

#[test]
fn capture_that_is_not_a_png_is_reported() {
    let project = Project::new(&[("a.frag", WAVES), ("pixelproof.toml", SETTINGS)]);
    project.run("test --accept", 0);
    for name in [
        "a.frag@0.heic",
        "a.frag@0.BMP",
        "a.frag.jpg",
        "a.frag@0.raw",
        "a.frag@0.mp4",
        "IMG_0042.HEIC",
    ] {
        let path = format!("captures/phone/{name}");
        project.write(&path, "not a PNG");
        let check = &project.run("test", 2)["checks"][1];
        assert_eq!([&check["name"], &check["outcome"]], [&json!(path), &json!("error")]);
        project.run("test a.frag", if name.starts_with("a.frag") { 2 } else { 0 });
        std::fs::remove_file(project.path(&path)).unwrap();
    }
    let ignored = ["README.md", "a.frag@0.csv", "a.frag@0.html", "a.frag@0.rdc", "b@1.yaml"];
    for name in ignored.into_iter().chain([".gitkeep", "._a.frag@0.png"]) {
        project.write(&format!("captures/{name}"), "");
    }
    let expected = json!(ignored.map(|name| format!("captures/{name}")));
    project.run("test a.frag", 0);
    assert_eq!(project.run("test", 0)["ignored"], expected);
}

#[cfg(unix)]
#[test]
fn prune_keeps_goldens_that_another_directory_links_to() {
    use std::os::unix::fs::symlink;
    for (links_file, is_repository) in [(false, true), (true, true), (false, false)] {
        let project = Project::new(&[
            ("owner/x.frag", WAVES),
            ("owner/removed.frag", WAVES),
            ("owner/pixelproof.toml", SETTINGS),
            ("other/y.frag", WAVES),
            ("other/pixelproof.toml", SETTINGS),
        ]);
        if !is_repository {
            std::fs::remove_dir(project.path(".git")).unwrap();
        }
        project.run("test --accept", 0);
        std::fs::remove_file(project.path("owner/removed.frag")).unwrap();
        let [link, shared] =
            ["other", "owner"].map(|it| project.path(&format!("{it}/golden/y.frag@0.png")));
        std::fs::rename(&link, &shared).unwrap();
        if links_file {
            symlink(&shared, &link).unwrap();
        } else {
            std::fs::remove_dir(project.path("other/golden")).unwrap();
            symlink("../owner/golden", project.path("other/golden")).unwrap();
        }

        let expected = json!(["owner/golden/removed.frag@0.png"]);
        assert_eq!(project.run("test owner --shard 1/2", 0)["stale"], expected);
        assert_eq!(project.run("test owner --accept --prune", 0)["deleted"], expected);
        let mut inside = project.command("test --accept --prune");
        assert!(inside.current_dir(project.path("owner")).output().unwrap().status.success());
        assert_eq!(project.run("test", 0)["counts"], json!({ "pass": 2 }));
    }
}

#[test]
fn shorter_sequence_deletes_only_its_own_tail() {
    let project = Project::new(&[("a.frag", WAVES)]);
    let render = |frame_count: u32, status| {
        let line =
            format!("render a.frag --size 4x4 --fps 1 --duration {frame_count} -o out/f-##.png");
        project.run(&line, status)
    };
    let list_files = || {
        let entries = project.path("out").read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    };
    render(5, 0);
    project.run("render a.frag --size 4x4 -o out/f-07.png", 0);
    project.write("out/f-09.png", project.read("out/f-04.png"));
    project.write("out/f-4.png", project.read("out/f-04.png"));
    assert_eq!(render(2, 0)["deleted"], json!(["out/f-02.png", "out/f-03.png", "out/f-04.png"]));
    assert_eq!(list_files(), "f-00.png f-01.png f-07.png f-09.png f-4.png");

    assert!(render(7, 2)["error"].to_string().contains("out/f-07.png would read as a frame"));
    assert_eq!(list_files(), "f-00.png f-01.png f-07.png f-09.png f-4.png");
    project.run("render tint --texture image=out/f-01.png --fps 1 --duration 1 -o out/f-##.png", 2);
    assert!(project.path("out/f-01.png").exists());
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_are_escaped() {
    let stem = "a\nforged\u{1b}[0m\r";
    let [shader, broken, frame] = [".frag", "-broken.frag", ".png"].map(|it| format!("{stem}{it}"));
    let scene = "version = 1\nsize = [4, 4]\nmaterial.\"m\\nforged\".effect = 'ring'\n\
        node = [{ name = \"n\\nforged\", material = \"m\\nforged\", scale = { from = 0, to = 1, duration = 1, delay = 2 } }, \
        { material = \"m\\nforged\" }]";
    let undefined = WAVES.replace("0.25", "pow(uv.x - 0.5, 1.5)");
    let project = Project::new(&[
        (&shader, &undefined),
        (&broken, "void main() { nothing; }"),
        ("s.toml", scene),
        ("pixelproof.toml", SETTINGS),
        (&format!("captures/{frame}"), ""),
    ]);
    let stale = project.path(&format!("golden/{stem}@0.png"));
    files::write_frame(stale, &pixelproof::image::RgbaImage::new(1, 1)).unwrap();
    for line in [
        "test".to_owned(),
        "test --accept --prune".to_owned(),
        "lint .".to_owned(),
        "list s.toml".to_owned(),
        "explain s.toml".to_owned(),
        "explain s.toml --pixel 1,1".to_owned(),
        format!("list {shader}"),
        format!("list {stem}-missing.frag"),
        format!("render {shader} --size 8x8 -o {frame}"),
        format!("render {shader} --set x=1 -o {frame}"),
        format!("diff {shader} {frame} --size 8x8"),
        format!("bench {shader} --size 8x8 --frames 1"),
        format!("explain {shader} --size 8x8 --pixel 1,1"),
        format!("explain {shader} --size 8x8 -o {stem}.html"),
        format!("capture {shader} --size 8x8 -o {stem}.html"),
        format!("capture {shader} -o {stem}.bmp"),
    ] {
        let output = project.command(&line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("\\nforged"), "{line:?}: {text}");
        assert!(!text.contains(['\u{1b}', '\r']), "{line:?}: {text}");
        assert!(
            text.lines().all(|line| !line.trim_start().starts_with("forged")),
            "{line:?}: {text}"
        );
    }
}

#[test]
fn built_in_texture_can_be_named_wherever_a_file_can() {
    let scene = |texture: &str, image: &str| {
        format!(
            "version = 1\nsize = [8, 8]\ntexture.t = '{texture}'\nnode = [{{ effect = 'a.frag', size = 8, image = '{image}' }}]"
        )
    };
    // UVs past 1 show the wrap mode, which is the built-in texture's own.
    let shader = "precision highp float; varying vec2 uv; uniform sampler2D image;
        void main() { gl_FragColor = texture2D(image, uv * 2.0); }";
    let project = Project::new(&[
        ("fx/a.frag", shader),
        ("fx/named.toml", &scene("#fff", "noise")),
        ("fx/plain.toml", &scene("#fff", "t")),
        ("fx/pixelproof.toml", &format!("{SETTINGS}test.'a.frag'.texture.image = 'noise'")),
    ]);
    let render = |input: &str| {
        project.run(&format!("render fx/{input} --size 8x8 -o frame.png"), 0);
        project.read("frame.png")
    };
    let expected = render("named.toml");
    for input in ["a.frag --texture image", "plain.toml --texture image", "plain.toml --texture t"]
    {
        assert!(render(&format!("{input}=noise")) == expected, "{input}");
    }

    let white = render("plain.toml");
    project.write("noise", &white);
    assert!(render("a.frag --texture image=noise") == white);
    project.run("test fx/a.frag --accept", 0);
    assert!(project.read("fx/golden/a.frag@0.png") == expected);
    project.write("fx/noise", &white);
    project.run("test fx/a.frag", 1);
}

#[test]
fn sequence_keeps_the_frames_of_another_pattern() {
    for (first, second, survivor) in
        [("fx2##.png", "fx##.png", "fx211.png"), ("f%d.png", "f%02d.png", "f11.png")]
    {
        let project = Project::new(&[("a.frag", WAVES)]);
        project.run(&format!("render a.frag --size 4x4 --fps 1 --duration 12 -o {first}"), 0);
        project.run(&format!("render a.frag --size 4x4 --fps 1 --duration 2 -o {second}"), 0);
        assert!(project.path(survivor).exists(), "{second}");
    }
}

#[cfg(unix)]
#[test]
fn prune_finds_distant_links_of_any_name_without_a_project_root() {
    for link in ["y/b/golden", "y/b/references"] {
        let project =
            Project::new(&[("x/a/x.frag", WAVES), ("x/a/y.frag", WAVES), ("y/b/y.frag", WAVES)]);
        std::fs::remove_dir(project.path(".git")).unwrap();
        project.run("test x --size 4x4 --accept", 0);
        std::fs::remove_file(project.path("x/a/y.frag")).unwrap();
        std::os::unix::fs::symlink("../../x/a/golden", project.path(link)).unwrap();
        // More entries than a run without `--prune` reads, all nearer than the link.
        (0..2500).for_each(|index| project.write(&format!("x/a/notes/{index}"), ""));
        assert_eq!(project.run("test x --size 4x4", 0)["stale"].as_array().unwrap().len(), 2);

        let mut prune = project.command("test --size 4x4 --accept --prune");
        assert!(prune.current_dir(project.path("x/a")).output().unwrap().status.success());
        assert!(project.path("x/a/golden/y.frag@0.png").exists(), "{link}");
    }
}

#[test]
fn misspelled_built_in_texture_gets_a_suggestion() {
    let scene = "version = 1\ntexture.t = '#fff'\nnode = [{ image = 't' }]";
    let project = Project::new(&[("s.toml", scene)]);
    for input in ["tint --texture image", "s.toml --texture image", "s.toml --texture t"] {
        let json = project.run(&format!("render {input}=nois -o frame.png"), 2);
        assert!(json["error"].to_string().contains("built-in texture `noise`"), "{json}");
    }
}

#[test]
fn list_applies_defines() {
    let shader = format!("#ifdef EXTRA\nuniform lowp float extra;\n#endif\n{WAVES}");
    let project = Project::new(&[("a.frag", &shader)]);
    for (options, expected) in [("", false), (" --define EXTRA", true)] {
        let json = project.run(&format!("list a.frag{options}"), 0);
        assert_eq!(json["effects"][0]["parameters"].to_string().contains("extra"), expected);
    }
}
