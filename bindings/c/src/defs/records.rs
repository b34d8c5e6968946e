//! Units, queries and tasks: what their structs have besides the rows of the core's tables.

use hitlock as rs;
use rs::{Filter, Query, QueryKind, Task, Unit, UnitId};

use super::{NO_FACTION, QueryDef, Shape, TaskDef, UnitChange, UnitDef, first};
use crate::status::{Failure, HL_STATUS_NEWER, Result};
use crate::values::With;
use crate::words::*;

/// A C struct for one of the core's records.
pub(crate) trait Definition: Sized {
    type Record: PartialEq;

    fn of(record: &Self::Record) -> Self;
    fn build(&self) -> Result<Self::Record>;

    /// Refuses a record that its struct cannot hold.
    fn lossless(record: &Self::Record) -> Result<Self> {
        let (def, why) = (Self::of(record), "it uses an option that this binding lacks");
        if def.build()? == *record { Ok(def) } else { Err(Failure::new(HL_STATUS_NEWER, why)) }
    }
}

/// A whole unit is its change from a plain point.
impl Definition for UnitDef {
    type Record = Unit;

    fn of(unit: &Unit) -> Self {
        let def = Self::new(&rs::UnitChange::between(&Unit::point(), unit));
        let building = (def.wall != 0 && def.faction != NO_FACTION).into();
        Self { dead: (!unit.is_alive()).into(), building, ..def }
    }

    fn build(&self) -> Result<Unit> {
        // Zeros cannot tell faction 0 from none, so a building says that it is one.
        if self.wall != 0 && self.building == 0 && ![0, NO_FACTION].contains(&self.faction) {
            return Err(Failure::bad_argument(
                "faction",
                "a wall has one only if it is a `building`",
            ));
        }
        let mut change = rs::UnitChange::new().with_alive(self.dead == 0);
        if self.building != 0 {
            change = change.with_faction(rs::Faction::new(0));
        }
        self.fill(&mut change).map(|()| change.applied_to(Unit::point()))
    }
}

impl Definition for UnitChange {
    type Record = rs::UnitChange;

    fn of(change: &rs::UnitChange) -> Self {
        Self { dead: change.alive().map(|alive| !alive).into(), ..Self::new(change) }
    }

    fn build(&self) -> Result<rs::UnitChange> {
        let alive = self.dead.get("dead")?.map(|&dead| dead == 0);
        let mut change = rs::UnitChange::new().with(alive, rs::UnitChange::with_alive);
        self.fill(&mut change).map(|()| change)
    }
}

impl Definition for QueryDef {
    type Record = Query;

    fn of(query: &Query) -> Self {
        let mut def = Self::new(query, query.filter());
        def.shape = query.shape().map(Shape::from).unwrap_or_default();
        match *query.kind() {
            QueryKind::Sweep { motion, .. } => def.sweep = Some(motion).into(),
            QueryKind::Nearest { range, .. } => def.nearest = Some(range).into(),
            _ => {}
        }
        let excluded = query.filter().excluded_units();
        def.exclude_count = excluded.len() as u32;
        def.exclude.iter_mut().zip(excluded).for_each(|(own, id)| *own = id.get());
        (def.target_radius, def.target_size) = match query.target_radius() {
            rs::TargetRadius::Center => (HL_TARGET_RADIUS_CENTER, def.target_size),
            rs::TargetRadius::Fixed(size) => (HL_TARGET_RADIUS_FIXED, size.into()),
            rs::TargetRadius::AtLeast(size) => (HL_TARGET_RADIUS_AT_LEAST, size.into()),
            _ => (HL_TARGET_RADIUS_BODY, def.target_size),
        };
        def
    }

    fn build(&self) -> Result<Query> {
        let shape = self.shape.build()?;
        let mut query = match (self.nearest.to("nearest")?, self.sweep.to("sweep")?) {
            (None, None) => Query::overlap(shape),
            (None, Some(motion)) => Query::sweep(shape, motion),
            (Some(range), None) if shape == rs::Shape::point() => Query::nearest(range),
            _ => {
                return Err(Failure::bad_argument("nearest", "it goes with no shape and no sweep"));
            }
        };
        let target_radius = match self.target_radius {
            HL_TARGET_RADIUS_BODY => rs::TargetRadius::Body,
            HL_TARGET_RADIUS_CENTER => rs::TargetRadius::Center,
            HL_TARGET_RADIUS_FIXED => rs::TargetRadius::Fixed(self.target_size.into()),
            HL_TARGET_RADIUS_AT_LEAST => rs::TargetRadius::AtLeast(self.target_size.into()),
            number => return Err(unknown("target_radius", number)),
        };
        let excluded = first("exclude", &self.exclude, self.exclude_count)?;
        let excluded = (!excluded.is_empty()).then(|| excluded.iter().copied().map(UnitId::new));
        let mut filter = Filter::new().with(excluded, Filter::with_excluded_units);
        self.fill(&mut query, &mut filter)?;
        Ok(query.with_filter(filter).with_target_radius(target_radius))
    }
}

impl Definition for TaskDef {
    type Record = Task;

    fn of(task: &Task) -> Self {
        Self { query: QueryDef::of(task.query()), ..Self::new(task) }
    }

    fn build(&self) -> Result<Task> {
        let mut task = Task::new(self.query.build()?);
        self.fill(&mut task).map(|()| task)
    }
}
