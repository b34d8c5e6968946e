//! Which options go together. A combination that has no meaning is refused with its reason.

use super::{Blockers, Task};
use crate::error::{Error, check_at_most, check_coordinate, check_size, check_vector, require};
use crate::fields::Record;
use crate::math::{Angle, Fx, Vec2};
use crate::shape::ShapeKind;
use crate::world::{Filter, Query, QueryKind, Rules, Tags};

/// Refuses the first of some options that is in use, unless `is_allowed`.
fn only_if<const N: usize>(
    is_allowed: bool,
    options: [(&'static str, bool); N],
    why: &'static str,
) -> Result<(), Error> {
    options.into_iter().try_for_each(|(what, is_used)| require(is_allowed || !is_used, what, why))
}

fn check_degrees(what: &'static str, degrees: Fx, bound: (&'static str, i32)) -> Result<(), Error> {
    check_coordinate(what, degrees)?;
    check_at_most((what, degrees.abs()), (bound.0, Fx::from_int(bound.1)))
}

impl Task {
    /// Checks the task, as starting it does.
    ///
    /// # Errors
    /// If its query is no overlap or fails [its own check](Query::check), if a number is negative
    /// or out of range, or if an option does not suit the others.
    pub fn check(&self) -> Result<(), Error> {
        self.check_under(Rules::LATEST)
    }

    pub(crate) fn check_under(&self, rules: Rules) -> Result<(), Error> {
        self.query.check()?;
        let QueryKind::Overlap { shape } = &self.query.kind else {
            return Err(Error::Invalid {
                what: "shape",
                why: "a task needs an overlap query: move it with a velocity",
            });
        };
        require(self.duration_ticks != Some(0), "duration", "use at least 1 tick")?;
        require(self.max_hits != Some(0), "max_hits", "use at least 1, or leave it out")?;
        require(self.pulse_ticks != Some(0), "pulse", "use at least 1 tick, or leave it out")?;
        check_size("growth", self.growth)?;
        check_size("max_growth", self.max_growth.unwrap_or_default())?;
        check_degrees("spin", self.spin, ("a full turn", 360))?;
        let is_polygon = matches!(shape.kind(), ShapeKind::Polygon { .. });
        let why = "a polygon has no radius or extent to grow";
        require(self.growth == Fx::ZERO || !is_polygon, "growth", why)?;
        let why = "a swept task hits at the first touch: depth is for one that is not swept";
        require(self.query.min_depth.is_none() || !self.is_swept(), "min_depth", why)?;
        self.check_hits()?;
        self.check_flight(rules)?;
        self.burst().map_or(Ok(()), |burst| self.check_burst(burst))
    }

    fn has_faction(&self) -> bool {
        self.query.caster.is_some() || self.query.filter.faction.is_some()
    }

    fn check_hits(&self) -> Result<(), Error> {
        let of_hits = [
            ("interval", self.interval_ticks.is_some()),
            ("group", self.group.is_some()),
            ("max_hits", self.max_hits.is_some()),
            ("chain", self.chain.is_some()),
            ("target_only", self.target_only),
            ("pulse", self.pulse_ticks.is_some()),
        ];
        only_if(!self.aura, of_hits, "an aura makes no hits, so leave it out")?;
        let for_many = [("pulse", self.pulse_ticks.is_some()), ("returns", self.returns)];
        let is_for_one = self.target_only || self.chain.is_some();
        only_if(!is_for_one, for_many, "a chain or a `target_only` shot ends at its target")?;
        let can_shield = self.group.is_some() && self.max_hits.is_some();
        require(!self.shielding || can_shield, "shielding", "it needs a group and `max_hits`")
    }

    fn check_flight(&self, rules: Rules) -> Result<(), Error> {
        let is_guided = self.homing.is_some() || self.chain.is_some();
        let can_turn = is_guided || self.returns;
        require(self.turn_rate.is_none() || can_turn, "turn_rate", "it needs homing or a chain")?;
        require(!self.target_only || self.homing.is_some(), "target_only", "it needs homing")?;
        require(self.on_lost.is_none() || is_guided, "on_lost", "it needs homing or a chain")?;
        let of_flight = [
            ("range", self.range.is_some()),
            ("blocked_by", self.blocked_by != Tags::NONE),
            ("homing", self.homing.is_some()),
            ("chain", self.chain.is_some()),
            ("bounces", self.bounces > 0),
            ("returns", self.returns),
            ("acceleration", self.acceleration != Fx::ZERO),
            ("max_speed", self.max_speed.is_some()),
            ("curve", self.curve != Fx::ZERO),
            ("blockers", self.blockers != Blockers::All),
        ];
        let why = "only a projectile has this: give it a velocity";
        only_if(self.velocity.is_some(), of_flight, why)?;
        let Some(velocity) = self.velocity else { return Ok(()) };
        check_vector("velocity", velocity)?;
        check_size("range", self.range.unwrap_or_default())?;
        check_size("turn_rate", self.turn_rate.unwrap_or_default())?;
        check_size("chain", self.chain.map_or(Fx::ZERO, |(_, range)| range))?;
        check_degrees("curve", self.curve, ("a half turn", 180))?;
        self.check_speed(velocity)?;
        self.check_walls(rules)
    }

    fn check_speed(&self, velocity: Vec2) -> Result<(), Error> {
        check_coordinate("acceleration", self.acceleration)?;
        if let Some(max_speed) = self.max_speed {
            check_size("max_speed", max_speed)?;
            require(self.acceleration != Fx::ZERO, "max_speed", "it needs an acceleration")?;
            require(max_speed > Fx::ZERO, "max_speed", "use a speed above 0")?;
            let why = "it is below the speed of the velocity";
            require(velocity.length() <= max_speed, "max_speed", why)?;
        }
        if self.duration_ticks.is_some() {
            return Ok(());
        }
        let why = "a projectile that slows may never reach its range: give it a duration";
        require(self.acceleration >= Fx::ZERO, "acceleration", why)?;
        require(
            self.range.is_some() && (velocity != Vec2::ZERO || self.acceleration > Fx::ZERO),
            "velocity",
            "a projectile needs a duration (which may be forever), or a range that it can reach",
        )
    }

    fn check_walls(&self, rules: Rules) -> Result<(), Error> {
        let has_walls = rules.expects_walls() || self.blocked_by != Tags::NONE;
        let has_sides = self.blockers != Blockers::All;
        let of_walls = [("bounces", self.bounces > 0), ("blockers", has_sides)];
        only_if(has_walls, of_walls, "it needs the tags of `blocked_by`")?;
        let why = "enemies and allies need a caster or a faction";
        require(!has_sides || self.has_faction(), "blockers", why)?;
        let why = "a projectile that is not swept has no contact to bounce from";
        require(self.bounces == 0 || self.is_swept(), "bounces", why)?;
        require(!self.returns || self.query.caster.is_some(), "returns", "it needs a caster")?;
        let why = "it needs a range or a blocker to turn at";
        require(!self.returns || self.range.is_some() || has_walls, "returns", why)?;
        require(
            self.query.occluded_by == Tags::NONE || self.chain.is_some(),
            "occluded_by",
            "in flight, use `blocked_by`: sight is for a chain's next target, or for a burst",
        )
    }

    fn check_burst(&self, burst: &Query) -> Result<(), Error> {
        let why = "it needs a projectile, or `max_hits` to go off at";
        require(self.velocity.is_some() || self.max_hits.is_some(), "burst", why)?;
        let is_overlap = matches!(burst.kind, QueryKind::Overlap { .. });
        require(is_overlap, "burst", "it is an overlap: give it a shape and no sweep")?;
        let is_posed = (burst.caster, burst.space, burst.aim) != (None, None, None)
            || (burst.offset, burst.rotation) != (Vec2::ZERO, Angle::ZERO);
        require(!is_posed, "burst", "its caster and pose are the task's, so leave them out")?;
        require(
            self.burst_resets < 1 << Filter::FIELDS.len(),
            "burst",
            "it resets an unknown key",
        )?;
        let mut cast = Query { caster: self.query.caster, ..burst.clone() };
        cast.filter.faction = cast.filter.faction.or(self.query.filter.faction);
        cast.check()
    }
}
