//! A task as a value.

use crate::error::{Error, check_size, check_vector, require};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::{Shape, ShapeKind};
use crate::world::{Query, QueryKind, Tags};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chain {
    pub(crate) jumps: u32,
    pub(crate) range: Fx,
}

/// A query that lives for some ticks and remembers whom it has hit: a swing, an aura, a projectile.
///
/// By default it lasts one tick, follows its caster, is tested at the end of the tick, and hits
/// each unit once. Its query's [limit](Query::with_limit) counts per tick.
///
/// ```
/// use hitlock::{Query, Shape, Task, UnitId, fx, vec2};
///
/// let hook = Task::new(Query::overlap(Shape::circle(fx!(50))?).cast_by(UnitId::new(1)))
///     .with_velocity(vec2!(53.3, 0))
///     .with_range(fx!(1300))
///     .with_max_hits(1);
/// hook.check()?;
/// # Ok::<(), hitlock::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub(crate) query: Query,
    pub(crate) user: u64,
    pub(crate) delay_ticks: u64,
    pub(crate) duration_ticks: Option<u64>,
    pub(crate) interval_ticks: Option<u64>,
    pub(crate) group: Option<u64>,
    pub(crate) max_hits: Option<u32>,
    pub(crate) aura: bool,
    pub(crate) swept: Option<bool>,
    pub(crate) velocity: Option<Vec2>,
    pub(crate) range: Option<Fx>,
    pub(crate) blocked_by: Tags,
    pub(crate) homing: Option<UnitId>,
    pub(crate) turn_rate: Option<Fx>,
    pub(crate) target_only: bool,
    pub(crate) chain: Option<Chain>,
    pub(crate) growth: Fx,
    pub(crate) max_growth: Option<Fx>,
}

/// For each field: a setter with its description, and a getter.
macro_rules! options {
    ($($(#[$doc:meta])* $setter:ident, $getter:ident($field:ident: $type:ty) -> $stored:ty;)*) => {
        impl Task {$(
            $(#[$doc])*
            #[must_use]
            pub fn $setter(self, $field: $type) -> Self {
                Self { $field: $field.into(), ..self }
            }

            #[doc = concat!("See [`", stringify!($setter), "`](Self::", stringify!($setter), ").")]
            pub const fn $getter(&self) -> $stored {
                self.$field
            }
        )*}
    };
}

options! {
    /// A value of the game's own, such as the ability's id. It comes back in events and migrations.
    with_user, user(user: u64) -> u64;
    /// Waits so many ticks before it first acts, as for a wind-up.
    with_delay_ticks, delay_ticks(delay_ticks: u64) -> u64;
    /// Acts for so many ticks, or [`FOREVER`](Self::FOREVER). By default that is one tick, and for
    /// a projectile until its range runs out.
    with_duration_ticks, duration_ticks(duration_ticks: u64) -> Option<u64>;
    /// Hits a unit again once so many ticks have passed. A unit that is waiting uses up no limit.
    with_interval_ticks, interval_ticks(interval_ticks: u64) -> Option<u64>;
    /// Shares its memory of hits with the other tasks of this group. The memory lasts while any of
    /// them is running or waiting out its delay.
    with_group, group(group: u64) -> Option<u64>;
    /// Ends after so many hits in all.
    with_max_hits, max_hits(max_hits: u32) -> Option<u32>;
    /// Reports units as they enter and exit, in place of hits. Like any task it lasts one tick
    /// unless it has a [duration](Self::with_duration_ticks).
    with_aura, is_aura(aura: bool) -> bool;
    /// Makes it a projectile with this motion per tick, in its own frame: +x is forward. It is
    /// launched from its pose before that tick's movement, and no longer needs its caster.
    with_velocity, velocity(velocity: Vec2) -> Option<Vec2>;
    /// How far a projectile flies. Its last, partial tick still hits.
    with_range, range(range: Fx) -> Option<Fx>;
    /// A projectile is stopped by any living unit at its height that has one of these tags.
    /// That includes its own caster, so launch it from outside a building that has one.
    with_blocked_by, blocked_by(blocked_by: Tags) -> Tags;
    /// A projectile turns towards this unit at every tick. Once that unit is hit, dead or gone, it
    /// flies straight on.
    with_homing, homing(homing: UnitId) -> Option<UnitId>;
    /// The most that a homing or chaining projectile turns in a tick, in degrees.
    with_turn_rate, turn_rate(turn_rate: Fx) -> Option<Fx>;
    /// A homing projectile passes through all but its target, and ends when that is hit or lost.
    with_target_only, is_target_only(target_only: bool) -> bool;
    /// What each radius and half extent gains at every tick after the first.
    with_growth, growth(growth: Fx) -> Fx;
    /// The most that it gains by growth in all.
    with_max_growth, max_growth(max_growth: Fx) -> Option<Fx>;
}

impl Task {
    /// A duration that never runs out: the task lasts until it is stopped.
    pub const FOREVER: u64 = u64::MAX;

    /// The task of an [overlap query](Query::overlap), which gives it its shape, pose and filter.
    pub const fn new(query: Query) -> Self {
        Self {
            query,
            user: 0,
            delay_ticks: 0,
            duration_ticks: None,
            interval_ticks: None,
            group: None,
            max_hits: None,
            aura: false,
            swept: None,
            velocity: None,
            range: None,
            blocked_by: Tags::NONE,
            homing: None,
            turn_rate: None,
            target_only: false,
            chain: None,
            growth: Fx::ZERO,
            max_growth: None,
        }
    }

    /// The same task with another query, as when an ability that was loaded from data is aimed.
    #[must_use]
    pub fn with_query(self, query: Query) -> Self {
        Self { query, ..self }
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
    pub fn cast_by(self, caster: UnitId) -> Self {
        let query = self.query.clone().cast_by(caster);
        self.with_query(query)
    }

    /// Whether it is swept over each tick against the units' own motion, or tested only at the
    /// tick's end. By default only projectiles are swept. A dash is a swept task on a moving caster.
    #[must_use]
    pub fn with_swept(self, swept: bool) -> Self {
        Self { swept: Some(swept), ..self }
    }

    /// After each hit, a projectile waits for the end of the tick. It then homes on the nearest
    /// unit that it may hit within `range` of the one it did, and passes through all others.
    /// It does so up to `jumps` times. Its own [range](Self::with_range) and duration cover the
    /// whole flight, jumps included.
    #[must_use]
    pub fn with_chain(self, jumps: u32, range: Fx) -> Self {
        Self { chain: Some(Chain { jumps, range }), ..self }
    }

    /// Its query.
    pub const fn query(&self) -> &Query {
        &self.query
    }

    /// See [`with_swept`](Self::with_swept).
    pub fn is_swept(&self) -> bool {
        self.swept.unwrap_or(self.velocity.is_some())
    }

    /// The jumps and range of [`with_chain`](Self::with_chain).
    pub fn chain(&self) -> Option<(u32, Fx)> {
        self.chain.map(|chain| (chain.jumps, chain.range))
    }

    /// Checks the task, as starting it does.
    ///
    /// # Errors
    /// If its query is no overlap or fails [its own check](Query::check), if a number is negative
    /// or out of range, or if an option does not suit the others.
    pub fn check(&self) -> Result<(), Error> {
        self.query.check()?;
        let QueryKind::Overlap { shape } = &self.query.kind else {
            return Err(Error::Invalid {
                what: "shape",
                why: "a task needs an overlap query: move it with a velocity",
            });
        };
        require(self.duration_ticks != Some(0), "duration", "use at least 1 tick")?;
        require(self.max_hits != Some(0), "max_hits", "use at least 1, or leave it out")?;
        check_size("growth", self.growth)?;
        check_size("max_growth", self.max_growth.unwrap_or_default())?;
        let is_polygon = matches!(shape.kind(), ShapeKind::Polygon { .. });
        require(
            self.growth == Fx::ZERO || !is_polygon,
            "growth",
            "a polygon has no radius or extent to grow",
        )?;
        let of_hits = [
            ("interval", self.interval_ticks.is_some()),
            ("group", self.group.is_some()),
            ("max_hits", self.max_hits.is_some()),
            ("chain", self.chain.is_some()),
            ("target_only", self.target_only),
        ];
        for (what, is_set) in of_hits {
            require(!(is_set && self.aura), what, "an aura makes no hits, so leave it out")?;
        }
        self.check_flight()
    }

    fn check_flight(&self) -> Result<(), Error> {
        let is_guided = self.homing.is_some() || self.chain.is_some();
        require(self.turn_rate.is_none() || is_guided, "turn_rate", "it needs homing or a chain")?;
        require(!self.target_only || self.homing.is_some(), "target_only", "it needs homing")?;
        let of_flight = [
            ("range", self.range.is_some()),
            ("blocked_by", self.blocked_by != Tags::NONE),
            ("homing", self.homing.is_some()),
            ("chain", self.chain.is_some()),
        ];
        for (what, is_set) in of_flight {
            require(
                !is_set || self.velocity.is_some(),
                what,
                "only a projectile has this: give it a velocity",
            )?;
        }
        let Some(velocity) = self.velocity else { return Ok(()) };
        check_vector("velocity", velocity)?;
        check_size("range", self.range.unwrap_or_default())?;
        check_size("turn_rate", self.turn_rate.unwrap_or_default())?;
        check_size("chain", self.chain.map_or(Fx::ZERO, |chain| chain.range))?;
        let ends = self.duration_ticks.is_some() || self.range.is_some() && velocity != Vec2::ZERO;
        require(
            ends,
            "velocity",
            "a projectile needs a duration (which may be forever), or a range that it can reach",
        )
    }

    /// Its shape after so many ticks of [growth](Self::with_growth): 0 in its first tick.
    pub fn shape_at(&self, age_ticks: u64) -> Shape {
        // 56 + 64 bits, even for a task that has not been checked.
        let size = |value: Fx| value.clamp(Fx::ZERO, Fx::LIMIT).wide();
        let gain = (size(self.growth) * i128::from(age_ticks))
            .min(size(self.max_growth.unwrap_or(Fx::LIMIT)));
        self.query.shape().map_or(Shape::point(), |shape| shape.grown(Fx::from_wide(gain)))
    }

    /// The ticks that it acts for, unless something else ends it.
    pub(crate) fn lifetime_ticks(&self) -> u64 {
        self.duration_ticks.unwrap_or(if self.velocity.is_some() { Self::FOREVER } else { 1 })
    }
}
