//! A value that users can set on an effect, and how it is read from text.

use crate::{Error, Result};

/// What a parameter's numbers mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One number or several.
    Numbers,
    /// Red, green, blue and perhaps alpha, from 0 to 1.
    Color,
    /// Red, green and blue of each of 1 to [`Kind::MAX_PALETTE`] colours.
    Palette,
    /// 0 or 1, fixed when the shader is compiled.
    Switch,
    /// The index of one of these names, fixed when the shader is compiled.
    Choice(Vec<String>),
}

impl Kind {
    /// The most colours in a palette.
    pub const MAX_PALETTE: usize = 256;

    /// Whether it picks a variant of the shader, instead of setting a uniform.
    pub fn is_compile_time(&self) -> bool {
        matches!(self, Self::Switch | Self::Choice(_))
    }
}

/// How an inspector might show a parameter. None of it limits the values that can be set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// A name for people.
    pub label: Option<String>,
    /// The ends of a slider.
    pub range: Option<[f64; 2]>,
    /// The slider's step.
    pub step: Option<f64>,
    /// The switch without which the parameter does nothing.
    pub parent: Option<String>,
    /// Whether the author meant it for scripts only.
    pub is_hidden: bool,
}

/// One named value of an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name, whose letter case matters.
    pub name: String,
    /// What its numbers mean.
    pub kind: Kind,
    /// Its value until one is set. Every value has this many numbers, except a palette.
    pub default: Vec<f64>,
    /// What it does, in a phrase.
    pub about: String,
    /// What its author says about editing it.
    pub hints: Hints,
    /// Whether the default only stands in for a value that nobody gave, as a GLSL uniform's 0 does.
    pub is_placeholder: bool,
}

impl Parameter {
    /// A parameter with no description.
    pub fn new(name: &str, kind: Kind, default: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            default: default.into_iter().map(Into::into).collect(),
            about: String::new(),
            hints: Hints::default(),
            is_placeholder: false,
        }
    }

    /// Adds the description.
    pub fn about(self, about: &str) -> Self {
        Self { about: about.to_owned(), ..self }
    }

    /// `value` as a user would type it.
    pub fn format(&self, value: &[f64]) -> String {
        match (&self.kind, value) {
            (Kind::Choice(options), &[index]) if (index as usize) < options.len() => {
                options[index as usize].clone()
            }
            (Kind::Switch, &[on]) => (on != 0.0).to_string(),
            (Kind::Palette, _) => {
                let hex = |&[r, g, b]: &[u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
                palette_bytes(value).iter().map(hex).collect::<Vec<_>>().join(",")
            }
            _ => value
                .iter()
                .map(|&number| (number as f32).to_string())
                .collect::<Vec<_>>()
                .join(","),
        }
    }

    fn refuse(&self, given: &str) -> Error {
        let wanted = match (&self.kind, self.default.len()) {
            (Kind::Switch, _) => "true or false".to_owned(),
            (Kind::Choice(options), _) => format!("one of {}", options.join(", ")),
            (Kind::Color, _) => "a colour such as #ff8800 or 1,0.5,0".to_owned(),
            (Kind::Palette, _) => {
                format!("1 to {} opaque colours, such as #ff8800,#0044cc", Kind::MAX_PALETTE)
            }
            (Kind::Numbers, 1) => "one finite number".to_owned(),
            (Kind::Numbers, count) => {
                format!("{count} finite numbers, such as {}", self.format(&self.default))
            }
        };
        Error::Invalid(format!("`{}` takes {wanted}, not `{given}`", self.name))
    }

    /// Checks `numbers`, and makes a colour with no alpha opaque.
    pub(crate) fn accept(&self, mut numbers: Vec<f64>) -> Result<Vec<f64>> {
        if self.kind == Kind::Color && numbers.len() == 3 {
            numbers.resize(self.default.len(), 1.0);
        }
        let is_index = |number: f64, count: usize| {
            number.fract() == 0.0 && (0.0..count as f64).contains(&number)
        };
        let is_allowed = |&number: &f64| match &self.kind {
            Kind::Numbers | Kind::Color => (number as f32).is_finite(),
            Kind::Palette => (0.0..=1.0).contains(&number),
            Kind::Switch => is_index(number, 2),
            Kind::Choice(options) => is_index(number, options.len()),
        };
        let is_whole = match (&self.kind, numbers.as_chunks::<3>()) {
            (Kind::Palette, (colors, [])) => (1..=Kind::MAX_PALETTE).contains(&colors.len()),
            (Kind::Palette, _) => false,
            _ => numbers.len() == self.default.len(),
        };
        if is_whole && numbers.iter().all(is_allowed) {
            return Ok(numbers);
        }
        Err(self.refuse(
            &numbers
                .iter()
                .map(|number| format!("{number:?}").trim_end_matches(".0").to_owned())
                .collect::<Vec<_>>()
                .join(","),
        ))
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Vec<f64>> {
        let number = |word: &str| match (word.trim(), &self.kind) {
            // Where the names are numbers themselves, a number is never an index.
            (word, Kind::Choice(options))
                if options.iter().any(|option| option == word || option.parse::<f64>().is_ok()) =>
            {
                let is_equal =
                    |name: &String| word.parse::<f64>().is_ok_and(|n| name.parse() == Ok(n));
                let named = options.iter().position(|option| option == word);
                named.or_else(|| options.iter().position(is_equal)).map(|index| index as f64)
            }
            ("true" | "on", _) => Some(1.0),
            ("false" | "off", _) => Some(0.0),
            (word, _) => word.parse().ok(),
        };
        let numbers = match text.trim().strip_prefix('#') {
            Some(_) if self.kind == Kind::Palette => hex_colors(text),
            Some(_) if text.contains(',') => {
                let colors = text.split(',').map(|word| hex_color(word.trim().strip_prefix('#')?));
                colors.collect::<Option<Vec<_>>>().map(|colors| colors.concat())
            }
            Some(digits) => hex_color(digits).map(|mut color| {
                color.resize(color.len().max(self.default.len().min(4)), 1.0);
                color
            }),
            None => text.split(',').map(number).collect(),
        };
        numbers.and_then(|numbers| self.accept(numbers).ok()).ok_or_else(|| self.refuse(text))
    }
}

/// The colours of a palette's value, each rounded to the nearest bytes.
pub(crate) fn palette_bytes(value: &[f64]) -> Vec<[u8; 3]> {
    let colors = value.as_chunks::<3>().0.iter();
    colors.map(|color| color.map(|channel| (channel * 255.0).round() as u8)).collect()
}

/// Opaque colours, each with its `#`, and commas or spaces between.
fn hex_colors(text: &str) -> Option<Vec<f64>> {
    let opaque = |word: &str| match hex_color(word.strip_prefix('#')?)?[..] {
        [r, g, b] | [r, g, b, 1.0] => Some([r, g, b]),
        _ => None,
    };
    let words = text.split(',').flat_map(str::split_whitespace);
    words.map(opaque).collect::<Option<Vec<_>>>().map(Vec::into_flattened)
}

/// `rgb`, `rgba`, `rrggbb` or `rrggbbaa`.
pub(crate) fn hex_color(digits: &str) -> Option<Vec<f64>> {
    let digits: Vec<u32> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    Some(
        digits
            .chunks(width)
            .map(|byte| f64::from(byte[0] * 16 + byte[width - 1]) / 255.0)
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_people_type_it() {
        let color = Parameter::new("color", Kind::Color, [0.0; 4]);
        for text in ["#ff3300", "#F30", " #ff3300ff ", "1, 0.2, 0", "1,.2,0,1"] {
            assert_eq!(color.parse(text).unwrap(), [1.0, 0.2, 0.0, 1.0], "{text}");
        }
        let choice = Parameter::new("join", Kind::Choice(vec!["blend".into(), "add".into()]), [0]);
        assert_eq!([choice.parse("add").unwrap(), choice.parse("1").unwrap()], [[1.0]; 2]);
        assert_eq!(
            choice.parse("2").unwrap_err().to_string(),
            "`join` takes one of blend, add, not `2`"
        );
        let taps = Parameter::new("taps", Kind::Choice(vec!["1".into(), "2".into()]), [0]);
        assert_eq!(taps.parse("1").unwrap(), [0.0]);
        assert!(taps.parse("0").is_err());
    }

    #[test]
    fn a_palette_takes_any_number_of_whole_opaque_colours() {
        let palette = Parameter::new("palette", Kind::Palette, [0.0; 3]);
        for text in ["#ff3300,#0000ff", " #F30  #00ff\r\n", "#f30, #00f,", "1,0.2,0, 0,0,1"] {
            assert_eq!(palette.format(&palette.parse(text).unwrap()), "#ff3300,#0000ff", "{text}");
        }
        assert!(palette.parse(&"#123 ".repeat(256)).is_ok());
        for text in ["", "#f30,00f", "#ff330080", "1,0,0,1", "255,0,0", &"#123 ".repeat(257)] {
            let message = palette.parse(text).unwrap_err().to_string();
            assert!(message.starts_with("`palette` takes 1 to 256 opaque colours"), "{text}");
        }
    }

    #[test]
    fn a_wrong_count_or_an_unusable_number_is_refused() {
        let speed = Parameter::new("speed", Kind::Numbers, [1.0]);
        for text in ["", "fast", "1,5", "nan", "inf", "1e99", "#fff", "#é"] {
            let message = speed.parse(text).unwrap_err().to_string();
            assert_eq!(message, format!("`speed` takes one finite number, not `{text}`"));
        }
    }
}
