//! Filters, queries, units and tasks, by their tables: a row's position is its bit in the mask.
//! They are stored as they were given, since one that was refused must be refused again.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::codec::{Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use crate::fields::{Field, Kind, Record, Value};
use crate::id::UnitId;
use crate::replay::Error;
use crate::shape::Shape;
use crate::sim::{Progress, SharedTask, Task};
use crate::world::{Filter, Query, QueryKind, Rules, Unit, UnitChange};

/// A flag that cannot be unset is only its bit.
fn is_bare<R>(field: &Field<R>) -> bool {
    field.kind == Kind::Flag && !field.is_optional
}

fn put_record<R: Record>(record: &R, out: &mut Output) {
    let mut fields = PutFields::new(out);
    for field in R::FIELDS {
        fields.with(!(field.is_default)(record), |out| {
            if let Some(value) = (field.value)(record).filter(|_| !is_bare(field)) {
                put_value(value, out);
            }
        });
    }
}

/// `record` has every default.
fn take_record<R: Record>(mut record: R, what: &str, input: &mut Input<'_>) -> Result<R, Error> {
    let in_format_1 = R::FIELDS.iter().take_while(|field| field.since == Rules::V1).count();
    let mut fields = TakeFields::new(input, what, [in_format_1 as u32, R::FIELDS.len() as u32])?;
    for field in R::FIELDS {
        fields.with(|input| {
            let value = if is_bare(field) { Value::Flag(true) } else { take_value(field, input)? };
            (field.set)(&mut record, value).map_err(Error::invalid)
        })?;
    }
    Ok(record)
}

/// For the kinds of value that have the bytes of what they hold, and then the others.
macro_rules! values {
    ($($kind:ident),*) => {
        fn put_value(value: Value, out: &mut Output) {
            match value {
                $(Value::$kind(value) => value.put(out),)*
                Value::Units(ids) => out.list(ids.as_deref().unwrap_or_default(), UnitId::put),
                Value::Word(code) => code.put(out),
                Value::Query(query) => query.put(out),
            }
        }

        fn take_value<R>(field: &Field<R>, input: &mut Input<'_>) -> Result<Value, Error> {
            Ok(match field.kind {
                $(Kind::$kind => Value::$kind(input.take()?),)*
                Kind::Units => Value::Units(Some(input.take::<Vec<UnitId>>()?.into())),
                Kind::Word(words) => match input.take()? {
                    code if words.iter().any(|&(known, _)| known == code) => Value::Word(code),
                    code => return Err(input.unknown(field.key, code)),
                },
                Kind::Query => Value::Query(Arc::new(input.take()?)),
            })
        }
    };
}
values! {
    Flag, Count, Number, Fx, Angle, Vec2, Unit, Faction, Tags, Stops, Height, TargetRadius, Body, Chain, Filter
}

macro_rules! by_table {
    ($($type:ty: $what:literal),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Output) {
                put_record(self, out);
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                take_record(Self::default(), $what, input)
            }
        }
    )*};
}

// A whole unit is stored as its change from a plain point. Its position and velocity are checked
// only when it enters a world, since a refused command may hold any.
by_table!(Filter: "filter", UnitChange: "unit", Progress: "task's progress");
stored_as!(Unit, UnitChange, |unit| UnitChange::between(&Unit::point(), unit), |change| {
    Ok(change.applied_to(Unit::point()))
});

variants!(QueryKind, "query", 3, {
    0 => Overlap { shape },
    1 => Sweep { shape, motion },
    2 => Nearest { range },
});

impl Wire for Query {
    fn put(&self, out: &mut Output) {
        self.kind.put(out);
        put_record(self, out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.hold::<Self>(1)?;
        let kind = input.take()?;
        take_record(Self { kind, ..Self::overlap(Shape::point()) }, "query", input)
    }
}

impl Wire for SharedTask {
    fn put(&self, out: &mut Output) {
        let task = self.to_task();
        task.query.put(out);
        put_record(&*task, out);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        input.hold::<Task>(1)?;
        take_record(Task::new(input.take()?), "task", input).map(Self::single)
    }
}
