//! Keeps users' names from breaking a terminal line or sending it commands.

use std::fmt::Display;

/// Returns `text` as one line, with each control character written as `\n` or `\u{1b}`.
pub fn escape_controls(text: impl Display) -> String {
    // Line and paragraph separators, and the overrides and isolates of text direction.
    let is_layout_control = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut escaped = String::new();
    for character in text.to_string().chars() {
        match character.is_control() || is_layout_control(character) {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_controls_changes_only_control_characters() {
        assert_eq!(
            escape_controls("雪 'a'\\b\n\r\t\u{1b}\u{9b}\u{2028}"),
            r"雪 'a'\b\n\r\t\u{1b}\u{9b}\u{2028}"
        );
    }
}
