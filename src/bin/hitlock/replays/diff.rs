//! `hitlock diff`: where two replays part.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hitlock::replay::{self, Diff, Difference, Part, Verification};
use serde_json::{Value, json};

use super::{Limits, difference_json, error_json, mismatch_json, open_within};
use crate::failure::Failure;
use crate::json::Stream;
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
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let paths = [args.a.as_path(), args.b.as_path()];
    if paths == [Path::new("-"); 2] {
        return Err(Failure::unusable("only one replay can come from standard input"));
    }
    let open = |path| open_within(path, args.limits.budget());
    let diff = replay::diff(&mut open(&args.a)?, &mut open(&args.b)?);
    let sides = [(paths[0], diff.left()), (paths[1], diff.right())];
    if args.json {
        print_json(out, &diff, sides)?
    } else {
        print_text(out, &diff, sides)?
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
        None if diff.agrees() => Ok(()),
        None => Err(Failure::mismatch("the replays differ")),
    }
}

type Sides<'a> = [(&'a Path, &'a Verification); 2];

fn print_json(out: &mut Out, diff: &Diff, sides: Sides<'_>) -> io::Result<()> {
    let mut stream = Stream::default();
    stream.field(out, "same", &diff.is_same().into())?;
    stream.field(out, "agree", &diff.agrees().into())?;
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

fn side_json(path: &Path, side: &Verification) -> Value {
    json!({
        "file": path.to_string_lossy(),
        "first_tick": side.ticks().map(|ticks| *ticks.start()),
        "last_tick": side.ticks().map(|ticks| *ticks.end()),
        "mismatch": side.mismatch().map(mismatch_json),
        "error": side.error().map(error_json),
    })
}

fn print_text(out: &mut Out, diff: &Diff, sides: Sides<'_>) -> io::Result<()> {
    let ticks =
        diff.common_ticks().map(|own| format!("from tick {} to tick {}", own.start(), own.end()));
    let has_error = sides.iter().any(|(_, side)| side.error().is_some());
    let has_headers = diff.differences().iter().any(|own| own.part() == Part::Header);
    let verdict = match (diff.tick(), ticks) {
        (Some(tick), _) => format!("The replays part at tick {tick}."),
        (None, None) => "The replays have no tick in common.".into(),
        (None, Some(ticks)) if has_headers => {
            format!("The replays differ in their headers, though not {ticks}.")
        }
        (None, Some(ticks)) if has_error => {
            format!("The replays can be compared only {ticks}, where nothing differs.")
        }
        (None, Some(ticks)) => format!("The replays agree {ticks}."),
    };
    out.line(if diff.agrees() { GOOD } else { BAD }, verdict)?;
    for difference in diff.differences() {
        out.line(PLAIN, "")?;
        match difference.part() {
            Part::Length => out.line(
                PLAIN,
                format!(
                    "One has ticks that the other lacks. Their {}:",
                    difference.field().replace('_', " ")
                ),
            )?,
            _ => out.line(STRONG, sentence(difference))?,
        }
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

/// As `tick 120, creep 480, hp: 61 against 60`. Long values are left to the lines below it.
fn sentence(difference: &Difference) -> String {
    let (whole, values) =
        (difference.to_string(), format!(": {} against {}", difference.left(), difference.right()));
    whole.strip_suffix(&values).filter(|_| values.len() > 72).unwrap_or(&whole).into()
}

fn advice(diff: &Diff, tick: u64) -> Option<String> {
    let find = |part| diff.differences().iter().find(|difference| difference.part() == part);
    if find(Part::Checksum).is_none() {
        let is_the_game = diff.differences().len() == 1 && find(Part::GameChecksum).is_some();
        return is_the_game.then(|| {
            "Only the game's own state differs. To name the field, report it with `end_tick_with`, \
             at a level that stores state."
                .into()
        });
    }
    let known = match find(Part::State) {
        Some(later) => format!("Both states are next known at tick {}", later.tick()),
        None => "The replays store too little state to name a field".into(),
    };
    Some(format!("{known}. To see the state at tick {tick}, record with the level `changes`."))
}
