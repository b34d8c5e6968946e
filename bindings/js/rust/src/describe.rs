//! What the tables say of themselves, in TypeScript's terms.

use hitlock::text::Form;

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

/// The type that JavaScript gives for one of the engine's forms.
pub fn ts_of(form: Form) -> String {
    let name = match form {
        Form::Nothing => "never",
        Form::Flag => "boolean",
        Form::Count | Form::Faction => "number",
        Form::Whole | Form::TaskId => "Whole",
        Form::Duration => "Whole | \"forever\"",
        Form::Fx => "Fixed",
        Form::Vec2 => "Vector",
        Form::Height => "Vector | \"any\"",
        Form::Tags => "Tags",
        Form::Word(all) => words().iter().find(|it| it.1 == all).expect("`words!` lists it").0,
        Form::Pair(&item) => return format!("readonly [{0}, {0}]", ts_of(item)),
        Form::List(&item) => return format!("ArrayLike<{}>", ts_of(item)),
        Form::Table(schema) | Form::Choice(schema) | Form::Shape(schema) => match schema.name {
            "Unit" => "UnitChange",
            "Set" => "Unit",
            "Box" => "Rectangle",
            name => name,
        },
    };
    name.into()
}

/// The objects that JavaScript passes in, besides the engine's definitions.
pub fn inputs() -> Vec<Interface> {
    input::commands::describe_records()
        .into_iter()
        .chain(input::arguments::describe_records())
        .collect()
}

/// The commands that it has besides the engine's.
pub fn commands() -> Vec<Key> {
    input::commands::describe_own()
}

/// The objects that JavaScript gets back.
pub fn results() -> Vec<Interface> {
    output::results::shared::describe().into_iter().chain(output::results::describe()).collect()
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
