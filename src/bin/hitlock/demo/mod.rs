//! `hitlock demo`: a battle of a thousand units for a gate, in brief.

mod field;
mod fight;
mod roster;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hitlock::debug::tools::labels_of;
use hitlock::replay::{self, Options, Recorder};
use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Decision, Event, Explanation, GameFields, Hits, Sim, TaskId, Verdict};

use self::field::{ARMY, SIDES};
use self::fight::HitPoints;
use self::roster::{ABILITIES, TICKS_PER_SECOND, WALL};
use crate::failure::Failure;
use crate::names::Names;
use crate::output::{FAINT, GOOD, Out, PLAIN, STRONG, count};
use crate::run::record::failure;
use crate::run::text::funnel_text;
use crate::save::FileKind;
use crate::table::Column::{Left, Right};
use crate::table::Table;

/// The task and tick that the demo explains.
const WATCHED: (&str, u64) = ("west-whirl", 37);

#[derive(clap::Args)]
pub struct Args {
    /// Print the fight as a scene file, in place of running it
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "toml", ignore_case = true)]
    scene: Option<Format>,
    /// Another seed gives another fight
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Also write a replay to this file, with each unit's hit points
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Toml,
    Json,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    args.record.iter().try_for_each(|path| FileKind::Replay.check_place(path))?;
    let (scene, hit_points) = &fight::scene(args.seed)?;
    match args.scene {
        Some(Format::Toml) => return Ok(out.write_all(scene.to_toml().as_bytes())?),
        Some(Format::Json) => return Ok(out.write_all(scene.to_json().as_bytes())?),
        None => {}
    }
    if let Some(path) = &args.record {
        record(path, scene, hit_points.clone()).map_err(|error| failure(path, &error))?;
    }
    let ticks = scene.ticks();
    out.line(
        PLAIN,
        format!("Two armies of {ARMY} fight for the gate in a wall, for {ticks} ticks."),
    )?;
    for entry in scene.queries() {
        print_query(out, scene, entry)?;
    }
    let summary = Summary::of(scene);
    summary.print(out, scene)?;
    if let Some(explanation) = &summary.watched {
        let hits = explanation.verdicts().iter().filter(|verdict| verdict.is_hit());
        let title = format!("task {}, tick {}", WATCHED.0, WATCHED.1);
        print_explained(out, scene, &title, explanation, hits)?;
    }
    out.line(PLAIN, "")?;
    out.line(PLAIN, format!("checksum {:016x}, the same on every machine", summary.checksum))?;
    let next = "hitlock demo --scene > fight.toml, then hitlock run, explain or view fight.toml";
    Ok(out.line(FAINT, format!("Next: {next}"))?)
}

fn record(path: &Path, scene: &Scene, mut hit_points: HitPoints) -> Result<(), replay::Error> {
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut recorder = Recorder::create(path, &sim, Options::new().with_labels(labels_of(scene)))?;
    let mut fields = GameFields::new();
    for tick in 0..=scene.ticks() {
        if tick > 0 {
            recorder.step(&mut sim, scene.commands(tick), &mut events)?;
        }
        hit_points.take_hits(&events);
        fields.clear();
        hit_points.report(&mut fields);
        recorder.end_tick_with(None, &fields)?;
    }
    recorder.finish().map(drop)
}

fn print_query(out: &mut Out, scene: &Scene, entry: &SceneQuery) -> Result<(), Failure> {
    let mut hits = Hits::new();
    scene.world().query(entry.query(), &mut hits)?;
    let explanation = scene.world().explain_all(entry.query())?;
    let hits = hits.ids().filter_map(|id| explanation.verdict(id));
    Ok(print_explained(out, scene, &format!("query {}", entry.name()), &explanation, hits)?)
}

/// The funnel, the first hits, and the closest miss for each of a few reasons.
fn print_explained<'a>(
    out: &mut Out,
    scene: &Scene,
    title: &str,
    explanation: &Explanation,
    mut hits: impl Iterator<Item = &'a Verdict>,
) -> io::Result<()> {
    let sentence = |verdict: &Verdict| format!("  {} {verdict}", scene.unit_label(verdict.unit()));
    out.line(PLAIN, "")?;
    out.line(STRONG, format!("{title}: {}", funnel_text(explanation.funnel())))?;
    hits.by_ref().take(3).try_for_each(|hit| out.line(GOOD, sentence(hit)))?;
    match hits.count() {
        0 => {}
        more => out.line(GOOD, format!("  and {}", count(more as u64, "more hit")))?,
    }
    let mut misses: Vec<_> = explanation.verdicts().iter().filter(|v| !v.is_hit()).collect();
    misses.sort_by_key(|miss| {
        (miss.reason().map(|reason| reason.as_str()), Reverse(miss.stage()), miss.gap())
    });
    misses.dedup_by_key(|miss| miss.reason());
    misses.sort_by_key(|miss| (Reverse(miss.stage()), miss.gap()));
    misses.iter().take(3).try_for_each(|miss| out.line(PLAIN, sentence(miss)))
}

/// A task's hits or enters, and how it ended.
#[derive(Default)]
struct TaskOutcome {
    hits: u64,
    end: Option<String>,
}

/// The fight, summed up.
#[derive(Default)]
struct Summary {
    /// A row for each second.
    seconds: Vec<Vec<String>>,
    outcomes: BTreeMap<TaskId, TaskOutcome>,
    watched: Option<Explanation>,
    checksum: u64,
}

impl Summary {
    const KINDS: [&str; 4] = ["hit", "enter", "exit", "end"];

    fn of(scene: &Scene) -> Self {
        let (mut summary, mut sim, mut events) =
            (Self::default(), Sim::new(scene.world().clone()), Vec::new());
        let mut counts = [0_usize; Self::KINDS.len()];
        for tick in 1..=scene.ticks() {
            let commands = scene.commands(tick);
            match scene.task_id(WATCHED.0).filter(|_| tick == WATCHED.1) {
                Some(id) => {
                    summary.watched =
                        sim.step_explained(commands, &mut events, |_, _| Decision::Accept, id);
                }
                None => sim.step(commands, &mut events),
            }
            events.iter().for_each(|event| summary.note(tick, event));
            for (count, kind) in counts.iter_mut().zip(Self::KINDS) {
                *count += events.iter().filter(|event| event.kind() == kind).count();
            }
            if tick.is_multiple_of(TICKS_PER_SECOND) {
                summary.seconds.push(second(&sim, &std::mem::take(&mut counts)));
            }
        }
        Self { checksum: sim.checksum(), ..summary }
    }

    fn note(&mut self, tick: u64, event: &Event) {
        let Some(task) = event.task() else { return };
        let outcome = self.outcomes.entry(task).or_default();
        match event {
            Event::Hit(_) | Event::Enter(_) => outcome.hits += 1,
            Event::End { reason, .. } => outcome.end = Some(format!("in tick {tick}: {reason}")),
            _ => {}
        }
    }

    fn print(&self, out: &mut Out, scene: &Scene) -> io::Result<()> {
        out.line(PLAIN, "")?;
        out.line(STRONG, format!("events of {}", count(scene.tasks().len() as u64, "task")))?;
        let titles = ["ticks", "hits", "enters", "exits", "ends", "west alive", "east alive"];
        Table::print(out, &titles.map(Right), self.seconds.iter().map(|row| (PLAIN, row.clone())))?;
        out.line(PLAIN, "")?;
        let rows = (0..ABILITIES.len()).filter_map(|ability| {
            let id = scene.task_id(&fight::ability_name(0, ability))?;
            let (task, outcome) = (scene.task(id)?, self.outcomes.get(&id)?);
            let end = outcome.end.clone().unwrap_or_else(|| "not yet".into());
            let cells =
                [task.name().into(), task.start_tick().to_string(), outcome.hits.to_string(), end];
            Some((PLAIN, cells.into()))
        });
        Table::print(
            out,
            &[Left("ability"), Right("start"), Right("hits or enters"), Left("ended")],
            rows,
        )
    }
}

fn second(sim: &Sim, counts: &[usize]) -> Vec<String> {
    let mut alive = [0_usize; SIDES.len()];
    for (_, unit) in sim.world().units().filter(|(_, unit)| unit.is_alive() && unit.tags() != WALL)
    {
        alive[usize::from(unit.faction().get())] += 1;
    }
    let ticks = format!("{} to {}", sim.tick() + 1 - TICKS_PER_SECOND, sim.tick());
    [ticks].into_iter().chain(counts.iter().chain(&alive).map(usize::to_string)).collect()
}
