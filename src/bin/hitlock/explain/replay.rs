//! Explanations from a replay, which is played as far as the tick.

use std::collections::BTreeSet;

use hitlock::replay::{Labels, Tick};
use hitlock::{Command, Sim, TaskId, TaskState};

use super::print::Printer;
use super::{Args, end_of, idle};
use crate::failure::Failure;
use crate::input::{self, Replay};
use crate::names::{self, Names};
use crate::output::{self, Out, WARNING};
use crate::progress::Progress;

/// A tick, and the simulation just before it.
struct Moment {
    tick: Tick,
    before: Sim,
}

pub fn explain(args: &Args, mut replay: Replay, out: &mut Out) -> Result<(), Failure> {
    let moment = reach(args, &mut replay)?;
    moment.warn_of_desync(replay.is_world_only());
    let mut printer = Printer::new(args, replay.labels());
    match &args.task {
        Some(name) => moment.task(name, replay.labels(), &mut printer, out)?,
        None => moment.queries(args.query.as_deref(), &mut printer, out)?,
    }
    Ok(printer.finish(out)?)
}

/// Plays up to the tick that is asked for, which by default is the first.
fn reach(args: &Args, replay: &mut Replay) -> Result<Moment, Failure> {
    let (mut sim, mut events) = (replay.start(), Vec::new());
    let (first, wanted) = (sim.tick(), args.tick.unwrap_or(sim.tick()));
    let absent = |why| input::unusable(&args.file, format!("there is no tick {wanted}: {why}"));
    if wanted < first {
        return Err(absent(format!("the replay starts at tick {first}")));
    }
    let (mut progress, mut last) = (Progress::new(wanted), first);
    for tick in replay {
        let tick = tick.map_err(|error| input::unusable(&args.file, error))?;
        last = tick.number();
        if last == wanted {
            return Ok(Moment { tick, before: sim });
        }
        tick.play(&mut sim, &mut events);
        progress.set(last);
    }
    Err(absent(format!("the replay ends with tick {last}")))
}

impl Moment {
    /// The verdicts are this machine's, so say if the recording machine had another state.
    fn warn_of_desync(&self, is_world_only: bool) {
        let mut sim = self.before.clone();
        self.tick.play(&mut sim, &mut Vec::new());
        let checksum = if is_world_only { sim.world().checksum() } else { sim.checksum() };
        if checksum != self.tick.checksum() {
            let text = "this tick does not play as it was recorded: see `hitlock verify`";
            output::message(WARNING, "warning", text);
        }
    }

    fn task(
        mut self,
        name: &str,
        labels: &Labels,
        printer: &mut Printer<'_>,
        out: &mut Out,
    ) -> Result<(), Failure> {
        let (id, number, mut events) =
            (self.task_id(name, labels)?, self.tick.number(), Vec::new());
        if let Some(explanation) = self.tick.explain_task(&mut self.before, &mut events, id) {
            return printer.print(out, "task", &labels.task_label(id), number, &explanation);
        }
        let why = match (end_of(id, &events), self.before.task(id)) {
            (Some(reason), _) => format!("it ended in tick {number} ({reason})"),
            (None, Some(waiting)) => format!("it starts in tick {}", waiting.first_tick()),
            (None, None) => "it is not running".into(),
        };
        Err(idle(name, number, why))
    }

    /// By name, or else by id. Of the many tasks that can share a name, the one in this tick.
    fn task_id(&self, name: &str, labels: &Labels) -> Result<TaskId, Failure> {
        let started = self.tick.commands().iter().filter_map(Command::task_id);
        let present: BTreeSet<_> = self.before.tasks().map(TaskState::id).chain(started).collect();
        let named: Vec<_> =
            present.into_iter().filter(|&id| labels.task(id) == Some(name)).collect();
        match named[..] {
            [id] => Ok(id),
            [] if labels.tasks().any(|(_, other)| other == name) => {
                Err(idle(name, self.tick.number(), "it is not running"))
            }
            [] => {
                name.strip_prefix("task-").unwrap_or(name).parse().map(TaskId::new).map_err(|_| {
                    let known: BTreeSet<_> = labels.tasks().map(|(_, name)| name).collect();
                    names::unknown("task", name, known.into_iter())
                })
            }
            [first, second, ..] => Err(Failure::unusable(format!(
                "{} tasks are named \"{name}\" in this tick: give an id, such as {first} or {second}",
                named.len()
            ))),
        }
    }

    fn queries(
        &self,
        wanted: Option<&str>,
        printer: &mut Printer<'_>,
        out: &mut Out,
    ) -> Result<(), Failure> {
        let (queries, number) = (self.tick.queries(), self.tick.number());
        let names: Vec<_> = (1..)
            .zip(queries)
            .map(|(count, query)| {
                query.name().map_or_else(|| format!("query-{count}"), String::from)
            })
            .collect();
        if names.is_empty() {
            let hint = "pick another with --tick, or a task with --task";
            return Err(Failure::unusable(format!("tick {number} has no queries: {hint}")));
        }
        if let Some(wanted) = wanted.filter(|wanted| names.iter().all(|name| name != wanted)) {
            return Err(names::unknown("query", wanted, names.iter().map(String::as_str)));
        }
        let is_wanted = |(_, name): &(usize, &String)| wanted.is_none_or(|wanted| wanted == *name);
        for (place, name) in names.iter().enumerate().filter(is_wanted) {
            match self.tick.explain_query(&mut self.before.clone(), &mut Vec::new(), place) {
                Some(explanation) => printer.print(out, "query", name, number, &explanation)?,
                None => {
                    output::message(WARNING, "warning", &format!("query \"{name}\" was refused"))
                }
            }
        }
        Ok(())
    }
}
