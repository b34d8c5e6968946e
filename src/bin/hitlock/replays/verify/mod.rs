//! `hitlock verify`: playing replays again, many at once.

mod files;
mod report;

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;
use std::{fs, io, thread};

use hitlock::replay::{self, Budget};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::files::Shard;
use self::report::{Outcome, Status};
use crate::failure::Failure;
use crate::output::{Out, PLAIN, count};
use crate::save::FileKind;

#[derive(clap::Args)]
pub struct Args {
    /// Replays, folders to search for .hlr files, or - for standard input
    #[arg(required = true, value_name = "REPLAY")]
    replays: Vec<PathBuf>,
    /// How many to verify at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Verify only the Kth of N shares of the replays, from 1/N to N/N
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: super::Limits,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    args.junit.iter().try_for_each(|path| FileKind::Report.check_place(path))?;
    if let Some(path) = args.junit.as_deref().filter(|path| files::is_replay(path)) {
        let path = path.display();
        return Err(Failure::unusable(format!("--junit takes the report's name, not {path}")));
    }
    let paths = files::list(&args.replays, args.shard)?;
    let jobs = args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let outcomes = verify_all(&paths, jobs, args.limits.budget(), |outcome| {
        if args.json { Ok(()) } else { outcome.print(out).and_then(|()| out.flush()) }
    })?;
    if args.json {
        report::json(out, &outcomes)?
    } else {
        out.line(PLAIN, report::summary(&outcomes))?
    }
    if let Some(path) = &args.junit {
        report::save_junit(path, &outcomes)?;
    }
    let Some(worst) = outcomes.iter().rev().max_by_key(|outcome| outcome.status()) else {
        return Ok(());
    };
    let others = report::tally(&outcomes, worst.status()) as u64 - 1;
    let more = (others > 0).then(|| format!(" (and {})", count(others, "other")));
    let message = format!("{}: {}{}", worst.path.display(), worst.text(), more.unwrap_or_default());
    match worst.status() {
        Status::Ok => Ok(()),
        Status::Mismatch => Err(Failure::mismatch(message)),
        Status::OverBudget => Err(Failure::over_budget(message)),
        Status::Unreadable => Err(Failure::unusable(message)),
    }
}

/// Gives the outcomes in the order of the paths, and shows each as soon as its turn has come.
fn verify_all(
    paths: &[PathBuf],
    jobs: usize,
    budget: Budget,
    mut show: impl FnMut(&Outcome) -> io::Result<()>,
) -> Result<Vec<Outcome>, Failure> {
    let (bar, next) = (&progress_bar(paths), &AtomicUsize::new(0));
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for job in 0..jobs.min(paths.len()) {
            let sender = sender.clone();
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut work = places.map_while(|place| Some((place, paths.get(place)?)));
                work.try_for_each(|(place, path)| {
                    sender.send((place, verify(path, budget, bar))).ok()
                })
            });
            match started {
                Err(error) if job == 0 => {
                    return Err(Failure::unusable(format!("cannot start a thread: {error}")));
                }
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(sender);
        let (mut outcomes, mut early) = (Vec::new(), BTreeMap::new());
        for (place, outcome) in receiver {
            early.insert(place, outcome);
            bar.set_message(format!("{} of {}", outcomes.len() + early.len(), paths.len()));
            while let Some(outcome) = early.remove(&outcomes.len()) {
                bar.suspend(|| show(&outcome))?;
                outcomes.push(outcome);
            }
        }
        Ok(outcomes)
    })
}

fn verify(path: &Path, budget: Budget, bar: &ProgressBar) -> Outcome {
    let start = Instant::now();
    let found = super::bytes(path).map(|bytes| replay::verify_within(bar.wrap_read(bytes), budget));
    Outcome { path: path.into(), found, time: start.elapsed() }
}

/// It counts bytes, so that it moves within one long replay too. It shows only on a terminal.
fn progress_bar(paths: &[PathBuf]) -> ProgressBar {
    let bytes = paths.iter().filter_map(|path| fs::metadata(path).ok()).map(|found| found.len());
    let style = ProgressStyle::with_template("{bar:30} {msg} replays, {eta} left");
    ProgressBar::new(bytes.sum())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(format!("0 of {}", paths.len()))
        .with_finish(ProgressFinish::AndClear)
}
