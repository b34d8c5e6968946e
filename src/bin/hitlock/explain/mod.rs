//! `hitlock explain`: the verdict on each unit, of a query or of a task in one tick.

mod print;
mod replay;
mod scene;

use std::fmt::Display;
use std::path::PathBuf;

use hitlock::{EndReason, Event, TaskId};

use crate::failure::Failure;
use crate::input::{self, Input};
use crate::output::Out;

#[derive(clap::Args)]
pub struct Args {
    /// A scene or a replay, or - for standard input
    file: PathBuf,
    /// Only this query
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// This task, in place of the queries. In a replay, also a task's id
    #[arg(long, value_name = "NAME", requires = "tick")]
    task: Option<String>,
    /// The tick in which to look at the task, or at a replay's queries
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Only this unit
    #[arg(long, value_name = "ID")]
    unit: Option<u64>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    match input::open(&args.file)? {
        Input::Scene(scene) => scene::explain(args, &scene, out),
        Input::Replay(replay) => replay::explain(args, *replay, out),
    }
}

fn idle(name: &str, tick: u64, why: impl Display) -> Failure {
    Failure::unusable(format!("task \"{name}\" does not act in tick {tick}: {why}"))
}

fn end_of(id: TaskId, events: &[Event]) -> Option<EndReason> {
    events.iter().find_map(|event| match *event {
        Event::End { task, reason, .. } if task == id => Some(reason),
        _ => None,
    })
}
