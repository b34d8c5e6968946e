//! The JSON forms of results, and a writer that streams them.

use std::io::{self, Write};

use hitlock::{Contact, Event, Funnel, Fx, Hit, TaskId, UnitId, Vec2, Verdict};
use serde_json::{Value, json};

use crate::names::Names;
use crate::output::{Out, is_unprintable};

/// The keys of ids, of lists of ids, and of the game's own 64-bit values.
const ID_KEYS: &[&str] = &[
    "blocker",
    "caster",
    "despawn",
    "exclude",
    "group",
    "homing",
    "id",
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

/// A decimal string that parses back to the same bits.
pub fn fx(number: Fx) -> Value {
    number.to_string().into()
}

pub fn vec2(vector: Vec2) -> Value {
    json!([fx(vector.x), fx(vector.y)])
}

pub fn checksum(checksum: u64) -> Value {
    format!("{checksum:016x}").into()
}

pub fn hit(hit: Hit) -> Value {
    let mut value = json!({ "id": hit.id().get(), "distance": fx(hit.distance()) });
    if let Some(contact) = hit.contact() {
        value["time"] = fx(contact.time());
        add_place(&mut value, Some(contact));
    }
    value
}

fn add_place(value: &mut Value, contact: Option<Contact>) {
    value["point"] = contact.map(|contact| vec2(contact.point())).into();
    value["normal"] = contact.map(|contact| vec2(contact.normal())).into();
}

/// Without the index's own count, which may differ between machines.
pub fn funnel(funnel: Funnel) -> Value {
    json!({
        "scene": funnel.scene(),
        "broad": funnel.broad(),
        "filtered": funnel.filtered(),
        "tested": funnel.tested(),
        "hit": funnel.hit(),
    })
}

/// Every event has every field, with null where it does not apply.
pub fn event(tick: u64, event: &Event, names: &dyn Names) -> Value {
    let mut value = json!({
        "tick": tick,
        "kind": event.kind(),
        "task": event.task().map(|id| names.task_label(id)),
        "task_id": event.task().map(TaskId::get),
        "unit": event.unit().map(UnitId::get),
        "time": fx(event.time()),
        "reason": event.reason(),
    });
    add_place(&mut value, event.contact());
    value["position"] = match event {
        Event::End { position, .. } => position.map(vec2).into(),
        _ => Value::Null,
    };
    value["message"] = match event {
        Event::Refused { error, .. } => error.to_string().into(),
        _ => Value::Null,
    };
    let edge_distance = if let Event::Hit(strike) = event { strike.edge_distance() } else { None };
    value["burst"] = matches!(event, Event::Hit(strike) if strike.is_burst()).into();
    value["edge_distance"] = edge_distance.map(fx).into();
    value["blocker"] =
        if let Event::Bump(bump) = event { bump.blocker().get().into() } else { Value::Null };
    value
}

/// `query` names the query or task.
pub fn verdict(query: &str, tick: u64, verdict: &Verdict, is_burst: bool) -> Value {
    let mut value = json!({
        "query": query,
        "tick": tick,
        "unit": verdict.unit().get(),
        "stage": verdict.stage().as_str(),
        "reason": verdict.reason().map(|reason| reason.as_str()),
        "gap": verdict.gap().map(fx),
        "local": vec2(verdict.local()),
        "distance": fx(verdict.distance()),
        "angle": fx(verdict.angle().degrees()),
        "time": verdict.contact().map(|contact| fx(contact.time())),
    });
    add_place(&mut value, verdict.contact());
    value["burst"] = is_burst.into();
    value["blocker"] = verdict.blocker().map(UnitId::get).into();
    value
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

fn quote_ids(value: &mut Value, is_id: bool) {
    match value {
        Value::Number(number) if is_id => *value = number.to_string().into(),
        Value::Array(list) => list.iter_mut().for_each(|item| quote_ids(item, is_id)),
        Value::Object(table) => {
            table.iter_mut().for_each(|(key, item)| quote_ids(item, ID_KEYS.contains(&&key[..])));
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
        if out.quotes_ids {
            let mut quoted = value.clone();
            quote_ids(&mut quoted, false);
            return out.write_all(text(&quoted).as_bytes());
        }
        out.write_all(text(value).as_bytes())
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
