//! Reads what follows the name in a `#define`.

use crate::diagnostic::{SourceMap, Span};
use crate::glsl::lexer::{Token, TokenKind};
use crate::glsl::{Result, limits};

pub struct Macro<'a> {
    pub name: Span,
    /// `None` for a macro without parentheses.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    pub fn read(sources: &SourceMap, name: Span, tokens: &[Token<'a>]) -> Result<Self> {
        let (parameters, body) = match tokens {
            [open, rest @ ..] if open.text == "(" && !open.follows_space => {
                let (parameters, body) = parameters(sources, open, rest)?;
                (Some(parameters), body)
            }
            _ => (None, tokens),
        };
        Ok(Self { name, parameters, body: body.to_vec() })
    }

    /// Whether the bodies have the same tokens, with white space between the same ones.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let key =
            |(index, token): (usize, &Token<'a>)| (token.text, index > 0 && token.follows_space);
        self.parameters == other.parameters
            && self.body.iter().enumerate().map(key).eq(other.body.iter().enumerate().map(key))
    }
}

/// Splits `a, b) body` into the names and the body.
fn parameters<'t, 'a>(
    sources: &SourceMap,
    open: &Token,
    tokens: &'t [Token<'a>],
) -> Result<(Vec<&'a str>, &'t [Token<'a>])> {
    let malformed =
        || sources.error(open.span, "expected distinct names between commas, and then `)`");
    let close = tokens.iter().position(|token| token.text == ")").ok_or_else(malformed)?;
    let mut names = Vec::new();
    for parameter in tokens[..close].split(|token| token.text == ",").filter(|_| close > 0) {
        match parameter {
            [name] if name.kind == TokenKind::Word && !names.contains(&name.text) => {
                names.push(name.text);
            }
            _ => return Err(malformed()),
        }
        if names.len() > limits::NESTING {
            let message = format!("this macro has more than {} parameters", limits::NESTING);
            return Err(sources.error(open.span, message));
        }
    }
    Ok((names, &tokens[close + 1..]))
}
