//! How far each unit got with a task, in the real ticks or in those of a what-if.

use alloc::collections::BTreeMap;

use crate::id::{TaskId, UnitId};
use crate::math::Fx;
use crate::sim::tick::{Approach, TaskTrace};
use crate::sim::{EndReason, Event, Sim, Strike};
use crate::world::{Reason, Stage, Verdict};

/// A shot that stops at a contact may measure so much more than the tolerance there: 2^-16.
const ROUNDING: Fx = Fx::from_bits(1 << 16);

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    pub(super) units: BTreeMap<UnitId, Finding>,
    /// The first and the last in which the task acted.
    pub(super) ticks: Option<(u64, u64)>,
    pub(super) is_of_projectile: bool,
    /// Whether it had more range than the real one.
    pub(super) is_stretched: bool,
    /// The last tick in which it moved on its way out, or 0, and why that way ended.
    pub(super) outward_tick: u64,
    pub(super) outward_end: Option<EndReason>,
}

#[derive(Clone, Debug)]
pub(super) struct Finding {
    /// Where the task came nearest; once it has hit, where it first did.
    pub(super) nearest: Sighting,
    /// Of the times that it touched the unit and did not hit, the one that got furthest.
    pub(super) refusal: Option<Sighting>,
    pub(super) hits: u64,
    /// How many units a what-if had done without by the first hit.
    pub(super) absent: usize,
}

/// A unit in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub(super) tick: u64,
    pub(super) approach: Approach,
    pub(super) stage: Stage,
    pub(super) reason: Option<Reason>,
    pub(super) blocker: Option<UnitId>,
    /// Whether the stage and the reason are those of the burst.
    pub(super) is_by_burst: bool,
}

impl Sighting {
    fn new(verdict: &Verdict, trace: &TaskTrace, after: &Sim) -> Option<Self> {
        let (unit, state) = (verdict.unit, &trace.state);
        let filtered = trace.filtered(&after.world, unit).filter(|_| verdict.stage < Stage::Task);
        // A lobbed shell is for no one, so only its burst can come near.
        let is_for_burst = matches!(filtered, Some((_, true)));
        let of_burst = trace.burst.as_ref().and_then(|burst| burst.verdict(unit));
        let verdict = of_burst.filter(|_| is_for_burst).unwrap_or(verdict);
        let is_by_burst = trace.is_by_burst(verdict);
        let is_for_another = state.is_for_one() && state.target != Some(unit);
        let (stage, reason) = match filtered {
            _ if is_by_burst && verdict.stage > Stage::Broad => (verdict.stage, verdict.reason),
            Some((reason, false)) => (Stage::Filter, Some(reason)),
            Some(_) if !is_by_burst => (Stage::Broad, Some(Reason::TooFar)),
            None if is_for_another && verdict.stage < Stage::Task && !is_by_burst => {
                (verdict.stage, Some(Reason::NotTarget))
            }
            _ => (verdict.stage, verdict.reason),
        };
        let taker = trace.spent_on.filter(|_| stage == Stage::Limit && !is_by_burst);
        let approach = trace.approach(after, unit, !is_for_burst)?;
        let (tick, blocker) = (after.tick, verdict.blocker.or(taker));
        Some(Self { tick, approach, stage, reason, blocker, is_by_burst })
    }

    /// An empty shape is near nothing.
    pub(super) fn gap(&self) -> Fx {
        self.approach.gap.unwrap_or(Fx::MAX)
    }

    /// Whether the shape missed, and no rule had a say.
    pub(super) const fn is_wide(&self) -> bool {
        use Reason::{EmptyShape, OutsideArc, OutsideShape, TooFar, TooNear};
        matches!(self.reason, Some(EmptyShape | TooFar | TooNear | OutsideArc | OutsideShape))
    }
}

impl Findings {
    /// Adds the tick that `after` has just played. The `absent` units are left out.
    pub(super) fn note(
        &mut self,
        after: &Sim,
        events: &[Event],
        trace: Option<&TaskTrace>,
        end: Option<EndReason>,
        absent: &[UnitId],
    ) {
        if trace.is_none_or(|trace| !trace.is_returning()) && self.outward_end.is_none() {
            let has_turned = trace.is_some_and(|trace| trace.has_turned_at_its_range(after));
            self.outward_end = end.or(has_turned.then_some(EndReason::Range));
            if trace.is_some_and(|trace| trace.pieces.iter().any(|it| it.end() != it.start())) {
                self.outward_tick = after.tick;
            }
        }
        let Some(trace) = trace else { return };
        self.ticks = Some((self.ticks.map_or(after.tick, |(first, _)| first), after.tick));
        self.is_of_projectile = trace.is_of_projectile();
        let touching = after.world.tolerance + ROUNDING;
        for verdict in trace.explanation.verdicts.iter().filter(|it| !absent.contains(&it.unit)) {
            if self.can_gain_from(verdict, trace, touching)
                && let Some(sighting) = Sighting::new(verdict, trace, after)
            {
                let is_touched = sighting.gap() <= touching;
                self.see(verdict.unit, sighting, is_touched);
            }
        }
        for event in events {
            if let Event::Hit(strike) | Event::Enter(strike) = event
                && strike.task == trace.state.id
            {
                self.count(strike, trace, after, absent.len());
            }
        }
    }

    /// Finding the time of an approach is costly, and most ticks bring a unit no nearer.
    fn can_gain_from(&self, verdict: &Verdict, trace: &TaskTrace, touching: Fx) -> bool {
        let has_least_gap = trace.pieces.len() == 1 && trace.burst.is_none();
        self.units.get(&verdict.unit).is_none_or(|own| {
            let is_nearer =
                verdict.gap.is_none_or(|gap| gap <= touching || gap < own.nearest.gap());
            own.hits == 0 && (is_nearer || verdict.is_hit() || !has_least_gap)
        })
    }

    fn see(&mut self, unit: UnitId, sighting: Sighting, is_touched: bool) {
        let first = Finding { nearest: sighting, refusal: None, hits: 0, absent: 0 };
        let own = self.units.entry(unit).or_insert(first);
        if sighting.stage == Stage::Hit
            || sighting.gap() < own.nearest.gap()
            || own.nearest.approach.gap.is_none()
        {
            own.nearest = sighting;
        }
        let is_further = own.refusal.is_none_or(|old| old.stage < sighting.stage);
        if is_touched && is_further && sighting.stage != Stage::Hit && !sighting.is_wide() {
            own.refusal = Some(sighting);
        }
    }

    fn count(&mut self, strike: &Strike, trace: &TaskTrace, after: &Sim, absent: usize) {
        let Some(own) = self.units.get_mut(&strike.unit) else { return };
        if own.hits == 0 {
            let Sighting { approach, is_by_burst, .. } = &mut own.nearest;
            let at_the_hit = trace.at_time(after, strike.unit, strike.time());
            *approach = Approach { gap: approach.gap, ..at_the_hit.unwrap_or(*approach) };
            (*is_by_burst, own.absent) = (strike.is_burst(), absent);
        }
        own.hits += 1;
    }
}

/// Why a task ended in the tick that `after` has just played. One that was stopped and started
/// again under its id has not.
pub(super) fn end_of(id: TaskId, after: &Sim, events: &[Event]) -> Option<EndReason> {
    let end = events.iter().rev().find_map(|event| match *event {
        Event::End { task, reason, .. } if task == id => Some(reason),
        _ => None,
    });
    end.filter(|_| after.task(id).is_none())
}
