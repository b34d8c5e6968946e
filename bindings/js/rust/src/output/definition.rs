//! Tasks, queries, units and commands as the plain objects that they are read from.

use hitlock::{Command, Fx, Query, Shape, Task, Unit};
use serde::Serialize;
use serde_json::Value;

use super::{Out, Tape};
use crate::tape::{LIST, SIGNED, TABLE};

/// It has the keys that serde gives it, so it follows the engine without a table.
pub struct Definition<T>(pub T);

macro_rules! definitions {
    ($($type:ident as $ts:literal),*) => {$(
        impl Out for Definition<$type> {
            fn ts() -> String {
                $ts.into()
            }

            fn put(&self, tape: &mut Tape<'_>) {
                put_keys(&self.0, tape);
            }
        }
    )*};
}

definitions!(Task as "Task", Query as "Query", Unit as "UnitChange", Command as "Command", Shape as "Shape");

fn put_keys(definition: &impl Serialize, tape: &mut Tape<'_>) {
    put(&serde_json::to_value(definition).expect("any definition can be text"), tape);
}

fn put(value: &Value, tape: &mut Tape<'_>) {
    match value {
        Value::Null => ().put(tape),
        Value::Bool(flag) => flag.put(tape),
        Value::Number(whole) => whole.as_u64().put(tape),
        Value::String(text) => match text.parse::<Fx>() {
            Ok(fx) if Fx::from_f64(fx.to_f64()) == Some(fx) => fx.put(tape),
            // A float would lose bits, and this object is meant to be passed back in.
            Ok(fx) => tape.eight(SIGNED, fx.to_bits().to_le_bytes()),
            Err(_) => tape.text(text),
        },
        Value::Array(items) => {
            tape.sized(LIST, |tape| items.iter().for_each(|item| put(item, tape)))
        }
        Value::Object(entries) => tape.sized(TABLE, |tape| {
            for (key, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
                tape.text(key);
                put(value, tape);
            }
        }),
    }
}
