//! `hitlock explain`: the verdict on each unit, of a query or of a task in one tick.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use hitlock::scene::Scene;
use hitlock::{Decision, EndReason, Event, Explanation, Sim, TaskId, UnitId, Verdict};

use crate::failure::Failure;
use crate::input;
use crate::json::{self, Stream};
use crate::names::{self, Names};
use crate::output::{GOOD, Out, PLAIN, STRONG, brief, brief_point};
use crate::progress::Progress;
use crate::run::text::funnel_text;
use crate::table::Column::{Left, Right};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML or JSON scene, or - for standard input
    file: PathBuf,
    /// Only this query
    #[arg(long, value_name = "NAME", conflicts_with_all = ["task", "tick"])]
    query: Option<String>,
    /// This task, in place of the queries
    #[arg(long, value_name = "NAME", requires = "tick")]
    task: Option<String>,
    /// The tick in which to look at the task
    #[arg(long, value_name = "N", requires = "task")]
    tick: Option<u64>,
    /// Only this unit
    #[arg(long, value_name = "ID")]
    unit: Option<u64>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let scene = input::scene(&args.file)?;
    let mut printer = Printer::new(args, &scene);
    match args.task.as_deref().zip(args.tick) {
        Some((name, tick)) => printer.print(out, name, tick, &of_task(&scene, name, tick)?)?,
        None => queries(&scene, args.query.as_deref(), &mut printer, out)?,
    }
    Ok(printer.finish(out)?)
}

fn queries(
    scene: &Scene,
    name: Option<&str>,
    printer: &mut Printer<'_>,
    out: &mut Out,
) -> Result<(), Failure> {
    let all = scene.queries();
    let chosen =
        match name {
            Some(name) => std::slice::from_ref(scene.query(name).ok_or_else(|| {
                names::unknown("query", name, all.iter().map(|query| query.name()))
            })?),
            None if all.is_empty() && scene.tasks().len() > 0 => {
                return Err(Failure::unusable(
                    "the scene has only tasks: pick one with --task and --tick",
                ));
            }
            None => all,
        };
    for entry in chosen {
        printer.print(out, entry.name(), 0, &scene.world().explain_all(entry.query())?)?;
    }
    Ok(())
}

fn of_task(scene: &Scene, name: &str, tick: u64) -> Result<Explanation, Failure> {
    let unknown = || names::unknown("task", name, scene.tasks().map(|(_, task)| task.name()));
    let id = scene.task_id(name).ok_or_else(unknown)?;
    let idle = |why: String| {
        Failure::unusable(format!("task \"{name}\" does not act in tick {tick}: {why}"))
    };
    let start = scene.task(id).ok_or_else(unknown)?.start_tick();
    if tick < start {
        return Err(idle(format!("it starts in tick {start}")));
    }
    if tick > scene.ticks() {
        return Err(idle(format!("the scene ends with tick {}", scene.ticks())));
    }
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut progress = Progress::new(tick);
    for now in 1..=tick {
        if now < tick {
            sim.step(scene.commands(now), &mut events);
        } else if let Some(explanation) =
            sim.step_explained(scene.commands(now), &mut events, |_, _| Decision::Accept, id)
        {
            return Ok(explanation);
        }
        if let Some(reason) = end_of(id, &events) {
            return Err(idle(format!("it ended in tick {now} ({reason})")));
        }
        progress.set(now);
    }
    Err(idle("it is not running".into()))
}

fn end_of(id: TaskId, events: &[Event]) -> Option<EndReason> {
    events.iter().find_map(|event| match *event {
        Event::End { task, reason, .. } if task == id => Some(reason),
        _ => None,
    })
}

struct Printer<'a> {
    names: &'a dyn Names,
    unit: Option<UnitId>,
    is_json: bool,
    /// Opened with the first verdict, so that a failure before it prints nothing.
    stream: Option<Stream>,
}

impl<'a> Printer<'a> {
    fn new(args: &Args, names: &'a dyn Names) -> Self {
        Self { names, unit: args.unit.map(UnitId::new), is_json: args.json, stream: None }
    }

    /// A query's tick is 0.
    fn print(
        &mut self,
        out: &mut Out,
        name: &str,
        tick: u64,
        explanation: &Explanation,
    ) -> Result<(), Failure> {
        let verdicts = match self.unit {
            Some(id) => std::slice::from_ref(explanation.verdict(id).ok_or_else(|| {
                Failure::unusable(format!("there is no unit {id} in tick {tick}"))
            })?),
            None => explanation.verdicts(),
        };
        if self.is_json {
            let stream = self.stream(out)?;
            for verdict in verdicts {
                stream.entry(out, &json::verdict(name, tick, verdict))?;
            }
            return Ok(());
        }
        let title =
            if tick == 0 { format!("query {name}") } else { format!("task {name}, tick {tick}") };
        out.line(STRONG, format!("{title}: {}", funnel_text(explanation.funnel())))?;
        let mut verdicts: Vec<_> = verdicts.iter().collect();
        verdicts.sort_by_key(|verdict| (Reverse(verdict.stage()), verdict.gap()));
        print_verdicts(out, self.names, &verdicts)?;
        Ok(out.line(PLAIN, "")?)
    }

    fn stream(&mut self, out: &mut Out) -> io::Result<&mut Stream> {
        let is_new = self.stream.is_none();
        let stream = self.stream.get_or_insert_default();
        if is_new {
            stream.list(out, "verdicts")?;
        }
        Ok(stream)
    }

    fn finish(mut self, out: &mut Out) -> io::Result<()> {
        if self.is_json { self.stream(out)?.end(out) } else { Ok(()) }
    }
}

pub fn print_verdicts(out: &mut Out, names: &dyn Names, verdicts: &[&Verdict]) -> io::Result<()> {
    let row = |verdict: &&Verdict| {
        let cells = vec![
            format!("{} {verdict}", names.unit_label(verdict.unit())),
            verdict.stage().to_string(),
            verdict.reason().map(|reason| reason.to_string()).unwrap_or_default(),
            verdict.gap().map(brief).unwrap_or_default(),
            brief(verdict.distance()),
            format!("{}°", brief(verdict.angle().degrees())),
            brief_point(verdict.local()),
        ];
        (if verdict.is_hit() { GOOD } else { PLAIN }, cells)
    };
    let columns = [
        Left("verdict"),
        Left("stage"),
        Left("reason"),
        Right("gap"),
        Right("distance"),
        Right("angle"),
        Left("local"),
    ];
    Table::print(out, &columns, verdicts.iter().map(row))
}
