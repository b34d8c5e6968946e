//! What a game tells its recorder.

use hitlock::{GameFields, Hit, Hits, Query};

use super::calls;
use crate::input::Bytes;
use crate::input::arguments::{GameState, Labels};
use crate::recording::Recording;

calls! {
    /// The methods of a recorder.
    RecorderCalls(recording: &mut dyn Recording, hits: &mut Hits);

    /// Stores a player's input, in bytes of the game's own. It belongs to the next step, or to the
    /// tick that `endTick` ends if that comes first. A player may have several in a tick.
    fn input(player: u32, bytes: Bytes) -> () { recording.input(player, bytes.0)? }
    /// A query of the world that is recorded with its result, under a name for tools to show.
    fn query(query: Query, name: Option<String>) -> Vec<Hit> {
        recording.query(name.as_deref(), &query, hits)?;
        hits.iter().collect()
    }
    /// Adds names, as for a unit or task that is new in this tick.
    fn add_labels(labels: Labels) -> () { recording.add_labels(labels.build()) }
    /// Ends the tick. A simulation's next step does that too, but a game with rollback calls this
    /// before it saves its state.
    fn end_tick(state: Option<GameState>) -> () {
        let checksum = state.as_ref().and_then(|state| state.checksum);
        recording.end_tick(checksum, &state.map_or_else(GameFields::new, GameState::fields))?
    }
    /// With rollback: writes the ticks that have ended, up to and including this one.
    fn confirm(tick: u64) -> () { recording.confirm(tick)? }
    /// For a `World` with rollback: forgets the ticks after this one. A `Sim` needs only `restore`.
    fn rewind(tick: u64) -> () { recording.rewind(tick)? }
    /// How many ticks `finish` would leave out.
    fn unconfirmed_ticks() -> u64 { recording.unconfirmed_ticks()? }
    /// Ends the recording and gives the replay. Ticks that are not confirmed are left out, and it
    /// throws if that is all of them.
    fn finish() -> Bytes { Bytes(recording.finish()?) }
}
