//! `hitlock repro`: one hit, miss or move of a replay, as a small scene.

use std::io::Write;
use std::path::PathBuf;

use hitlock::debug::tools::Timeline;
use hitlock::debug::{Moment, Subject};
use hitlock::{Reason, UnitId};

use crate::failure::Failure;
use crate::names::Names;
use crate::output::{self, Out, WARNING, printable};
use crate::{input, moves, subject};

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a scene, or - for standard input
    replay: PathBuf,
    /// The task, by its name or id
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// A recorded query in place of a task, by its name or as query-N for the Nth of its tick
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// The tick of the hit or miss
    #[arg(long, value_name = "N")]
    tick: u64,
    /// The unit that was hit or missed. Without --task or --query, its move is reproduced
    #[arg(long, value_name = "ID")]
    unit: u64,
    /// Print the scene as JSON in place of TOML
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    input::at_tick(&args.replay, Some(args.tick), |timeline, moment| {
        let (unit, names) = (UnitId::new(args.unit), moment);
        let (name, subject) = args.subject(timeline, moment)?.unzip();
        let scene = timeline.repro(moment, subject, unit)?;
        let look = moment.look(subject);
        let what = match look.verdict(unit) {
            Some(verdict) => names.sentence(verdict, &look),
            None => {
                moment.course(unit).map(|it| moves::sentence(unit, &it, names)).unwrap_or_default()
            }
        };
        if let Some(reason @ (Reason::Declined | Reason::Dodged | Reason::Stopped)) =
            look.verdict(unit).and_then(|verdict| verdict.reason())
        {
            let note = format!(
                "the game's handler {reason} this hit; a scene has no handler, so there it lands"
            );
            output::message(WARNING, "note", &note);
        }
        if args.json {
            return Ok(out.write_all(scene.to_json().as_bytes())?);
        }
        let (name, unit) =
            (name.map(|name| name + ", ").unwrap_or_default(), names.unit_label(unit));
        let source = if timeline.scene().is_some() { "scene" } else { "replay" };
        let heading = format!("# {name}tick {} of the {source}: {unit} {what}", args.tick);
        Ok(write!(out, "{}\n{}", printable(&heading), scene.to_toml())?)
    })
}

impl Args {
    /// With its name. `None` for the unit's move.
    fn subject(
        &self,
        timeline: &Timeline,
        moment: &Moment,
    ) -> Result<Option<(String, Subject)>, Failure> {
        let (tick, first) = (self.tick, timeline.first_tick());
        if let Some(name) = &self.query {
            let place = subject::query(moment, name)?;
            return Ok(Some((moment.queries()[place].name().into(), Subject::Query(place))));
        }
        if tick == first {
            let first = first + 1;
            return Err(Failure::unusable(format!(
                "nothing acts or moves in tick {tick}: the first step is tick {first}"
            )));
        }
        if !moment.has_step() {
            return Err(Failure::unusable(
                "the replay is of a world alone, with no --task and no moves: try --query",
            ));
        }
        let Some(name) = &self.task else { return Ok(None) };
        let (id, _) = subject::task(timeline, moment, name)?;
        Ok(Some((moment.labels().task_label(id), Subject::Task(id))))
    }
}
