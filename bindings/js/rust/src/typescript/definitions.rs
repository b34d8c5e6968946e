//! The types of shapes, units, queries, tasks and commands. Their keys are the engine's, and their
//! comments are the rows of the manual of scenes.

use hitlock::text::{Field, Form, Key, Mapped, Record};
use hitlock::{Command, Filter, Query, Task, UnitChange};

use super::syntax::{self, comment};
use crate::input::commands;
use crate::output::words;

const MANUAL: &str = include_str!("../../../../../docs/scene-format.md");
const BOTH: &str = "Both `query` and `task`";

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

/// What a key means, with its default unless that is plain.
fn meaning(key: &str, headings: &[&str]) -> Option<String> {
    let sections =
        MANUAL.split("\n### ").filter(|text| headings.contains(&text.lines().next().unwrap()));
    let mut rows =
        sections.flat_map(str::lines).map(|line| Vec::from_iter(line.split('|').map(str::trim)));
    let is_its =
        |cell: &str| cell.contains(&format!("`{key}`")) || cell.starts_with(&format!("`{key} = "));
    match rows.find(|cells| cells.get(1).is_some_and(|cell| is_its(cell))).as_deref() {
        Some([_, _, "" | "none" | "required" | "0" | "false", text, _] | [_, _, text, _]) => {
            Some(text.to_string())
        }
        Some([_, _, default, text, _]) => Some(format!("{text} Default: {default}.")),
        _ if headings.is_empty() => None,
        _ => panic!("docs/scene-format.md has no row for `{key}` under {headings:?}"),
    }
}

/// For C's generator, a line for each row of the engine's tables of fields, and one of the commands.
pub fn tables() -> String {
    fn rows<R: Record>(table: &str, name: &str) -> String {
        let row = |field: &Field<R>| {
            let is_key =
                Task::FORM.schema().key(field.key).or(UnitChange::FORM.schema().key(field.key));
            let doc = is_key.and_then(|_| meaning(field.key, about(name).0)).unwrap_or_default();
            format!("{table}\t{}\t{:?}\t{}\t{doc}\n", field.key, field.kind, field.is_optional)
        };
        R::FIELDS.iter().map(row).collect()
    }
    let of_queries = rows::<Query>("query", "Query") + &rows::<Filter>("filter", "Filter");
    let commands = Command::FORM.schema().names.join("\t");
    rows::<UnitChange>("unit", "UnitChange")
        + &of_queries
        + &rows::<Task>("task", "Task")
        + "commands\t"
        + &commands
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
