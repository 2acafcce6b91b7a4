//! Finds a stage's switches: every name that an `#if` tests and the source does not define, and
//! every name that a pragma gives a range or options.

use std::ops::RangeInclusive;

use super::token::{Token, bracketed, directive, lines, pragma, spell};
use super::{Result, defined_names};
use crate::cocos::limits;
use crate::diagnostic::SourceMap;
use crate::material::{Kind, Parameter};

/// What a name can be if it is compared with a number and nothing says more.
const UNDECLARED_RANGE: RangeInclusive<i32> = 0..=3;

pub fn collect(sources: &SourceMap, tokens: &[Token]) -> Result<Vec<Parameter>> {
    let defined = defined_names(tokens);
    let mut switches: Vec<Parameter> = Vec::new();
    let mut values = 0;
    let mut add = |name: &Token, switch: Parameter, is_declared: bool| {
        let own_values = if let Kind::Choice(options) = &switch.kind { options.len() } else { 0 };
        let is_reserved = switch.name.starts_with("GL_") || switch.name.starts_with("__");
        match switches.iter_mut().find(|known| known.name == switch.name) {
            Some(known) if known.kind == Kind::Switch && switch.kind != Kind::Switch => {
                *known = switch;
                values += own_values;
            }
            None if !is_reserved && !defined.contains(name.text()) => {
                switches.push(switch);
                values += own_values;
            }
            // Its values have been spelt out, if only to be dropped.
            _ if is_declared => values += own_values,
            _ => {}
        }
        let (most, most_values) = (limits::NAMES, limits::SWITCH_VALUES);
        if switches.len() > most || values > most_values {
            let message =
                format!("a stage may have {most} switches, of {most_values} values in all");
            return Err(sources.error(name.span, message));
        }
        Ok(())
    };
    for line in lines(tokens) {
        match pragma(line) {
            Some(("define", [dash, _meta, name, tags @ ..])) if dash == "-" => {
                add(name, described(sources, name, tags)?, true)?;
            }
            Some(("define", [name, tags @ ..])) => {
                add(name, described(sources, name, tags)?, true)?
            }
            _ => {}
        }
    }
    for line in lines(tokens).filter(|line| matches!(directive(line), Some(("if" | "elif", _)))) {
        for run in line.windows(4) {
            let [earlier, before, name, after] = [0, 1, 2, 3].map(|place| &run[place]);
            let is_asked = [earlier, before, name].iter().any(|token| *token == "defined");
            if name.is_word() && !is_asked {
                let compares = |token: &Token| "== != < <= > >=".split(' ').any(|op| token == op);
                let is_number = compares(before) || compares(after);
                let kind = if is_number { choice(UNDECLARED_RANGE) } else { Kind::Switch };
                add(name, Parameter::new(name.text(), kind, [0]), false)?;
            }
        }
    }
    Ok(switches)
}

/// Whether `#pragma define name rest` is about a switch, and is not a macro.
pub fn describes_switch(name: &Token, rest: &[Token]) -> bool {
    match rest {
        _ if name == "-" => true,
        [tag, open, ..] => {
            open == "(" && "range options default editor".split(' ').any(|t| tag == t)
        }
        _ => rest.is_empty(),
    }
}

fn described(sources: &SourceMap, name: &Token, tags: &[Token]) -> Result<Parameter> {
    let argument = |tag: &str| {
        let place = tags.iter().position(|token| token == tag)?;
        bracketed(&tags[place + 1..])?.0.first().copied()
    };
    let list = |tag| -> Option<Vec<_>> {
        Some(bracketed(argument(tag)?)?.0.into_iter().map(spell).collect())
    };
    let kind = match (list("range"), list("options")) {
        (Some(ends), _) => {
            match ends.iter().map(|end| end.parse::<i32>()).collect::<Vec<_>>()[..] {
                [Ok(low), Ok(high)] if low <= high && high.abs_diff(low) < limits::NAMES as u32 => {
                    choice(low..=high)
                }
                _ => {
                    let error = sources.error(name.span, "this switch has an unusable `range`");
                    let limit = limits::NAMES;
                    return Err(
                        error.help(format!("write `range([0, 3])`, with up to {limit} values"))
                    );
                }
            }
        }
        (None, Some(options)) if !options.is_empty() => Kind::Choice(options),
        _ => Kind::Switch,
    };
    let mut switch = Parameter::new(name.text(), kind, [0]);
    if let Some(default) = argument("default") {
        set_default(&mut switch, &spell(default));
    }
    Ok(switch)
}

fn choice(range: RangeInclusive<i32>) -> Kind {
    Kind::Choice(range.map(|number| number.to_string()).collect())
}

/// Makes `text` the default of `switch`. The engine takes values outside the declared ones too.
pub fn set_default(switch: &mut Parameter, text: &str) {
    let text = match text {
        "false" => "0",
        "true" => "1",
        other => other,
    };
    if switch.kind == Kind::Switch && text != "0" && text != "1" {
        switch.kind = choice(0..=1);
    }
    let index = match &mut switch.kind {
        Kind::Choice(options) => options.iter().position(|one| one == text).unwrap_or_else(|| {
            options.push(text.to_owned());
            options.len() - 1
        }),
        _ => usize::from(text == "1"),
    };
    switch.default = vec![index as f64];
}
