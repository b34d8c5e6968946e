//! `hitlock dump`: a replay as JSON, with a line for each tick.

use std::path::PathBuf;

use serde_json::json;

use crate::failure::Failure;
use crate::json::Stream;
use crate::output::Out;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or - for standard input
    replay: PathBuf,
    /// Leave out the ticks before this one
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// Leave out the ticks after this one
    #[arg(long, value_name = "TICK")]
    to: Option<u64>,
    /// Accepted, as by the other commands: a dump is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let wanted = args.from.unwrap_or(0)..=args.to.unwrap_or(u64::MAX);
    if wanted.is_empty() {
        return Err(Failure::unusable("--from is after --to"));
    }
    let (mut reader, mut stream) = (super::open(&args.replay)?, Stream::default());
    for (key, value) in [
        ("format", json!(reader.format())),
        ("rules", json!(reader.rules().get())),
        ("content", json!(reader.content())),
        ("level", json!(reader.level().as_str())),
        ("world_only", json!(reader.is_world_only())),
        ("labels", json!(reader.labels())),
    ] {
        stream.field(out, key, &value)?;
    }
    if !reader.game_header().is_empty() {
        let digits = reader.game_header().iter().map(|byte| format!("{byte:02x}"));
        stream.field(out, "game_header", &digits.collect::<String>().into())?;
    }
    stream.list(out, "ticks")?;
    let (mut failure, mut has_shown_fields) = (None, false);
    while !out.is_closed()
        && let Some(tick) = reader.next()
    {
        match tick {
            Ok(tick) if wanted.contains(&tick.number()) => {
                let mut entry = json!(tick);
                // Once in full, so that the changes that follow can be read from any `--from`.
                if let Some(fields) = reader.game_fields().filter(|_| !has_shown_fields) {
                    (entry["game_fields"], has_shown_fields) = (json!(fields), true);
                }
                stream.entry(out, &entry)?;
            }
            Ok(_) => {}
            Err(error) => failure = Some(error),
        }
    }
    // What came before a cut is still whole JSON.
    stream.field(out, "error", &failure.as_ref().map(super::error_json).into())?;
    stream.end(out)?;
    failure.map_or(Ok(()), |error| Err(super::unreadable(&args.replay, &error)))
}
