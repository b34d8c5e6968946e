//! Queries and tasks, as they were given: one that was refused must be refused again.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::codec::{PutFields, TakeFields, Wire, codes, stored_as, take, unknown};
use crate::id::UnitId;
use crate::replay::Error;
use crate::sim::{Spec, Task};
use crate::world::{Filter, Order, Query, QueryKind, Space, TargetRadius, Targets};

codes!(Space, "space", { Caster = 0, World = 1 });
codes!(Order, "order", { Distance = 0, Id = 1 });
codes!(Targets, "targets", { Enemies = 1, Allies = 2, Caster = 3, Others = 4, All = 5 });
stored_as!(Arc<Spec>, Task, |spec| spec.task.clone(), |task| Ok(Spec::new(task)));

impl Wire for TargetRadius {
    fn put(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Body => 0_u8.put(out),
            Self::Center => 1_u8.put(out),
            Self::Fixed(radius) => (2_u8, radius).put(out),
            Self::AtLeast(radius) => (3_u8, radius).put(out),
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        Ok(match take(input)? {
            0 => Self::Body,
            1 => Self::Center,
            2 => Self::Fixed(take(input)?),
            3 => Self::AtLeast(take(input)?),
            code => return Err(unknown("target radius", code)),
        })
    }
}

impl Wire for QueryKind {
    fn put(&self, out: &mut Vec<u8>) {
        match self.clone() {
            Self::Overlap { shape } => (0_u8, shape).put(out),
            Self::Sweep { shape, motion } => (1_u8, shape, motion).put(out),
            Self::Nearest { range } => (2_u8, range).put(out),
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        Ok(match take(input)? {
            0 => Self::Overlap { shape: take(input)? },
            1 => Self::Sweep { shape: take(input)?, motion: take(input)? },
            2 => Self::Nearest { range: take(input)? },
            code => return Err(unknown("query", code)),
        })
    }
}

impl Wire for Filter {
    fn put(&self, out: &mut Vec<u8>) {
        PutFields::new(out)
            .nonzero(&self.excluded_units().to_vec())
            .option(&self.targets)
            .option(&self.faction)
            .nonzero(&self.require_tags)
            .nonzero(&self.exclude_tags)
            .flag(self.include_dead)
            .flag(self.include_invulnerable)
            .nonzero(&self.height);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let mut fields = TakeFields::new(input, "a filter", 8)?;
        let mut filter = Self::new().with_excluded_units(fields.nonzero::<Vec<UnitId>>()?);
        (filter.targets, filter.faction) = (fields.option()?, fields.option()?);
        Ok(filter
            .with_required_tags(fields.nonzero()?)
            .with_excluded_tags(fields.nonzero()?)
            .with_include_dead(fields.flag())
            .with_include_invulnerable(fields.flag())
            .with_height(fields.nonzero()?))
    }
}

impl Wire for Query {
    fn put(&self, out: &mut Vec<u8>) {
        self.kind.put(out);
        PutFields::new(out)
            .option(&self.caster)
            .option(&self.space)
            .nonzero(&self.offset)
            .nonzero(&self.rotation)
            .nonzero(&self.filter)
            .nonzero(&self.target_radius)
            .nonzero(&self.order)
            .option(&self.limit)
            .option(&self.min_range)
            .flag(self.moving_targets)
            .flag(self.skip_separating);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let kind = take(input)?;
        let mut fields = TakeFields::new(input, "a query", 11)?;
        Ok(Self {
            kind,
            caster: fields.option()?,
            space: fields.option()?,
            offset: fields.nonzero()?,
            rotation: fields.nonzero()?,
            filter: fields.nonzero()?,
            target_radius: fields.nonzero()?,
            order: fields.nonzero()?,
            limit: fields.option()?,
            min_range: fields.option()?,
            moving_targets: fields.flag(),
            skip_separating: fields.flag(),
            ..Self::nearest(crate::Fx::ZERO)
        })
    }
}

impl Wire for Task {
    fn put(&self, out: &mut Vec<u8>) {
        self.query.put(out);
        PutFields::new(out)
            .nonzero(&self.user)
            .nonzero(&self.delay_ticks)
            .option(&self.duration_ticks)
            .option(&self.interval_ticks)
            .option(&self.group)
            .option(&self.max_hits)
            .flag(self.aura)
            .option(&self.swept)
            .option(&self.velocity)
            .option(&self.range)
            .nonzero(&self.blocked_by)
            .option(&self.homing)
            .option(&self.turn_rate)
            .flag(self.target_only)
            .option(&self.chain)
            .nonzero(&self.growth)
            .option(&self.max_growth);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let query = take(input)?;
        let mut fields = TakeFields::new(input, "a task", 17)?;
        Ok(Self {
            query,
            user: fields.nonzero()?,
            delay_ticks: fields.nonzero()?,
            duration_ticks: fields.option()?,
            interval_ticks: fields.option()?,
            group: fields.option()?,
            max_hits: fields.option()?,
            aura: fields.flag(),
            swept: fields.option()?,
            velocity: fields.option()?,
            range: fields.option()?,
            blocked_by: fields.nonzero()?,
            homing: fields.option()?,
            turn_rate: fields.option()?,
            target_only: fields.flag(),
            chain: fields.option()?,
            growth: fields.nonzero()?,
            max_growth: fields.option()?,
            ..Self::new(Query::nearest(crate::Fx::ZERO))
        })
    }
}
