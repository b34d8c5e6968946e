//! The sync test.

use std::ffi::c_void;
use std::mem::{MaybeUninit, replace};
use std::ptr::copy_nonoverlapping;

use super::sim::Sim;
use crate::handles;
use crate::pointers::list;
use crate::status::{Failure, HL_STATUS_DESYNC};

/// The game's state is its bytes. An input is kept in words, so that it is aligned.
pub type SyncTest = hitlock::SyncTest<Vec<u8>, Vec<MaybeUninit<u128>>>;

pub type Play = Option<unsafe extern "C" fn(*mut Sim, *mut c_void, *const c_void)>;

export! {
    /// Makes a test that rolls back so many ticks at every tick.
    fn hl_sync_test_create(depth_ticks: u32, test: Out<*mut SyncTest>) { test.create(SyncTest::new(depth_ticks as usize)) }
    /// Frees a test.
    fn hl_sync_test_destroy(test: *mut SyncTest) { handles::destroy(test)? }
    /// Plays one tick by `play`, rolls back, and plays each tick again. `game` is all of the game's own
    /// state, which is copied and compared as bytes: start it as zeros, and keep pointers out of it.
    /// It fails with HL_STATUS_DESYNC if that, the events or the checksum come out differently.
    fn hl_sync_test_step(
        test: Mut<SyncTest>, sim: *mut Sim,
        game: *mut c_void, game_size: usize, input: *const c_void, input_size: usize, play: Play,
    ) {
        let play = play.ok_or_else(|| Failure::bad_argument("play", "it is null"))?;
        let read_game = || list("game", game.cast::<u8>(), game_size).map(<[u8]>::to_vec);
        let input = list("input", input.cast::<MaybeUninit<u8>>(), input_size)?;
        let mut kept = vec![MaybeUninit::uninit(); input_size.div_ceil(size_of::<u128>())];
        copy_nonoverlapping(input.as_ptr(), kept.as_mut_ptr().cast(), input_size);
        // The test rolls back a simulation of its own, which the handle has while the game plays.
        let (mut tested, mut failure) = (handles::read(sim, |own| Ok(own.sim.clone()))?, None);
        let verdict = test.step_game(&mut tested, &mut read_game()?, kept, &mut Vec::new(), |tested, state, input, events| {
            let mut tick = || {
                if state.len() != game_size {
                    return Err(Failure::bad_argument("game_size", "it was another in an earlier tick"));
                }
                handles::write(sim, |own| Ok(replace(&mut own.sim, tested.clone())))?;
                copy_nonoverlapping(state.as_ptr(), game.cast(), game_size);
                play(sim, game, input.as_ptr().cast());
                *state = read_game()?;
                (*tested, *events) = handles::read(sim, |own| Ok((own.sim.clone(), own.last.events.clone())))?;
                Ok(())
            };
            failure = failure.take().or_else(|| tick().err());
        });
        failure.map_or(verdict.map_err(|error| Failure::new(HL_STATUS_DESYNC, error)), Err)?
    }
}
