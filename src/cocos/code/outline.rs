//! Splits a stage into its functions and global declarations, by brackets alone, so that it works
//! on code that is not yet preprocessed and may not be valid.

use super::token::{LINE_BREAK, Token, directive, lines};

/// A function, or a declaration up to its semicolon.
pub struct Item {
    /// Where its tokens are. Directives and line breaks among them are not its own.
    pub places: Vec<usize>,
    /// Where its name is, if it is a function or a prototype.
    pub function: Option<usize>,
}

impl Item {
    pub fn tokens<'a>(&self, all: &'a [Token]) -> impl Iterator<Item = &'a Token> {
        self.places.iter().map(|&place| &all[place])
    }
}

/// Adds the semicolon that the engine lets a uniform block go without.
pub fn terminate_blocks(tokens: Vec<Token>) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    let (mut is_after_uniform, mut is_in_block) = (false, false);
    for (place, token) in tokens.iter().enumerate() {
        output.push(token.clone());
        match token.text() {
            "uniform" => is_after_uniform = true,
            ";" => is_after_uniform = false,
            "{" => is_in_block = std::mem::take(&mut is_after_uniform),
            "}" if std::mem::take(&mut is_in_block) => {
                let rest = tokens[place + 1..].iter().filter(|next| *next != LINE_BREAK);
                // An instance name may come first.
                if !rest.take(2).any(|next| next == ";" || next == "[") {
                    output.push(token.with_text(";"));
                }
            }
            _ => {}
        }
    }
    output
}

pub fn items(tokens: &[Token]) -> Vec<Item> {
    let (mut items, mut places) = (Vec::new(), Vec::<usize>::new());
    // Both sides of an `#if` may open a bracket that is closed once.
    let (mut depth, mut depths_at_if) = (0, Vec::new());
    let (mut start, mut is_body) = (0, false);
    for line in lines(tokens) {
        match directive(line) {
            Some(("if" | "ifdef" | "ifndef", _)) => depths_at_if.push(depth),
            Some(("elif" | "else", _)) => depth = depths_at_if.last().copied().unwrap_or(depth),
            Some(("endif", _)) => _ = depths_at_if.pop(),
            Some(_) => {}
            None => {
                for (place, token) in (start..).zip(line).filter(|(_, token)| *token != LINE_BREAK)
                {
                    if depth == 0 && token == "{" {
                        is_body = places.last().is_some_and(|&last| tokens[last] == *")");
                    }
                    depth = (depth + token.nesting()).max(0);
                    places.push(place);
                    if depth == 0 && (token == ";" || (token == "}" && is_body)) {
                        let function = function_name(tokens, &places);
                        items.push(Item { places: std::mem::take(&mut places), function });
                    }
                }
            }
        }
        start += line.len();
    }
    items.extend((!places.is_empty()).then_some(Item { places, function: None }));
    items
}

/// A function starts with two or more words, and then a parenthesis.
fn function_name(tokens: &[Token], places: &[usize]) -> Option<usize> {
    let words = places.iter().position(|&place| !tokens[place].is_word())?;
    (words >= 2 && tokens[places[words]] == *"(").then(|| places[words - 1])
}
