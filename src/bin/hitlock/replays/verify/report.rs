//! The outcomes of `verify`, as text, JSON and JUnit XML.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use hitlock::debug::tools::replace_file;
use hitlock::replay::{Difference, ErrorKind, Verification};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::json::{self, Stream};
use crate::output::{BAD, Out, PLAIN, count, printable};
use crate::replays::{error_json, mismatch_json};

pub struct Outcome {
    pub path: PathBuf,
    pub found: Verification,
    pub time: Duration,
}

/// The last that any replay has gives the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Ok,
    Mismatch,
    OverBudget,
    Unreadable,
}

/// What each is counted as.
const COUNTS: [(Status, &str); 4] = [
    (Status::Ok, "ok"),
    (Status::Mismatch, "mismatched"),
    (Status::Unreadable, "unreadable"),
    (Status::OverBudget, "over_budget"),
];

impl Outcome {
    pub fn status(&self) -> Status {
        match (self.found.error(), self.found.mismatch()) {
            (Some(error), _) if error.kind() == ErrorKind::OverBudget => Status::OverBudget,
            (Some(_), _) => Status::Unreadable,
            (None, Some(_)) => Status::Mismatch,
            (None, None) => Status::Ok,
        }
    }

    fn word(&self) -> &'static str {
        let of_whole = if self.found.mismatch().is_some() { "mismatch" } else { "ok" };
        self.found.error().map_or(of_whole, |error| error.kind().as_str())
    }

    pub fn text(&self) -> String {
        let found = &self.found;
        match (found.error(), found.mismatch(), found.first_tick().zip(found.last_tick())) {
            (Some(error), Some(mismatch), _) => {
                format!("{error}; before that, {}", desync(mismatch))
            }
            (Some(error), None, Some(_)) => format!("{error}, and all up to there verifies"),
            (Some(error), None, None) => error.to_string(),
            (None, Some(mismatch), _) => desync(mismatch),
            (None, None, ticks) => {
                let (first, last) = ticks.unwrap_or_default();
                let note = if first == last { " (it holds no step)" } else { "" };
                let checksum = found.checksum().unwrap_or_default();
                format!("ok, ticks {first} to {last}, checksum {checksum:016x}{note}")
            }
        }
    }

    pub fn print(&self, out: &mut Out) -> io::Result<()> {
        let style = if self.status() == Status::Ok { PLAIN } else { BAD };
        out.line(style, format!("{}: {}", self.path.display(), self.text()))
    }

    fn json(&self) -> Value {
        json!({
            "file": self.path.to_string_lossy(),
            "status": self.word(),
            "first_tick": self.found.first_tick(),
            "last_tick": self.found.last_tick(),
            "checksum": self.found.checksum().map(json::checksum),
            "mismatch": self.found.mismatch().map(mismatch_json),
            "error": self.found.error().map(error_json),
        })
    }

    fn junit(&self) -> String {
        let (name, time) = (xml(&self.path.to_string_lossy()), self.time.as_secs_f64());
        let open =
            format!(r#"    <testcase classname="hitlock.verify" name="{name}" time="{time:.3}""#);
        let element = match self.status() {
            Status::Ok => return format!("{open}/>\n"),
            Status::Mismatch => "failure",
            Status::OverBudget | Status::Unreadable => "error",
        };
        let (kind, text) = (self.word(), xml(&self.text()));
        format!(
            "{open}>\n      <{element} type=\"{kind}\" message=\"{text}\">{text}</{element}>\n    </testcase>\n"
        )
    }
}

fn desync(mismatch: &Difference) -> String {
    let task = mismatch.task().map(|id| format!(", task {id}")).unwrap_or_default();
    let unit = mismatch.unit().map(|id| format!(", unit {id}")).unwrap_or_default();
    let (tick, field) = (mismatch.tick(), mismatch.field());
    let (recorded, computed) = (mismatch.left(), mismatch.right());
    format!("desync at tick {tick}{task}{unit}, {field}: recorded {recorded}, computed {computed}")
}

pub fn tally(outcomes: &[Outcome], status: Status) -> usize {
    outcomes.iter().filter(|outcome| outcome.status() == status).count()
}

pub fn summary(outcomes: &[Outcome]) -> String {
    let counts = COUNTS.iter().filter_map(|&(status, key)| {
        let number = tally(outcomes, status);
        (number > 0 || status == Status::Ok).then(|| format!("{number} {}", key.replace('_', " ")))
    });
    format!("{}: {}", count(outcomes.len() as u64, "replay"), Vec::from_iter(counts).join(", "))
}

pub fn json(out: &mut Out, outcomes: &[Outcome]) -> io::Result<()> {
    let mut stream = Stream::default();
    stream.list(out, "replays")?;
    outcomes.iter().try_for_each(|outcome| stream.entry(out, &outcome.json()))?;
    for (status, key) in COUNTS {
        stream.field(out, key, &tally(outcomes, status).into())?;
    }
    stream.end(out)
}

pub fn save_junit(path: &Path, outcomes: &[Outcome]) -> Result<(), Failure> {
    let (total, failures) = (outcomes.len(), tally(outcomes, Status::Mismatch));
    let errors = total - failures - tally(outcomes, Status::Ok);
    let time = outcomes.iter().map(|outcome| outcome.time).sum::<Duration>().as_secs_f64();
    let counts =
        format!(r#"tests="{total}" failures="{failures}" errors="{errors}" time="{time:.3}""#);
    let cases: String = outcomes.iter().map(Outcome::junit).collect();
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"hitlock verify\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    );
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| replace_file(path, text.as_bytes()))
        .map_err(|error| Failure::unusable(format!("cannot write {}: {error}", path.display())))
}

/// XML cannot hold control characters, or the last two of the basic plane, in any form.
fn xml(text: &str) -> String {
    let escape = |c| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(c)),
        '\u{fffe}' | '\u{ffff}' => c.escape_default().to_string(),
        _ => c.into(),
    };
    printable(text).chars().map(escape).collect()
}
