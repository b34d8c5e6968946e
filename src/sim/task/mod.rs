//! A task as a value.

mod check;
mod options;
mod shared;

use alloc::sync::Arc;

pub use options::{Blockers, OnLost, Task};
pub use shared::SharedTask;

use crate::broad::ones;
use crate::fields::Record;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::world::{Filter, Query, Rules, TargetRadius};

impl Task {
    /// A duration that never runs out: the task lasts until it is stopped.
    pub const FOREVER: u64 = u64::MAX;
    /// The most times that a projectile bounces in one tick.
    pub const MAX_BOUNCES_A_TICK: u32 = 32;

    /// The same task with another query. It keeps its [caster](Self::cast_by) and its
    /// [aim](Self::aimed_at), unless that query has its own.
    #[must_use]
    pub fn with_query(self, query: Query) -> Self {
        let (caster, aim) = (query.caster.or(self.query.caster), query.aim.or(self.query.aim));
        Self { query: Query { caster, aim, ..query }, ..self }
    }

    /// The same task with this [caster](Query::cast_by).
    ///
    /// ```
    /// use hitlock::{Query, Shape, Task, UnitId};
    ///
    /// let jab = Task::new(Query::overlap(Shape::point())).with_delay_ticks(3);
    /// let cast = jab.clone().cast_by(UnitId::new(7));
    /// assert_eq!((cast.query().caster(), cast.delay_ticks()), (Some(UnitId::new(7)), 3));
    /// ```
    #[must_use]
    #[inline]
    pub fn cast_by(self, caster: UnitId) -> Self {
        Self { query: self.query.cast_by(caster), ..self }
    }

    /// After each hit, a projectile waits for the end of the tick. It then homes on the nearest
    /// unit that it may hit within `range` of the one it did, and passes through all others.
    /// It does so up to `jumps` times. Its own [range](Self::with_range) and duration cover the
    /// whole flight, jumps included.
    #[must_use]
    pub fn with_chain(self, jumps: u32, range: Fx) -> Self {
        Self { chain: Some((jumps, range)), ..self }
    }

    /// The same task, [aimed](Query::aimed_at) at a point of the world.
    #[must_use]
    pub fn aimed_at(self, point: Vec2) -> Self {
        Self { query: self.query.aimed_at(point), ..self }
    }

    /// An overlap that is tested where the task is when it ends by its hits, a blocker, its range
    /// or an arrival, or by its duration if it slows down. Its hits land at once, on the units where
    /// they then are, as [`Strike::is_burst`](crate::Strike::is_burst). Its pose and caster are the
    /// task's, and so is each key of its filter that it does not set itself.
    #[must_use]
    pub fn with_burst(self, burst: Query) -> Self {
        let given = burst.filter.given.0;
        let mut task = Self { burst: Some(Arc::new(burst)), ..self };
        task.note_burst_resets(given);
        task
    }

    /// `given` has a bit for each row of the burst's filter that was set.
    pub(crate) fn note_burst_resets(&mut self, given: u32) {
        let is_reset = |&row: &usize| {
            let field = &Filter::FIELDS[row];
            !field.is_optional
                && self.burst().is_some_and(|burst| (field.is_default)(&burst.filter))
        };
        self.burst_resets = ones(given.into()).filter(is_reset).map(|row| 1 << row).sum();
        self.tell_burst_its_resets();
    }

    /// So that a burst which was loaded keeps them when it is given to a task again.
    #[inline]
    pub(crate) fn tell_burst_its_resets(&mut self) {
        let resets = self.burst_resets;
        if let Some(burst) = self.burst.as_mut().filter(|it| resets & !it.filter.given.0 != 0) {
            Arc::make_mut(burst).filter.given.0 |= resets;
        }
    }

    /// See [`with_burst`](Self::with_burst).
    pub fn burst(&self) -> Option<&Query> {
        self.burst.as_deref()
    }

    /// The filter that its burst has in effect.
    pub(crate) fn burst_filter(&self, rules: Rules) -> Option<Filter> {
        let own = &self.burst()?.filter;
        Some(if rules.bursts_inherit() {
            own.or(&self.query.filter, self.burst_resets)
        } else {
            own.clone()
        })
    }

    /// Its query.
    pub const fn query(&self) -> &Query {
        &self.query
    }

    /// Whether it is [swept](Self::with_swept), by default or as it was set.
    pub fn is_swept(&self) -> bool {
        self.is_swept_under(Rules::LATEST)
    }

    #[inline]
    pub(crate) fn is_swept_under(&self, rules: Rules) -> bool {
        self.swept.unwrap_or_else(|| {
            let is_sampled =
                self.aura || self.pulse_ticks.is_some() || self.query.min_depth.is_some();
            self.velocity.is_some()
                || self.spin != Fx::ZERO
                || rules.lasts_by_default() && self.lifetime_ticks(rules) > 1 && !is_sampled
        })
    }

    /// The jumps and range of [`with_chain`](Self::with_chain).
    pub fn chain(&self) -> Option<(u32, Fx)> {
        self.chain
    }

    /// Its shape after so many ticks of [growth](Self::with_growth): 0 in its first tick.
    pub fn shape_at(&self, age_ticks: u64) -> Shape {
        self.query.shape().map_or(Shape::point(), |shape| shape.grown(self.gain_at(age_ticks)))
    }

    /// What each radius has gained by then.
    pub(crate) fn gain_at(&self, age_ticks: u64) -> Fx {
        // 56 + 64 bits, even for a task that has not been checked.
        let size = |value: Fx| value.clamp(Fx::ZERO, Fx::LIMIT).wide();
        let most = size(self.max_growth.unwrap_or(Fx::LIMIT));
        Fx::from_wide((size(self.growth) * i128::from(age_ticks)).min(most))
    }

    /// The radius of a point or a circle that neither grows nor spins, and meets the bodies of factions.
    #[inline]
    pub(crate) fn plain_radius(&self) -> Option<Fx> {
        let is_plain = [self.growth, self.spin] == [Fx::ZERO; 2]
            && self.query.target_radius == TargetRadius::Body
            && !self.query.filter.include_walls;
        match self.query.shape().filter(|_| is_plain)?.kind() {
            ShapeKind::Point => Some(Fx::ZERO),
            ShapeKind::Circle { radius } if radius > Fx::ZERO => Some(radius),
            _ => None,
        }
    }

    /// Whether it is an aura that holds whoever it overlaps and reaches, in whatever order they come.
    pub(crate) fn is_plain_aura(&self, rules: Rules) -> bool {
        let is_choosy = self.query.limit.is_some() || self.query.min_depth.is_some();
        self.aura && self.velocity.is_none() && !self.is_swept_under(rules) && !is_choosy
    }

    /// Whether it can still be there after the tick of its command, where a checksum would see it.
    #[inline]
    pub(crate) fn outlasts_its_start(&self, rules: Rules) -> bool {
        self.delay_ticks > 0 || self.lifetime_ticks(rules) > 1
    }

    /// The ticks that it acts for, unless something else ends it.
    #[inline]
    pub(crate) fn lifetime_ticks(&self, rules: Rules) -> u64 {
        self.duration_ticks.unwrap_or_else(|| {
            let repeats = self.interval_ticks.is_some() || self.pulse_ticks.is_some();
            let lasts =
                rules.lasts_by_default() && (self.aura || repeats || self.growth != Fx::ZERO);
            if self.velocity.is_some() || lasts { Self::FOREVER } else { 1 }
        })
    }
}
