//! `hitlock repro`: one hit or miss of a replay, as a scene of one tick.
//!
//! A few drafts are made of the moment. The first that gives the replay's verdict when it is run
//! is then shrunk, for as long as it still does.

mod draft;
mod moment;
mod remake;
mod shrink;

use std::io::{self, Write};
use std::path::PathBuf;

use hitlock::scene::Scene;
use hitlock::{Reason, UnitId};

use self::draft::Draft;
use self::moment::Moment;
use crate::failure::Failure;
use crate::names::Names;
use crate::output::{self, Out, WARNING, printable};
use crate::seek;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or - for standard input
    replay: PathBuf,
    /// The task, by its name or id
    #[arg(long, value_name = "NAME")]
    task: String,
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
    let replay = super::open(&args.replay)?;
    if replay.is_world_only() {
        return Err(Failure::unusable("the replay has no tasks: it is of a world alone"));
    }
    let (tick, first) = (args.tick, replay.start().tick() + 1);
    if tick < first {
        return Err(Failure::unusable(format!(
            "no task acts in tick {tick}: the first step is tick {first}"
        )));
    }
    seek::at_tick(&args.replay, replay, Some(tick), |stop| {
        print(args, Moment::find(stop, &args.task, UnitId::new(args.unit))?, out)
    })
}

fn print(args: &Args, moment: Moment, out: &mut Out) -> Result<(), Failure> {
    let mut drafts = Draft::all(&moment).into_iter().filter(|draft| draft.holds(&moment));
    let text = drafts.find_map(|draft| {
        let scene = shrink::shrink(draft, &moment).to_named_scene(&moment)?;
        let text = if args.json { scene.to_json() } else { scene.to_toml() };
        // What is checked is the very text that is printed.
        moment.recurs_in(&Scene::parse(&text).ok()?).then_some(text)
    });
    let text = text.ok_or_else(|| {
        let verdict = &moment.verdict;
        Failure::unusable(format!("no scene was found that gives this verdict ({verdict})"))
    })?;
    if moment.verdict.reason() == Some(Reason::Declined) {
        let note =
            "the game's handler declined this hit; a scene has no handler, so there it lands";
        output::message(WARNING, "note", note);
    }
    if !args.json {
        heading(out, &moment)?;
    }
    Ok(out.write_all(text.as_bytes())?)
}

fn heading(out: &mut Out, moment: &Moment) -> io::Result<()> {
    let Moment { labels, verdict, .. } = moment;
    let (task, unit) = (labels.task_label(moment.id), labels.unit_label(verdict.unit()));
    let text = format!("# {task}, tick {} of the replay: {unit} {verdict}", moment.tick.number());
    writeln!(out, "{}", printable(&text))
}
