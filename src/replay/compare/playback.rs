//! Playing a replay through a game's own code.

use alloc::boxed::Box;
use std::fs::File;
use std::io::Read;

use super::states::{
    of_checksums, of_fields_checksum, of_game_checksums, of_game_fields, of_states, of_worlds,
};
use super::verify::Verifier;
use super::{Difference, Verification};
use crate::game::GameFields;
use crate::replay::{Error, Reader, Tick};
use crate::sim::Sim;
use crate::world::World;

/// Checks a replay against a game that plays its inputs again, as a server does with a match that
/// was submitted to it. [`verify`](super::verify()) shows that the commands lead to the recorded
/// states; this also shows that the inputs lead to those commands, and to the recorded score.
///
/// Begin a game from the [header](Reader::game_header). For each tick that this iterator gives,
/// advance the game by the tick's inputs, and [`check`](Self::check) it. The ticks stop at the first
/// that differs, and [`finish`](Self::finish) tells which. Each is verified before it is given,
/// within the [reader's budget](Reader::with_budget).
///
/// ```no_run
/// # use hitlock::{GameFields, Sim};
/// # struct Game { sim: Sim }
/// # impl Game {
/// #     fn new(_: &[u8]) -> Self { Self { sim: Sim::default() } }
/// #     fn advance(&mut self, _: Option<&[u8]>) {}
/// #     fn fields(&self) -> GameFields { GameFields::new() }
/// # }
/// use hitlock::replay::{Playback, Reader};
///
/// let mut playback = Playback::new(Reader::open("match.hlr")?);
/// let mut game = Game::new(playback.reader().game_header());
/// while let Some(tick) = playback.next() {
///     game.advance(tick.input(0));
///     playback.check(&game.sim, None, &game.fields());
/// }
/// let found = playback.finish();
/// assert!(found.is_ok(), "{:?}", found.mismatch());
/// # Ok::<(), hitlock::replay::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "only `finish` tells whether the replay holds"]
pub struct Playback<R = File> {
    verifier: Verifier<Box<Reader<R>>>,
    /// The tick that the game is to be checked against, without its lists.
    open: Option<Tick>,
}

impl<R: Read> Playback<R> {
    /// From a reader that has given no tick yet. The first tick has no step, so it is not given,
    /// and the game may be checked against it at once.
    pub fn new(reader: Reader<R>) -> Self {
        let mut playback = Self { verifier: Verifier::new(Box::new(reader)), open: None };
        playback.read();
        playback
    }

    /// For the header, and the labels and fields of the latest tick.
    pub const fn reader(&self) -> &Reader<R> {
        &self.verifier.reader
    }

    /// Compares the game with the tick just given, and tells whether all has matched so far. Pass
    /// what the game passes to [`end_tick_with`](crate::replay::Recorder::end_tick_with): a
    /// checksum or a field that only one side has is a difference.
    pub fn check(&mut self, sim: &Sim, game_checksum: Option<u64>, fields: &GameFields) -> bool {
        self.compare(sim.checksum(), |recorded| of_states([recorded, sim]), game_checksum, fields)
    }

    /// [`check`](Self::check), for a replay from a [`WorldRecorder`](crate::replay::WorldRecorder).
    pub fn check_world(
        &mut self,
        world: &World,
        game_checksum: Option<u64>,
        fields: &GameFields,
    ) -> bool {
        let state = |recorded: &Sim| of_worlds([&recorded.world, world]);
        self.compare(world.checksum(), state, game_checksum, fields)
    }

    /// What was found. It is ok only if the replay is whole and each of its ticks was checked.
    /// In a mismatch, the left value is the replay's and the right one the game's.
    pub fn finish(mut self) -> Verification {
        if self.next().is_some() {
            self.close();
        }
        self.verifier.finish()
    }

    fn read(&mut self) -> Option<Tick> {
        let verifier = &mut self.verifier;
        let tick = verifier.found.is_ok().then(|| verifier.play())??;
        let Tick { number, is_first, checksum, own_checksum, fields_checksum, .. } = tick;
        let open =
            Tick { number, is_first, checksum, own_checksum, fields_checksum, ..Tick::default() };
        self.open = verifier.found.is_ok().then_some(open);
        self.open.as_ref().and(Some(tick))
    }

    fn close(&mut self) {
        let found = &mut self.verifier.found;
        match self.open.take() {
            Some(open) if open.is_first => found.accept(&open),
            Some(Tick { number, .. }) => {
                let why = format_args!(
                    "the game was not checked at tick {number}: check it after each tick"
                );
                found.error = Some(Error::usage(why).after(found.last_tick()));
            }
            None => {}
        }
    }

    fn compare(
        &mut self,
        checksum: u64,
        state: impl FnOnce(&Sim) -> Option<Difference>,
        game_checksum: Option<u64>,
        fields: &GameFields,
    ) -> bool {
        if let Some(open) = self.open.take() {
            let found = of_checksums([open.checksum, checksum])
                .map(|unnamed| state(&self.verifier.sim).unwrap_or(unnamed))
                .or_else(|| self.of_game(&open, game_checksum, fields));
            match found {
                Some(mismatch) => self.verifier.reject(open.number, mismatch),
                None => self.verifier.found.accept(&open),
            }
        }
        self.verifier.found.is_ok()
    }

    fn of_game(
        &self,
        open: &Tick,
        checksum: Option<u64>,
        fields: &GameFields,
    ) -> Option<Difference> {
        // Few games end the tick before their first step.
        if open.is_first && (open.own_checksum, open.fields_checksum) == (None, None) {
            return None;
        }
        let of_fields = match (open.fields_checksum, self.reader().game_fields()) {
            (Some(checksum), None) => of_fields_checksum(checksum, fields),
            (_, recorded) => of_game_fields([recorded.unwrap_or(&GameFields::new()), fields]),
        };
        of_fields.or_else(|| of_game_checksums([open.own_checksum, checksum]))
    }
}

impl<R: Read> Iterator for Playback<R> {
    type Item = Tick;

    fn next(&mut self) -> Option<Tick> {
        self.close();
        self.read()
    }
}
