//! The commands that read replays.

pub mod diff;
pub mod dump;
pub mod repro;
pub mod verify;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hitlock::replay::{self, Budget, Difference, Reader};
use hitlock::{TaskId, UnitId};
use serde_json::{Value, json};

use crate::failure::Failure;

/// Limits on checking a replay, whose defaults are well above a real match.
#[derive(clap::Args)]
#[command(next_help_heading = "Budget of each replay")]
struct Limits {
    /// The most units of work in one tick, of about 10 ns each [default: 200000000]
    #[arg(long, value_name = "N")]
    max_tick_work: Option<u64>,
    /// The most in all [default: 1000000000000]
    #[arg(long, value_name = "N")]
    max_work: Option<u64>,
    /// The most for each byte of the file [default: 100000]
    #[arg(long, value_name = "N")]
    max_work_per_byte: Option<u64>,
    /// The most memory for the state, and as much again for a tick [default: 1024]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<u64>,
}

impl Limits {
    fn budget(&self) -> Budget {
        let budget = self.max_tick_work.into_iter().fold(Budget::new(), Budget::with_tick_work);
        let budget = self.max_work.into_iter().fold(budget, Budget::with_total_work);
        let budget = self.max_work_per_byte.into_iter().fold(budget, Budget::with_work_per_byte);
        self.max_memory.map_or(budget, |mib| budget.with_memory_bytes(mib.saturating_mul(1 << 20)))
    }
}

/// A file's bytes. The path `-` means standard input.
fn bytes(path: &Path) -> Result<Box<dyn Read>, replay::Error> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// For `dump`, which has no way to raise a budget.
fn open(path: &Path) -> Result<Reader<Box<dyn Read>>, Failure> {
    open_within(path, Budget::UNLIMITED)
}

fn open_within(path: &Path, budget: Budget) -> Result<Reader<Box<dyn Read>>, Failure> {
    let reader = bytes(path).and_then(|bytes| Reader::with_budget(bytes, budget));
    reader.map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &replay::Error) -> Failure {
    let is_over = error.kind() == replay::ErrorKind::OverBudget;
    let failure = if is_over { Failure::over_budget } else { Failure::unusable };
    failure(format!("{}: {error}", path.display()))
}

fn error_json(error: &replay::Error) -> Value {
    json!({
        "kind": error.kind().as_str(),
        "message": error.to_string(),
        "last_good_tick": error.last_good_tick(),
    })
}

/// `keys` are those of its left and right value.
fn difference_json(difference: &Difference, keys: [&str; 2]) -> Value {
    json!({
        "tick": difference.tick(),
        "part": difference.part().as_str(),
        "task": difference.task().map(TaskId::get),
        "unit": difference.unit().map(UnitId::get),
        "field": difference.field(),
        keys[0]: difference.left(),
        keys[1]: difference.right(),
        "unit_name": difference.unit_name(),
        "task_name": difference.task_name(),
        "query": difference.query(),
    })
}

fn mismatch_json(mismatch: &Difference) -> Value {
    difference_json(mismatch, ["recorded", "computed"])
}
