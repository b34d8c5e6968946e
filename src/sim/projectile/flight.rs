//! A projectile's state, the changes that it goes through, and what must hold of it.

use super::Leg;
use crate::error::{Error, check_vector, require};
use crate::id::UnitId;
use crate::math::{Fx, Pose, Vec2};
use crate::sim::running::Placement;
use crate::sim::{Task, TaskState};
use crate::world::{Faction, World};

/// A projectile that has been launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flight {
    /// Its task's velocity is in this frame. Spin is not part of it.
    pub(crate) pose: Pose,
    /// Its caster's, at the launch.
    pub(crate) faction: Option<Faction>,
    pub(crate) range_left: Option<Fx>,
}

/// What a round shot that flies straight needs of its task from tick to tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cruise {
    pub(in crate::sim) motion: Vec2,
    pub(in crate::sim) speed: Fx,
    pub(in crate::sim) radius: Fx,
    pub(in crate::sim) last_tick: u64,
    /// If it hits only a faction's enemies, that faction.
    pub(in crate::sim) side: Option<Faction>,
    pub(in crate::sim) minds_walls: bool,
}

impl Task {
    pub(in crate::sim) const fn launch(&self, from: &Placement) -> Flight {
        Flight { pose: from.pose, faction: from.faction, range_left: self.range }
    }
}

impl TaskState {
    /// Its motion per tick, in its own frame.
    pub(in crate::sim) fn local_velocity(&self) -> Vec2 {
        let velocity = self.shared.velocity();
        self.progress.speed.map_or(velocity, |speed| {
            velocity.with_length(speed).unwrap_or(Vec2::new(speed, Fx::ZERO))
        })
    }

    pub(in crate::sim) fn is_returning(&self) -> bool {
        self.progress.turned_tick.is_some()
    }

    /// Whether the end of its range, or a blocker, turns it back and does not end it.
    pub(in crate::sim) fn turns_back(&self) -> bool {
        self.definition().returns && !self.is_returning()
    }

    pub(in crate::sim) fn turn_back(&mut self, tick: u64) {
        self.cruise.0 = None;
        (self.progress.turned_tick, self.progress.lost_at, self.target) = (Some(tick), None, None);
        if let Some(flight) = &mut self.flight {
            flight.range_left = None;
        }
    }

    /// Takes it along a leg, to where it is at a time of the tick.
    pub(in crate::sim) fn fly(&mut self, leg: &Leg, time: Fx) {
        if let Some(flight) = &mut self.flight {
            let (by, length) = leg.until(time);
            flight.pose = Pose::new(flight.pose.position() + by, flight.pose.facing());
            flight.range_left = flight.range_left.map(|left| left - length);
        }
    }

    /// Turns it so that it flies along a direction of the world.
    pub(in crate::sim) fn head(&mut self, heading: crate::math::Angle) {
        self.cruise.0 = None;
        let forward = self.shared.velocity().angle();
        if let Some(flight) = &mut self.flight {
            flight.pose = Pose::new(flight.pose.position(), heading - forward);
        }
    }

    /// The `steer` command.
    pub(in crate::sim) fn steer(
        &mut self,
        world: &World,
        velocity: Option<Vec2>,
        homing: Option<UnitId>,
    ) -> Result<(), Error> {
        require(self.definition().velocity.is_some(), "steer", "only a projectile can be steered")?;
        require((velocity, homing) != (None, None), "steer", "give a velocity, homing or both")?;
        check_vector("velocity", velocity.unwrap_or_default())?;
        let can_end =
            self.definition().duration_ticks.is_some() || self.definition().acceleration > Fx::ZERO;
        let why = "a projectile that stands still never reaches its range: give it a duration";
        require(velocity != Some(Vec2::ZERO) || can_end, "velocity", why)?;
        self.cruise.0 = None;
        if let Some(target) = homing {
            require(!self.is_returning(), "homing", "it is on its way back to its caster")?;
            world.slot(target)?;
            (self.target, self.progress.lost_at) = (homing, None);
        }
        if let Some(velocity) = velocity {
            self.progress.speed = Some(velocity.length());
            self.progress.heading = (velocity != Vec2::ZERO).then(|| velocity.angle());
        }
        Ok(())
    }

    /// What must hold of a projectile between two ticks, each with the words for its breach.
    #[cfg(feature = "replay")]
    pub(in crate::sim) fn flight_invariants(&self, tick: u64) -> [(bool, &'static str); 9] {
        let (task, progress, flight) = (self.definition(), self.progress, self.flight);
        let is_in_range = |point: Vec2| check_vector("position", point).is_ok();
        let has_range = |left: Option<Fx>| match (left, task.range.filter(|_| !self.is_returning()))
        {
            (Some(left), Some(range)) => Fx::ZERO < left && left <= range,
            (left, range) => left == range,
        };
        let (flies, most_speed) = (task.velocity.is_some(), Fx::LIMIT + Fx::LIMIT);
        let can_have_turned = |turned| task.returns && (self.first_tick..=tick).contains(&turned);
        [
            (
                flight.is_some() == (flies && self.first_tick <= tick),
                "only and all projectiles have a flight",
            ),
            (flight.is_none_or(|at| is_in_range(at.pose.position())), "its flight is out of range"),
            (
                flight.is_none_or(|flight| has_range(flight.range_left)),
                "the range left does not suit its range",
            ),
            (
                flight.is_none_or(|flight| {
                    flight.faction.is_some() == self.shared.caster().is_some()
                }),
                "its faction has no caster",
            ),
            (
                progress
                    .speed
                    .is_none_or(|speed| flies && (Fx::ZERO..=most_speed).contains(&speed)),
                "it cannot have that speed",
            ),
            (progress.heading.is_none() || flies && flight.is_none(), "its steering is overdue"),
            (progress.bounces <= task.bounces, "it has bounced more often than it can"),
            (progress.turned_tick.is_none_or(can_have_turned), "it cannot have turned back then"),
            (
                progress.lost_at.is_none_or(|at| task.on_lost.is_some() && is_in_range(at)),
                "it cannot have lost its target there",
            ),
        ]
    }
}
