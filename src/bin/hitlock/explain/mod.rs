//! `hitlock explain`: the verdict on each unit, of a query or of a task, and what a unit's move met.

mod print;
mod whole_life;

use std::path::PathBuf;

use hitlock::UnitId;
use hitlock::debug::tools::Timeline;
use hitlock::debug::{Moment, Subject};

use self::print::Printer;
use crate::failure::Failure;
use crate::names::Names;
use crate::output::{self, Out};
use crate::{input, moves, subject};

#[derive(clap::Args)]
pub struct Args {
    /// A scene or a replay, or - for standard input
    file: PathBuf,
    /// Only this query
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// This task, by its name or id, in place of the queries. Without --tick, its whole life
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// The tick in which to look at the task, or at a replay's queries
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Only this unit. With --tick, also what its move met
    #[arg(long, value_name = "ID")]
    unit: Option<u64>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    if let (Some(name), None) = (&args.task, args.tick) {
        return whole_life::run(args, name, out);
    }
    input::at_tick(&args.file, args.tick, |timeline, moment| {
        let mut printer = Printer::new(args, moment);
        let is_open = args.task.is_none() && args.query.is_none();
        let course = args.unit.and_then(|id| moment.course(UnitId::new(id)));
        let is_of_move = is_open && moment.queries().is_empty() && course.is_some();
        if let Some(name) = &args.task {
            let (id, look) = subject::task(timeline, moment, name)?;
            let name = moment.labels().task_label(id);
            printer.print(out, "task", &name, &look)?;
        } else if !is_of_move {
            queries(args, timeline, moment, &mut printer, out)?;
        }
        Ok(printer.finish(out, course.filter(|course| is_of_move || moves::is_hindered(course)))?)
    })
}

fn queries(
    args: &Args,
    timeline: &Timeline,
    moment: &Moment,
    printer: &mut Printer<'_>,
    out: &mut Out,
) -> Result<(), Failure> {
    let refusal = |why: &str| Err(Failure::unusable(why));
    let places = match (&args.query, timeline.scene(), moment.queries().len()) {
        (None, _, 0) if args.unit.is_some_and(|id| moment.unit(UnitId::new(id)).is_none()) => {
            return Err(printer.no_unit());
        }
        (_, Some(_), _) if moment.tick() > 0 => {
            return refusal("a scene's queries run on tick 0: add --task, or --unit for a move");
        }
        (Some(name), ..) => subject::queries(moment, name)?,
        (None, Some(scene), 0) if scene.tasks().len() > 0 => {
            return refusal("the scene has only tasks: pick one with --task");
        }
        (None, None, 0) => return Err(subject::no_queries(moment.tick())),
        (None, _, count) => (0..count).collect(),
    };
    for place in places {
        let (name, look) =
            (moment.queries()[place].name(), moment.look(Some(Subject::Query(place))));
        match look.explanation() {
            Some(_) => printer.print(out, "query", name, &look)?,
            None => output::warn(format!("query \"{name}\" was refused")),
        }
    }
    Ok(())
}
