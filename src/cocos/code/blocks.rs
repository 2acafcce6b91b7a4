//! Reads the declarations of uniforms for a review. Creator 3.x is strict about them, so that one
//! layout serves every graphics API.

use std::collections::HashSet;

use super::Code;
use super::outline::{self, Item};
use super::token::{Token, directive, lines};
use crate::diagnostic::Span;

/// A place, what the editor refuses there, and the fix.
pub type Refusal = (Span, String, &'static str);

impl Code {
    /// Its words, other than those in the declarations of uniforms.
    pub fn names_in_use(&self) -> Vec<&str> {
        let items = outline::items(&self.tokens);
        let declared = declarations(&self.tokens, &items).flat_map(|(item, _)| &item.places);
        let declared: HashSet<_> = declared.collect();
        let others = self.tokens.iter().enumerate().filter(|(place, _)| !declared.contains(place));
        others.map(|(_, token)| token.text()).collect()
    }

    /// What 3.x would refuse in the uniforms, under any setting of the switches.
    pub fn refusals_of_uniforms(&self) -> Vec<Refusal> {
        let (items, mut found) = (outline::items(&self.tokens), Vec::new());
        for (item, words) in
            declarations(&self.tokens, &items).filter(|(_, words)| !words[0].is_built_in)
        {
            let position = |text: &str| words.iter().position(|word| *word == text);
            if let (Some(open), Some(close)) = (position("{"), position("}")) {
                found.extend(members(words.get(open + 1..close).unwrap_or_default()));
                if let Some(name) = words.get(close + 1).filter(|name| name.is_word()) {
                    let what = "a uniform block with an instance name".to_owned();
                    found.push((
                        name.span,
                        what,
                        "remove it, and use the members by their own names",
                    ));
                }
                let places = item
                    .places
                    .iter()
                    .filter(|&&place| ["{", "}"].contains(&self.tokens[place].text()));
                let inside = places
                    .clone()
                    .min()
                    .zip(places.max())
                    .map_or(0..0, |(&open, &close)| open..close);
                let is_test = |line: &&[Token]| {
                    directive(line).is_some_and(|(word, _)| word.starts_with("if"))
                };
                for line in lines(&self.tokens[inside]).filter(is_test) {
                    let what = "`#if` inside a uniform block".to_owned();
                    found.push((line[0].span, what, "put the whole block under the `#if`"));
                }
            } else if !words.iter().any(|word| word.text().contains("sampler")) {
                let what = "a uniform that is outside any block, unless it is a sampler".to_owned();
                found.push((
                    words[0].span,
                    what,
                    "move it into a block: `uniform Params { ... };`",
                ));
            } else if let Some(name) = position("texture") {
                let what = "a sampler named `texture`".to_owned();
                found.push((words[name].span, what, "rename it; a sprite's is `cc_spriteTexture`"));
            }
        }
        found
    }
}

/// The names of the uniforms, of any type and under any setting of the switches.
pub fn uniform_names(tokens: &[Token]) -> Vec<String> {
    let (items, mut names) = (outline::items(tokens), Vec::new());
    for (_, words) in declarations(tokens, &items) {
        let ends = words.windows(2).filter(|pair| [";", ",", "["].contains(&pair[1].text()));
        names.extend(ends.filter(|pair| pair[0].is_word()).map(|pair| pair[0].text().to_owned()));
    }
    names
}

/// Each declaration of uniforms, with its tokens from `uniform` on.
fn declarations<'a, 'i>(
    tokens: &'a [Token],
    items: &'i [Item],
) -> impl Iterator<Item = (&'i Item, Vec<&'a Token>)> {
    let globals = items.iter().filter(|item| item.function.is_none());
    let words = globals.map(|item| {
        (item, item.tokens(tokens).skip_while(|word| *word != "uniform").collect::<Vec<_>>())
    });
    words.filter(|(_, words)| !words.is_empty())
}

/// The members must lie in std140 just as they would if packed.
fn members(words: &[&Token]) -> Vec<Refusal> {
    // In words of four bytes; none once a member has been refused.
    let (mut offset, mut found) = (Some(0), Vec::new());
    for member in words.split(|word| *word == ";") {
        let is_precision = |word: &&Token| ["lowp", "mediump", "highp"].contains(&word.text());
        let [ty, declarators @ ..] =
            &member[member.iter().take_while(|word| is_precision(word)).count()..]
        else {
            continue;
        };
        let width = match ty.text().trim_start_matches(['i', 'u', 'b']) {
            "vec4" | "mat4" => 4,
            "vec2" => 2,
            _ if ["float", "int", "uint", "bool"].contains(&ty.text()) => 1,
            _ => {
                let what = format!("`{}` in a uniform block", ty.text());
                found.push((ty.span, what, "use float, vec2, vec4 or mat4"));
                offset = None;
                continue;
            }
        };
        for declarator in declarators.split(|word| *word == ",") {
            let Some(name) = declarator.first() else { continue };
            let refusal = if declarator.len() > 1 && width < 4 {
                Some((
                    format!("an array of `{}` in a uniform block", ty.text()),
                    "pack it into an array of vec4",
                ))
            } else {
                let what = format!("a uniform block that needs padding before `{}`", name.text());
                let fix = "order the members by size: mat4 and vec4, then vec2, then float";
                offset.filter(|offset| offset % width != 0).map(|_| (what, fix))
            };
            offset = offset.filter(|_| refusal.is_none()).map(|offset| offset + width);
            found.extend(refusal.map(|(what, fix)| (name.span, what, fix)));
        }
    }
    found
}
