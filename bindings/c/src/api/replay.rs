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
    out.put(VerifiedTicks::new(found))?;
    match (found.mismatch(), found.error()) {
        (Some(mismatch), _) => Err(Failure::new(HL_STATUS_INVALID_FILE, mismatch)),
        (None, Some(error)) => Err(error.clone().into()),
        (None, None) => Ok(()),
    }
}

export!(
    /// Opens the replay that has these bytes.
    fn hl_replay_create(bytes: &[u8], replay: Out<*mut Replay>) {
        let reader = Reader::new(Cursor::new(bytes.into()))?;
        handles::create(Replay { reader, tick: Tick::default() }, &replay)
    }

    /// Frees a replay.
    fn hl_replay_destroy(replay: *mut Replay) {
        handles::destroy(replay)
    }

    /// Gives what a replay says of itself.
    fn hl_replay_header(replay: *const Replay, header: Out<ReplayHeader>) {
        handles::read(replay, |own| header.put(ReplayHeader::new(&own.reader)))
    }

    /// Gives the bytes of the game's own that the recording began with.
    fn hl_replay_game_header(replay: *const Replay, bytes: Buffer<u8>) {
        handles::read(replay, |own| bytes.fill(own.reader.game_header().iter().copied()))
    }

    /// Makes a snapshot of the state that the recording began with.
    fn hl_replay_start(replay: *const Replay, snapshot: Out<*mut Snapshot>) {
        handles::read(replay, |own| handles::create(own.reader.start().snapshot(), &snapshot))
    }

    /// Makes a snapshot of the state just before a tick, which is then the next to be read.
    fn hl_replay_seek(replay: *mut Replay, tick: u64, snapshot: Out<*mut Snapshot>) {
        handles::write(replay, |own| handles::create(own.reader.seek(tick)?.snapshot(), &snapshot))
    }

    /// Gives the next tick, or none at the end. The first has no step: the recording began at it.
    fn hl_replay_read(replay: *mut Replay, tick: Out<Opt<ReplayTick>>) {
        handles::write(replay, |own| {
            let next = own.reader.next().transpose()?;
            tick.put(next.as_ref().map(ReplayTick::new).into())?;
            own.tick = next.unwrap_or_default();
            Ok(())
        })
    }

    /// Gives one input of the tick that was read, and whose it is. They come by player.
    fn hl_replay_input(replay: *const Replay, index: usize, player: Out<u32>, bytes: Buffer<u8>) {
        let beyond = || Failure::bad_argument("index", "the tick has fewer inputs");
        handles::read(replay, |own| {
            let input = own.tick.inputs().nth(index).ok_or_else(beyond)?;
            bytes.fill(input.1.iter().copied()).and_then(|()| player.put(input.0))
        })
    }

    /// Puts the commands of the tick that was read into a list, in place of those that it had.
    fn hl_replay_commands(replay: *const Replay, commands: *mut Commands) {
        handles::read(replay, |own| {
            handles::edit(commands, |it| own.tick.commands().clone_into(it))
        })
    }

    /// Gives the events of the tick that was read.
    fn hl_replay_events(replay: *const Replay, events: Buffer<SimEvent>) {
        handles::read(replay, |own| events.fill(own.tick.events().iter().map(SimEvent::new)))
    }

    /// Finds the first tick at which two peers' replays differ, and gives what differs in it. With none,
    /// they are the same, and with only their length, one joined late or left early. It fails if one is
    /// broken before they differ.
    fn hl_replay_diff(left: &[u8], right: &[u8], differences: Buffer<Difference>) {
        let found = replay::diff(&mut replay::Reader::new(left)?, &mut replay::Reader::new(right)?);
        match found.left().error().or(found.right().error()) {
            Some(error) if found.tick().is_none() => Err(error.clone().into()),
            _ => differences.fill(found.differences().iter().map(Difference::new)),
        }
    }

    /// Plays a replay again, and compares all that it recorded. It fails with the first desync, as
    /// HL_STATUS_INVALID_FILE with a `mismatch_tick`, or else with what is wrong with the bytes, or with
    /// HL_STATUS_OVER_BUDGET. `ticks`, which may be null, is filled in then too.
    fn hl_replay_verify(bytes: &[u8], ticks: *mut VerifiedTicks) {
        let out = Out::optional("ticks", ticks)?;
        report(&replay::verify(bytes), &out)
    }

    /// The same for a file, which is read as a stream.
    fn hl_replay_verify_file(path: &str, ticks: *mut VerifiedTicks) {
        let out = Out::optional("ticks", ticks)?;
        let unread = |error| Failure::new(HL_STATUS_IO, error).of("file", path);
        report(&replay::verify(BufReader::new(File::open(path).map_err(unread)?)), &out)
    }
);
