//! Rewrites the forms of OBJ that people and exporters save into the subset that `tobj` reads
//! correctly, and checks face indices while their line numbers are known.

use std::borrow::Cow;

use crate::files::Cause;

/// The keywords that define what the three indices of a face's vertex refer to.
const ELEMENT_KEYWORDS: [&str; 3] = ["v", "vt", "vn"];

/// The geometry of an OBJ file, with one statement on each line.
#[derive(Default)]
pub(super) struct ObjSource {
    pub text: String,
    /// For each line of `text`, the line of the file on which its statement starts.
    line_numbers: Vec<u32>,
    /// These two are indexed like [`ELEMENT_KEYWORDS`].
    element_counts: [i64; 3],
    /// The largest index that a face uses, with its line. It may refer to a later element.
    max_indices: [(i64, u32); 3],
    /// Which of the three indices the previous face has.
    face_format: Option<[bool; 3]>,
}

impl ObjSource {
    pub fn normalize(text: &str) -> Result<Self, Cause> {
        let has_colors = split_statements(text).any(|(_, statement)| {
            let mut tokens = statement.split_whitespace();
            tokens.next() == Some("v") && tokens.count() == 6
        });
        let mut source = Self::default();
        for (line, statement) in split_statements(text) {
            source
                .add_statement(line, &statement, has_colors)
                .map_err(|message| format!("line {line}: {message}"))?;
        }
        for kind in 0..3 {
            let (count, (index, line)) = (source.element_counts[kind], source.max_indices[kind]);
            // Some exporters write UV and normal indices in a file that has no UVs or normals.
            if index > count && (kind == 0 || count > 0) {
                return Err(
                    format!("line {line}: {}", describe_bad_index(index, kind, count)).into()
                );
            }
        }
        Ok(source)
    }

    /// The file's line number for the last statement in the first `byte_count` bytes of `text`.
    pub fn get_line_number(&self, byte_count: usize) -> u32 {
        let line_count = self.text[..byte_count].lines().count();
        self.line_numbers[..line_count].last().copied().unwrap_or(1)
    }

    /// `has_colors` is set if any `v` statement of the file has a color.
    fn add_statement(
        &mut self,
        line: u32,
        statement: &str,
        has_colors: bool,
    ) -> Result<(), String> {
        let mut arguments = statement.split_whitespace();
        let keyword = arguments.next().unwrap_or_default();
        if let Some(kind) = ELEMENT_KEYWORDS.iter().position(|&element| element == keyword) {
            self.element_counts[kind] += 1;
            let defaults = match (keyword, arguments.clone().count()) {
                ("vt", 1) => " 0",
                // `tobj` would give this vertex the color of a later one.
                ("v", 3) if has_colors => " 1 1 1",
                ("v", 4) if has_colors => {
                    return Err("`v` has 4 values, but other vertices have 6, with a color".into());
                }
                _ => "",
            };
            self.text.push_str(keyword);
            for number in arguments {
                self.text.push(' ');
                self.text.push_str(&normalize_number(number));
            }
            self.finish_line(line, defaults);
        } else if keyword == "f" {
            let format = self.check_face(line, arguments)?;
            // In one group, `tobj` needs a UV and a normal for every vertex or for none.
            if self.face_format.replace(format).is_some_and(|previous| previous != format) {
                self.finish_line(line, "g");
            }
            self.finish_line(line, statement);
        } else if matches!(keyword, "o" | "g") {
            self.finish_line(line, "g");
        }
        Ok(())
    }

    fn finish_line(&mut self, line: u32, suffix: &str) {
        self.text.extend([suffix, "\n"]);
        self.line_numbers.push(line);
    }

    /// Checks the indices of a face's `vertices`, and returns which of the three kinds it has.
    /// `tobj` multiplies an index before it checks it, which can overflow.
    fn check_face<'a>(
        &mut self,
        line: u32,
        vertices: impl Iterator<Item = &'a str>,
    ) -> Result<[bool; 3], String> {
        let mut format = [false; 3];
        for (kind, token) in vertices.flat_map(|vertex| (0..3).zip(vertex.split('/'))) {
            let count = self.element_counts[kind];
            let index: i64 = match token {
                "" => 0,
                _ => {
                    token.parse().map_err(|_| format!("face index {token:?} is not an integer"))?
                }
            };
            // Some exporters write 0, or -1 before any is defined, for a missing UV or normal.
            let is_missing = index == 0 || index == -count - 1;
            if index < -count - 1 || index > u32::MAX.into() || (is_missing && kind == 0) {
                return Err(describe_bad_index(index, kind, count));
            }
            format[kind] |= !is_missing;
            if index > self.max_indices[kind].0 {
                self.max_indices[kind] = (index, line);
            }
        }
        if format[0] { Ok(format) } else { Err("`f` has no vertices".into()) }
    }
}

fn describe_bad_index(index: i64, kind: usize, count: i64) -> String {
    format!("index {index} is out of bounds for {count} `{}` statements", ELEMENT_KEYWORDS[kind])
}

/// Accepts a locale's decimal comma, and the Microsoft C runtime's `1.#QNAN` and `-1.#IND`.
fn normalize_number(token: &str) -> Cow<'_, str> {
    match token {
        _ if token.contains('#') => "nan".into(),
        _ if token.contains(',') => token.replace(',', ".").into(),
        _ => token.into(),
    }
}

/// Each statement with the number of its first line, without comments and with continuations joined.
fn split_statements(text: &str) -> impl Iterator<Item = (u32, Cow<'_, str>)> {
    let lines = text.lines();
    let mut lines = (1..).zip(lines.map(strip_comment));
    std::iter::from_fn(move || {
        let (line_number, first_line) = lines.next()?;
        let mut statement = Cow::from(first_line);
        // A name or a path that ends in a backslash does not continue.
        if matches!(first_line.split([' ', '\t', '\\']).next(), Some("v" | "vt" | "vn" | "f")) {
            while statement.ends_with('\\') {
                let joined = statement.to_mut();
                joined.pop();
                joined.extend([" ", lines.next().map_or("", |(_, line)| line)]);
            }
        }
        Some((line_number, statement))
    })
}

/// Also trims whitespace, and the NUL and Ctrl-Z with which some programs end a file.
fn strip_comment(line: &str) -> &str {
    let is_in_number = |index: usize| {
        line[..index].ends_with("1.")
            && ["#IN", "#QNAN", "#SNAN"].iter().any(|name| line[index..].starts_with(name))
    };
    let comment_start =
        line.match_indices('#').map(|(index, _)| index).find(|&index| !is_in_number(index));
    line[..comment_start.unwrap_or(line.len())]
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a'))
}
