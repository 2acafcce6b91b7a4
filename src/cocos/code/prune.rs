//! Removes the functions that the entry cannot reach, and the engine's uniforms that nothing
//! names. The engine does so before any checking, so dead code may hold errors.

use std::collections::{HashMap, HashSet};

use super::outline::{self, Item};
use super::token::Token;
use crate::glsl;

/// Fails, with the names of the functions that there are, if `entry` is not among them.
pub fn keep_reachable(tokens: Vec<Token>, entry: &str) -> Result<Vec<Token>, Vec<String>> {
    let items = outline::items(&tokens);
    let mut removable: HashMap<&str, Vec<&Item>> = HashMap::new();
    let mut is_kept = vec![true; tokens.len()];
    let user_items = items.iter().filter(|item| !is_built_in(&tokens, item));
    let user_signatures: HashSet<_> = user_items.map(|item| get_signature(&tokens, item)).collect();
    for item in &items {
        if let Some(name) = item.function.or_else(|| engine_uniform(&tokens, item)) {
            // Which functions the engine defines varies by version, so the user's take precedence.
            let is_overridden = item.function.is_some()
                && is_built_in(&tokens, item)
                && user_signatures.contains(&get_signature(&tokens, item));
            if !is_overridden {
                removable.entry(tokens[name].text()).or_default().push(item);
            }
            item.places.iter().for_each(|&place| is_kept[place] = false);
        }
    }
    // With brackets that do not match there is no outline, and the compiler will say why.
    if !tokens.iter().any(|token| token == entry) {
        let functions = items.iter().filter_map(|item| item.function);
        return Err(functions.map(|name| tokens[name].text().to_owned()).collect());
    }

    let kept = tokens.iter().zip(&is_kept).filter(|&(_, &is_kept)| is_kept);
    let mut wanted: HashSet<&str> = kept.map(|(token, _)| token.text()).collect();
    wanted.insert(entry);
    let mut wanted = Vec::from_iter(wanted);
    while let Some(name) = wanted.pop() {
        for item in removable.remove(name).unwrap_or_default() {
            item.places.iter().for_each(|&place| is_kept[place] = true);
            wanted.extend(item.tokens(&tokens).filter(|token| token.is_word()).map(Token::text));
        }
    }
    Ok(tokens.into_iter().zip(is_kept).filter_map(|(token, kept)| kept.then_some(token)).collect())
}

fn is_built_in(tokens: &[Token], item: &Item) -> bool {
    item.function.is_some_and(|name| tokens[name].is_built_in)
}

/// A function's name and the built-in types of its parameters. It is empty for other items.
fn get_signature<'a>(tokens: &'a [Token], item: &Item) -> Vec<&'a str> {
    let Some(name) = item.function else { return Vec::new() };
    let words = item.tokens(tokens).map(Token::text).skip_while(|&word| word != "(");
    let types =
        words.take_while(|&word| word != ")").filter(|word| glsl::components_of(word).is_some());
    std::iter::once(tokens[name].text()).chain(types).collect()
}

fn engine_uniform(tokens: &[Token], item: &Item) -> Option<usize> {
    let [first, .., name, _semicolon] = item.places[..] else { return None };
    (tokens[first].is_built_in && tokens[first] == *"uniform").then_some(name)
}
