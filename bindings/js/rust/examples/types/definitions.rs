//! The types of shapes, units, queries, tasks and commands. Their keys are the engine's, and their
//! comments are the rows of the manual of scenes.

use hitlock::Command;
use hitlock::text::{Form, Key, Mapped};
use hitlock_js::describe::{self, ts_of};

use crate::{join, key as declared};

const MANUAL: &str = include_str!("../../../../../docs/scene-format.md");

/// The name and the declaration of each type that a command can hold.
pub fn all() -> Vec<(String, String)> {
    let mut types = Vec::new();
    add(Command::FORM, "", &mut types);
    types
}

/// The headings under which the manual has a type's keys, and what the type is. The keys of any
/// other are described with the key that holds it.
fn about(name: &str) -> (&[&str], Option<&str>) {
    const BOTH: &str = "Both `query` and `task`";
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
fn meaning(key: &str, headings: &[&str]) -> String {
    let sections =
        MANUAL.split("\n### ").filter(|text| headings.contains(&text.lines().next().unwrap()));
    let mut rows =
        sections.flat_map(str::lines).map(|line| Vec::from_iter(line.split('|').map(str::trim)));
    let is_its =
        |cell: &str| cell.contains(&format!("`{key}`")) || cell.starts_with(&format!("`{key} = "));
    match rows.find(|cells| cells.get(1).is_some_and(|cell| is_its(cell))).as_deref() {
        Some([_, _, "" | "none" | "required" | "0" | "false", text, _] | [_, _, text, _]) => {
            text.to_string()
        }
        Some([_, _, default, text, _]) => format!("{text} Default: {default}."),
        _ if headings.is_empty() => String::new(),
        _ => panic!("docs/scene-format.md has no row for `{key}` under {headings:?}"),
    }
}

fn comment(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("/** {text} */\n") }
}

fn add(form: Form, doc: &str, types: &mut Vec<(String, String)>) {
    let (schema, name) = (form.schema(), ts_of(form));
    if schema.keys.is_empty() || types.iter().any(|known| known.0 == name) {
        return;
    }
    let (headings, own_doc) = about(&name);
    let keys = &schema.keys[schema.base.map_or(0, |base| base.keys.len())..];
    let member = |&Key { name, form, is_required, .. }: &Key| {
        let key = describe::Key { name, doc: &[], ts: ts_of(form), is_optional: !is_required };
        comment(&meaning(name, headings)) + &declared(&key)
    };
    let declaration = match form {
        Form::Table(_) => {
            let base = schema.base.map(|base| format!("extends {}", ts_of(Form::Table(base))));
            format!(
                "interface {name} {} {{\n{}}}",
                base.unwrap_or_default(),
                join(keys, "", member)
            )
        }
        _ => {
            let choice = |key: &Key| match (form, key.form.schema().keys) {
                (Form::Shape(_), []) => format!("{{ kind: {:?} }}", key.name),
                (Form::Shape(_), _) => {
                    format!("({{ kind: {:?} }} & {})", key.name, ts_of(key.form))
                }
                _ if matches!(key.form, Form::Nothing) => format!("{:?}", key.name),
                _ => format!("{{{}{}}}", if headings.is_empty() { "" } else { "\n" }, member(key)),
            };
            let own = if name == "Command" { describe::commands() } else { Vec::new() };
            let own = join(&own, "", |key| format!(" | {{{}}}", declared(key)));
            format!("type {name} = {}{own};", join(keys, " | ", choice))
        }
    };
    types.push((
        name.clone(),
        format!("{}export {declaration}\n\n", comment(own_doc.unwrap_or(doc))),
    ));
    schema.base.into_iter().for_each(|base| add(Form::Table(base), "", types));
    keys.iter().for_each(|key| add(key.form, &meaning(key.name, headings), types));
}
