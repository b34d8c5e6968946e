//! One player's side of the match: all that joins the game to GGRS.

use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use ggrs::{
    Config, DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, InputPredictor, P2PSession,
    PlayerType, SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize};

use crate::game::{Game, Input, Saved};
use crate::link::Link;

pub const MATCH_TICKS: u64 = 1000;
/// The match takes a few seconds. This only ends one that is stuck.
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Guesses the inputs that are late, and plays again when a guess was wrong.
    Rollback,
    /// Waits for all inputs of a tick.
    Lockstep,
}

impl Mode {
    /// Without guesses, the delay must cover the lag, or the game stutters.
    pub fn input_delay_ticks(self) -> u64 {
        match self {
            Self::Rollback => 2,
            Self::Lockstep => 8,
        }
    }

    fn prediction_ticks(self) -> usize {
        match self {
            Self::Rollback => 8,
            Self::Lockstep => 0,
        }
    }
}

/// What GGRS carries for one player and tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub input: Input,
    /// In lockstep, the sender's checksum when it read the input. GGRS compares only states that it
    /// saved, and in lockstep it saves none. With rollback this is 0, as the state may be a guess.
    pub checksum: u128,
}

/// Guesses that a player walks on and casts nothing. `PredictRepeatLast` would cast again in every
/// tick until the next input came.
pub struct KeepWalking;

impl InputPredictor<Turn> for KeepWalking {
    fn predict(previous: Turn) -> Turn {
        Turn { input: Input { cast: 0, ..previous.input }, ..previous }
    }
}

pub struct Types;

impl Config for Types {
    type Input = Turn;
    type InputPredictor = KeepWalking;
    type State = Saved;
    type Address = SocketAddr;
}

/// The state after the last tick of the match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub checksum: u128,
    pub hits: u64,
    pub kills: u64,
}

impl Outcome {
    pub fn of(game: &Game) -> Self {
        Self { checksum: game.checksum(), hits: game.ledger.hits, kills: game.ledger.kills }
    }
}

pub struct Peer {
    player: usize,
    mode: Mode,
    game: Game,
    session: P2PSession<Types>,
    /// The tick whose input GGRS has been given.
    input_tick: Option<u64>,
    frames_to_skip: u32,
    /// It may rest on predicted inputs.
    latest_outcome: Option<Outcome>,
    /// The outcome, once all inputs of the match are known. Keep calling [`frame`](Self::frame)
    /// after that, since the other peer may still lack some.
    pub outcome: Option<Outcome>,
    pub rollbacks: u32,
    pub skipped_frames: u32,
    /// The first tick at which the checksums were found to differ.
    pub desync_tick: Option<u64>,
}

impl Peer {
    pub fn new(
        player: usize,
        mode: Mode,
        game: Game,
        link: Link,
        other_port: u16,
    ) -> Result<Self, Box<dyn Error>> {
        let other = SocketAddr::from((Ipv4Addr::LOCALHOST, other_port));
        let session = SessionBuilder::new()
            .with_fps(30)?
            .with_max_prediction_window(mode.prediction_ticks())
            .with_input_delay(mode.input_delay_ticks() as usize)
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(TIME_LIMIT)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(link)?;
        Ok(Self {
            player,
            mode,
            game,
            session,
            input_tick: None,
            frames_to_skip: 0,
            latest_outcome: None,
            outcome: None,
            rollbacks: 0,
            skipped_frames: 0,
            desync_tick: None,
        })
    }

    /// One turn of the main loop: talks to the other peer, rolls back if it must, and plays a tick
    /// if it may.
    pub fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        if self.session.current_state() != SessionState::Running {
            self.session.poll_remote_clients();
        } else if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
            self.skipped_frames += 1;
            self.session.poll_remote_clients();
        } else {
            self.advance()?;
        }
        for event in Vec::from_iter(self.session.events()) {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => self.note_desync(frame as u64),
                // A peer that stays ahead does all the rolling back, or all the stalling.
                GgrsEvent::WaitRecommendation { skip_frames } => self.frames_to_skip = skip_frames,
                GgrsEvent::Disconnected { .. } => return Err("the other peer is gone".into()),
                _ => {}
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        // GGRS sends a tick's first input, even if it then stalls. A key that was read during the
        // stall would be lost.
        let tick = self.game.sim.tick();
        if self.input_tick.replace(tick) != Some(tick) {
            let input = Input::scripted(self.player, tick);
            let checksum = if self.mode == Mode::Lockstep { self.game.checksum() } else { 0 };
            self.session.add_local_input(self.player, Turn { input, checksum })?;
        }
        let requests = match self.session.advance_frame() {
            // The other peer is a whole prediction window behind: wait for it.
            Err(GgrsError::PredictionThreshold) => return Ok(()),
            requests => requests?,
        };
        for request in requests {
            self.fulfil(request)?;
        }
        // Only here has every input that has come also been played.
        if self.session.confirmed_frame() >= MATCH_TICKS as i32 {
            self.outcome = self.latest_outcome;
        }
        Ok(())
    }

    fn fulfil(&mut self, request: GgrsRequest<Types>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(self.game.save()), Some(self.game.checksum()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                self.game.restore(&*cell.data().ok_or("GGRS asked for a tick that was not saved")?);
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let turns = [inputs[0].0, inputs[1].0];
                // All players have one delay, so these turns were made in the same tick.
                if turns[0].checksum != turns[1].checksum {
                    let delay_ticks = self.mode.input_delay_ticks();
                    self.note_desync(self.game.sim.tick().saturating_sub(delay_ticks));
                }
                self.game.advance(turns.map(|turn| turn.input))?;
                if self.game.sim.tick() == MATCH_TICKS {
                    self.latest_outcome = Some(Outcome::of(&self.game));
                }
            }
        }
        Ok(())
    }

    /// Reports can come in any order.
    fn note_desync(&mut self, tick: u64) {
        self.desync_tick = Some(self.desync_tick.map_or(tick, |first| first.min(tick)));
    }
}
