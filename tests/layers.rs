//! Imports go one way: each module of the library uses only those before it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 22] = [
    "accessors",
    "printable",
    "math",
    "id",
    "error",
    "words",
    "rules",
    "parallel",
    "prefetch",
    "shape",
    "narrow",
    "broad",
    "world",
    "fields",
    "movement",
    "game",
    "sim",
    "text",
    "serde",
    "replay",
    "scene",
    "debug",
];

/// The text of each file, by its path under `src`.
type Sources = BTreeMap<PathBuf, String>;

fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut paths) = (Sources::new(), vec![root.clone()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() && path != root.join("bin") {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            sources.insert(path.strip_prefix(&root).unwrap().into(), text);
        }
    }
    sources
}

/// The length of the comment, literal, name or sign that the code starts with.
fn token_len(code: &str) -> usize {
    let past = |from: usize, end: &str| {
        code[from..].find(end).map_or(code.len(), |at| from + at + end.len())
    };
    let first = code.chars().next().unwrap().len_utf8();
    let name = code.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(code.len());
    let hashes = code[name..].bytes().take_while(|&byte| byte == b'#').count();
    match code.as_bytes() {
        [b'/', b'/', ..] => past(2, "\n"),
        [b'/', b'*', ..] => past(2, "*/"),
        [b'\'', b'\\', ..] => past(3, "'"),
        [b'\'', _, b'\'', ..] => 3,
        [b'"', rest @ ..] => {
            let mut end = 0;
            while rest[end] != b'"' {
                end += 1 + usize::from(rest[end] == b'\\');
            }
            end + 2
        }
        _ if code[..name].ends_with('r') && code[name + hashes..].starts_with('"') => {
            past(name + hashes + 1, &format!("\"{}", "#".repeat(hashes)))
        }
        _ => name.max(first),
    }
}

/// The tokens without comments. `::` is two.
fn words(mut code: &str) -> Vec<String> {
    let mut words = Vec::new();
    while !code.is_empty() {
        let token;
        (token, code) = code.split_at(token_len(code));
        if !(token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*")) {
            words.push(token.into());
        }
    }
    words
}

fn layer_of(file: &Path) -> &str {
    file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
}

/// The module behind each name at the crate's root.
fn owners(sources: &Sources) -> BTreeMap<String, String> {
    let mut owners = BTreeMap::from(LAYERS.map(|layer| (layer.into(), layer.into())));
    owners.extend(["UnitId", "TaskId"].map(|name| (name.into(), "id".into())));
    for (file, text) in sources {
        // The root exports the types that each module declares `pub`, some of them by a macro.
        for part in words(text).windows(3) {
            let is_declared = part[0] == "pub" && ["struct", "enum"].contains(&part[1].as_str());
            let by_macro = part[1].starts_with('"') && part[2] == "{";
            let name = if is_declared { &part[2] } else { &part[0] };
            let is_exported = !["replay", "scene", "debug"].contains(&layer_of(file));
            if (is_declared || by_macro) && is_exported && name.starts_with(char::is_uppercase) {
                owners.insert(name.clone(), layer_of(file).into());
            }
        }
        for exported in text.split("#[macro_export]").skip(1) {
            let name = words(exported).into_iter().skip_while(|word| word != "!").nth(1);
            owners.insert(name.unwrap(), layer_of(file).into());
        }
    }
    owners
}

/// The first name of each path in `a::b` or `{a::b, c}`, once `supers` more steps have led to the root.
fn heads(path: &[String], supers: usize, found: &mut Vec<String>) {
    match path[0].as_str() {
        "{" => {
            let mut depth = 0;
            for (at, word) in path.iter().enumerate() {
                depth += i32::from(word == "{") - i32::from(word == "}");
                if depth == 0 {
                    break;
                } else if depth == 1 && (at == 0 || word == ",") && path[at + 1] != "}" {
                    heads(&path[at + 1..], supers, found);
                }
            }
        }
        "super" if supers > 0 && path[1] == ":" => heads(&path[3..], supers - 1, found),
        name if supers == 0 => found.push(name.into()),
        _ => {}
    }
}

/// The names that a file takes from the crate's root.
fn root_names(file: &Path, text: &str) -> Vec<String> {
    let words = words(text);
    let depth = file.iter().count() - usize::from(file.ends_with("mod.rs"));
    // For each open bracket, whether it is that of an inline module.
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (at, word) in words.iter().enumerate() {
        let depth = depth + open.iter().filter(|&&is_module| is_module).count();
        match (word.as_str(), words.get(at + 1).map(String::as_str)) {
            ("{", _) => open.push(at >= 2 && words[at - 2] == "mod"),
            ("}", _) => drop(open.pop()),
            ("crate", Some(":")) => heads(&words[at + 3..], 0, &mut found),
            ("crate", Some("as")) => found.push("self".into()),
            ("super", Some(":")) => heads(&words[at..], depth, &mut found),
            _ => {}
        }
    }
    found
}

/// A glob or an alias of the root counts too, since it would hide what is used.
fn violations(sources: &Sources) -> BTreeSet<String> {
    let owners = owners(sources);
    let rank = |layer: &str| LAYERS.iter().position(|other| *other == layer);
    let mut found = BTreeSet::new();
    for (file, text) in sources.iter().filter(|(file, _)| layer_of(file) != "lib") {
        let layer = layer_of(file);
        let own = rank(layer).unwrap_or_else(|| panic!("give {layer} its place in LAYERS"));
        for name in root_names(file, text) {
            if owners.get(&name).is_none_or(|owner| rank(owner) > Some(own)) {
                found.insert(format!("{} uses crate::{name}", file.display()));
            }
        }
    }
    found
}

#[test]
fn each_module_uses_only_those_before_it() {
    let sources = sources();
    for layer in LAYERS {
        assert!(sources.keys().any(|file| layer_of(file) == layer), "{layer} was not read");
    }
    assert_eq!(violations(&sources), BTreeSet::new());
}

#[test]
fn a_planted_violation_is_found() {
    let (mut sources, mut expected) = (sources(), BTreeSet::new());
    for (code, name) in [
        ("use crate::world::World;", Some("world")),
        ("use crate::{math::{Fx, Vec2}, Error, Sim};", Some("Sim")),
        ("fn f() { let _ = \"//\"; crate::Query::nearest(); }", Some("Query")),
        ("macro_rules! m { () => { $crate::narrow::gap() } }", Some("narrow")),
        ("use super::super::Unit;", Some("Unit")),
        ("use super::{Shape, super::sim};", Some("sim")),
        ("mod tests { use super::super::super::Task; }", Some("Task")),
        (r##"m!('"', '\'', "\"", r#"\"#, crate::Hit);"##, Some("Hit")),
        ("use crate::*;", Some("*")),
        ("use crate as root;", Some("self")),
        ("mod tests { use super::super::polygon; }", None),
        ("/// [`crate::Sim`]\nuse crate::Fx; // crate::World\n/* crate::Task */", None),
    ] {
        let file = Path::new("shape").join(format!("planted_{}.rs", sources.len()));
        expected.extend(name.map(|name| format!("{} uses crate::{name}", file.display())));
        sources.insert(file, code.into());
    }
    assert_eq!(violations(&sources), expected);
}
