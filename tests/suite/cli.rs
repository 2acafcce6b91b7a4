//! The commands, run as users run them.

use std::path::Path;
use std::process::Command;

use pixelproof::files;
use serde_json::Value;
use tempfile::TempDir;

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

/// Runs the words of `line` in `folder`.
pub fn run_with(folder: &Path, line: &str, environment: &[(&str, &str)]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pixelproof"));
    let output = command
        .args(line.split_whitespace())
        .envs(environment.iter().copied())
        .current_dir(folder)
        .output()
        .unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), out, errors }
}

#[track_caller]
pub fn expect(folder: &TempDir, line: &str, status: i32) -> Outcome {
    let outcome = run_with(folder.path(), line, &[]);
    assert_eq!(outcome.status, status, "{line}\n{}{}", outcome.out, outcome.errors);
    outcome
}

#[track_caller]
pub fn json(folder: &TempDir, line: &str, status: i32) -> Value {
    serde_json::from_str(&expect(folder, &format!("{line} --json"), status).out).unwrap()
}

#[test]
fn diff_exits_by_its_verdict() {
    let folder = TempDir::new().unwrap();
    expect(&folder, "render ring --size 90x70 --time 1 -o 图/ring.png", 0);
    let diff = "diff ring 图/ring.png --size 90x70 --time 1";
    let report = json(&folder, &format!("{diff} --profile exact"), 0);
    assert_eq!((&report["verdict"], &report["outside"]), (&"pass".into(), &0.into()));
    assert!(json(&folder, diff, 0)["drawn"].as_u64().unwrap() > 1000);

    assert_eq!(
        json(&folder, &format!("{diff} --set opacity=0.9 --image map.png"), 1)["verdict"],
        "mismatch"
    );
    assert!(
        files::read_image(folder.path().join("map.png"))
            .unwrap()
            .pixels()
            .any(|pixel| pixel.0 == [255, 0, 40, 255])
    );
    // With its edges in one place, smoothstep is undefined.
    assert_eq!(json(&folder, &format!("{diff} --set outer=0.2"), 3)["verdict"], "inconclusive");
    expect(&folder, "render ring --set opacity=0 -o blank.png", 0);
    assert!(
        expect(&folder, "diff ring blank.png --set opacity=0", 3).out.contains("shows nothing")
    );
}

#[test]
fn bad_input_is_named_and_exits_2() {
    let folder = TempDir::new().unwrap();
    expect(&folder, "render ring --size 20x10 -o small.png", 0);
    let whole = std::fs::read(folder.path().join("small.png")).unwrap();
    std::fs::write(folder.path().join("cut.png"), &whole[..whole.len() - 40]).unwrap();
    std::fs::write(folder.path().join("text.png"), "not a picture").unwrap();
    for (line, message) in [
        ("render rign -o out.png", "did you mean `ring`?"),
        ("render fire.fs -o out.png", "ends in .frag, .glsl"),
        ("render ring --set Speed=1 -o out.png", "has no parameter `Speed`; did you mean `speed`?"),
        ("render ring --set speed=fast -o out.png", "`speed` takes one finite number, not `fast`"),
        ("render rotate --set pivot=0.5 -o out.png", "`pivot` takes 2 finite numbers"),
        ("render ring --set speed -o out.png", "has no `=`"),
        ("render ring --time nan -o out.png", "finite"),
        ("render ring --size 0x5 -o out.png", "1 to 16384"),
        ("render ring --size 99999x5 -o out.png", "1 to 16384"),
        ("render ring --texture image=small.png -o out.png", "has no texture `image`"),
        ("render rotate --texture image=missing.png -o out.png", "cannot read missing.png"),
        ("render rotate --texture image=text.png -o out.png", "cannot read text.png"),
        ("render rotate --texture image=small.png -o small.png", "is an input"),
        ("render ring -o small.png/out.png", "cannot write small.png/out.png"),
        ("diff ring cut.png --size 20x10", "cannot read cut.png"),
        ("diff ring small.png", "the frame is 20x10, but the scene is drawn at 512x512"),
        ("diff ring small.png --size 20x10 --image small.png", "is an input"),
        ("diff ring small.png --profile defualt", "did you mean `default`?"),
    ] {
        let errors = expect(&folder, line, 2).errors;
        assert!(errors.contains(message), "{line}: {errors}");
    }
    assert!(json(&folder, "render rign -o out.png", 2)["error"].is_string());
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    assert_eq!(std::fs::read(folder.path().join("small.png")).unwrap(), whole);
}

#[test]
fn a_scene_lists_its_materials_and_keeps_its_textures() {
    let folder = TempDir::new().unwrap();
    expect(&folder, "render ring --size 8x8 -o art.png", 0);
    let scene = "version = 1\n[material.hero]\neffect = 'tint'\nimage = 'art.png'\n[[node]]\nmaterial = 'hero'\n";
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    assert_eq!(json(&folder, "list scene.toml", 0)["effects"][0]["name"], "hero");
    assert!(expect(&folder, "render scene.toml -o ./art.png", 2).errors.contains("is an input"));
}

#[test]
fn json_gives_a_time_as_it_was_typed() {
    let folder = TempDir::new().unwrap();
    for line in
        ["render ring -o a.png", "diff ring a.png --profile exact", "capture ring -o a.html"]
    {
        assert_eq!(json(&folder, &format!("{line} --size 8x8 --time 0.7"), 0)["time"], 0.7);
    }
}

#[test]
fn list_and_bench_report_in_json() {
    let folder = TempDir::new().unwrap();
    let ring = &json(&folder, "list", 0)["effects"][0];
    assert_eq!((&ring["name"], &ring["parameters"][0]["name"]), (&"ring".into(), &"speed".into()));
    let bench = json(&folder, "bench ring --size 40x30 --frames 3 --heat-map heat.png", 0);
    assert_eq!((&bench["fragments"], &bench["overdraw"]), (&1200.into(), &1.0.into()));
    assert!(
        bench["frame_ms"].as_f64().unwrap() > 0.0
            && bench["first_frame_ms"].as_f64().unwrap() > 0.0
    );
    assert_eq!(
        files::read_image(folder.path().join("heat.png")).unwrap()[(3, 3)].0,
        [30, 60, 170, 255]
    );
}

#[test]
#[cfg(feature = "gl")]
fn with_no_driver_capture_says_what_to_install() {
    let folder = TempDir::new().unwrap();
    // This hides every driver from the EGL dispatcher, on a machine that has one.
    let outcome = run_with(
        folder.path(),
        "capture ring -o out.png",
        &[("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")],
    );
    assert_eq!(outcome.status, 2);
    assert!(outcome.errors.contains("apt-get install libegl1"), "{}", outcome.errors);
}

#[test]
#[cfg(feature = "gl")]
#[ignore = "needs Mesa's llvmpipe"]
fn a_capture_carries_its_driver_and_time_to_diff() {
    let folder = TempDir::new().unwrap();
    expect(&folder, "capture rotate --size 80x60 --time 2.5 --driver llvmpipe -o frame.png", 0);
    let report = json(&folder, "diff rotate frame.png --size 80x60", 0);
    assert!(report["driver"].as_str().unwrap().contains("llvmpipe") && report["time"] == 2.5);
    assert!(
        expect(&folder, "diff rotate frame.png --size 80x60 --time 2", 1)
            .out
            .contains("drawn at t = 2.5")
    );
    assert_eq!(
        json(&folder, "verify ring wind --size 80x60 --time 1", 0)["results"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert!(expect(&folder, "verify ring nothing --size 80x60", 2).out.contains("pass: ring"));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[ignore = "needs qemu-user"]
fn the_same_binary_draws_the_same_bytes_on_a_cpu_without_avx() {
    let folder = TempDir::new().unwrap();
    for effect in pixelproof::effects::names() {
        let line = format!("render {effect} --size 61x47 --time 2.1 -o");
        expect(&folder, &format!("{line} native.png"), 0);
        let mut emulator = Command::new("qemu-x86_64");
        emulator
            .args(["-cpu", "Nehalem", env!("CARGO_BIN_EXE_pixelproof")])
            .args(line.split(' '))
            .arg("old.png");
        assert!(emulator.current_dir(&folder).output().unwrap().status.success());
        let [native, old] =
            ["native.png", "old.png"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
        assert!(native == old, "{effect}");
    }
}

fn pixelproof(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pixelproof"));
    command.args(line.split(' '));
    command
}

#[test]
fn a_closed_pipe_changes_nothing_and_says_nothing() {
    let lines =
        [("list", 0), ("--help", 0), ("completions zsh", 0), ("lint ring --set peak=0 --json", 1)];
    for (line, status) in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = pixelproof(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &[][..]), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_printed_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = pixelproof("list --json").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot print the result"));
}

#[test]
fn no_color_wins_over_forced_colour() {
    for line in ["--help", "render --wrong"] {
        let has_colour = |no_color| {
            let environment = [("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)];
            let Outcome { out, errors, .. } = run_with(Path::new("."), line, &environment);
            (out + &errors).contains('\x1b')
        };
        assert!(has_colour("") && !has_colour("1"), "{line}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_and_options() {
    let script =
        String::from_utf8(pixelproof("completions bash").output().unwrap().stdout).unwrap();
    for (words, completed) in [("rend", "render\n"), ("render --dur", "--duration\n")] {
        let ask = format!(
            "{script}
            COMP_WORDS=(pixelproof {words}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _pixelproof pixelproof ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}
            echo ${{COMPREPLY[@]}}"
        );
        let output = Command::new("bash").args(["-c", &ask]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), completed);
    }
}
