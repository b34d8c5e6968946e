//! `hitlock diff`: where two replays part.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hitlock::replay::{self, Diff, Difference, Labels, Part, Side};
use serde_json::{Value, json};

use super::{difference_json, error_json, mismatch_json};
use crate::failure::Failure;
use crate::json::Stream;
use crate::names::Names;
use crate::output::{self, BAD, FAINT, GOOD, Out, PLAIN, STRONG};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or - for standard input
    a: PathBuf,
    /// Another machine's replay of the same match
    b: PathBuf,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let paths = [args.a.as_path(), args.b.as_path()];
    if paths == [Path::new("-"); 2] {
        return Err(Failure::unusable("only one replay can come from standard input"));
    }
    let (mut a, mut b) = (super::open(&args.a)?, super::open(&args.b)?);
    let diff = replay::diff(&mut a, &mut b);
    let sides = [(paths[0], diff.left()), (paths[1], diff.right())];
    if args.json {
        print_json(out, &diff, sides)?
    } else {
        print_text(out, &diff, sides, (a.format().min(b.format()) == 1).then(|| a.labels()))?
    }
    out.flush()?;
    let mut errors = sides.iter().filter_map(|(path, side)| Some((path, side.error()?)));
    if let Some((path, error)) = errors.next_back() {
        for (path, error) in errors {
            output::message(BAD, "error", &format!("{}: {error}", path.display()));
        }
        return Err(super::unreadable(path, error));
    }
    match diff.tick() {
        Some(tick) => Err(Failure::mismatch(format!("the replays part at tick {tick}"))),
        None if diff.is_same() => Ok(()),
        None => Err(Failure::mismatch("the replays differ")),
    }
}

type Sides<'a> = [(&'a Path, &'a Side); 2];

fn print_json(out: &mut Out, diff: &Diff, sides: Sides<'_>) -> io::Result<()> {
    let mut stream = Stream::default();
    stream.field(out, "same", &diff.is_same().into())?;
    stream.field(out, "tick", &diff.tick().into())?;
    stream.list(out, "differences")?;
    for difference in diff.differences() {
        stream.entry(out, &difference_json(difference, ["a", "b"]))?;
    }
    for (key, (path, side)) in ["a", "b"].into_iter().zip(sides) {
        stream.field(out, key, &side_json(path, side))?;
    }
    stream.end(out)
}

fn side_json(path: &Path, side: &Side) -> Value {
    json!({
        "file": path.to_string_lossy(),
        "first_tick": side.ticks().map(|ticks| *ticks.start()),
        "last_tick": side.ticks().map(|ticks| *ticks.end()),
        "mismatch": side.mismatch().map(mismatch_json),
        "error": side.error().map(error_json),
    })
}

/// `labels` are for format 1, whose differences carry no names.
fn print_text(
    out: &mut Out,
    diff: &Diff,
    sides: Sides<'_>,
    labels: Option<&Labels>,
) -> io::Result<()> {
    match (diff.tick(), common_ticks(diff)) {
        (Some(tick), _) => out.line(BAD, format!("The replays part at tick {tick}."))?,
        (None, Some((first, last))) => {
            out.line(GOOD, format!("The replays agree from tick {first} to tick {last}."))?;
        }
        (None, None) => out.line(PLAIN, "The replays have no tick in common.")?,
    }
    for difference in diff.differences() {
        out.line(PLAIN, "")?;
        out.line(
            STRONG,
            labels.map_or_else(|| sentence(difference), |own| title(difference, own)),
        )?;
        for ((path, _), value) in sides.iter().zip([difference.left(), difference.right()]) {
            out.line(PLAIN, format!("  {}: {value}", path.display()))?;
        }
    }
    let Some(tick) = diff.tick() else { return Ok(()) };
    out.line(PLAIN, "")?;
    for (path, side) in sides {
        let verdict = match side.mismatch() {
            Some(own) => {
                format!("computes something else than {} at tick {}", path.display(), own.tick())
            }
            None => format!("reproduces {} at tick {tick}", path.display()),
        };
        out.line(PLAIN, format!("This machine {verdict}."))?;
    }
    advice(diff, tick).map_or(Ok(()), |advice| out.line(FAINT, advice))
}

fn common_ticks(diff: &Diff) -> Option<(u64, u64)> {
    let (a, b) = (diff.left().ticks()?, diff.right().ticks()?);
    Some((*a.start().max(b.start()), *a.end().min(b.end()))).filter(|(first, last)| first <= last)
}

/// As `tick 120, creep 480, hp: 61 against 60`. Long values are left to the lines below it.
fn sentence(difference: &Difference) -> String {
    let (whole, values) =
        (difference.to_string(), format!(": {} against {}", difference.left(), difference.right()));
    whole.strip_suffix(&values).filter(|_| values.len() > 72).unwrap_or(&whole).into()
}

/// As `tick 4, task bolt, creep 7: events[0].time`.
fn title(difference: &Difference, labels: &Labels) -> String {
    if matches!(difference.part(), Part::Header | Part::Length) {
        return difference.field().into();
    }
    let task = difference.task().map(|id| format!(", task {}", labels.task_label(id)));
    let unit = difference.unit().map(|id| match labels.unit(id) {
        Some(name) => format!(", unit {id} ({name})"),
        None => format!(", unit {id}"),
    });
    let [task, unit] = [task, unit].map(Option::unwrap_or_default);
    format!("tick {}{task}{unit}: {}", difference.tick(), difference.field())
}

fn advice(diff: &Diff, tick: u64) -> Option<String> {
    let find = |part| diff.differences().iter().find(|difference| difference.part() == part);
    if find(Part::Checksum).is_none() {
        let is_the_game = diff.differences().len() == 1 && find(Part::GameChecksum).is_some();
        return is_the_game.then(|| {
            "Only the game's own state differs. To name the field, report it with `end_tick_with` \
             (rules 2), at a level that stores state."
                .into()
        });
    }
    let known = match find(Part::State) {
        Some(later) => format!("Both states are next known at tick {}", later.tick()),
        None => "The replays store too little state to name a field".into(),
    };
    Some(format!("{known}. To see the state at tick {tick}, record with the level `changes`."))
}
