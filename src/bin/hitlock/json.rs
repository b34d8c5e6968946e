//! The JSON forms of results, and a writer that streams them.

use std::io::{self, Write};

use hitlock::{Event, Hit, Verdict};
use serde_json::{Value, json};

use crate::names::Names;
use crate::output::{Out, is_unprintable};

/// The keys of ids, of lists of ids, and of the game's own 64-bit values.
const ID_KEYS: &[&str] = &[
    "blocker",
    "blocker_user",
    "blockers",
    "caster",
    "despawn",
    "end_task",
    "exclude",
    "group",
    "halt",
    "homing",
    "id",
    "kill",
    "pushed_by",
    "removed_tasks",
    "removed_units",
    "stop",
    "target",
    "task",
    "task_id",
    "task_user",
    "unit",
    "unit_user",
    "user",
];

pub fn checksum(checksum: u64) -> Value {
    format!("{checksum:016x}").into()
}

/// Without the keys that do not apply.
pub fn hit(hit: Hit) -> Value {
    let mut value = json!(hit);
    value.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    value
}

pub fn event(tick: u64, event: &Event, names: &dyn Names) -> Value {
    let task = event.task().map(|id| names.task_label(id));
    joined(json!({ "tick": tick, "kind": event.kind(), "task": task }), json!(event))
}

/// `query` names the query or task.
pub fn verdict(query: &str, tick: u64, verdict: &Verdict, is_burst: bool) -> Value {
    let keys = joined(json!({ "query": query, "tick": tick }), json!(verdict));
    joined(keys, json!({ "burst": is_burst }))
}

pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

/// A value on one line. JSON lets some control characters through, and this escapes those too.
fn text(value: &Value) -> String {
    let text = value.to_string();
    if !text.contains(is_unprintable) {
        return text;
    }
    let escape = |c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(escape).collect()
}

/// Makes a string of each number that JavaScript would misread, and of each whose key `is_chosen`.
pub fn quote(value: &mut Value, is_chosen: &dyn Fn(&str) -> bool, is_under_key: bool) {
    let is_large = |number: i128| number.abs() > 1 << 53;
    match value {
        Value::Number(number) if is_under_key || number.as_i128().is_some_and(is_large) => {
            *value = number.to_string().into();
        }
        Value::Array(list) => list.iter_mut().for_each(|item| quote(item, is_chosen, is_under_key)),
        Value::Object(table) => {
            table.iter_mut().for_each(|(key, item)| quote(item, is_chosen, is_chosen(key)));
        }
        _ => {}
    }
}

/// One JSON object, written as it is made: a line for each field, and for each entry of a list.
#[derive(Default)]
pub struct Stream {
    has_fields: bool,
    /// Whether the list that is open, if one is, has entries.
    list: Option<bool>,
}

impl Stream {
    pub fn field(&mut self, out: &mut Out, key: &str, value: &Value) -> io::Result<()> {
        self.key(out, key)?;
        Self::value(out, value)
    }

    /// Opens a list, which takes [entries](Self::entry) until the next field or the end.
    pub fn list(&mut self, out: &mut Out, key: &str) -> io::Result<()> {
        self.key(out, key)?;
        self.list = Some(false);
        write!(out, "[")
    }

    pub fn entry(&mut self, out: &mut Out, value: &Value) -> io::Result<()> {
        let comma = if self.list.replace(true) == Some(true) { "," } else { "" };
        write!(out, "{comma}\n    ")?;
        Self::value(out, value)
    }

    pub fn end(&mut self, out: &mut Out) -> io::Result<()> {
        self.close_list(out)?;
        writeln!(out, "{}}}", if self.has_fields { "\n" } else { "{" })
    }

    fn value(out: &mut Out, value: &Value) -> io::Result<()> {
        let mut quoted = value.clone();
        quote(&mut quoted, &|key| out.quotes_ids && ID_KEYS.contains(&key), false);
        out.write_all(text(&quoted).as_bytes())
    }

    fn key(&mut self, out: &mut Out, key: &str) -> io::Result<()> {
        self.close_list(out)?;
        let before = if std::mem::replace(&mut self.has_fields, true) { "," } else { "{" };
        write!(out, "{before}\n  \"{key}\": ")
    }

    fn close_list(&mut self, out: &mut Out) -> io::Result<()> {
        match self.list.take() {
            Some(true) => write!(out, "\n  ]"),
            Some(false) => write!(out, "]"),
            None => Ok(()),
        }
    }
}
