//! What the tables say of themselves, in TypeScript's terms.

use crate::{calls, input, output};

/// The lines of a doc comment.
pub type Doc = &'static [&'static str];

/// A key of an object, or a parameter.
pub struct Key {
    pub name: &'static str,
    pub doc: Doc,
    pub ts: String,
    pub is_optional: bool,
}

/// A kind of object.
pub struct Interface {
    pub name: &'static str,
    pub doc: Doc,
    pub extends: Vec<String>,
    pub keys: Vec<Key>,
}

pub struct Function {
    pub name: &'static str,
    pub doc: Doc,
    pub parameters: Vec<Key>,
    pub returns: String,
}

/// The methods of a class, or the functions of a namespace.
pub struct Group {
    pub name: &'static str,
    pub doc: Doc,
    pub functions: Vec<Function>,
}

/// The objects that JavaScript passes in.
pub fn inputs() -> Vec<Interface> {
    input::interfaces()
}

/// Objects that have just one of their keys.
pub fn choices() -> Vec<Interface> {
    vec![input::commands::describe()]
}

/// Each `kind` of shape, and the name of the interface with its other keys.
pub fn shapes() -> Vec<(&'static str, String)> {
    input::shapes::kinds()
}

/// The objects that JavaScript gets back.
pub fn results() -> Vec<Interface> {
    output::results::describe()
}

/// Each enum's name and words.
pub fn words() -> Vec<(&'static str, Vec<&'static str>)> {
    output::words()
}

/// Groups of functions that need no object.
pub fn namespaces() -> Vec<Group> {
    use calls::maths::{angle, fx, pair, pose, vec2};
    let groups = [fx::describe, vec2::describe, angle::describe, pose::describe, pair::describe];
    groups.into_iter().chain([calls::tools::describe as _]).map(|it: fn() -> Group| it()).collect()
}

/// Groups of methods, each with the one that it extends.
pub fn classes() -> Vec<(Group, &'static str)> {
    vec![
        (calls::queries::describe(), "Caller"),
        (calls::edits::describe(), "WorldView"),
        (calls::sim::describe(), "Caller"),
        (calls::context::describe(), "Caller"),
        (calls::snapshot::describe(), "Caller"),
        (calls::recorder::describe(), "Caller"),
        (calls::replay::describe(), "Caller"),
        (calls::rng::describe(), "Caller"),
    ]
}
