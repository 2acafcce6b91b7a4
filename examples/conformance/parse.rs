//! Parses the `.test` format of the dEQP shader library.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Input,
    Output,
    Uniform,
}

/// An input, an expected output or a uniform.
#[derive(Debug)]
pub struct Value {
    pub storage: Storage,
    pub type_name: String,
    pub name: String,
    /// The components for each draw. A single row applies to all draws.
    pub rows: Vec<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Pass,
    BuildSuccessful,
    CompileFail,
    LinkFail,
    CompileOrLinkFail,
}

/// The templates that a case supplies. A stage without one is generated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Templates {
    Vertex(String),
    Fragment(String),
    Program { vertex: String, fragment: String },
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The names of its groups and its own, joined by dots.
    pub name: String,
    pub is_es300: bool,
    pub expectation: Expectation,
    /// The extensions that its `require` lines name.
    pub extensions: Vec<String>,
    pub values: Rc<[Value]>,
    pub templates: Templates,
}

type Result<T> = std::result::Result<T, String>;

/// Returns the cases of a file. A `both` template yields a vertex case and a fragment case.
pub fn parse_cases(text: &str) -> Result<Vec<Case>> {
    let mut parser = Parser { rest: text };
    parser.parse_file().map_err(|message| {
        let line = text[..text.len() - parser.rest.len()].matches('\n').count() + 1;
        format!("line {line}: {message}")
    })
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn parse_file(&mut self) -> Result<Vec<Case>> {
        let (mut cases, mut groups) = (Vec::new(), Vec::new());
        loop {
            match self.read_token()? {
                "" if groups.is_empty() => return Ok(cases),
                "end" if groups.pop().is_some() => {}
                "group" => {
                    groups.push(self.read_token()?);
                    let _description = self.read_token()?;
                }
                "case" => {
                    let name = [&groups[..], &[self.read_token()?]].concat().join(".");
                    cases.extend(self.parse_case(name)?);
                }
                token => return Err(format!("expected `group`, `case` or `end`, found `{token}`")),
            }
        }
    }

    fn parse_case(&mut self, name: String) -> Result<Vec<Case>> {
        let (mut is_es300, mut expectation) = (false, Expectation::Pass);
        let (mut values, mut extensions) = (Vec::<Value>::new(), Vec::new());
        let (mut both, mut vertex, mut fragment) = (None, None, None);
        loop {
            match self.read_token()? {
                "end" => break,
                "desc" => _ = self.read_token()?,
                "version" => {
                    is_es300 = match self.read_token()? {
                        "100" => false,
                        "300" => true,
                        token => return Err(format!("unsupported version `{token}`")),
                    };
                    self.skip_token("es");
                }
                "require" => {
                    self.expect_token("extension")?;
                    extensions.extend(self.parse_names("|")?);
                    if self.skip_token("in") {
                        let _stages = self.parse_names(",")?;
                    }
                }
                "expect" => expectation = self.parse_expectation()?,
                "values" => {
                    self.expect_token("{")?;
                    while !self.skip_token("}") {
                        let value = self.parse_value()?;
                        // A later block adds draws to the values of an earlier one.
                        match values.iter_mut().find(|earlier| earlier.name == value.name) {
                            Some(earlier) => earlier.rows.extend(value.rows),
                            None => values.push(value),
                        }
                    }
                }
                "both" => both = Some(self.parse_template()?),
                "vertex" => vertex = Some(self.parse_template()?),
                "fragment" => fragment = Some(self.parse_template()?),
                token => return Err(format!("unexpected `{token}` in case `{name}`")),
            }
        }
        let variants = match (both, vertex, fragment) {
            (Some(both), None, None) => vec![
                ("_vertex", Templates::Vertex(both.clone())),
                ("_fragment", Templates::Fragment(both)),
            ],
            (None, Some(vertex), Some(fragment)) => {
                vec![("", Templates::Program { vertex, fragment })]
            }
            _ => return Err(format!("case `{name}` needs `both`, or `vertex` and `fragment`")),
        };
        let values: Rc<[Value]> = values.into();
        let create_case = |(suffix, templates)| Case {
            name: format!("{name}{suffix}"),
            is_es300,
            expectation,
            extensions: extensions.clone(),
            values: Rc::clone(&values),
            templates,
        };
        Ok(variants.into_iter().map(create_case).collect())
    }

    /// Parses one or more names between braces.
    fn parse_names(&mut self, separator: &str) -> Result<Vec<String>> {
        self.expect_token("{")?;
        let mut names = Vec::new();
        while names.is_empty() || self.skip_token(separator) {
            names.push(self.read_token()?.trim_matches('"').to_owned());
        }
        self.expect_token("}")?;
        Ok(names)
    }

    fn parse_expectation(&mut self) -> Result<Expectation> {
        Ok(match self.read_token()? {
            "pass" => Expectation::Pass,
            "build_successful" => Expectation::BuildSuccessful,
            "compile_fail" => Expectation::CompileFail,
            "link_fail" => Expectation::LinkFail,
            "compile_or_link_fail" => Expectation::CompileOrLinkFail,
            token => return Err(format!("unknown expectation `{token}`")),
        })
    }

    /// Parses `input vec2 name = [ vec2(0, 1) | vec2(2, 3) ];`.
    fn parse_value(&mut self) -> Result<Value> {
        let storage = match self.read_token()? {
            "input" => Storage::Input,
            "output" => Storage::Output,
            "uniform" => Storage::Uniform,
            token => return Err(format!("expected a storage qualifier, found `{token}`")),
        };
        let type_name = self.read_token()?.to_owned();
        let name = self.read_token()?.trim_matches('"').to_owned();
        self.expect_token("=")?;
        let is_list = self.skip_token("[");
        let mut rows = vec![self.parse_components(&type_name)?];
        if is_list {
            while self.skip_token("|") {
                rows.push(self.parse_components(&type_name)?);
            }
            self.expect_token("]")?;
        }
        self.expect_token(";")?;
        Ok(Value { storage, type_name, name, rows })
    }

    fn parse_components(&mut self, type_name: &str) -> Result<Vec<f64>> {
        let is_constructor = self.skip_token(type_name) && self.skip_token("(");
        let mut components = vec![self.parse_number()?];
        if is_constructor {
            while self.skip_token(",") {
                components.push(self.parse_number()?);
            }
            self.expect_token(")")?;
        }
        Ok(components)
    }

    fn parse_number(&mut self) -> Result<f64> {
        match self.read_token()? {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            token => token.parse().map_err(|_| format!("expected a number, found `{token}`")),
        }
    }

    /// Parses `"" text ""`, resolves its escapes, and removes the first line's indentation.
    fn parse_template(&mut self) -> Result<String> {
        let token = self.read_token()?;
        let quoted = token.strip_prefix("\"\"").and_then(|rest| rest.strip_suffix("\"\""));
        let quoted = quoted.ok_or_else(|| format!("expected a shader source, found `{token}`"))?;
        let (mut text, mut characters) = (String::new(), quoted.chars());
        while let Some(character) = characters.next() {
            text.push(match (character == '\\').then(|| characters.next()).flatten() {
                Some('n') => '\n',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(character),
            });
        }
        let mut lines = text.split('\n').skip_while(|line| line.trim().is_empty()).peekable();
        let first = lines.peek().copied().unwrap_or_default();
        let indentation = &first[..first.len() - first.trim_start().len()];
        let lines = lines.map(|line| line.strip_prefix(indentation).unwrap_or(line));
        Ok(lines.collect::<Vec<_>>().join("\n"))
    }

    /// Returns the next token, or an empty one at the end of the text.
    fn read_token(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.-+".contains(c);
        let length = match ["\"\"", "\""].into_iter().find(|quote| self.rest.starts_with(quote)) {
            Some(quote) => {
                let body = &self.rest[quote.len()..];
                let mut ends = body.match_indices(quote).map(|(index, _)| index);
                let end = ends.find(|&index| !body[..index].ends_with('\\'));
                end.ok_or("unterminated string")? + 2 * quote.len()
            }
            None if self.rest.starts_with(is_word) => {
                self.rest.find(|c| !is_word(c)).unwrap_or(self.rest.len())
            }
            None => self.rest.chars().next().map_or(0, char::len_utf8),
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Ok(token)
    }

    /// Skips the next token if it is `expected`.
    fn skip_token(&mut self, expected: &str) -> bool {
        let mut lookahead = Parser { rest: self.rest };
        let is_next = lookahead.read_token() == Ok(expected);
        if is_next {
            self.rest = lookahead.rest;
        }
        is_next
    }

    fn expect_token(&mut self, expected: &str) -> Result<()> {
        self.skip_token(expected).then_some(()).ok_or_else(|| format!("expected `{expected}`"))
    }
}
