//! Finds the `CCEffect %{ }%` and `CCProgram name %{ }%` blocks of a file. Other text is ignored.

use std::collections::HashMap;

use crate::cocos::CocosDiagnostic;
use crate::diagnostic::{Diagnostic, SourceMap, Span};

/// What is between the marks of each block.
#[derive(Default)]
pub struct Blocks {
    /// The YAML.
    pub effect: Option<Span>,
    /// The GLSL, by name.
    pub programs: Vec<(String, Span)>,
    /// One for each program that replaces an earlier one of its name.
    pub diagnostics: Vec<CocosDiagnostic>,
}

impl Blocks {
    pub fn find(sources: &SourceMap, file: Span) -> Result<Self, Diagnostic> {
        let text = sources.text(file);
        let (mut blocks, mut offset) = (Self::default(), 0);
        let mut headers = HashMap::new();
        while let Some(start) = find_outside(glsl_comment, text, offset, &["CCEffect", "CCProgram"])
        {
            let Some((name, length)) = header(&text[start..]) else {
                offset = start + 1;
                continue;
            };
            let comment = if name.is_some() { glsl_comment } else { yaml_comment };
            let end = find_outside(comment, text, start + length, &["}%", "%}"]);
            let opening = file.slice(start..start + length);
            offset = end.ok_or_else(|| sources.error(opening, "this block has no closing `}%`"))?;
            let body = file.slice(start + length..offset);
            match name {
                Some(name) => {
                    if let Some(first) = headers.insert(name, opening) {
                        let subject = format!("the program `{name}`");
                        blocks.diagnostics.push(CocosDiagnostic::from_duplicate(
                            sources, &subject, first, opening,
                        ));
                    }
                    blocks.programs.push((name.to_owned(), body));
                }
                None if blocks.effect.is_none() => blocks.effect = Some(body),
                None => return Err(sources.error(opening, "a file can have only one `CCEffect`")),
            }
        }
        Ok(blocks)
    }

    /// The YAML, or an error that says what else `file` seems to be.
    pub fn require_effect(&self, sources: &SourceMap, file: Span) -> Result<Span, Diagnostic> {
        self.effect.ok_or_else(|| {
            let error = sources.error(file.slice(0..0), "this file has no `CCEffect %{ }%` block");
            match sources.text(file) {
                text if text.contains("SubShader") => {
                    error.note("it looks like Unity's ShaderLab, which is out of scope")
                }
                text if text.contains("%%") => {
                    error.note("it looks like the preview format of early 2.x, which is not read")
                }
                _ => error,
            }
        })
    }
}

/// The program's name, if it is a program, and the length up to and including `%{`.
fn header(text: &str) -> Option<(Option<&str>, usize)> {
    let (name, rest) = match text.strip_prefix("CCProgram") {
        Some(rest) => {
            let rest = rest.strip_prefix(char::is_whitespace)?.trim_start();
            let length = rest.find(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))?;
            (Some(&rest[..length]), &rest[length..])
        }
        None => (None, text.strip_prefix("CCEffect")?),
    };
    let body = rest.trim_start().strip_prefix("%{")?;
    Some((name, text.len() - body.len()))
}

/// The length of the comment at the start of some text, if there is one.
type Comment = fn(&str) -> Option<usize>;

fn glsl_comment(text: &str) -> Option<usize> {
    match text.strip_prefix("/*") {
        Some(rest) => Some(rest.find("*/").map_or(text.len(), |end| end + "/**/".len())),
        None => text.starts_with("//").then(|| line_length(text)),
    }
}

fn yaml_comment(text: &str) -> Option<usize> {
    text.starts_with('#').then(|| line_length(text))
}

pub fn line_length(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

fn find_outside(comment: Comment, text: &str, from: usize, wanted: &[&str]) -> Option<usize> {
    let mut rest = &text[from..];
    while !wanted.iter().any(|mark| rest.starts_with(mark)) {
        rest = &rest[comment(rest).or(rest.chars().next().map(char::len_utf8))?..];
    }
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_in_comments_open_and_close_nothing() {
        let mut sources = SourceMap::default();
        let text = "// CCProgram old %{\nCCProgram 着色-vs%{a/* }% */b%} CCEffect, then\n\
                    CCEffect\r\n%{url://x # }%\n}%";
        let file = sources.add("x", text);
        let blocks = Blocks::find(&sources, file).unwrap();
        let [(name, body)] = &blocks.programs[..] else { panic!("{:?}", blocks.programs) };
        assert_eq!((&name[..], sources.text(*body)), ("着色-vs", "a/* }% */b"));
        assert_eq!(sources.text(blocks.effect.unwrap()), "url://x # }%\n");
    }
}
