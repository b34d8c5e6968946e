//! One player's side of the match: all that joins the game to GGRS.

use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, PredictRepeatLast,
    SessionBuilder, SessionState,
};

use crate::game::{Game, Input, Saved};
use crate::link::Link;

pub const MATCH_TICKS: u64 = 1000;
pub const INPUT_DELAY_TICKS: u64 = 2;
/// The match takes a few seconds. This only ends one that is stuck.
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

struct Types;

impl Config for Types {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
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
    game: Game,
    session: P2PSession<Types>,
    /// It may rest on predicted inputs.
    latest_outcome: Option<Outcome>,
    pub rollbacks: u32,
    /// The first tick for which GGRS found that the checksums differ.
    pub desync_tick: Option<u64>,
}

impl Peer {
    pub fn new(
        player: usize,
        game: Game,
        link: Link,
        other_port: u16,
    ) -> Result<Self, Box<dyn Error>> {
        let other = SocketAddr::from((Ipv4Addr::LOCALHOST, other_port));
        let session = SessionBuilder::new()
            .with_fps(30)?
            .with_input_delay(INPUT_DELAY_TICKS as usize)
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(TIME_LIMIT)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(link)?;
        Ok(Self { player, game, session, latest_outcome: None, rollbacks: 0, desync_tick: None })
    }

    /// The outcome, once all inputs of the match are known. Keep calling [`frame`](Self::frame)
    /// after that, since the other peer may still lack some.
    pub fn outcome(&self) -> Option<Outcome> {
        self.latest_outcome.filter(|_| self.session.confirmed_frame() >= MATCH_TICKS as i32)
    }

    /// One turn of the main loop: talks to the other peer, rolls back if it must, and plays a tick.
    pub fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        if self.session.current_state() != SessionState::Running {
            self.session.poll_remote_clients();
            return Ok(());
        }
        let input = Input::scripted(self.player, self.game.sim.tick());
        self.session.add_local_input(self.player, input)?;
        for request in self.session.advance_frame()? {
            self.fulfil(request)?;
        }
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => {
                    self.desync_tick = Some(self.desync_tick.unwrap_or(u64::MAX).min(frame as u64));
                }
                GgrsEvent::Disconnected { .. } => return Err("the other peer is gone".into()),
                _ => {}
            }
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
                self.game.advance([inputs[0].0, inputs[1].0])?;
                if self.game.sim.tick() == MATCH_TICKS {
                    self.latest_outcome = Some(Outcome::of(&self.game));
                }
            }
        }
        Ok(())
    }
}
