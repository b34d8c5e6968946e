//! What replays hold.

use hitlock::replay::{self, Tick, Verification};
use hitlock::{TaskId, UnitId};

use crate::api::replay::Reader;
use crate::values::{Bool, Opt, Text};
use crate::words::{Level, Part};

structs! {
    /// What a replay says of itself.
    ReplayHeader(reader: &Reader) {
        /// The version of its format.
        format: u32 = reader.format(),
        /// The version of the rules that it plays by.
        rules: u32 = reader.rules().get(),
        /// The game's own version of its units and abilities.
        content: u64 = reader.content(),
        /// How much state it stores.
        level: Level = reader.level(),
        /// Whether it is of a world, and so has no steps.
        world_only: Bool = reader.is_world_only(),
    }

    /// One recorded tick.
    ReplayTick(tick: &Tick) {
        /// The tick that the simulation is at after it.
        tick: u64 = tick.number(),
        /// The simulation's checksum then.
        checksum: u64 = tick.checksum(),
        /// That of the game's own state.
        game_checksum: Opt<u64> = tick.game_checksum(),
        /// How many inputs the players gave.
        inputs: u32 = tick.inputs().len() as u32,
    }

    /// How far a replay agrees with this machine.
    VerifiedTicks(found: &Verification) {
        /// The tick that the replay begins at.
        first_tick: Opt<u64> = found.first_tick(),
        /// The last tick up to which all matched.
        last_tick: Opt<u64> = found.last_tick(),
        /// The checksum at that tick.
        checksum: Opt<u64> = found.checksum(),
        /// The first tick that comes out differently.
        mismatch_tick: Opt<u64> = found.mismatch().map(replay::Difference::tick),
    }

    /// One value that differs between two replays.
    Difference(found: &replay::Difference) {
        /// The tick that the values are from.
        tick: u64 = found.tick(),
        /// The part of the replay that it is in.
        part: Part = found.part(),
        /// The unit that it is about.
        unit: Opt<u64> = found.unit().map(UnitId::get),
        /// The task that it is about.
        task: Opt<u64> = found.task().map(TaskId::get),
        /// The field, such as "position" or the game's own "hp".
        field: Text = &found.field(),
        /// Its value in the first replay.
        left: Text = &found.left(),
        /// Its value in the second.
        right: Text = &found.right(),
        /// All that as a sentence. Its wording may change.
        text: Text = found,
    }
}
