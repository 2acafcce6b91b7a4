//! Each limit in docs/limits.md, tried from both sides through the command, with 2 GB of memory.

mod cocos;
mod frames;
mod glsl;
mod scenes;

use std::process::Command;

use crate::project::Project;

/// The status and all that is printed. A process that aborts fails the test.
#[track_caller]
fn capped(project: &Project, words: &str) -> (i32, String) {
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 2097152 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_pixelproof")])
        .args(words.split(' ').chain(["--threads", "2"]))
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    let printed: String = printed.chars().take(1000).collect();
    (output.status.code().unwrap_or_else(|| panic!("`{words}` was killed: {printed}")), printed)
}

#[track_caller]
fn assert_refused(project: &Project, words: &str, cause: &str) {
    let (status, printed) = capped(project, words);
    assert!(status == 2 && printed.contains(cause), "`{words}` for `{cause}`: {status}, {printed}");
}

/// The file that `text` makes is drawn with the count `under`, and is refused with `past`.
#[track_caller]
fn assert_limit(
    name: &str,
    [under, past]: [usize; 2],
    cause: &str,
    text: impl Fn(usize) -> String,
) {
    let (project, words) = (Project::new(&[]), format!("render {name} --size 4x4 -o out.png"));
    project.write(name, text(under));
    let (status, printed) = capped(&project, &words);
    assert_eq!(status, 0, "short of `{cause}`: {printed}");
    project.write(name, text(past));
    assert_refused(&project, &words, cause);
}

/// `form` for each of `1..=count`, with the number in place of `@` and the one before for `$`.
fn numbered(form: &str, count: usize) -> String {
    let one = |n: usize| form.replace('@', &n.to_string()).replace('$', &(n - 1).to_string());
    (1..=count).map(one).collect()
}

/// `text`, brought to `length` bytes with spaces.
fn padded(text: &str, length: usize) -> String {
    text.to_owned() + &" ".repeat(length - text.len())
}
