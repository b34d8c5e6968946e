//! Tasks.

use hitlock as rs;
use rs::{Tags, Task, UnitId};

use super::{QueryDef, check_reserved};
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

records! {
    /// A query that lives for some ticks and remembers whom it has hit: a swing, an aura, a projectile.
    /// By default it lasts one tick, follows its caster, and hits each unit once.
    #[derive(Default, PartialEq)]
    TaskDef(task: &Task) {
        /// An overlap, which gives it its shape, pose, caster and filter.
        query: QueryDef = QueryDef::new(task.query()),
        /// A value of the game's own, such as the ability's id. It comes back in events.
        user: u64 = task.user(),
        /// The ticks that it waits before it first acts.
        delay: u64 = task.delay_ticks(),
        /// The ticks that it acts for, or for ever with the largest number. By default one, and for a
        /// projectile until its range runs out.
        duration: Opt<u64> = task.duration_ticks(),
        /// It hits a unit again once so many ticks have passed.
        interval: Opt<u64> = task.interval_ticks(),
        /// It acts only in its first tick and then once in so many, and may hit everyone each time.
        pulse: Opt<u64> = task.pulse_ticks(),
        /// Tasks of one group share their memory of hits.
        group: Opt<u64> = task.group(),
        /// It ends after so many hits in all.
        max_hits: Opt<u32> = task.max_hits(),
        /// Whether it is tested all through the tick. By default only what flies or spins is.
        swept: Opt<Bool> = task.swept(),
        /// It reports units as they enter and exit, in place of hits.
        aura: Bool = task.is_aura(),
        /// A unit that its group has hit takes no second hit, but still uses up one of this task's.
        shielding: Bool = task.is_shielding(),
        /// A homing projectile passes through all but its target.
        target_only: Bool = task.is_target_only(),
        /// At the end of its range, or on a blocker, a projectile flies back to its caster.
        returns: Bool = task.returns(),
        /// What each radius and half extent gains in each tick after the first.
        growth: Fx = task.growth(),
        /// The most that it gains in all.
        max_growth: Opt<Fx> = task.max_growth(),
        /// The degrees, up to 360, that its shape turns during each tick.
        spin: Fx = task.spin(),
        /// Makes it a projectile with this motion in each tick, in its own frame.
        velocity: Opt<Vec2> = task.velocity(),
        /// How far a projectile flies.
        range: Opt<Fx> = task.range(),
        /// What a projectile's speed gains before each tick after the first.
        acceleration: Fx = task.acceleration(),
        /// The speed at which that stops.
        max_speed: Opt<Fx> = task.max_speed(),
        /// The degrees that a projectile's heading turns before each tick after the first.
        curve: Fx = task.curve(),
        /// The tags of units that stop a projectile.
        blocked_by: u64 = task.blocked_by().to_bits(),
        /// Whose bodies count for that.
        blockers: Blockers = task.blockers().code(),
        /// A projectile is reflected by so many blockers. The next one stops it.
        bounces: u32 = task.bounces(),
        /// The unit that a projectile turns towards.
        homing: Opt<u64> = task.homing().map(UnitId::get),
        /// The most degrees that it turns in a tick.
        turn_rate: Opt<Fx> = task.turn_rate(),
        /// What it does without its target: by default it ends if it can hit no other, or flies on.
        on_lost: OnLost = optional_number(task.on_lost(), rs::OnLost::code),
        /// After a hit, a projectile jumps to another unit.
        chain: Opt<Chain> = task.chain().map(|(jumps, range)| Chain { jumps, range: range.into() }),
        /// An overlap that is tested where the task ends by its hits, a blocker, its range or an arrival.
        burst: Opt<QueryDef> = task.burst().map(QueryDef::new),
        /// For later versions: leave it zero.
        reserved: [u64; 32],
    }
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
}
