//! A task's options, one row each. A row makes the field, its accessors and its row in the
//! [table](crate::fields) by which it is stored, hashed and read.

use alloc::sync::Arc;

use crate::fields::table;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::words::words;
use crate::world::{Query, Tags};

words! {
    /// What a homing projectile does once its target is lost.
    OnLost "on_lost" {
        /// It ends, with [`TargetLost`](crate::EndReason::TargetLost).
        End = 0 "end",
        /// It flies straight on.
        FlyOn = 1 "fly_on",
        /// It flies to where the target last stood, and ends there with
        /// [`Arrived`](crate::EndReason::Arrived).
        LastPosition = 2 "last_position",
    }
}

words! {
    /// Whose bodies can stop a projectile, as seen from its faction.
    #[derive(Default)]
    Blockers "blockers" {
        /// Anyone's.
        #[default]
        All = 0 "all",
        /// Those of factions that are not allied, as for a wind wall.
        Enemies = 1 "enemies",
        /// Those of its own and of allied factions.
        Allies = 2 "allies",
    }
}

/// A row is `field: Type = default, "key" since RULES`, and then the accessors that are plain:
/// `set` with the setter's description, and `get`.
macro_rules! options {
    ($(
        $(#[$doc:meta])*
        $field:ident: $type:ty = $default:expr, $key:literal since $rules:ident
        {$(set $setter:ident($given:ty);)? $(get $getter:ident;)?}
    )*) => {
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
            $(pub(crate) $field: $type,)*
        }

        table!(Task besides query { $($field = $key since $rules;)* });

        impl Task {
            /// The task of an [overlap query](Query::overlap), which gives it its shape, pose and filter.
            #[inline]
            pub const fn new(query: Query) -> Self {
                Self { query, $($field: $default),* }
            }

            $(options!(@set $field [$(#[$doc])*] $($setter $given)?);)*

            $($(
                #[doc = concat!("Its `", $key, "`, as it was set.")]
                pub const fn $getter(&self) -> $type {
                    self.$field
                }
            )?)*
        }
    };
    (@set $field:ident [$($doc:tt)*]) => {};
    (@set $field:ident [$($doc:tt)*] $setter:ident $given:ty) => {
        $($doc)*
        #[must_use]
        #[inline]
        pub fn $setter(mut self, $field: $given) -> Self {
            self.$field = $field.into();
            self
        }
    };
}

options! {
    /// A value of the game's own, such as the ability's id. It comes back in events and migrations.
    user: u64 = 0, "user" since V1 { set with_user(u64); get user; }

    /// Waits so many ticks before it first acts, as for a wind-up.
    delay_ticks: u64 = 0, "delay" since V1 { set with_delay_ticks(u64); get delay_ticks; }

    /// Acts for so many ticks, or [`FOREVER`](Self::FOREVER). By default a projectile lasts until its
    /// range runs out; an aura, or a task with an interval, a pulse or growth, until it is stopped;
    /// and any other for one tick.
    duration_ticks: Option<u64> = None, "duration" since V1
    { set with_duration_ticks(u64); get duration_ticks; }

    /// Hits a unit again once so many ticks have passed. A unit that is waiting uses up no limit.
    interval_ticks: Option<u64> = None, "interval" since V1
    { set with_interval_ticks(u64); get interval_ticks; }

    /// Shares its memory of hits with the other tasks of this group. The memory lasts while any of
    /// them is running or waiting out its delay.
    group: Option<u64> = None, "group" since V1
    { set with_group(u64); get group; }

    /// Ends after so many hits in all.
    max_hits: Option<u32> = None, "max_hits" since V1
    { set with_max_hits(u32); get max_hits; }

    /// Reports units as they enter and exit, in place of hits.
    aura: bool = false, "aura" since V1 { set with_aura(bool); get is_aura; }

    /// Whether it is swept over each tick against the units' own motion, or tested only at the
    /// tick's end. By default what flies or spins is swept, and so is what lasts, like a trap or a
    /// dash, unless it is an aura, pulses or has a least depth.
    swept: Option<bool> = None, "swept" since V1 { set with_swept(bool); get swept; }

    /// Makes it a projectile with this motion per tick, in its own frame: +x is forward. It is
    /// launched from its pose before that tick's movement, and no longer needs its caster.
    velocity: Option<Vec2> = None, "velocity" since V1
    { set with_velocity(Vec2); get velocity; }

    /// How far a projectile flies. Its last, partial tick still hits.
    range: Option<Fx> = None, "range" since V1 { set with_range(Fx); get range; }

    /// The tags of other bodies, besides walls, that stop a projectile when it moves into them.
    blocked_by: Tags = Tags::NONE, "blocked_by" since V1
    { set with_blocked_by(Tags); get blocked_by; }

    /// A projectile turns towards this unit at every tick. Once that unit is hit it flies straight
    /// on, and by default also once it is [lost](Self::with_on_lost).
    homing: Option<UnitId> = None, "homing" since V1
    { set with_homing(UnitId); get homing; }

    /// The most that a projectile turns in a tick towards a target, in degrees.
    turn_rate: Option<Fx> = None, "turn_rate" since V1
    { set with_turn_rate(Fx); get turn_rate; }

    /// A homing projectile passes through all but its target, and ends when that is hit or lost.
    target_only: bool = false, "target_only" since V1
    { set with_target_only(bool); get is_target_only; }

    chain: Option<(u32, Fx)> = None, "chain" since V1 {}

    /// What each radius and half extent gains at every tick after the first.
    growth: Fx = Fx::ZERO, "growth" since V1 { set with_growth(Fx); get growth; }

    /// The most that it gains by growth in all.
    max_growth: Option<Fx> = None, "max_growth" since V1
    { set with_max_growth(Fx); get max_growth; }

    /// What a homing projectile does once its target is dead or gone. By default it ends if it can
    /// hit no other, and otherwise flies on.
    on_lost: Option<OnLost> = None, "on_lost" since V2
    { set with_on_lost(OnLost); get on_lost; }

    /// A projectile is reflected by so many blockers, and flies on in the same tick. The next one
    /// stops it. After [`MAX_BOUNCES_A_TICK`](Self::MAX_BOUNCES_A_TICK) it rests until the next tick.
    bounces: u32 = 0, "bounces" since V2 { set with_bounces(u32); get bounces; }

    /// At the end of its range, or on a blocker, a projectile stops for the rest of the tick. It
    /// then flies back to its caster, through walls, and may hit each unit once more.
    returns: bool = false, "returns" since V2 { set with_returns(bool); get returns; }

    /// What a projectile's speed gains before each tick after the first. It never falls below 0.
    acceleration: Fx = Fx::ZERO, "acceleration" since V2
    { set with_acceleration(Fx); get acceleration; }

    /// The speed at which its [acceleration](Self::with_acceleration) stops.
    max_speed: Option<Fx> = None, "max_speed" since V2
    { set with_max_speed(Fx); get max_speed; }

    /// The degrees, counter-clockwise, that a projectile's heading turns before each tick after
    /// the first, while it has nothing to home on.
    curve: Fx = Fx::ZERO, "curve" since V2 { set with_curve(Fx); get curve; }

    /// The degrees, counter-clockwise and up to 360, that its shape turns during each tick. It is
    /// swept as it turns. One that follows its caster turns about the caster, so an offset orbits.
    spin: Fx = Fx::ZERO, "spin" since V2 { set with_spin(Fx); get spin; }

    /// It acts only in its first tick and then once in so many, and each pulse may hit everyone again.
    pulse_ticks: Option<u64> = None, "pulse" since V2
    { set with_pulse_ticks(u64); get pulse_ticks; }

    /// A unit that its [group](Self::with_group) has hit takes no second hit, but still uses up one
    /// of this task's [hits](Self::with_max_hits), and so shields those behind it.
    shielding: bool = false, "shielding" since V2 { set with_shielding(bool); get is_shielding; }

    /// Whose buildings, and bodies with a [blocking tag](Self::with_blocked_by), stop it.
    blockers: Blockers = Blockers::All, "blockers" since V2
    { set with_blockers(Blockers); get blockers; }

    burst: Option<Arc<Query>> = None, "burst" since V2 {}

    /// The keys of its burst's filter that were set to their default, a bit for each row.
    burst_resets: u32 = 0, "burst_resets" since V3 {}
}
