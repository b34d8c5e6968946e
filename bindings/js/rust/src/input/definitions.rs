//! Shapes, units, queries and tasks, which the engine's own [mapping](hitlock::text) reads.

use std::fmt::Display;

use hitlock::text::{self, Besides, Known, Mapped, Source};
use hitlock::{Command, Fx, Height, Query, Shape, Tags, Unit, UnitChange, UnitId, Vec2};

use super::{In, Keys, Value, is_key, unknown_key};
use crate::fault::{Fault, Result};
use crate::typescript::definitions::ts_of;

macro_rules! mapped {
    ($($type:ty),*) => {$(
        impl In for $type {
            fn ts() -> String {
                ts_of(Self::FORM)
            }

            fn read(value: Value<'_>) -> Result<Self> {
                text::read(value, Besides::NONE, &mut ())
            }
        }
    )*};
}

mapped!(Height, Shape, UnitChange, (UnitId, Unit), Query, Command);

impl Keys for UnitChange {
    fn has(key: &[u8]) -> bool {
        Self::FORM.schema().names.iter().any(|name| is_key(key, name))
    }

    fn read_own(object: Value<'_>, others: &[&'static str]) -> Result<Self> {
        text::read(object, Besides::own(others), &mut ())
    }
}

impl Source for Value<'_> {
    type Error = Fault;
    /// A value carries the names of the tags.
    type Names = ();

    fn flag(self) -> Result<bool> {
        In::read(self)
    }

    fn whole(self, max: u64) -> Result<u64> {
        let number = In::read(self)?;
        if number <= max { Ok(number) } else { self.refuse(&format!("at most {max}")) }
    }

    fn fx(self) -> Result<Fx> {
        In::read(self)
    }

    fn vec2(self) -> Result<Vec2> {
        In::read(self)
    }

    fn tags(self, (): &mut ()) -> Result<Tags> {
        In::read(self)
    }

    fn task_id(self, (): &()) -> Result<u64> {
        In::read(self)
    }

    fn is_word(self, word: &str) -> bool {
        self.text_bytes().is_some_and(|text| text.eq_ignore_ascii_case(word.as_bytes()))
    }

    fn list<T>(self, mut read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let Some(items) = self.items() else { return self.refuse("a list") };
        items.enumerate().map(|(index, item)| read(item).map_err(|it| it.at(index))).collect()
    }

    fn is_table(self) -> bool {
        Value::is_table(self)
    }

    fn known_entries(self, known: Known<'_>) -> Result<Vec<(usize, Self)>> {
        let mut entries = Vec::with_capacity(10);
        for (key, value) in self.entries()? {
            let place = known.place(key, |name| is_key(key, name));
            entries.push((place.ok_or_else(|| unknown_key(key))?, value));
        }
        Ok(entries)
    }

    fn get(self, key: &str) -> Option<Self> {
        self.value_of(key).ok().filter(|value| !value.is_none())
    }

    fn error(self, cause: impl Display) -> Fault {
        Fault::argument(cause)
    }

    fn expected(self, what: &str) -> Fault {
        self.unlike(what)
    }

    fn unknown_word(self, known: impl Iterator<Item = &'static str> + Clone) -> Fault {
        self.unlike(&format!("one of {:?}", Vec::from_iter(known)))
    }

    fn missing(self, key: &'static str) -> Fault {
        self.none().unlike("a value").within(key)
    }

    fn blame(self, text::Fault { path, error, is_malformed }: text::Fault) -> Fault {
        let fault = if is_malformed { Fault::argument(error) } else { error.into() };
        path.into_iter().fold(fault, Fault::within)
    }

    fn within(fault: Fault, key: &'static str) -> Fault {
        fault.within(key)
    }
}
