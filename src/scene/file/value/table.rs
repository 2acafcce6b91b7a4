//! Looks up the keys of a table, and refuses those that do not belong in it.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Value, offering};
use crate::Result;
use crate::math::dice::Dice;

/// A table of a [`Document`](super::Document).
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub value: Value<'a>,
    pub(super) entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn seeded(self, seed: u32) -> Self {
        Self { value: Value { dice: Dice::new(seed), ..self.value }, ..self }
    }

    /// The table as copy `index` of `count` sees it. A lone copy spreads as its parent does.
    pub fn copy(self, index: usize, count: usize) -> Self {
        let share = if count > 1 { index as f32 / (count - 1) as f32 } else { self.value.share };
        let dice = self.value.dice.fork(index as u64);
        Self { value: Value { dice, share, ..self.value }, ..self }
    }

    fn entry(self, key: &'a Spanned<toml::de::DeString>, raw: &'a Spanned<DeValue>) -> Value<'a> {
        let (key_place, key) = ((key.span().start, key.span().end), &**key.get_ref());
        Value { raw, key, key_place, dice: self.value.dice.fork_by_name(key), ..self.value }
    }

    pub fn all(self) -> impl Iterator<Item = Value<'a>> {
        self.entries.iter().map(move |(key, raw)| self.entry(key, raw))
    }

    pub fn weight_without(self, key: &str) -> usize {
        self.all().filter(|entry| entry.key != key).map(Value::weight).sum()
    }

    /// Refuses any key that is not `known`.
    pub fn only(self, known: &[&[&str]]) -> Result<()> {
        match self.all().find(|entry| !known.iter().any(|keys| keys.contains(&entry.key))) {
            Some(odd) => {
                let error = odd.error_at_key(format!("unknown key `{}`", odd.key));
                Err(offering(error, odd.key, known.concat()))
            }
            None => Ok(()),
        }
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        // Tables are small, and most look-ups miss: a scan is quicker than a hash.
        let (key, raw) = self.entries.iter().find(|(known, _)| known.get_ref() == key)?;
        Some(self.entry(key, raw))
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn need(self, key: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.value.error(format!("`{key}` is missing")).into())
    }

    pub fn first_of(self, keys: &[&str]) -> Option<Value<'a>> {
        self.all().find(|entry| keys.contains(&entry.key))
    }

    /// The entry under one of `keys`, which exclude each other.
    pub fn one_of(self, keys: &[&str]) -> Result<Option<Value<'a>>> {
        let mut found = self.all().filter(|entry| keys.contains(&entry.key));
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => {
                let message = format!("`{}` cannot be given with `{}`", other.key, one.key);
                Err(other.error_at_key(message).into())
            }
            (one, _) => Ok(one),
        }
    }

    /// Refuses `keys`, which would do nothing here, `because` of what is said.
    pub fn refuse(self, keys: &[&str], because: &str) -> Result<()> {
        let refusal = |odd: Value| odd.error_at_key(format!("`{}` {because}", odd.key)).into();
        self.first_of(keys).map_or(Ok(()), |odd| Err(refusal(odd)))
    }

    pub fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Replaces `field` if the table has `key`.
    pub fn fill<T>(
        self,
        key: &str,
        field: &mut T,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *field = value;
        }
        Ok(())
    }
}
