//! Typed reading of TOML values. Each knows its place, so every error points at its cause.

mod document;
mod numbers;
mod table;

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::DeValue;

pub(crate) use self::document::Document;
pub(crate) use self::table::Table;
use crate::diagnostic::{Diagnostic, closest};
use crate::math::dice::Dice;
use crate::{Error, Result};

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    document: &'a Document,
    raw: &'a Spanned<DeValue<'a>>,
    /// The nearest key above it, and where that is.
    pub key: &'a str,
    key_place: (usize, usize),
    /// What `random` rolls. They fork at every key and index, so no value's roll depends on others.
    dice: Dice,
    /// What `spread` reads: 0 for the first copy of a node, and 1 for the last.
    share: f32,
}

impl<'a> Value<'a> {
    pub fn root(document: &'a Document, raw: &'a Spanned<DeValue<'a>>) -> Self {
        Self { document, raw, key: "the scene", key_place: (0, 0), dice: Dice::new(0), share: 0.0 }
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.document.error(self.raw.span(), message)
    }

    /// Its line, and its byte offset in the file.
    pub fn get_source_position(self) -> [usize; 2] {
        let offset = self.raw.span().start;
        [self.document.get_line(offset), offset]
    }

    /// The name of its file, and its line.
    pub fn get_source_line(self) -> (String, usize) {
        (self.document.get_file_name().to_owned(), self.get_source_position()[0])
    }

    pub fn error_at_key(self, message: impl Into<String>) -> Diagnostic {
        self.document.error(self.key_place.0..self.key_place.1, message)
    }

    /// Gives this value's place to an error that has none.
    pub fn blame(self, error: Error) -> Error {
        if matches!(error, Error::Source(_)) { error } else { self.error(error.to_string()).into() }
    }

    pub fn blame_key(self, error: Error) -> Error {
        self.error_at_key(error.to_string()).into()
    }

    pub fn expected<T>(self, what: impl Display) -> Result<T> {
        Err(self.error(format!("`{}` takes {what}", self.key)).into())
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.raw.get_ref().as_str()
    }

    pub fn as_flag(self) -> Option<bool> {
        self.raw.get_ref().as_bool()
    }

    pub fn as_list(self) -> Option<Vec<Self>> {
        let item = |(raw, index)| Self { raw, dice: self.dice.fork(index), ..self };
        Some(self.raw.get_ref().as_array()?.iter().zip(0..).map(item).collect())
    }

    /// A table whose keys are not checked yet.
    pub fn as_table(self) -> Option<Table<'a>> {
        Some(Table { value: self, entries: self.raw.get_ref().as_table()? })
    }

    pub fn text(self) -> Result<&'a str> {
        self.as_text().map_or_else(|| self.expected("text in quotes"), Ok)
    }

    pub fn flag(self) -> Result<bool> {
        self.as_flag().map_or_else(|| self.expected("true or false"), Ok)
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(self) -> Result<Vec<Self>> {
        self.as_table().map_or_else(|| self.expected("a table"), |table| Ok(table.all().collect()))
    }

    /// A table that has none but the `known` keys.
    pub fn table(self, known: &[&[&str]]) -> Result<Table<'a>> {
        let table = self.as_table().map_or_else(|| self.expected("a table"), Ok)?;
        table.only(known).map(|()| table)
    }

    /// The items of an array of tables.
    pub fn tables(self) -> Result<Vec<Self>> {
        let wanted = "a list of tables: double the brackets of the heading, or write [{ ... }]";
        self.as_list().map_or_else(|| self.expected(wanted), Ok)
    }

    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let word = self.as_text().unwrap_or_default();
        let found = options.iter().find(|(name, _)| *name == word).map(|&(_, option)| option);
        found.ok_or_else(|| {
            let error = self.error(format!("this is not a choice for `{}`", self.key));
            offering(error, word, options.iter().map(|&(name, _)| name).collect())
        })
    }

    pub fn whole<T: TryFrom<i64>>(self, range: RangeInclusive<i64>) -> Result<T> {
        let number = self.plain_number().filter(|number| number.fract() == 0.0);
        let allowed = number.map(|number| number as i64).filter(|number| range.contains(number));
        let (low, high) = range.into_inner();
        let refuse = || self.expected(format_args!("a whole number from {low} to {high}"));
        allowed.and_then(|number| T::try_from(number).ok()).map_or_else(refuse, Ok)
    }

    /// A list of exactly `N` items.
    pub fn items<const N: usize>(self, what: &str) -> Result<[Self; N]> {
        let items = self.as_list().and_then(|items| items.try_into().ok());
        items.map_or_else(|| self.expected(what), Ok)
    }

    /// A number as it is written, so that `2.0` stays a float in GLSL.
    pub fn spelling(self, what: &str) -> Result<&'a str> {
        let text = self.document.text(self.raw.span());
        self.plain_number().map_or_else(|| self.expected(what), |_| Ok(text))
    }

    /// How many values are in it, where long text counts as several.
    pub fn weight(self) -> usize {
        fn weigh(raw: &Spanned<DeValue>) -> usize {
            1 + match raw.get_ref() {
                DeValue::String(text) => text.len() / 32,
                DeValue::Array(items) => items.iter().map(weigh).sum(),
                DeValue::Table(entries) => entries.values().map(weigh).sum(),
                _ => 0,
            }
        }
        weigh(self.raw)
    }

    fn plain_number(self) -> Option<f64> {
        match self.raw.get_ref() {
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(|whole| whole as f64)
            }
            _ => None,
        }
    }
}

/// Adds the nearest of `known` to an error about `word`, or else all of them.
pub(super) fn offering(error: Diagnostic, word: &str, known: Vec<&str>) -> Error {
    match closest(word, known.iter().copied()) {
        Some(_) => error.suggest(word, known),
        None if known.is_empty() => error,
        None => error.help(format!("expected one of {}", known.join(", "))),
    }
    .into()
}
