//! Filters, queries, units and tasks in words, by their tables.

use alloc::vec::Vec;

use super::value::{Describe, Value, map};
use crate::fields::{self, Field, Kind, Record};
use crate::sim::{Progress, Task};
use crate::world::{Filter, Query, Rules, Unit, UnitChange};

/// The fields of rules 1 that are set, and the later ones that are in use. So a new option leaves
/// the dumps of older replays as they are.
fn by_table<R: Record>(record: &R) -> Value {
    R::FIELDS.iter().fold(Value::Map(Vec::new()), |map, field| {
        let value =
            if field.since == Rules::V1 { (field.value)(record) } else { field.given(record) };
        match value {
            Some(fields::Value::Filter(filter)) => map.and(filter.describe()),
            Some(value) => map.and(Value::map([(field.key, of_field(field, value))])),
            None => map,
        }
    })
}

fn of_field<R>(field: &Field<R>, value: fields::Value) -> Value {
    use fields::Value as Stored;
    match value {
        Stored::Flag(flag) => flag.describe(),
        Stored::Count(count) => count.describe(),
        Stored::Number(number) => number.describe(),
        Stored::Fx(number) => number.describe(),
        Stored::Angle(angle) => angle.describe(),
        Stored::Vec2(vector) => vector.describe(),
        Stored::Unit(id) => id.describe(),
        Stored::Units(ids) => ids.as_deref().unwrap_or_default().describe(),
        Stored::Faction(faction) => faction.describe(),
        Stored::Tags(tags) => tags.describe(),
        Stored::Height(height) => height.describe(),
        Stored::Word(code) => {
            let words = if let Kind::Word(words) = field.kind { words } else { &[] };
            words.iter().find(|word| word.0 == code).map(|word| word.1).describe()
        }
        Stored::TargetRadius(rule) => rule.describe(),
        Stored::Body(shape) => shape.describe(),
        Stored::Chain((jumps, range)) => map! { jumps: jumps, range: range },
        Stored::Filter(filter) => filter.describe(),
        Stored::Query(query) => query.describe(),
    }
}

impl Describe for Filter {
    fn describe(&self) -> Value {
        by_table(self)
    }
}

impl Describe for Progress {
    fn describe(&self) -> Value {
        by_table(self)
    }
}

/// Its space is the one that takes effect.
impl Describe for Query {
    fn describe(&self) -> Value {
        self.kind.describe().and(by_table(self)).and(map! { space: self.space().as_str() })
    }
}

impl Describe for Task {
    fn describe(&self) -> Value {
        self.query.describe().and(by_table(self)).and(map! { swept: self.is_swept() })
    }
}

/// Where a unit is and how it moves come first, as they matter most.
impl Describe for UnitChange {
    fn describe(&self) -> Value {
        map! { position: self.position, facing: self.facing, velocity: self.velocity }
            .and(by_table(self))
    }
}

/// The fields of rules 1, and the later ones in which it is not a plain point.
impl Describe for Unit {
    fn describe(&self) -> Value {
        let Self {
            position,
            facing,
            velocity,
            faction,
            tags,
            alive,
            invulnerable,
            height,
            user,
            ..
        } = *self;
        let first = map! {
            position: position, facing: facing, velocity: velocity, shape: self.shape(),
            faction: faction, tags: tags, alive: alive, invulnerable: invulnerable,
            height: height, user: user,
        };
        first.and(UnitChange::between(&Self::point(), self).describe())
    }
}
