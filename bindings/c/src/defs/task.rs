//! Tasks.

use hitlock as rs;
use rs::{Tags, Task, UnitId};

use super::{QueryDef, check_reserved, check_whole};
use crate::status::Result;
use crate::values::{Bool, Fx, Opt, Vec2, With};
use crate::words::{Blockers, OnLost, optional_number, optional_word, word};

/// How a projectile goes on from a hit to the nearest other unit that it may hit.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chain {
    /// How many times.
    pub jumps: u32,
    /// How far from the unit that it hit.
    pub range: Fx,
}

/// A query that lives for some ticks and remembers whom it has hit: a swing, an aura, a projectile.
/// By default it lasts one tick, follows its caster, and hits each unit once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TaskDef {
    /// An overlap, which gives it its shape, pose, caster and filter.
    pub query: QueryDef,
    /// A value of the game's own, such as the ability's id. It comes back in events.
    pub user: u64,
    /// The ticks that it waits before it first acts.
    pub delay: u64,
    /// The ticks that it acts for, or for ever with the largest number. By default one, and for a
    /// projectile until its range runs out.
    pub duration: Opt<u64>,
    /// It hits a unit again once so many ticks have passed.
    pub interval: Opt<u64>,
    /// It acts only in its first tick and then once in so many, and may hit everyone each time.
    pub pulse: Opt<u64>,
    /// Tasks of one group share their memory of hits.
    pub group: Opt<u64>,
    /// It ends after so many hits in all.
    pub max_hits: Opt<u32>,
    /// Whether it is tested all through the tick. By default only what flies or spins is.
    pub swept: Opt<Bool>,
    /// It reports units as they enter and exit, in place of hits.
    pub aura: Bool,
    /// A unit that its group has hit takes no second hit, but still uses up one of this task's.
    pub shielding: Bool,
    /// A homing projectile passes through all but its target.
    pub target_only: Bool,
    /// At the end of its range, or on a blocker, a projectile flies back to its caster.
    pub returns: Bool,
    /// What each radius and half extent gains in each tick after the first.
    pub growth: Fx,
    /// The most that it gains in all.
    pub max_growth: Opt<Fx>,
    /// The degrees, up to 360, that its shape turns during each tick.
    pub spin: Fx,
    /// Makes it a projectile with this motion in each tick, in its own frame.
    pub velocity: Opt<Vec2>,
    /// How far a projectile flies.
    pub range: Opt<Fx>,
    /// What a projectile's speed gains before each tick after the first.
    pub acceleration: Fx,
    /// The speed at which that stops.
    pub max_speed: Opt<Fx>,
    /// The degrees that a projectile's heading turns before each tick after the first.
    pub curve: Fx,
    /// The tags of units that stop a projectile.
    pub blocked_by: u64,
    /// Whose bodies count for that.
    pub blockers: Blockers,
    /// A projectile is reflected by so many blockers. The next one stops it.
    pub bounces: u32,
    /// The unit that a projectile turns towards.
    pub homing: Opt<u64>,
    /// The most degrees that it turns in a tick.
    pub turn_rate: Opt<Fx>,
    /// What it does without its target: by default it ends if it can hit no other, or flies on.
    pub on_lost: OnLost,
    /// After a hit, a projectile jumps to another unit.
    pub chain: Opt<Chain>,
    /// An overlap that is tested where the task ends by its hits, a blocker, its range or an arrival.
    pub burst: Opt<QueryDef>,
    /// For later versions: leave it zero.
    pub reserved: [u64; 32],
}

impl TaskDef {
    pub(crate) fn build(&self) -> Result<Task> {
        check_reserved("task", &self.reserved)?;
        let on_lost = optional_word("on_lost", self.on_lost, rs::OnLost::from_code)?;
        Ok(Task::new(self.query.build()?)
            .with_user(self.user)
            .with_delay_ticks(self.delay)
            .with(self.duration.to(), Task::with_duration_ticks)
            .with(self.interval.to(), Task::with_interval_ticks)
            .with(self.pulse.to(), Task::with_pulse_ticks)
            .with(self.group.to(), Task::with_group)
            .with(self.max_hits.to(), Task::with_max_hits)
            .with(self.swept.get().map(|&swept| swept != 0), Task::with_swept)
            .with_aura(self.aura != 0)
            .with_shielding(self.shielding != 0)
            .with_target_only(self.target_only != 0)
            .with_returns(self.returns != 0)
            .with_growth(self.growth.into())
            .with(self.max_growth.to(), Task::with_max_growth)
            .with_spin(self.spin.into())
            .with(self.velocity.to(), Task::with_velocity)
            .with(self.range.to(), Task::with_range)
            .with_acceleration(self.acceleration.into())
            .with(self.max_speed.to(), Task::with_max_speed)
            .with_curve(self.curve.into())
            .with_blocked_by(Tags::from_bits(self.blocked_by))
            .with_blockers(word("blockers", self.blockers, rs::Blockers::from_code)?)
            .with_bounces(self.bounces)
            .with(self.homing.to(), Task::with_homing)
            .with(self.turn_rate.to(), Task::with_turn_rate)
            .with(on_lost, Task::with_on_lost)
            .with(self.chain.get(), |task, chain| task.with_chain(chain.jumps, chain.range.into()))
            .with(self.burst.get().map(QueryDef::build).transpose()?, Task::with_burst))
    }

    pub(crate) fn of(task: &Task) -> Result<Self> {
        let def = Self {
            query: QueryDef::of(task.query())?,
            user: task.user(),
            delay: task.delay_ticks(),
            duration: task.duration_ticks().into(),
            interval: task.interval_ticks().into(),
            pulse: task.pulse_ticks().into(),
            group: task.group().into(),
            max_hits: task.max_hits().into(),
            swept: task.swept().into(),
            aura: task.is_aura().into(),
            shielding: task.is_shielding().into(),
            target_only: task.is_target_only().into(),
            returns: task.returns().into(),
            growth: task.growth().into(),
            max_growth: task.max_growth().into(),
            spin: task.spin().into(),
            velocity: task.velocity().into(),
            range: task.range().into(),
            acceleration: task.acceleration().into(),
            max_speed: task.max_speed().into(),
            curve: task.curve().into(),
            blocked_by: task.blocked_by().to_bits(),
            blockers: task.blockers().code().into(),
            bounces: task.bounces(),
            homing: task.homing().map(UnitId::get).into(),
            turn_rate: task.turn_rate().into(),
            on_lost: optional_number(task.on_lost(), rs::OnLost::code),
            chain: task.chain().map(|(jumps, range)| Chain { jumps, range: range.into() }).into(),
            burst: task.burst().map(QueryDef::of).transpose()?.into(),
            reserved: Default::default(),
        };
        check_whole(task, def.build()).map(|()| def)
    }
}
