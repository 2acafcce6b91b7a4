//! Reads numbers, vectors and colours, any of which may be random or spread over a node's copies.

use toml::de::DeValue;

use super::Value;
use crate::Result;
use crate::material::hex_color;
use crate::scene::Mix;

impl Value<'_> {
    /// Whether this is a `random` or a `spread`, which stand for plain numbers.
    pub fn varies(self) -> bool {
        self.as_table().is_some_and(|table| table.has("random") || table.has("spread"))
    }

    /// A number, a list of numbers, a colour in hex, or a value between two of those.
    pub fn numbers(self, what: &str) -> Result<Vec<f64>> {
        let numbers = match self.raw.get_ref() {
            DeValue::Table(_) => return self.between(what),
            DeValue::String(text) => text.strip_prefix('#').and_then(hex_color),
            DeValue::Array(_) => {
                let items = self.as_list().into_iter().flatten();
                let lists = items.map(|item| item.numbers(what)).collect::<Result<Vec<_>>>()?;
                Some(lists.concat())
            }
            _ => self.plain_number().map(|number| vec![number]),
        };
        match numbers {
            Some(numbers) if numbers.iter().all(|&n| (n as f32).is_finite()) => Ok(numbers),
            Some(_) => self.expected("finite numbers"),
            None => self.expected(what),
        }
    }

    fn between(self, what: &str) -> Result<Vec<f64>> {
        if !self.varies() {
            return self.expected(what);
        }
        let table = self.table(&[&["random", "spread"]])?;
        let (ends, share) = match table.one_of(&["random", "spread"])? {
            Some(ends) if ends.key == "random" => (ends, self.dice.roll()),
            _ => (table.need("spread")?, self.share),
        };
        let [from, to] = ends.items("two values, such as [0, 1]")?;
        let [mut from, mut to] = [from.numbers(what)?, to.numbers(what)?];
        match (from.len(), to.len()) {
            (3, 4) => from.push(1.0),
            (4, 3) => to.push(1.0),
            (ours, theirs) if ours != theirs => return ends.expected("two values of one kind"),
            _ => {}
        }
        Ok(from.mix(&to, share))
    }

    /// What `shape` makes of the numbers; `what` describes those that it takes.
    pub fn shaped<T>(self, what: &str, shape: impl FnOnce(&[f32]) -> Option<T>) -> Result<T> {
        let numbers: Vec<f32> = self.numbers(what)?.iter().map(|&number| number as f32).collect();
        shape(&numbers).map_or_else(|| self.expected(what), Ok)
    }

    pub fn array<const N: usize>(self, what: &str) -> Result<[f32; N]> {
        self.shaped(what, |numbers| numbers.try_into().ok())
    }

    pub fn number_that(self, what: &str, is_allowed: impl FnOnce(f32) -> bool) -> Result<f32> {
        let [number] = self.array(what)?;
        if is_allowed(number) { Ok(number) } else { self.expected(what) }
    }

    pub fn number(self) -> Result<f32> {
        self.number_that("a number", |_| true)
    }

    pub fn positive(self) -> Result<f32> {
        self.number_that("a number above 0", |number| number > 0.0)
    }

    pub fn color(self) -> Result<[f32; 4]> {
        self.shaped(r##"a colour such as "#ff8800" or [1, 0.5, 0]"##, |numbers| match *numbers {
            [r, g, b] => Some([r, g, b, 1.0]),
            _ => numbers.try_into().ok(),
        })
    }

    /// A colour that is stored as bytes.
    pub fn color_bytes(self) -> Result<[u8; 4]> {
        let color = self.color()?;
        if !color.iter().all(|channel| (0.0..=1.0).contains(channel)) {
            return self.expected("channels from 0 to 1");
        }
        Ok(color.map(|channel| (channel * 255.0).round() as u8))
    }
}
