//! `hitlock run`: a scene's queries, then its ticks.

mod expect;
pub mod record;
mod report;
pub mod text;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use hitlock::debug::tools::Funnels;
use hitlock::scene::Scene;
use hitlock::{Command, Event, Hits, Sim, SyncError, SyncTest};

use self::expect::Checks;
use self::record::Recording;
use self::report::{JsonReport, Outcome, Report};
use self::text::TextReport;
use crate::failure::Failure;
use crate::input;
use crate::output::{self, BAD, Out, count};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML or JSON scene, or - for standard input
    scene: PathBuf,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// At every tick, roll back N ticks, play them again and compare
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    sync_test: Option<u16>,
    #[command(flatten)]
    record: record::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let scene = &input::scene(&args.scene)?;
    warn_of_late_tasks(scene);
    scene.warnings().iter().for_each(output::warn);
    let report: Box<dyn Report> =
        if args.json { Box::new(JsonReport::new(scene)) } else { Box::new(TextReport::new(scene)) };
    let sync_depth = args.sync_test.filter(|&depth| depth > 0);
    let mut sim = Sim::new(scene.world().clone());
    let recording = Recording::begin(&args.record, scene, &sim)?;
    let sync_test = SyncTest::new(sync_depth.map_or(0, usize::from));
    let mut run =
        Run { scene, report, checks: Checks::new(scene), sync_depth, sync_test, recording };
    run.queries(out)?;
    let desync = run.ticks(&mut sim, out)?;
    run.recording.take().map_or(Ok(()), Recording::finish)?;
    run.finish(&sim, desync, out)
}

/// Leaving out `ticks` is an easy slip, and would otherwise go unnoticed.
fn warn_of_late_tasks(scene: &Scene) {
    let late = scene.tasks().filter(|(_, task)| task.start_tick() > scene.ticks()).count() as u64;
    if late > 0 {
        let (tasks, ticks) = (count(late, "task"), scene.ticks());
        output::warn(format!("{tasks} will not start, as `ticks` is {ticks}"));
    }
}

struct Run<'a> {
    scene: &'a Scene,
    report: Box<dyn Report + 'a>,
    checks: Checks<'a>,
    sync_depth: Option<u16>,
    sync_test: SyncTest<(), &'a [Command]>,
    recording: Option<Recording<'a>>,
}

impl Run<'_> {
    fn queries(&mut self, out: &mut Out) -> Result<(), Failure> {
        self.report.begin(out, "queries")?;
        let (mut hits, mut funnels) = (Hits::new(), None);
        for entry in self.scene.queries() {
            let funnels = funnels.get_or_insert_with(|| Funnels::new(self.scene.world()));
            let funnel = funnels.query(entry.query(), &mut hits)?;
            self.checks.query(entry, &hits);
            self.report.query(out, entry, &hits, funnel)?;
        }
        Ok(())
    }

    /// Plays the ticks, up to a desync if there is one.
    fn ticks(&mut self, sim: &mut Sim, out: &mut Out) -> Result<Option<SyncError>, Failure> {
        self.report.begin(out, "events")?;
        out.flush()?;
        let only_prints =
            self.sync_depth.is_none() && self.recording.is_none() && self.checks.total() == 0;
        let (mut progress, mut events) = (Progress::new(self.scene.ticks()), Vec::new());
        let is_watched = io::stdout().is_terminal();
        while sim.tick() < self.scene.ticks() && !(only_prints && out.is_closed()) {
            if let Some(desync) = self.step(sim, &mut events)? {
                return Ok(Some(desync));
            }
            let shows_now = is_watched && !events.is_empty();
            if shows_now {
                progress.hide();
            }
            self.checks.events(sim.tick(), &events);
            for event in &events {
                self.report.event(out, sim.tick(), event)?;
            }
            if shows_now {
                out.flush()?;
            }
            progress.set(sim.tick());
        }
        Ok(None)
    }

    /// Plays one tick. The recording takes its first play, and none of the sync test's repeats.
    fn step(
        &mut self,
        sim: &mut Sim,
        events: &mut Vec<Event>,
    ) -> Result<Option<SyncError>, Failure> {
        let (mut recording, mut recorded) = (self.recording.as_mut(), Ok(()));
        let commands = self.scene.commands(sim.tick() + 1);
        let synced = self.sync_test.step_game(
            sim,
            &mut (),
            commands,
            events,
            |sim, (), commands, events| match recording.take() {
                Some(recording) => recorded = recording.step(sim, commands, events),
                None => sim.step(commands, events),
            },
        );
        recorded.map(|()| synced.err())
    }

    fn finish(
        mut self,
        sim: &Sim,
        desync: Option<SyncError>,
        out: &mut Out,
    ) -> Result<(), Failure> {
        let expects = self.checks.total();
        let mismatches = self.checks.finish(sim);
        let outcome = Outcome { sim, expects, mismatches, sync_depth: self.sync_depth, desync };
        self.report.finish(out, &outcome)?;
        out.flush()?;
        for mismatch in &outcome.mismatches {
            output::message(BAD, "mismatch", mismatch);
        }
        match (outcome.desync, outcome.mismatches.len()) {
            (Some(desync), _) => Err(Failure::mismatch(desync)),
            (None, 0) => Ok(()),
            (None, failed) => {
                Err(Failure::mismatch(format!("{failed} of {} failed", count(expects, "expect"))))
            }
        }
    }
}
