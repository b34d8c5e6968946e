//! Reading, checking and comparing replays.

use std::fs::File;
use std::io::{BufReader, Cursor};

use hitlock::replay::{self, Tick, Verification};

use super::commands::Commands;
use super::snapshot::Snapshot;
use crate::handles;
use crate::pointers::Out;
use crate::results::{Difference, ReplayHeader, ReplayTick, SimEvent, VerifiedTicks};
use crate::status::{Failure, HL_STATUS_INVALID_FILE, HL_STATUS_IO, Result};
use crate::values::Opt;

pub(crate) type Reader = replay::Reader<Cursor<Vec<u8>>>;

pub struct Replay {
    reader: Reader,
    /// The latest that was read.
    tick: Tick,
}

fn report(found: &Verification, out: &Out<VerifiedTicks>) -> Result {
    out.put(VerifiedTicks::new(found));
    match (found.mismatch(), found.error()) {
        (Some(mismatch), _) => Err(Failure::new(HL_STATUS_INVALID_FILE, mismatch)),
        (None, Some(error)) => Err(error.clone().into()),
        (None, None) => Ok(()),
    }
}

export! {
    /// Opens the replay that has these bytes.
    fn hl_replay_create(bytes: &[u8], replay: Out<*mut Replay>) {
        replay.create(Replay { reader: Reader::new(Cursor::new(bytes.into()))?, tick: Tick::default() })
    }
    /// Frees a replay.
    fn hl_replay_destroy(replay: *mut Replay) { handles::destroy(replay)? }
    /// Gives what a replay says of itself.
    fn hl_replay_header(replay: Ref<Replay>, header: Out<ReplayHeader>) { header.put(ReplayHeader::new(&replay.reader)) }
    /// Gives the bytes of the game's own that the recording began with.
    fn hl_replay_game_header(replay: Ref<Replay>, bytes: Buffer<u8>) { bytes.fill(replay.reader.game_header().iter().copied())? }
    /// Makes a snapshot of the state that the recording began with.
    fn hl_replay_start(replay: Ref<Replay>, snapshot: Out<*mut Snapshot>) { snapshot.create(replay.reader.start().snapshot()) }
    /// Makes a snapshot of the state just before a tick, which is then the next to be read.
    fn hl_replay_seek(replay: Mut<Replay>, tick: u64, snapshot: Out<*mut Snapshot>) {
        snapshot.create(replay.reader.seek(tick)?.snapshot())
    }
    /// Gives the next tick, or none at the end. The first has no step: the recording began at it.
    fn hl_replay_read(replay: Mut<Replay>, tick: Out<Opt<ReplayTick>>) {
        let next = replay.reader.next().transpose()?;
        tick.put(next.as_ref().map(ReplayTick::new));
        replay.tick = next.unwrap_or_default()
    }
    /// Gives one input of the tick that was read, and whose it is. They come by player.
    fn hl_replay_input(replay: Ref<Replay>, index: usize, player: Out<u32>, bytes: Buffer<u8>) {
        let input = replay.tick.inputs().nth(index).ok_or_else(|| Failure::bad_argument("index", "the tick has fewer inputs"))?;
        bytes.fill(input.1.iter().copied())?;
        player.put(input.0)
    }
    /// Puts the commands of the tick that was read into a list, in place of those that it had.
    fn hl_replay_commands(replay: Ref<Replay>, commands: Mut<Commands>) { replay.tick.commands().clone_into(commands) }
    /// Gives the events of the tick that was read.
    fn hl_replay_events(replay: Ref<Replay>, events: Buffer<SimEvent>) {
        events.fill(replay.tick.events().iter().map(SimEvent::new))?
    }
    /// Finds the first tick at which two peers' replays differ, and gives what differs in it. With none, they are
    /// the same, and with only their length, one joined late or left early. It fails if one is broken before that.
    fn hl_replay_diff(left: &[u8], right: &[u8], differences: Buffer<Difference>) {
        let found = replay::diff(&mut replay::Reader::new(left)?, &mut replay::Reader::new(right)?);
        match found.left().error().or(found.right().error()) {
            Some(error) if found.tick().is_none() => Err(error.clone())?,
            _ => differences.fill(found.differences().iter().map(Difference::new))?,
        }
    }
    /// Plays a replay again, and compares all that it recorded. It fails with the first desync, as
    /// HL_STATUS_INVALID_FILE with a `mismatch_tick`, or else with what is wrong with the bytes, or with
    /// HL_STATUS_OVER_BUDGET. `ticks`, which may be null, is filled in then too.
    fn hl_replay_verify(bytes: &[u8], ticks: *mut VerifiedTicks) { report(&replay::verify(bytes), &Out::optional("ticks", ticks)?)? }
    /// The same for a file, which is read as a stream.
    fn hl_replay_verify_file(path: &str, ticks: *mut VerifiedTicks) {
        let file = File::open(path).map_err(|error| Failure::new(HL_STATUS_IO, error).of("file", path))?;
        report(&replay::verify(BufReader::new(file)), &Out::optional("ticks", ticks)?)?
    }
}
