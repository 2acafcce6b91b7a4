//! What each name means at a point in the shader, and which default precisions hold there.

use std::collections::HashMap;

use crate::diagnostic::Span;
use crate::glsl::tree::{FunctionId, VariableId};
use crate::glsl::types::{Precision, Sampler, Type};
use crate::glsl::version::Stage;

/// Variables, functions and types share one set of names.
#[derive(Clone)]
pub enum Symbol {
    Variable(VariableId),
    /// Every overload of one name.
    Functions(Vec<FunctionId>),
    Struct(Type),
    Block,
}

#[derive(Default)]
struct Scope<'a> {
    symbols: HashMap<&'a str, (Symbol, Span)>,
    precisions: Vec<(Type, Precision)>,
}

pub struct Scopes<'a> {
    global: Scope<'a>,
    /// Outermost first.
    local: Vec<Scope<'a>>,
}

impl<'a> Scopes<'a> {
    pub fn new(stage: Stage) -> Self {
        let mut precisions = match stage {
            Stage::Vertex => vec![(Type::FLOAT, Precision::High), (Type::INT, Precision::High)],
            Stage::Fragment => vec![(Type::INT, Precision::Medium)],
        };
        precisions
            .extend([Sampler::FLAT, Sampler::CUBE].map(|s| (Type::Sampler(s), Precision::Low)));
        Self { global: Scope { symbols: HashMap::new(), precisions }, local: Vec::new() }
    }

    pub fn open(&mut self) {
        self.local.push(Scope::default());
    }

    pub fn close(&mut self) {
        self.local.pop();
    }

    pub fn is_global(&self) -> bool {
        self.local.is_empty()
    }

    /// Gives `name` a meaning in the innermost scope, and returns where it already had one there.
    pub fn declare(&mut self, name: &'a str, symbol: Symbol, span: Span) -> Option<Span> {
        self.innermost().symbols.insert(name, (symbol, span)).map(|(_, earlier)| earlier)
    }

    /// Gives `name` a meaning in the outermost scope, from wherever the checker is.
    pub fn declare_globally(&mut self, name: &'a str, symbol: Symbol, span: Span) {
        self.global.symbols.insert(name, (symbol, span));
    }

    /// What `name` means here, and where it was declared.
    pub fn find(&self, name: &str) -> Option<&(Symbol, Span)> {
        self.outwards().find_map(|scope| scope.symbols.get(name))
    }

    /// The visible names whose meaning passes `is_wanted`.
    pub fn names(&self, is_wanted: fn(&Symbol) -> bool) -> impl Iterator<Item = &'a str> {
        let symbols = self.outwards().flat_map(|scope| &scope.symbols);
        symbols.filter(move |(_, (symbol, _))| is_wanted(symbol)).map(|(&name, _)| name)
    }

    pub fn set_default_precision(&mut self, class: Type, precision: Precision) {
        let precisions = &mut self.innermost().precisions;
        precisions.retain(|(other, _)| *other != class);
        precisions.push((class, precision));
    }

    pub fn default_precision(&self, class: &Type) -> Option<Precision> {
        let mut defaults = self.outwards().flat_map(|scope| &scope.precisions);
        defaults.find(|(other, _)| other == class).map(|&(_, precision)| precision)
    }

    fn innermost(&mut self) -> &mut Scope<'a> {
        self.local.last_mut().unwrap_or(&mut self.global)
    }

    fn outwards(&self) -> impl Iterator<Item = &Scope<'a>> {
        self.local.iter().rev().chain([&self.global])
    }
}
