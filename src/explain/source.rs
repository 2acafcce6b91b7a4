//! Finds the statement behind a step, and the comment that its author put on it.
//!
//! A Rust port has no text, but the GLSL that mirrors it uses the same names, so that is quoted.

use std::collections::HashMap;

use crate::diagnostic::{SourceMap, Span};
use crate::glsl;
use crate::probe::Stage;
use crate::program::{Shader, built_in};

/// The most lines, and characters, that are quoted of one statement.
const LONGEST_QUOTE: (usize, usize) = (4, 400);

/// How many bytes to each side of a line's start are looked at.
const REACH: usize = 4096;

/// Where a step is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// None for the GLSL of a built-in effect.
    pub file: Option<String>,
    /// From 1.
    pub line: usize,
    /// The statement, on one line.
    pub text: String,
    /// The comment above or beside it; often empty.
    pub note: String,
}

impl Source {
    fn new(sources: &SourceMap, span: Span) -> Self {
        let (before, rest) = sources.split_at_line(span);
        // A minified shader has all its steps on one long line.
        let before = (before.len().saturating_sub(REACH)..).find_map(|start| before.get(start..));
        let rest = (0..=REACH).rev().find_map(|end| rest.get(..end.min(rest.len())));
        let (before, rest) = (before.unwrap_or_default(), rest.unwrap_or_default());
        let (mut code, mut note) = (Vec::new(), Vec::new());
        let above = before.lines().rev().map_while(|line| line.trim().strip_prefix("//"));
        // Code that is commented out explains nothing.
        note.extend(above.map(str::trim).take_while(|line| !line.ends_with([';', '{', '}'])));
        note.reverse();
        for line in rest.lines().take(LONGEST_QUOTE.0) {
            let (statement, comment) = line.split_once("//").unwrap_or((line, ""));
            code.push(statement.trim());
            note.extend(Some(comment.trim()).filter(|comment| !comment.is_empty()));
            if statement.contains([';', '{']) {
                break;
            }
        }
        let location = sources.locate(span);
        Self {
            file: Some(location.file.to_owned()),
            line: location.line,
            text: code.join(" ").chars().map(printable).take(LONGEST_QUOTE.1).collect(),
            note: note.join(" ").chars().map(printable).collect(),
        }
    }

    /// The file's name and the line, as editors take them.
    pub fn place(&self) -> String {
        match &self.file {
            Some(file) => format!("{}:{}", crate::diagnostic::escape_controls(file), self.line),
            None => format!("GLSL line {}", self.line),
        }
    }
}

/// A terminal would act on a control character.
fn printable(character: char) -> char {
    match character {
        _ if !character.is_control() => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// The sources of one program's steps.
pub(super) struct Quotes<'a> {
    sources: &'a SourceMap,
    by_span: HashMap<Span, Source>,
    /// For a port, the statements of its GLSL.
    by_name: HashMap<String, Source>,
    /// What the source calls the fragment's colour.
    pub color: &'a str,
}

impl<'a> Quotes<'a> {
    pub fn new(shader: &'a Shader, stage: Stage) -> Self {
        let program = stage.of(shader);
        let is_port = program.sources() == &SourceMap::default();
        let mirror = shader.glsl().filter(|_| is_port);
        Self {
            sources: program.sources(),
            by_span: HashMap::new(),
            by_name: mirror.and_then(|glsl| mirrored(glsl, stage)).unwrap_or_default(),
            color: mirror.map_or(built_in::FRAG_COLOR, |glsl| &glsl.color_output),
        }
    }

    pub fn get(&mut self, name: &str, span: Option<Span>) -> Option<Source> {
        let Some(span) = span else { return self.by_name.get(name).cloned() };
        Some(self.by_span.entry(span).or_insert_with(|| Source::new(self.sources, span)).clone())
    }

    /// Whether a step is in the `main` that is written for a Shadertoy shader.
    pub fn is_generated(&self, span: Option<Span>) -> bool {
        span.is_some_and(|span| self.sources.text(span) == "mainImage")
    }
}

/// For each variable of a port's GLSL, its last assignment that has a comment, or else its last.
fn mirrored(text: &crate::program::GlslSource, stage: Stage) -> Option<HashMap<String, Source>> {
    let mut sources = SourceMap::default();
    let files = [&text.vertex, &text.fragment].map(|text| sources.add("", text));
    let [vertex, fragment] = files.map(|file| glsl::Source::verbatim(&sources, file));
    let shader = glsl::compile(&sources, &vertex, &fragment).ok()?;
    // The port puts its switches, and then this directive, after the file's first line.
    let added = match stage {
        Stage::Vertex => 0,
        Stage::Fragment => text.fragment.lines().position(|line| line == "#line 2").unwrap_or(0),
    };
    let mut found: HashMap<String, Source> = HashMap::new();
    for step in stage.of(&shader).steps() {
        let source = Source::new(&sources, step.span?);
        if !source.note.is_empty() || found.get(&step.name).is_none_or(|old| old.note.is_empty()) {
            let line = source.line.saturating_sub(added);
            found.insert(step.name.clone(), Source { file: None, line, ..source });
        }
    }
    Some(found)
}
