//! Writes out the initializers that WebGL adds, for a driver that would leave those variables undefined.

use std::collections::HashMap;

use super::lexer::Token;
use super::tree::{Direction, Role, Unit, Variable, VariableId};
use super::types::Type;

/// The text to insert after some of `tokens`, by index, so that each variable starts as zero.
pub fn find_initializers(tokens: &[Token], unit: &Unit) -> HashMap<usize, String> {
    let bodies =
        unit.functions.iter().filter_map(|function| Some((function, function.body.as_ref()?)));
    let directions: HashMap<_, _> = bodies
        .flat_map(|(function, body)| body.parameters.iter().zip(&function.parameters))
        .map(|(&VariableId(id), parameter)| (id, parameter.direction))
        .collect();
    let find_next =
        |start: usize, text: &str| (start..tokens.len()).find(|&index| tokens[index].text == text);
    let main_body = tokens
        .iter()
        .rposition(|token| token.text == "main")
        .and_then(|index| find_next(index, "{"));
    let [parenthesis_depths, brace_depths] =
        [["(", ")"], ["{", "}"]].map(|pair| list_depths(tokens, pair));

    let mut insertions = HashMap::<_, String>::new();
    for (id, variable) in unit.variables.iter().enumerate() {
        if variable.role != Role::Mutable || !variable.is_used {
            continue;
        }
        let end = find_declarator_end(tokens, variable.token_index);
        // A struct's name may be missing or hidden, so its members are assigned one by one.
        let is_struct = matches!(variable.ty.without_array(), Type::Struct(_));
        let (index, text) = match directions.get(&id) {
            Some(Direction::Out) => (find_next(end, "{"), format_assignments(variable)),
            Some(_) => continue,
            None if tokens.get(end + 1).is_some_and(|next| next.text == "=") => continue,
            None if is_struct && brace_depths[end] == 0 => {
                (main_body, format_assignments(variable))
            }
            None if is_struct && parenthesis_depths[end] == 0 => {
                (find_next(end, ";"), format_assignments(variable))
            }
            None => (Some(end), format!(" = {}", format_zero(&variable.ty))),
        };
        if let Some(index) = index {
            *insertions.entry(index).or_default() += &text;
        }
    }
    insertions
}

/// How many of these brackets are open after each token.
fn list_depths(tokens: &[Token], [open, close]: [&str; 2]) -> Vec<i32> {
    let update_depth = |depth: &mut i32, token: &Token| {
        *depth += i32::from(token.text == open) - i32::from(token.text == close);
        Some(*depth)
    };
    tokens.iter().scan(0, update_depth).collect()
}

/// The index of the last token of a name and any array length after it.
fn find_declarator_end(tokens: &[Token], name_index: usize) -> usize {
    let mut depth = 0;
    let is_last = |&index: &usize| {
        depth += i32::from(tokens[index].text == "[") - i32::from(tokens[index].text == "]");
        depth == 0 && tokens.get(index + 1).is_none_or(|next| next.text != "[")
    };
    (name_index..tokens.len()).find(is_last).unwrap_or(name_index)
}

fn format_assignments(variable: &Variable) -> String {
    variable.leaves().iter().map(|(name, ty)| format!("{name} = {};\n", format_zero(ty))).collect()
}

fn format_zero(ty: &Type) -> String {
    let arguments = match ty {
        Type::Array(element, length) => vec![format_zero(element); *length],
        Type::Struct(definition) => {
            definition.members.iter().map(|member| format_zero(&member.ty)).collect()
        }
        _ => vec!["0".to_owned()],
    };
    format!("{ty}({})", arguments.join(", "))
}
