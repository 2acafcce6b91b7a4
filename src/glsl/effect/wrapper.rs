//! Adds the little that a user's file needs round it. The file's own text is never changed, so a
//! driver compiles what the user wrote.

use std::collections::{BTreeMap, BTreeSet};

use super::{glsl_canvas, shadertoy};
use crate::diagnostic::{SourceMap, Span};
use crate::glsl::lexer::{self, Token, TokenKind};
use crate::glsl::{Source, Stage, preprocess};
use crate::{Error, Result};

/// Adds a file of `#define` lines, if there are any. A name that none of `files` has is a mistake.
pub fn defines(
    sources: &mut SourceMap,
    files: &[Span],
    defines: &[(String, String)],
) -> Result<Option<Span>> {
    if defines.is_empty() {
        return Ok(None);
    }
    let texts: Vec<_> = files.iter().map(|&file| Source::verbatim(sources, file)).collect();
    let tokens: Vec<_> = texts.iter().flat_map(lexer::tokenize).collect();
    let words = |tokens: &[Token<'_>]| -> BTreeSet<String> {
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        words.map(|token| token.text.to_owned()).collect()
    };
    let mentioned = words(&tokens);
    if let Some((name, _)) = defines.iter().find(|(name, _)| !mentioned.contains(name)) {
        let is_test = |line: &&[Token]| matches!(line, [hash, directive, ..] if hash.text == "#" && directive.text.contains("if"));
        let mut tested: BTreeSet<_> =
            lexer::lines(&tokens).filter(is_test).flat_map(|line| words(&line[2..])).collect();
        tested.remove("defined");
        return Err(Error::unknown("the shader", "macro", name, tested.iter().map(String::as_str)));
    }
    // Of two values for one name, the last counts.
    let defines: BTreeMap<_, _> = defines.iter().cloned().collect();
    let lines: String =
        defines.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
    Ok(Some(sources.add("<defines>", lines)))
}

/// `file` with `defines` after its `#version`, and with what Shadertoy adds if it is written for that.
/// Also returns whether it is.
pub fn wrap(
    sources: &SourceMap,
    file: Span,
    defines: Option<Span>,
    stage: Stage,
) -> (Source, bool) {
    let plain = Source::verbatim(sources, file);
    let mentions = |name| plain.text().contains(name);
    if defines.is_none() && !mentions("mainImage") && !mentions(glsl_canvas::PLATFORM_MACRO) {
        return (plain, false);
    }
    let tokens = lexer::tokenize(&plain);
    let version = preprocess::version_line(&tokens).last();
    let (body_start, line) = version.map_or((0, 1), |last| (last.span.range().end, last.line));
    let after = |mut source: Source| {
        if let Some(defines) = defines {
            source.push(sources, defines);
        }
        source.push_generated(&format!("#line {line}\n"), file.slice(0..0));
        source.push(sources, file.slice(body_start..usize::MAX));
        source
    };
    let generated = |text: &str| {
        let mut source = Source::empty(file);
        source.push_generated(text, file.slice(0..0));
        source
    };

    let find_word =
        |name| tokens.iter().find(|token| token.text == name).filter(|_| stage == Stage::Fragment);
    if let Some(mention) = find_word("mainImage") {
        // A file that also runs elsewhere keeps its own `main` and uniforms under an `#if`.
        let (name, value) = shadertoy::PERFORMANCE_MACRO;
        let mut header = format!("{}#define {name} {value}\n", shadertoy::HEADER);
        let mut trial = after(generated(&header));
        // `--define`, or the file itself, may give the macro another value.
        let is_redefined = || {
            list_macros(&lexer::tokenize(&trial)).filter(|&other| other == name).count() > 1
                && preprocess::preprocess(sources, &trial, stage).is_err()
        };
        // In a declaration of a variable with the macro's name, its value follows a type.
        let is_variable = || {
            let is_declaration = |[ty, variable]: &[Token; 2]| {
                variable.text == value && ["bool", "float", "int", "uint"].contains(&ty.text)
            };
            preprocess::preprocess(sources, &trial.join_continued_lines(), stage)
                .is_ok_and(|output| output.tokens.array_windows().any(is_declaration))
        };
        if is_redefined() || mentions(name) && is_variable() {
            header = shadertoy::HEADER.to_owned();
            trial = after(generated(&header));
        }
        let joined = trial.join_continued_lines();
        let preprocessed = preprocess::preprocess(sources, &joined, stage);
        let kept = preprocessed.as_ref().map_or(&tokens, |preprocessed| &preprocessed.tokens);
        if let (Some(name), None) = (function(kept, "mainImage"), function(kept, "main")) {
            let macros = list_macros(&lexer::tokenize(&joined)).collect();
            let [prelude, main] = shadertoy::generate_wrapper(kept, &macros);
            let mut source = after(generated(&(header + &prelude)));
            // A macro may supply the name.
            let is_spelled = sources.text(name) == mention.text;
            source.push_generated(&main, if is_spelled { name } else { mention.span });
            source.zeroes_variables = true;
            return (source, true);
        }
    }
    let mut header = Source::empty(file);
    if version.is_some() {
        header.push(sources, file.slice(0..body_start));
        header.push_generated("\n", file.slice(body_start..body_start));
    }
    let platform = glsl_canvas::PLATFORM_MACRO;
    if version.is_none()
        && find_word(platform).is_some()
        && !list_macros(&lexer::tokenize(&after(header.clone()))).any(|name| name == platform)
    {
        header = generated(&format!("#define {platform}\n"));
    }
    (after(header), false)
}

/// Where a `void` function is first named.
fn function(tokens: &[Token], name: &str) -> Option<Span> {
    let pair = tokens.windows(2).find(|pair| (pair[0].text, pair[1].text) == ("void", name))?;
    Some(pair[1].span)
}

/// The name in each `#define`.
fn list_macros<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let is_definition =
        |[hash, directive, _]: &&[Token; 3]| (hash.text, directive.text) == ("#", "define");
    tokens.array_windows().filter(is_definition).map(|[_, _, name]| name.text)
}
