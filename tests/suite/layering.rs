//! Holds the modules to the table in docs/architecture.md, which rules out any cycle among them.

use std::collections::HashMap;
use std::fs::read_to_string;

use walkdir::WalkDir;

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The first name of the path that `text` starts with, or of each path in `{a, b::{c, d}}`.
fn heads(text: &str) -> Vec<&str> {
    let (mut heads, mut depth) = (vec![first_word(text)], 0);
    for (at, mark) in text.char_indices() {
        depth += i32::from(mark == '{') - i32::from(mark == '}');
        match (depth, mark) {
            (0, _) => break,
            (1, '{' | ',') => heads.push(first_word(&text[at + 1..])),
            _ => {}
        }
    }
    heads.retain(|head| !head.is_empty());
    heads
}

#[test]
fn each_module_uses_only_the_rows_above_it() {
    let [page, root] =
        ["docs/architecture.md", "src/lib.rs"].map(|path| read_to_string(path).unwrap());
    let rows =
        page.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1));
    let mut row_of = HashMap::new();
    for (row, cell) in rows.flatten().enumerate() {
        row_of.extend(cell.split('`').skip(1).step_by(2).map(|module| (module, row)));
    }
    // `crate::Scene` is a use of `scene`.
    let mut home_of = HashMap::new();
    for (module, names) in
        root.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"))
    {
        home_of.extend(heads(names).into_iter().map(|name| (name, module)));
    }
    let row = |module: &str| row_of.get(module).unwrap_or_else(|| panic!("`{module}` has no row"));

    let mut uses = 0;
    for path in WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = path.strip_prefix("src").unwrap().to_string_lossy();
        let user = first_word(&name);
        if !name.ends_with(".rs") || name.contains("tests") || ["lib", "cli"].contains(&user) {
            continue;
        }
        let text = read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        for head in code.split("crate::").skip(1).flat_map(heads) {
            let used = *home_of.get(head).unwrap_or(&head);
            assert!(used == user || row(used) < row(user), "src/{name} uses `{used}`");
            uses += 1;
        }
    }
    assert!(uses > 500, "only {uses} were found");
}
