//! `hitlock repro`: one hit or miss of a replay, as a small scene.
//!
//! For a task, a few drafts are made of the moment. The first that gives the replay's verdict when
//! it is run is then shrunk, for as long as it still does.

mod draft;
mod moment;
mod naming;
mod query;
mod remake;
mod shrink;

use std::io::Write;
use std::path::PathBuf;

use hitlock::replay::Labels;
use hitlock::scene::Scene;
use hitlock::{Reason, UnitId, Verdict};

use self::draft::Draft;
use self::moment::Moment;
use self::query::Dispute;
use crate::failure::Failure;
use crate::names::Names;
use crate::output::{self, Out, WARNING, printable};
use crate::seek::{self, Stop};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or - for standard input
    replay: PathBuf,
    /// The task, by its name or id
    #[arg(long, value_name = "NAME", required_unless_present = "query")]
    task: Option<String>,
    /// A recorded query in place of a task, by its name or as query-N for the Nth of its tick
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// The tick of the hit or miss
    #[arg(long, value_name = "N")]
    tick: u64,
    /// The unit that was hit or missed
    #[arg(long, value_name = "ID")]
    unit: u64,
    /// Print the scene as JSON in place of TOML
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let (replay, unit) = (super::open(&args.replay)?, UnitId::new(args.unit));
    let (tick, first) = (args.tick, replay.start().tick() + 1);
    if args.task.is_some() && replay.is_world_only() {
        return Err(Failure::unusable(
            "the replay is of a world alone and has no tasks: try --query",
        ));
    }
    if args.task.is_some() && tick < first {
        return Err(Failure::unusable(format!(
            "no task acts in tick {tick}: the first step is tick {first}"
        )));
    }
    seek::at_tick(&args.replay, replay, Some(tick), |stop| match (&args.task, &args.query) {
        (Some(name), _) => args.of_task(&Moment::find(stop, name, unit)?, out),
        (None, name) => args.of_query(
            &Dispute::find(&stop, name.as_deref().unwrap_or_default(), unit)?,
            &stop,
            out,
        ),
    })
}

impl Args {
    fn of_task(&self, moment: &Moment, out: &mut Out) -> Result<(), Failure> {
        let mut drafts = Draft::all(moment).into_iter().filter(|draft| draft.holds(moment));
        let text = drafts.find_map(|draft| {
            let scene = shrink::shrink(draft, moment).to_named_scene(moment)?;
            self.checked_text(&scene, |read| moment.recurs_in(read))
        });
        if text.is_some() && moment.verdict.reason() == Some(Reason::Declined) {
            let note =
                "the game's handler declined this hit; a scene has no handler, so there it lands";
            output::message(WARNING, "note", note);
        }
        self.print(text, &moment.labels.task_label(moment.id), &moment.verdict, &moment.labels, out)
    }

    fn of_query(&self, dispute: &Dispute, stop: &Stop, out: &mut Out) -> Result<(), Failure> {
        let text = self.checked_text(&dispute.to_scene(stop)?, |read| dispute.recurs_in(read));
        self.print(text, &dispute.name, &dispute.verdict, &stop.labels, out)
    }

    /// What is checked is the very text that is printed.
    fn checked_text(&self, scene: &Scene, holds: impl Fn(&Scene) -> bool) -> Option<String> {
        let text = if self.json { scene.to_json() } else { scene.to_toml() };
        holds(&Scene::parse(&text).ok()?).then_some(text)
    }

    fn print(
        &self,
        text: Option<String>,
        name: &str,
        verdict: &Verdict,
        labels: &Labels,
        out: &mut Out,
    ) -> Result<(), Failure> {
        let text = text.ok_or_else(|| {
            Failure::unusable(format!("no scene was found that gives this verdict ({verdict})"))
        })?;
        if !self.json {
            let unit = labels.unit_label(verdict.unit());
            let heading = format!("# {name}, tick {} of the replay: {unit} {verdict}", self.tick);
            writeln!(out, "{}", printable(&heading))?;
        }
        Ok(out.write_all(text.as_bytes())?)
    }
}
