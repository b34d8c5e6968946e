//! `hitlock verify`: playing replays again, many at once.

mod files;
mod report;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Instant;
use std::{fs, io, thread};

use hitlock::replay::{self, Budget, Verification};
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
    #[arg(long, value_name = "K/N", value_parser = files::shard)]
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
    let (bar, threads) = (progress_bar(paths), jobs.min(paths.len()).max(1));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool(threads).or_else(|_| pool(1));
    let pool =
        pool.map_err(|error| Failure::unusable(format!("cannot start a thread: {error}")))?;
    let start = |path: &PathBuf| {
        let ((sender, receiver), path, bar) = (mpsc::sync_channel(1), path.clone(), bar.clone());
        pool.spawn_fifo(move || _ = sender.send(verify(&path, budget, &bar)));
        receiver
    };
    let mut outcomes = Vec::new();
    for outcome in Vec::from_iter(paths.iter().map(start)).into_iter().flatten() {
        bar.set_message(format!("{} of {}", outcomes.len() + 1, paths.len()));
        bar.suspend(|| show(&outcome))?;
        outcomes.push(outcome);
    }
    bar.finish_and_clear();
    Ok(outcomes)
}

fn verify(path: &Path, budget: Budget, bar: &ProgressBar) -> Outcome {
    let start = Instant::now();
    let found = super::bytes(path).map(|bytes| replay::verify_within(bar.wrap_read(bytes), budget));
    Outcome {
        path: path.into(),
        found: found.unwrap_or_else(Verification::from),
        time: start.elapsed(),
    }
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
