//! Units, queries and tasks, by the keys of scene files. `examples/types` fails if the engine
//! has a key that is not here.

use hitlock::{
    Angle, Blockers, Faction, Filter, Fx, Height, OnLost, Order, Query, RangeFrom, Shape, Space,
    Tags, TargetRadius, Targets, Task, UnitChange, UnitId, Vec2,
};

use super::{In, Value, options, records};
use crate::fault::{Fault, Result};

options! {
    /// The keys of a unit. What is left out stays as it is, or for a new unit is the default.
    UnitChange [body: Body] = body.change()? => {
        position: Vec2 => UnitChange::at,
        /// In degrees, counter-clockwise from +x.
        facing: Angle => UnitChange::with_facing,
        /// Its motion in each tick, in the world's axes.
        velocity: Vec2 => UnitChange::with_velocity,
        /// 0 to 63.
        faction: Faction => UnitChange::with_faction,
        tags: Tags => UnitChange::with_tags,
        /// True by default.
        alive: bool => UnitChange::with_alive,
        invulnerable: bool => UnitChange::with_invulnerable,
        /// `[low, high]`, with both ends included.
        height: Height => UnitChange::with_height,
        /// A number of the game's own, which comes back in events.
        user: u64 => UnitChange::with_user,
        /// Tags of the bodies that it cannot enter, and slides along.
        blocked_by: Tags => UnitChange::with_blocked_by,
        /// Round units with a mass above 0 push each other apart.
        mass: Fx => UnitChange::with_mass,
    }

    /// Which units count.
    Filter [] = Filter::new() => {
        /// By default `"enemies"` if there is a caster or a faction, and otherwise `"all"`.
        targets: Targets => Filter::with_targets,
        /// Whose enemies or allies are meant. By default the caster's.
        faction: Faction => Filter::with_faction,
        /// A unit needs all of these.
        require_tags: Tags => Filter::with_required_tags,
        /// A unit needs at least one of these.
        any_tags: Tags => Filter::with_any_tags,
        /// A unit needs none of these.
        exclude_tags: Tags => Filter::with_excluded_tags,
        /// Ids to leave out.
        exclude: Vec<UnitId> => |filter, ids| filter.with_excluded_units(ids),
        include_dead: bool => Filter::with_include_dead,
        include_invulnerable: bool => Filter::with_include_invulnerable,
        /// Only units that share a height with `[low, high]`.
        height: Height => Filter::with_height,
    }

    /// A question to the world: an overlap, a sweep, or a search for the nearest.
    Query [probe: Probe, filter: Filter] = probe.query()?.with_filter(filter) => {
        /// The unit whose pose and faction it takes.
        caster: UnitId => Query::cast_by,
        /// The frame of `offset` and `rotation`. By default the caster's, if there is one.
        space: Space => Query::with_space,
        offset: Vec2 => Query::with_offset,
        /// In degrees, counter-clockwise.
        rotation: Angle => Query::with_rotation,
        /// A point of the world to face.
        aim: Vec2 => Query::aimed_at,
        /// What each unit counts as.
        target_radius: TargetRadius => Query::with_target_radius,
        /// For a sweep, `"distance"` means the time of contact.
        order: Order => Query::with_order,
        /// The most hits: by default 1 for `nearest`. For a task, in each tick.
        limit: u32 => Query::with_limit,
        /// In a sweep, units move by their velocity too.
        moving_targets: bool => Query::with_moving_targets,
        /// A sweep ignores a unit that it starts on and does not move into.
        skip_separating: bool => Query::with_skip_separating,
        /// Tags of the bodies that hide a unit from the shape's origin.
        occluded_by: Tags => Query::with_occluded_by,
        /// Only units that it overlaps at least so deeply.
        min_depth: Fx => Query::with_min_depth,
    }

    /// An overlap that lives for some ticks and remembers whom it has hit: a swing, an aura, a shot.
    Task [query: Query] = Task::new(query) => {
        /// A number of the game's own, which comes back in events.
        user: u64 => Task::with_user,
        /// The ticks that it waits before it first acts.
        delay: u64 => Task::with_delay_ticks,
        /// By default one tick, and for a projectile until its `range`.
        duration: Duration => |task, Duration(ticks)| task.with_duration_ticks(ticks),
        /// The ticks after which it can hit the same unit again.
        interval: u64 => Task::with_interval_ticks,
        /// It acts only in its first tick and once in so many, and may then hit everyone again.
        pulse: u64 => Task::with_pulse_ticks,
        /// Tasks of one group share their memory of hits.
        group: u64 => Task::with_group,
        /// A unit that its group has hit takes no second hit, but uses up one of its `max_hits`.
        shielding: bool => Task::with_shielding,
        /// It ends after so many hits.
        max_hits: u32 => Task::with_max_hits,
        /// It reports enters and exits in place of hits.
        aura: bool => Task::with_aura,
        /// It is tested all through the tick. By default only what flies or spins is.
        swept: bool => Task::with_swept,
        /// What each radius and half extent gains in a tick after the first.
        growth: Fx => Task::with_growth,
        max_growth: Fx => Task::with_max_growth,
        /// The degrees that its shape turns during each tick.
        spin: Fx => Task::with_spin,
        /// Makes it a projectile with this motion in each tick. +x is forward.
        velocity: Vec2 => Task::with_velocity,
        /// How far a projectile flies.
        range: Fx => Task::with_range,
        /// What its speed gains before each tick after the first.
        acceleration: Fx => Task::with_acceleration,
        max_speed: Fx => Task::with_max_speed,
        /// The degrees that its heading turns before each tick after the first.
        curve: Fx => Task::with_curve,
        /// Tags of the units that stop a projectile.
        blocked_by: Tags => Task::with_blocked_by,
        /// Whose bodies count for `blocked_by`.
        blockers: Blockers => Task::with_blockers,
        /// It is reflected by so many blockers.
        bounces: u32 => Task::with_bounces,
        /// At its range or on a blocker it flies back to its caster, and may hit each unit again.
        returns: bool => Task::with_returns,
        /// The unit that a projectile turns towards.
        homing: UnitId => Task::with_homing,
        /// The most degrees that it turns in a tick.
        turn_rate: Fx => Task::with_turn_rate,
        /// It passes through all but the unit that it homes on.
        target_only: bool => Task::with_target_only,
        /// What it does once that unit is lost.
        on_lost: OnLost => Task::with_on_lost,
        chain: Chain => |task, chain| task.with_chain(chain.jumps, chain.range),
        /// An overlap that goes off where it ends. Its caster and pose are the task's.
        burst: Query => Task::with_burst,
    }
}

records! {
    /// A unit's body, which by default is a point.
    Body {
        /// Makes it a circle.
        radius: Option<Fx>,
        /// Any shape but a sector or a tapered capsule.
        shape: Option<Shape>,
    }
    /// A unit and its id.
    Unit [keys: UnitChange] {
        id: UnitId,
    }
    /// What a query tests with: a `shape`, or `nearest`.
    Probe {
        shape: Option<Shape>,
        /// Moves the shape by this, in its own frame.
        sweep: Option<Vec2>,
        nearest: Option<Nearest>,
    }
    /// A search by distance. Both ends count.
    Nearest {
        range: Fx,
        min_range: Option<Fx>,
        /// `"body"` measures from the caster's edge, as weapon ranges do.
        from: Option<RangeFrom>,
    }
    /// After a hit, a projectile goes on to the nearest unit that it may hit.
    Chain {
        jumps: u32,
        range: Fx,
    }
}

impl Unit {
    pub fn build(&self) -> hitlock::Unit {
        self.keys.applied_to(hitlock::Unit::point())
    }
}

impl Body {
    pub fn shape(self) -> Result<Option<Shape>> {
        match (self.radius, self.shape) {
            (Some(_), Some(_)) => Err(Fault::argument("give a `radius` or a `shape`, not both")),
            (Some(radius), None) => Ok(Some(Shape::circle(radius)?)),
            (None, shape) => Ok(shape),
        }
    }

    fn change(self) -> Result<UnitChange> {
        let change = UnitChange::new();
        Ok(match self.shape()? {
            Some(shape) => change.with_shape(shape)?,
            None => change,
        })
    }
}

impl Probe {
    fn query(self) -> Result<Query> {
        match (self.shape, self.sweep, self.nearest) {
            (Some(shape), None, None) => Ok(Query::overlap(shape)),
            (Some(shape), Some(motion), None) => Ok(Query::sweep(shape, motion)),
            (None, None, Some(Nearest { range, min_range, from })) => {
                let query = Query::nearest(range).with_range_from(from.unwrap_or_default());
                Ok(min_range.into_iter().fold(query, Query::with_min_range))
            }
            (_, _, None) => Err(Fault::argument("give a `shape`, or `nearest`")),
            _ => Err(Fault::argument("`nearest` takes the place of a `shape` and a `sweep`")),
        }
    }
}

struct Duration(u64);

impl In for Duration {
    fn ts() -> String {
        "Whole | \"forever\"".into()
    }

    fn read(value: Value<'_>) -> Result<Self> {
        if value.text() == Some("forever") {
            Ok(Self(Task::FOREVER))
        } else {
            u64::read(value).map(Self)
        }
    }
}
