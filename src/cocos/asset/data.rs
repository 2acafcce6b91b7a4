//! One tree of values, each with its place, for the YAML of effects and the JSON of `.mtl` and
//! `.meta` files. JSON is YAML, so the state of a pass is read the same way from either.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput};

use super::blocks::line_length;
use crate::cocos::{CocosDiagnostic, limits};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::files;
use crate::glsl::Source;

/// A value. An alias shares the children of its anchor.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    /// The span of its key, or `span` if it is not the value of a map entry.
    pub key_span: Span,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Null,
    Scalar(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[(Rc<str>, Node)]>),
}

/// A parsed YAML or JSON text.
pub struct Document {
    pub root: Node,
    /// One for each duplicate key, and one if a second YAML document follows.
    pub diagnostics: Vec<CocosDiagnostic>,
}

impl Node {
    /// Reads a JSON file, and adds it to `sources`.
    pub fn read_json(sources: &mut SourceMap, path: &Path) -> crate::Result<Document> {
        let file = sources.add(path.display().to_string(), files::read_text(path)?);
        Ok(parse(sources, &Source::verbatim(sources, file))?)
    }

    /// Reads a `CCEffect` block. As in the engine, any `#` starts a comment, a tab is two spaces,
    /// and a colon needs no space before a bracket.
    pub fn from_yaml(sources: &SourceMap, block: Span) -> Result<Document, Diagnostic> {
        let (text, mut yaml, mut copied) = (sources.text(block), Source::empty(block), 0);
        for (place, mark) in text.match_indices(['#', '\t', ':']) {
            let rest = &text[place..];
            let (length, replacement) = match mark {
                _ if place < copied => continue,
                "#" => (line_length(rest), ""),
                "\t" => (1, "  "),
                _ if rest[1..].starts_with(['[', '{']) => (1, ": "),
                _ => continue,
            };
            yaml.push(sources, block.slice(copied..place));
            copied = place + length;
            yaml.push_generated(replacement, block.slice(place..copied));
        }
        yaml.push(sources, block.slice(copied..text.len()));
        parse(sources, &yaml)
    }

    /// The value under `key`, unless it is null or this is no map.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.get_nullable(key).filter(|node| !node.is_null())
    }

    /// The value under `key`, even if it is null.
    pub fn get_nullable(&self, key: &str) -> Option<&Self> {
        self.entries().find(|&(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The value, for a message.
    pub fn format_value(&self) -> String {
        match &self.value {
            Value::Null => "null".to_owned(),
            Value::Scalar(text) => format!("`{}`", text.escape_debug()),
            Value::List(_) => "this list".to_owned(),
            Value::Map(_) => "this map".to_owned(),
        }
    }

    /// The span that a diagnostic marks. A null may have no text, so its key is marked.
    pub fn get_error_span(&self) -> Span {
        if self.is_null() { self.key_span } else { self.span }
    }

    /// The items of the list under `key`.
    pub fn get_list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The passes of all techniques, if this is the root of an effect.
    pub fn get_passes(&self) -> impl Iterator<Item = &Self> {
        self.get_list("techniques").iter().flat_map(|technique| technique.get_list("passes"))
    }

    /// The keys and values of a map, in order.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Value::Map(entries) = &self.value { &entries[..] } else { &[] };
        entries.iter().map(|(key, node)| (&**key, node))
    }

    /// The items of a list.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list; anything else is a list of itself.
    pub fn one_or_many(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    /// A word, a string, or a number as it is written.
    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar(text) = &self.value { Some(text) } else { None }
    }

    /// A finite number. `true` is 1 and `false` is 0.
    pub fn number(&self) -> Option<f64> {
        let number = match self.text()? {
            "true" | "True" | "TRUE" => 1.0,
            "false" | "False" | "FALSE" => 0.0,
            text => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok()?.into(),
                None => text.parse().ok()?,
            },
        };
        (number as f32).is_finite().then_some(number)
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn number_of(&self, key: &str) -> Option<f64> {
        self.get(key)?.number()
    }

    pub fn flag_of(&self, key: &str) -> Option<bool> {
        Some(self.number_of(key)? != 0.0)
    }
}

fn parse(sources: &SourceMap, source: &Source) -> Result<Document, Diagnostic> {
    let (events, span) = (Parser::new_from_str(source.text()), source.origin());
    let (diagnostics, anchors) = Default::default();
    let mut reader = Reader { sources, source, events, diagnostics, anchors, count: 0 };
    let root = reader.node(0)?.unwrap_or(Node { span, key_span: span, value: Value::Null });
    // What follows may also be the marks of a merge conflict, which are an error.
    while let Some(extra) = reader.node(0)? {
        if !extra.is_null() {
            let message = "this second YAML document is ignored".to_owned();
            reader.diagnostics.push(CocosDiagnostic::new(
                sources,
                extra.span,
                message,
                "remove the `---`",
            ));
        }
    }
    Ok(Document { root, diagnostics: reader.diagnostics })
}

struct Reader<'a> {
    sources: &'a SourceMap,
    source: &'a Source,
    events: Parser<'a, StrInput<'a>>,
    diagnostics: Vec<CocosDiagnostic>,
    /// Each with the number of values in it.
    anchors: HashMap<usize, (Node, usize)>,
    count: usize,
}

impl<'a> Reader<'a> {
    fn event(&mut self) -> Result<Option<(Event<'a>, Span)>, Diagnostic> {
        let event = self.events.next().transpose().map_err(|error| {
            let offset = error.marker().byte_offset().unwrap_or_default();
            // The parser looks ahead, and so may meet its own limit on depth before ours.
            let is_deep = matches!(error.kind(), ErrorKind::RecursionLimitExceeded);
            let message = if is_deep { too_deep() } else { error.info().to_string() };
            self.sources.error(self.source.span(offset..offset + 1), message)
        })?;
        let place = |span: granit_parser::Span| self.source.span(span.byte_range().unwrap_or(0..0));
        Ok(event.map(|(event, span)| (event, place(span))))
    }

    /// The next value, or none at the end of a list, a map or the text.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Diagnostic> {
        let count_before = self.count;
        while let Some((event, span)) = self.event()? {
            self.check_limits(span, depth)?;
            let (value, anchor) = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span).map(Some),
                Event::Scalar { value, style, anchor_id, .. } => match (&*value, style) {
                    ("" | "~" | "null", ScalarStyle::Plain { .. }) => (Value::Null, anchor_id),
                    (text, _) => (Value::Scalar(text.into()), anchor_id),
                },
                Event::SequenceStart { anchor_id, .. } => {
                    (Value::List(self.children(depth)?.into()), anchor_id)
                }
                Event::MappingStart { anchor_id, .. } => {
                    let children = self.children(depth)?;
                    (Value::Map(self.pair_entries(&children).into()), anchor_id)
                }
                _ => continue,
            };
            self.count += if let Value::Scalar(text) = &value { limits::weight(text) } else { 1 };
            let node = Node { span, key_span: span, value };
            if anchor != 0 {
                self.anchors.insert(anchor, (node.clone(), self.count - count_before));
            }
            return Ok(Some(node));
        }
        Ok(None)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }

    /// Pairs keys with values. A key's last value counts; `<<` supplies the keys that are missing.
    fn pair_entries(&mut self, children: &[Node]) -> Vec<(Rc<str>, Node)> {
        let (mut entries, mut indices) = (Vec::new(), HashMap::new());
        let mut add = |key: &str, node: Node, replaces: bool| {
            let index = *indices.entry(key.to_owned()).or_insert(entries.len());
            if index == entries.len() {
                entries.push((key.into(), node));
            } else if replaces {
                entries[index].1 = node;
            }
        };
        let mut key_spans = HashMap::new();
        for [key, node] in children.as_chunks().0 {
            let name = key.text().unwrap_or_default();
            if name == "<<" {
                let merged = node.one_or_many().iter().flat_map(Node::entries);
                merged.for_each(|(name, node)| add(name, node.clone(), false));
                continue;
            }
            if let Some(first) = key_spans.insert(name, key.span) {
                let subject = format!("the key {}", key.format_value());
                self.diagnostics.push(CocosDiagnostic::from_duplicate(
                    self.sources,
                    &subject,
                    first,
                    key.span,
                ));
            }
            add(name, Node { key_span: key.span, ..node.clone() }, true);
        }
        entries
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<Node, Diagnostic> {
        let Some((node, count)) = self.anchors.get(&anchor) else {
            return Err(self.sources.error(span, "this alias is inside its own anchor"));
        };
        self.count += count;
        self.check_limits(span, 0)?;
        Ok(node.clone())
    }

    fn check_limits(&self, span: Span, depth: usize) -> Result<(), Diagnostic> {
        let message = if depth > limits::NESTING {
            too_deep()
        } else if self.count > limits::VALUES {
            format!("there are more than {} values, counting each alias as a copy", limits::VALUES)
        } else {
            return Ok(());
        };
        Err(self.sources.error(span, message))
    }
}

fn too_deep() -> String {
    format!("values are nested more than {} deep", limits::NESTING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_is_read_as_the_engine_reads_it() {
        let mut sources = SourceMap::default();
        let text = "\r\n\tfirst: &x { a: 1., b: .5 }#注释\r\n  again: &x {\r\n    a: 2, b: 0x10,\r\n  }\r\n\
                    \tlast: { b: true, <<: *x, c: , range:[0, 1] }\r\n";
        let file = sources.add("x", text);
        let root = Node::from_yaml(&sources, file).unwrap().root;
        let numbers = |map| ["a", "b", "c"].map(|key| root.get(map).unwrap().number_of(key));
        assert_eq!(numbers("first"), [Some(1.0), Some(0.5), None]);
        assert_eq!(numbers("again"), [Some(2.0), Some(16.0), None]);
        assert_eq!(numbers("last"), [Some(2.0), Some(1.0), None]);
        assert_eq!(root.get("last").unwrap().get("range").unwrap().items().len(), 2);
        assert_eq!(sources.text(root.get("last").unwrap().get("b").unwrap().span), "true");
    }
}
