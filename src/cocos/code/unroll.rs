//! Unrolls 2.x's `#pragma for i in range(a, b)` ... `#pragma endFor`, in which `{i}` is the count.

use super::token::{Token, lines, pragma, weight};
use super::{Defines, Result};
use crate::cocos::limits;
use crate::diagnostic::SourceMap;

pub fn unroll(sources: &SourceMap, tokens: &[Token], defines: &Defines) -> Result<Vec<Token>> {
    let (mut output, mut lines) = (Vec::with_capacity(tokens.len()), lines(tokens));
    let mut spent = 0;
    while let Some(line) = lines.next() {
        let Some(("for", header)) = pragma(line) else {
            output.extend_from_slice(line);
            continue;
        };
        let error = |message: &str| sources.error(line[2].span, message);
        let bound = |word: &str| defines.get(word).map_or(word, String::as_str).parse::<u32>();
        let words: Vec<_> = header.iter().map(Token::text).collect();
        let [counter, "in", "range", "(", first, ",", end, ")"] = words[..] else {
            return Err(error("expected `for NAME in range(FIRST, END)`"));
        };
        let (Ok(first), Ok(end)) = (bound(first), bound(end)) else {
            return Err(error("the ends of this range must be whole numbers or switches"));
        };
        let mut body = Vec::new();
        loop {
            let line = lines.next().ok_or_else(|| error("this loop has no `#pragma endFor`"))?;
            match pragma(line) {
                Some(("endFor", _)) => break,
                Some(("for", _)) => return Err(error("this loop has another inside it")),
                _ => body.extend_from_slice(line),
            }
        }
        let size = weight(&body).max(1).saturating_mul(end.saturating_sub(first) as usize);
        spent = size.saturating_add(spent);
        if spent > limits::TOKENS {
            return Err(error(&format!("this unrolls to more than {} tokens", limits::TOKENS)));
        }
        (first..end).for_each(|count| copy_numbered(&body, counter, count, &mut output));
    }
    Ok(output)
}

fn copy_numbered(mut body: &[Token], counter: &str, count: u32, output: &mut Vec<Token>) {
    loop {
        body = match body {
            [open, name, close, rest @ ..] if open == "{" && name == counter && close == "}" => {
                output.push(open.with_text(&count.to_string()));
                rest
            }
            [token, rest @ ..] => {
                output.push(token.clone());
                rest
            }
            [] => return,
        };
    }
}
