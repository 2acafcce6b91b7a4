//! A shader's text as a tree, so that one that fails can be cut down to a few lines.

use std::fmt;

use super::grammar::Type;

/// Stands for a type, where the code is a statement.
pub const STATEMENT: Type = "statement";

#[derive(Clone)]
pub enum Code {
    Text(String),
    /// What any other code of its type could replace.
    Tree(Type, Vec<Code>),
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Tree(_, parts) => parts.iter().try_for_each(|part| part.fmt(f)),
        }
    }
}

/// A value of `ty` made from `number`.
pub fn filled(ty: Type, number: &str) -> String {
    match ty {
        "Part" => format!("Part(vec2({number}), {}, 2, true)", filled("float[3]", number)),
        "float[3]" => format!("float[3]({number}, 0.4, -0.7)"),
        "vec2[9]" => format!("vec2[9](vec2({number}){})", ", uv, -uv.yx".repeat(4)),
        _ if ty.starts_with('u') => format!("{ty}(abs({number}))"),
        _ => format!("{ty}({number})"),
    }
}

impl Code {
    /// Replaces each part with something shorter, for as long as the whole `still_fails`.
    pub fn shrink(&mut self, mut still_fails: impl FnMut(&Self) -> bool) {
        let mut length = usize::MAX;
        while std::mem::replace(&mut length, self.to_string().len()) > length {
            let mut index = 1;
            while let Some(part) = self.trees().get(index).copied() {
                let mut trials = part.stand_ins().into_iter().map(|simpler| {
                    let mut trial = self.clone();
                    *trial.tree_mut(&mut index.clone()).unwrap() = simpler;
                    trial
                });
                match trials.find(&mut still_fails) {
                    Some(smaller) => *self = smaller,
                    None => index += 1,
                }
            }
        }
    }

    /// The simplest code of its type, and what is inside it of that type.
    fn stand_ins(&self) -> Vec<Self> {
        let &Self::Tree(ty, _) = self else { return Vec::new() };
        let simplest = match ty {
            STATEMENT => vec!["".into()],
            _ => ["1.0", "uv.x"].map(|number| filled(ty, number).into()).into(),
        };
        let is_alike = |inner: &&Self| matches!(inner, Self::Tree(own, _) if *own == ty);
        let inside = self.trees().into_iter().filter(is_alike).cloned();
        let length = self.to_string().len();
        simplest.into_iter().chain(inside).filter(|code| code.to_string().len() < length).collect()
    }

    /// Itself and every tree inside it, in the order of the text.
    fn trees(&self) -> Vec<&Self> {
        let Self::Tree(_, parts) = self else { return Vec::new() };
        [self].into_iter().chain(parts.iter().flat_map(Self::trees)).collect()
    }

    /// The tree that comes after `skipped` others.
    fn tree_mut(&mut self, skipped: &mut usize) -> Option<&mut Self> {
        match self {
            Self::Text(_) => None,
            _ if *skipped == 0 => Some(self),
            Self::Tree(_, parts) => {
                *skipped -= 1;
                parts.iter_mut().find_map(|part| part.tree_mut(skipped))
            }
        }
    }
}
