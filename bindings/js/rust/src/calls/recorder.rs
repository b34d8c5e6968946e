//! What a game tells its recorder.

use hitlock::replay::{Recorder, WorldRecorder};
use hitlock::{GameFields, Hit, Hits, Query, Sim, World};

use super::calls;
use crate::fault::{FREED, Fault, Result};
use crate::input::Bytes;
use crate::input::arguments::{GameState, Labels};

/// A recorder, unless it has finished, and what it records.
pub enum Recording<'a> {
    Sim(&'a mut Option<Recorder<Vec<u8>>>, &'a Sim),
    World(&'a mut Option<WorldRecorder<Vec<u8>>>, &'a World),
}

fn live<R>(recorder: Option<R>) -> Result<R> {
    recorder.ok_or_else(|| Fault::new(FREED, "the recorder has finished"))
}

/// A call that reads the same for both recorders.
macro_rules! either {
    ($recording:ident, |$recorder:ident, $subject:pat_param| $call:expr) => {
        match $recording {
            Recording::Sim($recorder, $subject) => $call,
            Recording::World($recorder, $subject) => $call,
        }
    };
}

calls! {
    /// The methods of a recorder.
    RecorderCalls(recording: Recording<'_>, hits: &mut Hits);

    /// Stores a player's input, in bytes of the game's own. It belongs to the next step, or to the
    /// tick that `endTick` ends if that comes first. A player may have several in a tick.
    fn input(player: u32, bytes: Bytes) -> () {
        either!(recording, |recorder, _| live(recorder.as_mut())?.input(player, &bytes.0))?
    }
    /// A query of the world that is recorded with its result, under a name for tools to show.
    fn query(query: Query, name: Option<String>) -> Vec<Hit> {
        either!(recording, |recorder, subject| match name {
            Some(name) => live(recorder.as_mut())?.named_query(&name, subject, &query, hits),
            None => live(recorder.as_mut())?.query(subject, &query, hits),
        })?;
        hits.iter().collect()
    }
    /// Adds names, as for a unit or task that is new in this tick.
    fn add_labels(labels: Labels) -> () {
        either!(recording, |recorder, _| live(recorder.as_mut())?.add_labels(labels.build()))
    }
    /// Ends the tick. A simulation's next step does that too, but a game with rollback calls this
    /// before it saves its state.
    fn end_tick(state: Option<GameState>) -> () {
        let checksum = state.as_ref().and_then(|state| state.checksum);
        let fields = state.map_or_else(GameFields::new, GameState::fields);
        match recording {
            Recording::Sim(recorder, _) => live(recorder.as_mut())?.end_tick_with(checksum, &fields)?,
            Recording::World(recorder, world) => live(recorder.as_mut())?.end_tick_with(world, checksum, &fields)?,
        }
    }
    /// With rollback: writes the ticks that have ended, up to and including this one.
    fn confirm(tick: u64) -> () {
        // Ticks after a restored one are mispredictions, unless it is restored forwards again.
        let tick = if let Recording::Sim(_, sim) = recording { tick.min(sim.tick()) } else { tick };
        either!(recording, |recorder, _| live(recorder.as_mut())?.confirm(tick))?
    }
    /// For a `World` with rollback: forgets the ticks after this one. A `Sim` needs only `restore`.
    fn rewind(tick: u64) -> () {
        let Recording::World(recorder, _) = recording else {
            return Err(Fault::usage("a Sim's recorder follows its `restore`, and needs no rewind"));
        };
        live(recorder.as_mut())?.rewind(tick)?
    }
    /// How many ticks `finish` would leave out.
    fn unconfirmed_ticks() -> u64 { either!(recording, |recorder, _| live(recorder.as_ref())?.unconfirmed_ticks()) }
    /// A whole replay of the ticks that are confirmed so far. The recording goes on.
    fn replay_so_far() -> Bytes { Bytes(either!(recording, |recorder, _| live(recorder.as_ref())?.replay_so_far())?) }
    /// Ends the recording and gives the replay. Ticks that are not confirmed are left out, and it
    /// throws if that is all of them.
    fn finish() -> Bytes { Bytes(either!(recording, |recorder, _| live(recorder.take())?.finish())?) }
}
