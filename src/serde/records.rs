//! Units, filters, queries and tasks, to and from their keys.
//!
//! They are read as they were given, unchecked: what one peer's step refuses, all must refuse.

use alloc::sync::Arc;
use core::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entry::{Entry, Nearest};
use super::keys::{Keys, Style};
use super::mirror::{Mirror, mirrored};
use super::schema::{self, Schema};
use super::tags::NEEDS_NAMED;
use crate::error::Error;
use crate::fields::{Kind, Record, Value};
use crate::id::{TaskId, UnitId};
use crate::shape::{Shape, ShapeKind};
use crate::sim::Task;
use crate::world::{Filter, Query, QueryKind, Unit, UnitChange};

mirrored! {
    /// The keys of a scene's `unit`, all optional, without `id`, `name` and `expect`. Tags are
    /// their bits, or [names](crate::Named).
    Unit as Flat<Unit>, Layout<Unit>
}
mirrored! {
    /// The keys of a [`Unit`] that it changes.
    UnitChange as Flat<UnitChange>, Layout<UnitChange>
}
mirrored! {
    /// The keys of a scene's `query` from `targets` to `height`, all optional. Tags are their bits,
    /// or [names](crate::Named).
    Filter as Flat<Filter>, Layout<Filter>
}
mirrored! {
    /// The keys of a scene's `query`, without `name` and `expect`. Tags are their bits, or
    /// [names](crate::Named). Reading one does not [check](Query::check) it, so it can be given a
    /// caster later.
    Query as Flat<Query>, Layout<Query>
}
mirrored! {
    /// The keys of a scene's `task`, without `name` and `expect`, and with a `delay` in ticks in
    /// place of `start`. Tags are their bits, or [names](crate::Named). Reading one does not
    /// [check](Task::check) it.
    Task as Flat<Task>, Layout<Task>
}

/// What is written as keys.
pub(super) trait Keyed: Sized {
    const SCHEMA: &'static Schema;

    fn put(&self, keys: &mut Keys);
    fn take(keys: &Keys) -> Result<Self, Error>;
}

/// The keys of a `T`, as a struct or as a map.
#[derive(Clone)]
pub(super) struct Styled<T, const IS_MAP: bool>(pub(super) Keys, PhantomData<fn() -> T>);
pub(super) type Flat<T> = Styled<T, false>;
pub(super) type Open<T> = Styled<T, true>;

impl<T, const IS_MAP: bool> Styled<T, IS_MAP> {
    const STYLE: Style = if IS_MAP { Style::Map } else { Style::Struct };

    pub(super) fn restyled<const OTHER: bool>(self) -> Styled<T, OTHER> {
        Styled(self.0, PhantomData)
    }
}

impl<T, const IS_MAP: bool> Serialize for Styled<T, IS_MAP> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.write(Self::STYLE, out)
    }
}

impl<'de, T: Keyed, const IS_MAP: bool> Deserialize<'de> for Styled<T, IS_MAP> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Keys::read(T::SCHEMA, Self::STYLE, input).map(|keys| Self(keys, PhantomData))
    }
}

impl<T: Keyed> Mirror<T> for Flat<T> {
    fn of(value: &T) -> Self {
        let mut keys = Keys::new(T::SCHEMA);
        value.put(&mut keys);
        Self(keys, PhantomData)
    }

    fn build(self) -> Result<T, Error> {
        T::take(&self.0)
    }
}

/// Leads a record in binary formats. The second layout names its keys, so it needs no third.
#[derive(Serialize, Deserialize)]
#[serde(bound = "T: Keyed")]
enum Layout<T> {
    V1(Flat<T>),
    V2(Open<T>),
}

impl<T: Keyed> Mirror<T> for Layout<T> {
    fn of(value: &T) -> Self {
        let flat = Flat::of(value);
        if flat.0.fits_first_layout() { Self::V1(flat) } else { Self::V2(flat.restyled()) }
    }

    fn build(self) -> Result<T, Error> {
        let (Self::V1(Styled(keys, _)) | Self::V2(Styled(keys, _))) = self;
        T::take(&keys)
    }
}

impl Keys {
    fn give(&mut self, name: &'static str, value: Value) {
        self.given.push((name, Entry::Value(value)));
    }

    fn value(&self, name: &str) -> Option<&Value> {
        if let Some(Entry::Value(value)) = self.get(name) { Some(value) } else { None }
    }

    /// Adds the fields of a record's table, but those that are spelled in another way.
    fn put_fields<R: Record>(&mut self, record: &R, besides: &[&str]) {
        for field in R::FIELDS.iter().filter(|field| !besides.contains(&field.key)) {
            match (field.value)(record) {
                None => {}
                Some(Value::Filter(filter)) => filter.put(self),
                Some(Value::Query(query)) => {
                    self.given.push((field.key, Entry::Query(Flat::<Query>::of(&query).0)));
                }
                Some(value) if (field.is_default)(record) => {
                    self.defaults.push((field.key, Entry::Value(value)));
                }
                Some(value) => self.give(field.key, value),
            }
        }
    }

    fn take_fields<R: Record>(&self, mut record: R) -> Result<R, Error> {
        for field in R::FIELDS {
            let value = match self.get(field.key) {
                _ if field.kind == Kind::Filter => Value::Filter(Filter::take(self)?),
                None | Some(Entry::Nearest(_)) => continue,
                Some(Entry::Value(value)) => value.clone(),
                Some(Entry::Query(keys)) => Value::Query(Arc::new(Query::take(keys)?)),
                Some(Entry::Names(_)) => return invalid(field.key, NEEDS_NAMED),
            };
            (field.set)(&mut record, value)?;
        }
        Ok(record)
    }
}

const fn invalid<T>(what: &'static str, why: &'static str) -> Result<T, Error> {
    Err(Error::Invalid { what, why })
}

impl Keyed for UnitChange {
    const SCHEMA: &'static Schema = &schema::UNIT;

    fn put(&self, keys: &mut Keys) {
        keys.put_fields(self, &["shape"]);
        let Some(shape) = self.shape() else { return };
        match shape.kind() {
            ShapeKind::Point => keys.give("radius", Value::Fx(Default::default())),
            ShapeKind::Circle { radius } => keys.give("radius", Value::Fx(radius)),
            _ => keys.give("shape", Value::Body(shape)),
        }
    }

    fn take(keys: &Keys) -> Result<Self, Error> {
        keys.take_fields(match (keys.value("radius"), keys.value("shape")) {
            (Some(_), Some(_)) => return invalid("radius", "give it or a shape, not both"),
            (Some(&Value::Fx(radius)), None) => Self::new().with_shape(Shape::circle(radius)?)?,
            _ => Self::new(),
        })
    }
}

impl Keyed for Unit {
    const SCHEMA: &'static Schema = &schema::UNIT;

    fn put(&self, keys: &mut Keys) {
        UnitChange::between(&Self::point(), self).put(keys);
    }

    fn take(keys: &Keys) -> Result<Self, Error> {
        Ok(UnitChange::take(keys)?.applied_to(Self::point()))
    }
}

impl Keyed for Filter {
    const SCHEMA: &'static Schema = &schema::FILTER;

    fn put(&self, keys: &mut Keys) {
        keys.put_fields(self, &[]);
    }

    fn take(keys: &Keys) -> Result<Self, Error> {
        keys.take_fields(Self::new())
    }
}

impl Keyed for Query {
    const SCHEMA: &'static Schema = &schema::QUERY;

    fn put(&self, keys: &mut Keys) {
        keys.put_fields(self, &["min_range", "from"]);
        let mut nearest = Nearest { range: None, min_range: self.min_range, from: self.range_from };
        match self.kind {
            QueryKind::Overlap { .. } => {}
            QueryKind::Sweep { motion, .. } => keys.give("sweep", Value::Vec2(motion)),
            QueryKind::Nearest { range } => nearest.range = Some(range),
        }
        if let Some(shape) = self.shape() {
            keys.give("shape", Value::Body(shape.clone()));
        }
        if nearest != Nearest::default() {
            keys.given.push(("nearest", Entry::Nearest(nearest)));
        }
    }

    fn take(keys: &Keys) -> Result<Self, Error> {
        let Nearest { range, min_range, from } = match keys.get("nearest") {
            Some(&Entry::Nearest(nearest)) => nearest,
            _ => Nearest::default(),
        };
        let plain = match (keys.value("shape").cloned(), keys.value("sweep"), range) {
            (Some(Value::Body(shape)), None, None) => Self::overlap(shape),
            (Some(Value::Body(shape)), Some(&Value::Vec2(motion)), None) => {
                Self::sweep(shape, motion)
            }
            (None, None, Some(range)) => Self::nearest(range),
            (_, _, None) => return invalid("shape", "give a shape, or `nearest` with a range"),
            _ => return invalid("nearest", "it takes the place of a shape and a sweep"),
        };
        keys.take_fields(Self { min_range, range_from: from, ..plain })
    }
}

impl Keyed for Task {
    const SCHEMA: &'static Schema = &schema::TASK;

    fn put(&self, keys: &mut Keys) {
        keys.put_fields(self, &[]);
        self.query().put(keys);
    }

    fn take(keys: &Keys) -> Result<Self, Error> {
        keys.take_fields(Self::new(Query::take(keys)?))
    }
}

/// A command's record, after its `id`.
macro_rules! with_id {
    ($($id:ty, $record:ty as $schema:ident;)*) => {$(
        impl Keyed for ($id, $record) {
            const SCHEMA: &'static Schema = &schema::$schema;

            fn put(&self, keys: &mut Keys) {
                keys.give("id", Value::Number(self.0.get()));
                self.1.put(keys);
            }

            fn take(keys: &Keys) -> Result<Self, Error> {
                let Some(&Value::Number(id)) = keys.value("id") else {
                    return invalid("id", "the command needs one");
                };
                Ok((id.into(), Keyed::take(keys)?))
            }
        }
    )*};
}

with_id! {
    UnitId, Unit as SET;
    UnitId, UnitChange as SET;
    TaskId, Task as START;
}
