//! Explanations from a scene.

use hitlock::scene::Scene;
use hitlock::{Decision, Explanation, Sim};

use super::print::Printer;
use super::{Args, end_of, idle};
use crate::failure::Failure;
use crate::names;
use crate::output::Out;
use crate::progress::Progress;

pub fn explain(args: &Args, scene: &Scene, out: &mut Out) -> Result<(), Failure> {
    let mut printer = Printer::new(args, scene);
    match (args.task.as_deref(), args.tick.unwrap_or(0)) {
        (Some(name), tick) => {
            printer.print(out, "task", name, tick, &of_task(scene, name, tick)?)?
        }
        (None, 0) => queries(scene, args.query.as_deref(), &mut printer, out)?,
        (None, _) => return Err(Failure::unusable("a scene's queries run on tick 0: add --task")),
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
        printer.print(out, "query", entry.name(), 0, &scene.world().explain_all(entry.query())?)?;
    }
    Ok(())
}

fn of_task(scene: &Scene, name: &str, tick: u64) -> Result<Explanation, Failure> {
    let unknown = || names::unknown("task", name, scene.tasks().map(|(_, task)| task.name()));
    let id = scene.task_id(name).ok_or_else(unknown)?;
    let idle = |why: String| idle(name, tick, why);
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
