//! Writes a stage out as GLSL ES 1.00 or 3.00. Effects are written in a blend of those and of
//! Vulkan's GLSL, and the engine rewrites the declarations and texture calls for each target.

use std::collections::HashSet;

use super::Code;
use super::outline::{self, Item};
use super::token::{LINE_BREAK, Token, bracketed, directive, lines, pragma, spell};
use crate::glsl::{Source, Stage};

/// The language that a stage is written out in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// What 2.x runs, and 3.x on WebGL 1.
    Es100,
    /// What 3.x runs on WebGL 2.
    Es300,
}

impl Target {
    pub fn get_version_line(self) -> &'static str {
        if self == Self::Es300 { "#version 300 es\n" } else { "" }
    }
}

/// `tokens` are those of `code` for one variant, whose `#define` lines are `defines`.
pub fn translate(code: &Code, mut tokens: Vec<Token>, defines: &str, target: Target) -> Source {
    let mut colors = Vec::new();
    for item in outline::items(&tokens).iter().filter(|item| item.function.is_none()) {
        let is_color = code.stage == Stage::Fragment && item.tokens(&tokens).any(|t| t == "out");
        match target {
            Target::Es300 if is_color => {}
            Target::Es300 => drop_layout(&mut tokens, item),
            Target::Es100 if is_color => {
                colors.extend(item.tokens(&tokens).filter(|token| token.is_word()).last().cloned());
                erase(&mut tokens, &item.places);
            }
            Target::Es100 => {
                drop_layout(&mut tokens, item);
                declare_for_100(&mut tokens, item, code.stage);
            }
        }
    }
    if target == Target::Es100 {
        rename_for_100(&mut tokens, colors.first().map(Token::text), code.stage);
    }
    tokens.retain(|token| token != "");

    let mut source = Source::empty(code.origin);
    let version = target.get_version_line();
    source.push_generated(&format!("{version}{defines}"), code.origin);
    write_extensions(&tokens, target, &mut source);
    write_lines(&tokens, &mut source);
    if let Some(entry) = &code.entry {
        let (declaration, result) = match (code.stage, target) {
            (Stage::Vertex, _) => ("", "gl_Position"),
            (Stage::Fragment, Target::Es100) => ("", "gl_FragColor"),
            (Stage::Fragment, Target::Es300) => {
                ("layout(location = 0) out vec4 cc_FragColor;\n", "cc_FragColor")
            }
        };
        let main = format!("{declaration}void main() {{ {result} = {entry}(); }}\n");
        source.push_generated(&main, code.origin);
    }
    source
}

/// Tokens are emptied first and removed later, so that places stay valid.
fn erase(tokens: &mut [Token], places: &[usize]) {
    places.iter().for_each(|&place| rewrite(&mut tokens[place], ""));
}

fn rewrite(token: &mut Token, text: &str) {
    *token = token.with_text(text);
}

fn drop_layout(tokens: &mut [Token], item: &Item) {
    let position = |text: &str| item.tokens(tokens).position(|token| token == text);
    if let (Some(start), Some(end)) = (position("layout"), position(")")) {
        erase(tokens, item.places.get(start..=end).unwrap_or_default());
    }
}

/// `in` and `out` get their old names, and a block's members become loose uniforms.
fn declare_for_100(tokens: &mut [Token], item: &Item, stage: Stage) {
    let words: Vec<_> = item.tokens(tokens).map(Token::text).collect();
    let Some(start) = words.iter().position(|word| ["in", "out", "uniform"].contains(word)) else {
        return;
    };
    let places = &item.places[start..];
    match (&words[start..], stage) {
        (["in", ..], Stage::Vertex) => rewrite(&mut tokens[places[0]], "attribute"),
        (["in" | "out", ..], _) => rewrite(&mut tokens[places[0]], "varying"),
        (["uniform", _, "{", .., "}", ";"], _) => {
            let end = places.len() - 2;
            for pair in places[2..end].windows(2) {
                if ["{", ";"].contains(&tokens[pair[0]].text()) {
                    let first = &mut tokens[pair[1]];
                    rewrite(first, &format!("uniform {}", first.text()));
                }
            }
            erase(tokens, &[&places[..3], &places[end..]].concat());
        }
        _ => {}
    }
}

/// Renames the texture calls, even where a variable has the same name, and the colour output.
fn rename_for_100(tokens: &mut [Token], color: Option<&str>, stage: Stage) {
    let cubes = tokens.windows(2).filter(|pair| pair[0] == *"samplerCube");
    let cubes: HashSet<_> = cubes.map(|pair| pair[1].text().to_owned()).collect();
    for place in 1..tokens.len() {
        let text = |place: usize| tokens.get(place).map_or("", Token::text);
        let name = match (text(place).strip_prefix("texture"), text(place + 1)) {
            (Some(form @ ("" | "Proj" | "Lod" | "Grad")), "(") => {
                let shape = if cubes.contains(text(place + 2)) { "Cube" } else { "2D" };
                let is_extension = form == "Grad" || (form == "Lod" && stage == Stage::Fragment);
                format!("texture{shape}{form}{}", if is_extension { "EXT" } else { "" })
            }
            _ if Some(text(place)) == color && text(place - 1) != "." => "gl_FragColor".to_owned(),
            _ => continue,
        };
        rewrite(&mut tokens[place], &name);
    }
}

/// Drivers want every `#extension` before the first declaration. One that is missing is no error
/// until it is used, so that it makes no difference what `#if` it was under.
fn write_extensions(tokens: &[Token], target: Target, source: &mut Source) {
    const CORE_IN_300: [&str; 2] = ["GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod"];
    for line in lines(tokens) {
        let name = match (directive(line), pragma(line)) {
            (Some(("extension", [name, ..])), _) => name.text().to_owned(),
            (_, Some(("extension", [_, list @ ..]))) => {
                let Some((parts, _)) = bracketed(list) else { continue };
                parts.first().map(|name| spell(name)).unwrap_or_default()
            }
            _ => continue,
        };
        if target == Target::Es100 || !CORE_IN_300.contains(&&name[..]) {
            source.push_generated(&format!("#extension {name} : enable\n"), line[1].span);
        }
    }
}

/// Writes the lines that are not the editor's own, indented by their braces.
fn write_lines(tokens: &[Token], source: &mut Source) {
    const DEEPEST_INDENT: isize = 16;
    let mut depth = 0;
    for line in lines(tokens) {
        if line[0] == *LINE_BREAK || matches!(directive(line), Some(("pragma" | "extension", _))) {
            continue;
        }
        let indent = (depth + line[0].nesting().min(0)).clamp(0, DEEPEST_INDENT);
        source.push_generated(&"  ".repeat(indent as usize), line[0].span);
        for (place, token) in line.iter().enumerate() {
            if token.follows_space && place > 0 && token != LINE_BREAK {
                source.push_generated(" ", token.span);
            }
            source.push_generated(token.text(), token.span);
            depth += token.nesting();
        }
    }
}
