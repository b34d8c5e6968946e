//! The types of shapes, units, queries, tasks and commands. Their keys are the engine's, and their
//! comments are the rows of the manual of scenes.

use hitlock::Command;
use hitlock::text::{Form, Key, Mapped};

use super::manual::{BOTH, meaning};
use super::syntax::{self, comment};
use crate::input::commands;
use crate::output::words;

/// The type that JavaScript gives for one of the engine's forms.
pub fn ts_of(form: Form) -> String {
    let name = match form {
        Form::Nothing => "never",
        Form::Flag => "boolean",
        Form::Count => "number",
        Form::Faction => "number | \"none\"",
        Form::TagsOrAll => "Tags | boolean",
        Form::Stops => "Stops",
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

/// The declaration of each type that a command can hold.
pub fn types() -> String {
    let mut text = String::new();
    add(Command::FORM, None, &mut text);
    text
}

/// The headings under which the manual has a type's keys, and what the type is. The keys of any
/// other are described with the key that holds it.
fn about(name: &str) -> (&[&str], Option<&str>) {
    let (headings, doc): (&[&str], _) = match name {
        "Shape" => (&["Shapes"], "An area in its own frame, in which +x is forward."),
        "UnitChange" => {
            (&["`unit`"], "The keys of a unit. What is left out stays as it is, or is the default.")
        }
        "Unit" => (&["`unit`"], "A unit and its id."),
        "Filter" => (&[BOTH], "Which units count."),
        "Query" => (
            &[BOTH, "`query`"],
            "A question to the world: an overlap, a sweep, or a search for the nearest.",
        ),
        "Task" => (
            &["`task`"],
            "An overlap that lives for some ticks and remembers whom it has hit: a swing, an aura, a shot.",
        ),
        "Command" => (
            &["`command`"],
            "An order for one step. One that the engine refuses gives a `refused` event.",
        ),
        _ => return (&[], None),
    };
    (headings, Some(doc))
}

fn add(form: Form, doc: Option<&str>, text: &mut String) {
    let (schema, name) = (form.schema(), ts_of(form));
    let head = format!("{} {name} ", if let Form::Table(_) = form { "interface" } else { "type" });
    if schema.keys.is_empty() || text.contains(&format!("export {head}")) {
        return;
    }
    let (headings, own_doc) = about(&name);
    let (doc, base) = (own_doc.or(doc), schema.base.map(Form::Table));
    let keys = &schema.keys[schema.base.map_or(0, |base| base.keys.len())..];
    let member = |key: &Key| {
        let doc = meaning(key.name, headings);
        syntax::key(key.name, doc.as_deref().as_slice(), ts_of(key.form), !key.is_required)
    };
    let choice = |key: &Key| match (form, key.form.schema().keys) {
        (Form::Shape(_), []) => format!("{{ kind: {:?} }}", key.name),
        (Form::Shape(_), _) => format!("({{ kind: {:?} }} & {})", key.name, ts_of(key.form)),
        _ if matches!(key.form, Form::Nothing) => format!("{:?}", key.name),
        _ => format!("{{{}{}}}", if headings.is_empty() { "" } else { "\n" }, member(key)),
    };
    *text += &if let Form::Table(_) = form {
        let members: Vec<_> = keys.iter().map(member).collect();
        syntax::interface(&name, doc.as_slice(), base.map(ts_of).as_slice(), &members)
    } else {
        let own = if name == "Command" { commands::OWN_TYPES } else { "" };
        let choices: Vec<_> = keys.iter().map(choice).collect();
        format!("{}export {head}= {}{own};\n\n", comment(doc.as_slice()), choices.join(" | "))
    };
    base.into_iter().for_each(|base| add(base, None, text));
    keys.iter().for_each(|key| add(key.form, meaning(key.name, headings).as_deref(), text));
}
