//! `run --record`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlock::debug::tools::labels_of;
use hitlock::replay::{self, Level, Options, Recorder};
use hitlock::scene::Scene;
use hitlock::{Command, Event, Hits, Sim};

use crate::failure::Failure;
use crate::save::FileKind;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also write a replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// How much state the replay stores [default: keyframes]
    #[arg(long, value_name = "LEVEL", requires = "record", ignore_case = true, value_parser = level())]
    record_level: Option<Level>,
}

fn level() -> impl TypedValueParser<Value = Level> {
    let words = PossibleValuesParser::new(Level::ALL.iter().map(|level| level.as_str()));
    words.try_map(|word| word.to_ascii_lowercase().parse::<Level>())
}

pub struct Recording<'a> {
    path: &'a Path,
    recorder: Recorder,
}

impl<'a> Recording<'a> {
    /// Records tick 0 with its queries, if a recording is asked for.
    pub fn begin(args: &'a Args, scene: &Scene, sim: &Sim) -> Result<Option<Self>, Failure> {
        let Some(path) = args.record.as_deref() else { return Ok(None) };
        FileKind::Replay.check_place(path)?;
        let options = Options::new()
            .with_level(args.record_level.unwrap_or_default())
            .with_content(scene.content())
            .with_labels(labels_of(scene));
        let mut recorder =
            Recorder::create(path, sim, options).map_err(|error| failure(path, &error))?;
        let mut hits = Hits::new();
        for entry in scene.queries() {
            recorder.named_query(entry.name(), sim, entry.query(), &mut hits)?;
        }
        Ok(Some(Self { path, recorder }))
    }

    pub fn step(
        &mut self,
        sim: &mut Sim,
        commands: &[Command],
        events: &mut Vec<Event>,
    ) -> Result<(), Failure> {
        self.recorder.step(sim, commands, events).map_err(|error| failure(self.path, &error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.recorder.finish().map(drop).map_err(|error| failure(self.path, &error))
    }
}

pub fn failure(path: &Path, error: &replay::Error) -> Failure {
    Failure::unusable(format!("cannot record to {}: {error}", path.display()))
}
