//! Expands `#include`. As in the engine, that comes before any `#if`, and a chunk is included only
//! once in a stage.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::chunks;
use super::token::{Token, directive, lines, spell, tokenize};
use crate::cocos::asset::blocks::Blocks;
use crate::cocos::asset::project::{Project, Search};
use crate::cocos::{Edition, limits};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::glsl::Source;
use crate::{Result, files};

/// All that an effect can include: its own programs, the engine's chunks and the project's.
pub struct Library {
    /// Grows as chunks are read.
    pub sources: SourceMap,
    project: Project,
    folder: Rc<Path>,
    programs: HashMap<String, Rc<[Token]>>,
    files: HashMap<PathBuf, Rc<[Token]>>,
    /// What each name that was included from a folder means. Finding out may search the project.
    found: HashMap<(String, PathBuf), Search>,
}

/// What makes two includes the same.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Program(String),
    Engine(&'static str),
    File(PathBuf),
}

struct Gathered {
    edition: Edition,
    tokens: Vec<Token>,
    included: HashSet<Identity>,
}

impl Library {
    /// The library of the effect at `path`, which has these `blocks`.
    pub fn new(sources: SourceMap, path: &Path, blocks: &Blocks) -> Self {
        let project = Project::around(path);
        let programs = blocks.programs.iter();
        let programs = programs.map(|(name, body)| (name.clone(), lex(&sources, *body))).collect();
        let (files, found) = Default::default();
        Self { sources, project, folder: folder_of(path), programs, files, found }
    }

    /// The effect's own programs.
    pub fn programs(&self) -> impl Iterator<Item = &[Token]> + Clone {
        self.programs.values().map(|tokens| &**tokens)
    }

    /// The program or chunk that is named at `origin`, with all that it includes.
    pub(super) fn gather(
        &mut self,
        name: &str,
        origin: Span,
        edition: Edition,
    ) -> Result<Vec<Token>> {
        let mut gathered = Gathered { edition, tokens: Vec::new(), included: HashSet::new() };
        self.include(name, origin, &Rc::clone(&self.folder), 0, &mut gathered)?;
        Ok(gathered.tokens)
    }

    fn include(
        &mut self,
        name: &str,
        origin: Span,
        folder: &Path,
        depth: usize,
        gathered: &mut Gathered,
    ) -> Result<()> {
        let name = name.trim_end_matches(".chunk").trim_end_matches(".inc");
        let built_in = chunks::find(name, gathered.edition);
        let (identity, folder) = self.identify(name, built_in, origin, folder)?;
        if gathered.included.contains(&identity) {
            return Ok(());
        }
        let tokens = match &identity {
            Identity::Program(name) => Rc::clone(&self.programs[name]),
            Identity::Engine(text) => {
                let mut source = Source::empty(origin);
                source.push_generated(text, origin);
                tokenize(&source, true).into()
            }
            Identity::File(path) => Rc::clone(&self.files[path]),
        };
        if depth > limits::NESTING || gathered.tokens.len() + tokens.len() > limits::TOKENS {
            let (depth, count) = (limits::NESTING, limits::TOKENS);
            let message = format!("a stage may have {count} tokens, and includes {depth} deep");
            return Err(self.sources.error(origin, message).label("this goes past that").into());
        }
        gathered.included.insert(identity);
        for line in lines(&tokens) {
            match directive(line) {
                Some(("include", operand)) => {
                    let (name, origin) = self.included_name(&line[1], operand)?;
                    self.include(&name, origin, &folder, depth + 1, gathered)?;
                }
                _ => gathered.tokens.extend_from_slice(line),
            }
        }
        Ok(())
    }

    /// What `name` means in `folder`, and the folder that its own includes start from.
    fn identify(
        &mut self,
        name: &str,
        built_in: Option<&'static str>,
        at: Span,
        folder: &Path,
    ) -> Result<(Identity, Rc<Path>)> {
        if self.programs.contains_key(name) {
            return Ok((Identity::Program(name.to_owned()), Rc::clone(&self.folder)));
        }
        if let Some(text) = built_in
            && !(chunks::is_overridable(name) && self.find_in_project(name, folder).is_ok())
        {
            return Ok((Identity::Engine(text), folder.into()));
        }
        let path = self.find_in_project(name, folder);
        let path = path.map_err(|searched| self.unknown(name, at, &searched))?;
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !self.files.contains_key(&real) {
            let file =
                self.sources.add(path.display().to_string(), files::read_shader_text(&path)?);
            self.files.insert(real.clone(), lex(&self.sources, file));
        }
        Ok((Identity::File(real), folder_of(&path)))
    }

    fn find_in_project(&mut self, name: &str, directory: &Path) -> Search {
        let found = self.found.entry((name.to_owned(), directory.to_owned()));
        found.or_insert_with(|| self.project.chunk(name, directory)).clone()
    }

    fn included_name(&self, word: &Token, operand: &[Token]) -> Result<(String, Span)> {
        let is_mark = |token: &Token| ["<", ">", "\""].contains(&token.text());
        let mut parts = operand.split(is_mark);
        match (parts.next(), parts.next(), parts.next()) {
            (Some([]), Some(name @ [first, ..]), Some(_)) => {
                Ok((spell(name), first.span.to(name[name.len() - 1].span)))
            }
            _ => Err(self.sources.error(word.span, "expected `<name>` or `\"name\"`").into()),
        }
    }

    fn unknown(&self, name: &str, at: Span, searched: &str) -> Diagnostic {
        if chunks::is_for_lighting(name) {
            let error = self.sources.error(at, "lit and surface shaders are out of scope");
            let error = error.label("this is part of the engine's lighting");
            return error.note("pixelproof draws 2D and unlit 3D effects");
        }
        self.sources
            .error(at, format!("there is no program or chunk `{name}`"))
            .note(format!("it is not in this file, {searched}, or among the built-in chunks"))
            .note("of the engine's chunks, those for 2D and unlit 3D effects are built in")
            .suggest(name, self.programs.keys().map(String::as_str).chain(chunks::names()))
    }
}

fn lex(sources: &SourceMap, span: Span) -> Rc<[Token]> {
    tokenize(&Source::verbatim(sources, span), false).into()
}

fn folder_of(path: &Path) -> Rc<Path> {
    path.parent().unwrap_or(Path::new("")).into()
}
