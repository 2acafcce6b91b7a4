//! Lists what a stage declares under any setting of its switches. Properties take their types from
//! this, so that they are the same for every variant.

use std::collections::HashMap;

use super::outline;
use super::token::{LINE_BREAK, Token};
use crate::glsl;
use crate::material::{Kind, Parameter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A scalar, vector or matrix of this many numbers.
    Numbers(usize),
    Sampler,
}

#[derive(Clone, Debug)]
pub struct Uniform {
    pub name: String,
    pub shape: Shape,
    /// 1 unless it is an array.
    pub length: usize,
}

impl Uniform {
    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        match self.shape {
            Shape::Numbers(width) => width.saturating_mul(self.length),
            Shape::Sampler => 0,
        }
    }
}

/// Returns the number of components of the uniform with a given name, if it is known.
type MeasureUniform<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// The uniforms, loose or in blocks, other than structs. `measure` is called for an array whose
/// length takes more than integer arithmetic.
pub fn declared(tokens: &[Token], switches: &[Parameter], measure: MeasureUniform) -> Vec<Uniform> {
    variables(tokens, &["uniform"], &lengths(tokens, switches), measure)
}

pub fn attributes(tokens: &[Token]) -> Vec<(String, usize)> {
    let inputs = variables(tokens, &["in", "attribute"], &HashMap::new(), &|_| None);
    let with_width = |input: Uniform| match input.shape {
        Shape::Numbers(width @ ..=4) => Some((input.name, width)),
        _ => None,
    };
    inputs.into_iter().filter_map(with_width).collect()
}

fn variables(
    tokens: &[Token],
    storage: &[&str],
    lengths: &Lengths,
    measure: MeasureUniform,
) -> Vec<Uniform> {
    let mut found = Vec::new();
    for item in outline::items(tokens).iter().filter(|item| item.function.is_none()) {
        let words: Vec<_> = item.tokens(tokens).map(Token::text).collect();
        let Some(start) = words.iter().position(|word| storage.contains(word)) else { continue };
        for declaration in words[start..].split(|&word| word == ";") {
            let typed = declaration.iter().enumerate().find_map(|(at, ty)| Some((at, shape(ty)?)));
            let Some((at, shape)) = typed else { continue };
            // A length after the type, as in `vec4[2] a, b`, applies to every declarator.
            let (shared_size, declarators) = match &declaration[at + 1..] {
                rest @ ["[", ..] => rest
                    .split_at(rest.iter().position(|&word| word == "]").map_or(0, |end| end + 1)),
                rest => (&[][..], rest),
            };
            for declarator in split_declarators(declarators) {
                let [name, own_size @ ..] = declarator else { continue };
                let length = match (shape, if own_size.is_empty() { shared_size } else { own_size })
                {
                    (Shape::Sampler, [] | ["[", ..]) | (_, []) => Some(1),
                    (Shape::Numbers(width), ["[", size @ .., "]"]) => {
                        length(size, lengths).or_else(|| Some(measure(name)? / width))
                    }
                    _ => None,
                };
                let uniform = |length| Uniform { name: (*name).to_owned(), shape, length };
                found.extend(length.filter(|&length| length > 0).map(uniform));
            }
        }
    }
    found
}

/// Splits `words` at the commas that are outside parentheses.
fn split_declarators<'a>(words: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    let mut depth = 0;
    words.split(move |&word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        word == "," && depth == 0
    })
}

/// The largest integer that each name stands for; none if one of its definitions is not evaluated.
type Lengths<'a> = HashMap<&'a str, Option<usize>>;

fn lengths<'a>(tokens: &'a [Token], switches: &'a [Parameter]) -> Lengths<'a> {
    let largest = switches.iter().filter_map(|switch| {
        let Kind::Choice(options) = &switch.kind else { return None };
        Some((&switch.name[..], options.iter().filter_map(|option| option.parse().ok()).max()))
    });
    let mut lengths: Lengths = largest.collect();
    let words: Vec<_> = tokens.iter().map(Token::text).collect();
    for part in words.split(|word| [LINE_BREAK, ";", ",", "}"].contains(word)) {
        if let ["#", "define", name, value @ ..]
        | ["const", "int", name, "=", value @ ..]
        | ["const", _, "int", name, "=", value @ ..] = part
        {
            let length = length(value, &lengths);
            let known = lengths.entry(*name).or_insert(Some(0));
            *known = known.zip(length).map(|(known, length)| known.max(length));
        }
    }
    lengths
}

fn length(expression: &[&str], lengths: &Lengths) -> Option<usize> {
    let literal = |word: &&str| match lengths.get(word) {
        Some(length) => Some((*length)?.to_string()),
        None => Some(word.to_string()),
    };
    let literals: Vec<_> = expression.iter().map(literal).collect::<Option<_>>()?;
    glsl::integer(&literals.join(" "))?.try_into().ok()
}

fn shape(ty: &str) -> Option<Shape> {
    if ty == "sampler2D" {
        Some(Shape::Sampler)
    } else {
        glsl::components_of(ty).map(Shape::Numbers)
    }
}
