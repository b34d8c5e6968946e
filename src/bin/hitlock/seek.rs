//! Finding one tick of a replay, and a task in it.

use std::collections::BTreeSet;
use std::path::Path;

use hitlock::replay::{Labels, Tick};
use hitlock::{Command, Sim, TaskId, TaskState};

use crate::failure::Failure;
use crate::input::{self, Replay};
use crate::names::{self, Names};
use crate::output::{self, WARNING};
use crate::progress::Progress;

/// A tick, with the simulation just before it and the names known by then.
pub struct Stop {
    pub tick: Tick,
    pub before: Sim,
    pub labels: Labels,
}

/// Plays up to a tick, by default the first, and gives it to `action`. The rest is read after
/// that: the whole ticks of a broken replay are usable, but it never passes for a sound one.
pub fn at_tick(
    path: &Path,
    mut replay: Replay,
    wanted: Option<u64>,
    action: impl FnOnce(Stop) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (before, tick) = play_up_to(path, &mut replay, wanted)?;
    let stop = Stop { tick, before, labels: replay.labels().clone() };
    stop.warn_of_desync(replay.is_world_only());
    action(stop)?;
    replay.try_for_each(|tick| tick.map(drop)).map_err(|error| input::unusable(path, error))
}

fn play_up_to(
    path: &Path,
    replay: &mut Replay,
    wanted: Option<u64>,
) -> Result<(Sim, Tick), Failure> {
    let (mut sim, mut events) = (replay.start(), Vec::new());
    let (first, wanted) = (sim.tick(), wanted.unwrap_or(sim.tick()));
    let absent = |why| input::unusable(path, format!("there is no tick {wanted}: {why}"));
    if wanted < first {
        return Err(absent(format!("the replay starts at tick {first}")));
    }
    let (mut progress, mut last) = (Progress::new(wanted), first);
    for tick in replay {
        let tick = tick.map_err(|error| input::unusable(path, error))?;
        last = tick.number();
        if last == wanted {
            return Ok((sim, tick));
        }
        tick.play(&mut sim, &mut events);
        progress.set(last);
    }
    Err(absent(format!("the replay ends with tick {last}")))
}

impl Stop {
    /// Verdicts are this machine's, so say if the recording machine had another state.
    fn warn_of_desync(&self, is_world_only: bool) {
        let mut sim = self.before.clone();
        self.tick.play(&mut sim, &mut Vec::new());
        let checksum = if is_world_only { sim.world().checksum() } else { sim.checksum() };
        if checksum != self.tick.checksum() {
            let text =
                "this machine has desynced from the replay by this tick: see `hitlock verify`";
            output::message(WARNING, "warning", text);
        }
    }

    /// The places and labels of this tick's queries, of which there is at least one: all of them,
    /// those with this name, which many can share, or else the Nth for `query-N`.
    pub fn queries_named(&self, name: Option<&str>) -> Result<Vec<(usize, String)>, Failure> {
        let queries = self.tick.queries().iter().enumerate();
        let all: Vec<_> =
            queries.map(|(place, own)| (place, names::query_label(own, place))).collect();
        if all.is_empty() {
            let (number, hint) =
                (self.tick.number(), "pick another with --tick, or a task with --task");
            return Err(Failure::unusable(format!("tick {number} has no queries: {hint}")));
        }
        let Some(name) = name else { return Ok(all) };
        let mut named: Vec<_> = all.iter().filter(|(_, own)| own == name).cloned().collect();
        if named.is_empty() {
            named.extend(
                all.iter().find(|(place, _)| name == names::query_by_place(*place)).cloned(),
            );
        }
        if named.is_empty() {
            let known: BTreeSet<_> = all.iter().map(|(_, own)| own.as_str()).collect();
            return Err(names::unknown("query", name, known.into_iter()));
        }
        Ok(named)
    }

    /// The tasks in this tick that have this name, which many can share; or else the one with this id.
    pub fn tasks_named(&self, name: &str) -> Result<Vec<TaskId>, Failure> {
        let Self { tick, before, labels } = self;
        let started = tick.commands().iter().filter_map(Command::task_id);
        let present: BTreeSet<_> = before.tasks().map(TaskState::id).chain(started).collect();
        if labels.tasks().any(|(_, own)| own == name) {
            return Ok(present.into_iter().filter(|&id| labels.task(id) == Some(name)).collect());
        }
        if let Ok(number) = name.strip_prefix("task-").unwrap_or(name).parse() {
            return Ok(vec![TaskId::new(number)]);
        }
        let ids = present.into_iter().chain(labels.tasks().map(|(id, _)| id));
        let known: BTreeSet<String> = ids.map(|id| labels.task_label(id)).collect();
        Err(names::unknown("task", name, known.iter().map(String::as_str)))
    }
}
