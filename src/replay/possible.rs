//! Refusing a stored state that no simulation could be in. A step relies on all of this.

use alloc::collections::BTreeSet;

use super::Error;
use super::error::ensure;
use crate::error::check_vector;
use crate::id::UnitId;
use crate::math::Fx;
use crate::sim::{Flight, Mark, Owner, Sim, TaskState};
use crate::world::Alliances;

/// Counters must stay below this, which no match reaches, so that none can overflow later.
const COUNT_LIMIT: u64 = 1 << 62;

type Rule = (bool, &'static str);

fn first_broken<const N: usize>(rules: [Rule; N]) -> Result<(), &'static str> {
    rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, why)| Err(why))
}

pub(super) fn check(sim: &Sim) -> Result<(), Error> {
    ensure(sim.tick < COUNT_LIMIT, format_args!("tick {} is not below 2^62", sim.tick))?;
    check_alliances(&sim.world.allies)?;
    for state in &sim.tasks {
        let blame =
            |why: &dyn core::fmt::Display| Error::invalid(format_args!("task {}: {why}", state.id));
        state.task().check().map_err(|error| blame(&error))?;
        check_task(sim, state).map_err(|why| blame(&why))?;
    }
    let groups = sim.tasks.iter().filter_map(|state| state.task().group).collect();
    sim.memory.marks.iter().try_for_each(|mark| {
        check_mark(sim, &groups, mark)
            .map_err(|why| Error::invalid(format_args!("a mark on unit {}: {why}", mark.unit)))
    })
}

fn check_alliances(allies: &Alliances) -> Result<(), Error> {
    for (a, &row) in allies.iter().enumerate() {
        ensure(row >> a & 1 == 1, format_args!("faction {a} is its own enemy"))?;
        if let Some(b) = crate::broad::ones(row).find(|&b| allies[b] >> a & 1 == 0) {
            return Err(Error::invalid(format_args!(
                "factions {a} and {b} are allied one way only"
            )));
        }
    }
    Ok(())
}

fn check_task(sim: &Sim, state: &TaskState) -> Result<(), &'static str> {
    let task = state.task();
    let [earliest, latest] = [1, sim.tick].map(|start| start.saturating_add(task.delay_ticks));
    let has_jumped = task.chain.is_some() && state.hits > 0;
    first_broken([
        (
            sim.tick > 0 && (earliest..=latest).contains(&state.first_tick),
            "no step can have started it",
        ),
        (state.caster.is_none() || state.caster == task.query.caster, "its caster is not its own"),
        (
            has_jumped || state.target.is_none() || state.target == task.homing,
            "its target is not its own",
        ),
    ])?;
    if state.first_tick > sim.tick {
        return first_broken([(
            state.hits == 0 && state.flight.is_none(),
            "it has acted too early",
        )]);
    }
    check_running(sim, state, has_jumped)?;
    state.flight.map_or(Ok(()), |flight| check_flight(state, flight))
}

fn check_running(sim: &Sim, state: &TaskState, has_jumped: bool) -> Result<(), &'static str> {
    let task = state.task();
    let is_there = |unit: Option<UnitId>| unit.is_none_or(|id| sim.world.contains(id));
    let most_hits = match task.chain {
        Some((jumps, _)) => u64::from(jumps),
        None if task.aura || task.target_only => 0,
        None => COUNT_LIMIT - 1,
    };
    first_broken([
        (sim.tick - state.first_tick + 1 < task.lifetime_ticks(), "its duration has run out"),
        (
            state.hits <= most_hits
                && task.max_hits.is_none_or(|most| state.hits < u64::from(most)),
            "it has made more hits than it can",
        ),
        (
            state.flight.is_some() == task.velocity.is_some(),
            "only and all projectiles have a flight",
        ),
        (is_there(state.caster) && is_there(state.target), "its caster or target is no unit"),
        (state.flight.is_some() || state.caster == task.query.caster, "it has lost its caster"),
        (state.target.is_some() || !(task.target_only || has_jumped), "it has lost its target"),
    ])
}

fn check_flight(state: &TaskState, flight: Flight) -> Result<(), &'static str> {
    let task = state.task();
    let has_range = match (flight.range_left, task.range) {
        (Some(left), Some(range)) => Fx::ZERO < left && left <= range,
        (left, range) => left == range,
    };
    first_broken([
        (check_vector("position", flight.pose.position()).is_ok(), "its flight is out of range"),
        (has_range, "the range left does not suit its range"),
        (flight.faction.is_some() == task.query.caster.is_some(), "its faction has no caster"),
    ])
}

fn check_mark(sim: &Sim, groups: &BTreeSet<u64>, mark: &Mark) -> Result<(), &'static str> {
    first_broken([
        ((1..=sim.tick).contains(&mark.tick), "its tick is 0 or in the future"),
        (sim.world.contains(mark.unit), "there is no such unit"),
    ])?;
    let state = match mark.owner {
        Owner::Group(group) => return first_broken([(groups.contains(&group), "it has no owner")]),
        Owner::Task(id) => sim.task(id).filter(|state| state.owner() == mark.owner),
    };
    let state = state.ok_or("it has no owner")?;
    let is_current = if state.task().aura {
        mark.tick == sim.tick
    } else {
        let age = sim.tick + 1 - mark.tick;
        state.hits > 0 && state.task().interval_ticks.is_none_or(|interval| age < interval)
    };
    first_broken([(mark.tick >= state.first_tick && is_current, "its task cannot have it now")])
}
