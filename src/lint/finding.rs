//! What the linter reports, and its three forms: text, JSON and a GitHub annotation.

use std::fmt;
use std::str::FromStr;

use serde_json::{Map, Value, json};

use crate::diagnostic::{Diagnostic, Location};
use crate::{Error, Result, Size};

/// What is wrong. Its name is what allows and JSON call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The exact frame gives an operation operands for which GLSL defines no result.
    Undefined,
    /// A GPU's rounding may do so.
    PossiblyUndefined,
    /// A colour of the exact frame is NaN, which starts here.
    Nan,
    /// A variable is read before it is written.
    Unset,
    /// A hash magnifies a GPU's allowed error until it is all that shows.
    UnstableHash,
    /// In fp16, the picture falls apart as time grows.
    MediumpDecay,
    /// A `mediump` value is too large for fp16.
    MediumpOverflow,
    /// A technique, or a setting of a switch, does not compile.
    BrokenVariant,
    /// Nothing reads a Cocos property.
    UnusedProperty,
    /// A Cocos property has no uniform, or a key or word is not the engine's.
    Misspelt,
    /// Cocos Creator 3.x would not import this.
    Creator3,
    /// WebGL 1 would not compile this.
    WebGl1,
}

impl Kind {
    const NAMES: [(Self, &str); 12] = [
        (Self::Undefined, "undefined"),
        (Self::PossiblyUndefined, "possibly-undefined"),
        (Self::Nan, "nan"),
        (Self::Unset, "unset"),
        (Self::UnstableHash, "unstable-hash"),
        (Self::MediumpDecay, "mediump-decay"),
        (Self::MediumpOverflow, "mediump-overflow"),
        (Self::BrokenVariant, "broken-variant"),
        (Self::UnusedProperty, "unused-property"),
        (Self::Misspelt, "misspelt"),
        (Self::Creator3, "creator-3"),
        (Self::WebGl1, "webgl-1"),
    ];

    /// Such as `unstable-hash`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Whether allowing this kind allows `other`. One fault can be any of the first three, depending
    /// on the values that reach it, so `undefined` stands for them all.
    pub fn covers(self, other: Self) -> bool {
        self == other
            || (self == Self::Undefined && matches!(other, Self::PossiblyUndefined | Self::Nan))
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = || Error::unknown("lint", "kind", name, Self::NAMES.map(|(_, name)| name));
        Self::NAMES.iter().find(|(_, own)| *own == name).map(|&(kind, _)| kind).ok_or_else(unknown)
    }
}

/// How much a finding matters, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Severity {
    /// It goes wrong on some devices, or only wastes something.
    Warning,
    /// Nothing says what any device draws.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

/// Where a shader ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The column and row, from the top left.
    Pixel([u32; 2]),
    /// The index in its mesh.
    Vertex(usize),
}

/// What an operation was given.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// Its name in GLSL's specification.
    pub name: &'static str,
    /// The lowest and highest value that a GPU may have, or the exact one twice.
    pub bounds: [f32; 2],
}

/// One place that shows a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The pixel or vertex.
    pub place: Place,
    /// The size that its pass was drawn at.
    pub size: Size,
    /// The time, in seconds.
    pub time: f32,
    /// The operands there.
    pub operands: Vec<Operand>,
    /// How many pixels of that pass, or how many vertices, show the finding.
    pub count: usize,
}

/// The fewest digits that are still this float, with an exponent if it is very large or small.
pub(super) fn number(value: f32) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, time, count, .. } = self;
        match self.place {
            Place::Pixel([x, y]) => {
                match (100.0 * *count as f64 / size.area() as f64).round() {
                    percent @ 2.0.. => write!(f, "on {percent}% of the frame")?,
                    _ => write!(f, "on {count} pixel{}", if *count == 1 { "" } else { "s" })?,
                }
                write!(f, "; at pixel {x},{y} of {size}")?;
            }
            Place::Vertex(index) => write!(f, "on {count} of the vertices; at vertex {index}")?,
        }
        write!(f, ", t = {time}")?;
        for (index, Operand { name, bounds }) in self.operands.iter().enumerate() {
            let ([low, high], mark) = (bounds.map(number), if index == 0 { ':' } else { ',' });
            match low == high {
                true => write!(f, "{mark} {name} = {low}")?,
                false => write!(f, "{mark} {name} is {low} to {high}")?,
            }
        }
        Ok(())
    }
}

/// One thing that is wrong, on one line. `Display` quotes the line, as a compiler would.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is wrong.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// What to do about it.
    pub fix: String,
    /// None if it was found without drawing.
    pub sample: Option<Sample>,
    /// The options that it takes to see it, such as `--define USE_FOG=true`.
    pub options: Vec<String>,
    pub(super) diagnostic: Diagnostic,
    /// Tells apart the findings of one line, whatever values they were found with.
    pub(super) topic: String,
}

impl Finding {
    pub(super) fn new(kind: Kind, severity: Severity, diagnostic: Diagnostic, fix: &str) -> Self {
        let (topic, fix) = (diagnostic.message().to_owned(), fix.to_owned());
        Self { kind, severity, fix, sample: None, options: Vec::new(), diagnostic, topic }
    }

    /// The headline.
    pub fn message(&self) -> &str {
        self.diagnostic.message()
    }

    /// The file, line and column.
    pub fn location(&self) -> Location<'_> {
        self.diagnostic.location()
    }

    pub(super) fn identity(&self) -> (String, usize, String) {
        let Location { file, line, .. } = self.location();
        (file.to_owned(), line, self.topic.clone())
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let options =
            (!self.options.is_empty()).then(|| format!("with {}", self.options.join(" ")));
        self.sample.iter().map(Sample::to_string).chain(options)
    }

    /// The object that `lint --json` prints.
    pub fn to_json(&self) -> Value {
        let Location { file, line, column } = self.location();
        json!({
            "kind": self.kind.name(), "severity": self.severity.name(),
            "file": file, "line": line, "column": column,
            "message": self.message(), "fix": self.fix, "options": self.options,
            "sample": self.sample.as_ref().map(sample_json),
        })
    }

    /// The workflow command that makes GitHub Actions show it beside its line.
    pub fn to_github(&self) -> String {
        let lines = std::iter::once(self.message().to_owned()).chain(self.notes());
        let text: Vec<_> = lines.chain([format!("help: {}", self.fix)]).collect();
        annotation(self.severity, Some(self.location()), self.kind.name(), &text.join("\n"))
    }

    /// The same command for an input that could not be linted.
    pub fn failure_to_github(error: &Error) -> String {
        let location = if let Error::Source(error) = error { Some(error.location()) } else { None };
        annotation(Severity::Error, location, "cannot lint", &error.to_string())
    }
}

fn annotation(severity: Severity, location: Option<Location>, title: &str, text: &str) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let place = location.map_or(String::new(), |Location { file, line, column }| {
        let file = file.replace('\\', "/");
        let file = escape(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={line},col={column},")
    });
    format!("::{} {place}title=pixelproof {title}::{}", severity.name(), escape(text))
}

fn sample_json(sample: &Sample) -> Value {
    // Through text, or widening would add digits that were never there.
    let short = |value: f32| value.to_string().parse::<f64>().ok();
    let operand = |Operand { name, bounds }: &Operand| {
        let [low, high] = bounds.map(short);
        (name.to_string(), if low == high { json!(low) } else { json!([low, high]) })
    };
    let mut json = json!({
        "size": sample.size.to_string(), "time": short(sample.time), "count": sample.count,
        "operands": sample.operands.iter().map(operand).collect::<Map<_, _>>(),
    });
    match sample.place {
        Place::Pixel(pixel) => json["pixel"] = json!(pixel),
        Place::Vertex(index) => json["vertex"] = index.into(),
    }
    json
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titled =
            self.diagnostic.clone().coded(self.kind.name(), self.severity < Severity::Error);
        write!(f, "{}", self.notes().fold(titled, Diagnostic::note).help(&self.fix))
    }
}
