//! The commands that read replays.

pub mod diff;
pub mod dump;
pub mod repro;
pub mod verify;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hitlock::replay::{self, Difference, Reader};
use hitlock::{TaskId, UnitId};
use serde_json::{Value, json};

use crate::failure::Failure;

/// A file's bytes. The path `-` means standard input.
fn bytes(path: &Path) -> Result<Box<dyn Read>, replay::Error> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn open(path: &Path) -> Result<Reader<Box<dyn Read>>, Failure> {
    bytes(path).and_then(Reader::new).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &replay::Error) -> Failure {
    Failure::unusable(format!("{}: {error}", path.display()))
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
