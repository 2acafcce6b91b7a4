//! Splits text into tokens. It never fails: what is not GLSL becomes an `Invalid` token, which is
//! an error only if it survives the preprocessor.

use super::{Source, limits};
use crate::diagnostic::{SourceMap, Span};

/// What sort of thing a token is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Int(u32),
    Uint(u32),
    Float(f32),
    Punctuation,
    /// Text that cannot be part of a shader, and the reason.
    Invalid(&'static str),
    /// What a parser finds after the last token. The lexer does not produce it.
    End,
}

/// A word, a number or a mark.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    /// The line of the assembled source, from 1.
    pub line: u32,
    /// Whether it is the first on its line, which is where a directive's `#` stands.
    pub starts_line: bool,
    /// Whether space or a comment comes before it: `#define F (x)` is not `#define F(x)`.
    pub follows_space: bool,
    /// Its index among the preprocessed tokens. Before those are known, it is 0.
    pub index: u32,
}

impl Token<'_> {
    /// The token to report when input stops short after `span`.
    pub fn end_after(span: Span) -> Self {
        let span = span.slice(usize::MAX..usize::MAX);
        let kind = TokenKind::End;
        Self { kind, text: "", span, line: 0, starts_line: false, follows_space: false, index: 0 }
    }
}

/// The tokens of `source`, without its comments.
pub fn tokenize(source: &Source) -> Vec<Token<'_>> {
    let text = source.text();
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut offset, mut line) = (0, 1);
    let (mut starts_line, mut follows_space) = (true, false);
    while offset < text.len() {
        let rest = &text[offset..];
        if let Some(blank) = leading_blank(rest) {
            line += blank.bytes().filter(|&byte| byte == b'\n').count() as u32;
            starts_line |= blank == "\n";
            follows_space = true;
            offset += blank.len();
            continue;
        }
        let (kind, length) = leading_token(rest);
        let span = source.span(offset..offset + length);
        tokens.push(Token {
            kind,
            text: &rest[..length],
            span,
            line,
            starts_line,
            follows_space,
            index: 0,
        });
        (starts_line, follows_space) = (false, false);
        offset += length;
    }
    tokens
}

/// What `look` makes of the tokens of a text that is in no [`SourceMap`].
pub fn scan<T>(text: &str, look: impl FnOnce(&[Token]) -> T) -> T {
    let mut sources = SourceMap::default();
    let file = sources.add("", text);
    look(&tokenize(&Source::verbatim(&sources, file)))
}

/// The tokens of each line in turn.
pub fn lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

/// The comment or space character at the start of `text`.
fn leading_blank(text: &str) -> Option<&str> {
    let length = match text.as_bytes() {
        [b' ' | b'\t'..=b'\r', ..] => 1,
        [b'/', b'/', ..] => text.find(['\n', '\r']).unwrap_or(text.len()),
        [b'/', b'*', ..] => text[2..].find("*/")? + 4,
        _ => return None,
    };
    Some(&text[..length])
}

fn leading_token(text: &str) -> (TokenKind, usize) {
    use TokenKind::{Invalid, Punctuation, Word};
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = number_length(text.as_bytes());
            (number(&text[..length]), length)
        }
        [first, ..] if is_word_byte(*first) => {
            let length = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
            (if length > limits::NAME_LENGTH { Invalid(limits::LONG_NAME) } else { Word }, length)
        }
        [b'/', b'*', ..] => (Invalid("this comment is never closed"), text.len()),
        [0, ..] => {
            (Invalid("NUL character: the file may be UTF-16 without a BOM; save it as UTF-8"), 1)
        }
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Punctuation, 3),
        [first, b'=', ..] if b"+-*/%<>=!&|^".contains(first) => (Punctuation, 2),
        [first, second, ..] if first == second && b"+-<>&|^#".contains(first) => (Punctuation, 2),
        [first, ..] if b"+-*/%<>=!&|^~?:;,.()[]{}#".contains(first) => (Punctuation, 1),
        _ => {
            let character = text.chars().next().unwrap_or_default();
            let message = match character.is_whitespace() {
                true => "this is a non-ASCII space, such as a no-break space; retype it",
                false => "this character is allowed only in comments",
            };
            (Invalid(message), character.len_utf8())
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A number runs on through letters, so that `1x` is one bad token and not two good ones.
fn number_length(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &&[u8]| match **pair {
        [b'e' | b'E', b'+' | b'-'] => !is_hexadecimal,
        _ => is_word_byte(pair[1]) || pair[1] == b'.',
    };
    1 + text.windows(2).take_while(continues).count()
}

fn number(text: &str) -> TokenKind {
    const MALFORMED: TokenKind = TokenKind::Invalid("this is not a valid number");
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    if hexadecimal.is_none() && text.contains(['.', 'e', 'E']) {
        let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
        return digits.parse().map_or(MALFORMED, TokenKind::Float);
    }
    let (digits, radix) = match hexadecimal {
        Some(digits) => (digits, 16),
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    let unsigned = digits.strip_suffix(['u', 'U']);
    match u32::from_str_radix(unsigned.unwrap_or(digits), radix) {
        Ok(value) if unsigned.is_some() => TokenKind::Uint(value),
        Ok(value) => TokenKind::Int(value),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            TokenKind::Invalid("this integer does not fit in 32 bits")
        }
        Err(_) => MALFORMED,
    }
}

#[cfg(test)]
mod tests {
    use super::TokenKind::*;
    use super::*;

    #[test]
    fn numbers_follow_the_c_rules() {
        let good = ["010", "0x1e", "7u", "0", "1.", ".5", "1e-2", "2.5f"];
        assert_eq!(
            good.map(|text| leading_token(text).0),
            [Int(8), Int(30), Uint(7), Int(0), Float(1.0), Float(0.5), Float(0.01), Float(2.5)]
        );
        for bad in ["09", "1f", "0x", "1e", "1.2.3", "4294967296", "1.0u"] {
            assert!(matches!(leading_token(bad), (Invalid(_), n) if n == bad.len()), "{bad}");
        }
        assert_eq!(leading_token("0x1e+1"), (Int(30), 4));
    }
}
