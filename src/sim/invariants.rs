//! What holds of every state that a simulation can be in. A step relies on all of it, so a stored
//! state is checked before it is used.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::memory::{Mark, Owner};
use super::{Sim, TaskState};
use crate::error::{check_size, check_vector};
use crate::id::UnitId;
use crate::math::Fx;
use crate::movement::{Gait, Route};
use crate::world::{Alliances, Space};

/// Counters must stay below this, which no match reaches, so that none can overflow later.
const COUNT_LIMIT: u64 = 1 << 62;

type Rule = (bool, &'static str);

fn first_broken<const N: usize>(rules: [Rule; N]) -> Result<(), &'static str> {
    rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, why)| Err(why))
}

impl Sim {
    /// Says what is wrong with a state that no simulation could be in.
    pub(crate) fn check_state(&self) -> Result<(), String> {
        if self.tick >= COUNT_LIMIT {
            return Err(format!("tick {} is not below 2^62", self.tick));
        }
        check_alliances(&self.world.allies)?;
        for state in self.tasks() {
            state.task().check().map_err(|error| format!("task {}: {error}", state.id))?;
            check_task(self, state).map_err(|why| format!("task {}: {why}", state.id))?;
        }
        for gait in &self.gaits {
            check_gait(self, gait).map_err(|why| format!("the gait of unit {}: {why}", gait.id))?;
        }
        let groups = self.tasks().filter_map(|state| state.task().group).collect();
        self.marks().iter().try_for_each(|mark| {
            check_mark(self, &groups, mark)
                .map_err(|why| format!("a mark on unit {}: {why}", mark.unit))
        })
    }
}

fn check_alliances(allies: &Alliances) -> Result<(), String> {
    for (a, &row) in allies.iter().enumerate() {
        if row >> a & 1 == 0 {
            return Err(format!("faction {a} is its own enemy"));
        }
        if let Some(b) = crate::broad::ones(row).find(|&b| allies[b] >> a & 1 == 0) {
            return Err(format!("factions {a} and {b} are allied one way only"));
        }
    }
    Ok(())
}

fn check_gait(sim: &Sim, gait: &Gait) -> Result<(), String> {
    let values = gait.route.as_ref().map_or(Ok(()), Route::check);
    let values = values.and(check_size("slack", gait.slack)).and(check_vector("coast", gait.coast));
    values.map_err(|error| format!("{error}"))?;
    let waypoints = gait.route.as_ref().map_or(0, |route| route.via.points().len());
    let is_blank = *gait == Gait::new(gait.id, None);
    let only_coasts =
        *gait == Gait { coast: gait.coast, restless: gait.restless, ..Gait::new(gait.id, None) };
    Ok(first_broken([
        (sim.world.rules.steers_crowds(), "its rules have none"),
        (sim.world.contains(gait.id), "there is no such unit"),
        (gait.passed as usize <= waypoints, "it has passed more waypoints than it has"),
        (gait.reached <= gait.passed, "it has reached a waypoint that is still ahead"),
        (gait.restless <= Gait::MOST_RESTLESS, "it has turned back too often"),
        ((-Fx::ONE..=Fx::ONE).contains(&gait.turn), "its turn is beyond 1"),
        (gait.route.is_some() || only_coasts && !is_blank, "it has no order"),
    ])?)
}

fn check_task(sim: &Sim, state: &TaskState) -> Result<(), &'static str> {
    let (task, progress) = (state.task(), state.progress);
    let [earliest, latest] = [1, sim.tick].map(|start| start.saturating_add(task.delay_ticks));
    let is_retargeted = task.velocity.is_some();
    let has_outlived = state.caster != task.query.caster && task.query.space() == Space::World;
    first_broken([
        (
            sim.tick > 0 && (earliest..=latest).contains(&state.first_tick),
            "no step can have started it",
        ),
        (state.caster.is_none() || state.caster == task.query.caster, "its caster is not its own"),
        (
            is_retargeted || state.target.is_none() || state.target == task.homing,
            "its target is not its own",
        ),
        (progress.kept_faction.is_none() || has_outlived, "it has outlived no caster"),
    ])?;
    if state.first_tick > sim.tick {
        let is_fresh = state.hits == 0 && state.flight.is_none() && progress.bounces == 0;
        first_broken([(is_fresh, "it has acted too early")])?;
    } else {
        check_running(sim, state)?;
    }
    first_broken(state.flight_invariants(sim.tick))
}

fn check_running(sim: &Sim, state: &TaskState) -> Result<(), &'static str> {
    let task = state.task();
    let is_there = |unit: Option<UnitId>| unit.is_none_or(|id| sim.world.contains(id));
    let most_hits = match task.chain {
        Some((jumps, _)) => u64::from(jumps),
        None if task.aura || task.target_only => 0,
        None => COUNT_LIMIT - 1,
    };
    let needs_caster = task.velocity.is_none() && state.progress.kept_faction.is_none();
    let needs_target = state.is_for_one() && task.on_lost.is_none();
    first_broken([
        (!state.is_last_tick(sim.tick), "its duration has run out"),
        (
            state.hits <= most_hits
                && task.max_hits.is_none_or(|most| state.hits < u64::from(most)),
            "it has made more hits than it can",
        ),
        (is_there(state.caster) && is_there(state.target), "its caster or target is no unit"),
        (!needs_caster || state.caster == task.query.caster, "it has lost its caster"),
        (!needs_target || state.target.is_some(), "it has lost its target"),
    ])
}

fn check_mark(sim: &Sim, groups: &BTreeSet<u64>, mark: &Mark) -> Result<(), &'static str> {
    first_broken([
        ((1..=sim.tick).contains(&mark.tick), "its tick is 0 or in the future"),
        (sim.world.contains(mark.unit), "there is no such unit"),
    ])?;
    let state = match mark.owner {
        Owner::Group(group) => return first_broken([(groups.contains(&group), "it has no owner")]),
        Owner::Task(id) => {
            sim.task(id).filter(|state| state.owner() == mark.owner || state.task().shielding)
        }
    };
    let state = state.ok_or("it has no owner")?;
    let is_current = if state.task().aura {
        mark.tick == sim.tick
    } else {
        !state.is_due(Some(mark.tick), sim.tick + 1)
    };
    first_broken([(mark.tick >= state.first_tick && is_current, "its task cannot have it now")])
}
