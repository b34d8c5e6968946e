//! Two GGRS peers that record as the recorder's documentation says.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use ggrs::{
    Config, GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, PredictRepeatLast,
    SessionBuilder, SessionState,
};
use hitlock::replay::{Level, Part, Reader, Recorder, diff, verify};
use hitlock::{Command, Fx, Hits, Query, Rng, Sim, Snapshot, Vec2, fx};

use crate::matches::{BOLT, CREEP, HERO, bolt, duel_world, options};

struct Types;

impl Config for Types {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = usize;
}

/// Each player's messages, which arrive in bursts.
struct Link {
    own: usize,
    queues: Arc<Mutex<[VecDeque<Message>; 2]>>,
    rng: Rng,
}

impl NonBlockingSocket<usize> for Link {
    fn send_to(&mut self, message: &Message, to: &usize) {
        self.queues.lock().unwrap()[*to].push_back(message.clone());
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let queue = &mut self.queues.lock().unwrap()[self.own];
        let arrived = if self.rng.chance(fx!(0.2)) { queue.len() } else { 0 };
        queue.drain(..arrived).map(|message| (1 - self.own, message)).collect()
    }
}

struct Peer {
    own: usize,
    session: P2PSession<Types>,
    sim: Sim,
    recorder: Recorder<Vec<u8>>,
    rollbacks: u32,
}

impl Peer {
    fn new(link: Link) -> Self {
        let (own, sim) = (link.own, Sim::new(duel_world()));
        let builder = SessionBuilder::new().add_player(PlayerType::Local, own).unwrap();
        let builder = builder.add_player(PlayerType::Remote(1 - own), 1 - own).unwrap();
        let recorder = Recorder::new(Vec::new(), &sim, options(Level::Changes).with_rollback(true));
        let session = builder.start_p2p_session(link).unwrap();
        Self { own, session, sim, recorder: recorder.unwrap(), rollbacks: 0 }
    }

    fn frame(&mut self) {
        self.session.poll_remote_clients();
        if self.session.current_state() != SessionState::Running {
            return;
        }
        let input = Rng::new(self.sim.tick() * 2 + self.own as u64).int(0..=3) as u8;
        self.session.add_local_input(self.own, input).unwrap();
        for request in self.session.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.sim.snapshot()), None);
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.sim.restore(&cell.load().unwrap());
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0]),
            }
        }
        self.recorder.confirm((self.session.confirmed_frame() + 1) as u64).unwrap();
    }

    fn advance(&mut self, inputs: [u8; 2]) {
        let [a, b] = inputs.map(|input| Fx::from_int(input.into()));
        self.recorder.query(&self.sim, &Query::nearest(a + b), &mut Hits::new()).unwrap();
        let commands = [
            Command::move_to(HERO, Vec2::new(a, Fx::ZERO)),
            Command::move_to(CREEP, Vec2::new(fx!(8), b)),
            Command::start(BOLT, bolt()),
        ];
        self.recorder.step(&mut self.sim, &commands, &mut Vec::new()).unwrap();
        self.recorder.end_tick(None).unwrap();
    }
}

#[test]
fn peers_that_mispredict_record_the_same_match() {
    let queues = Arc::default();
    let link = |own| Link { own, queues: Arc::clone(&queues), rng: Rng::new(own as u64) };
    let mut peers = [0, 1].map(link).map(Peer::new);
    (0..300).for_each(|_| peers.iter_mut().for_each(Peer::frame));
    assert!(peers.iter().all(|peer| peer.rollbacks > 10));
    let replays = peers.map(|peer| peer.recorder.finish().unwrap());
    for found in replays.iter().map(|replay| verify(&replay[..])) {
        assert!(found.is_ok() && found.last_tick() > Some(100), "{found:?}");
    }
    let [mut a, mut b] = replays.each_ref().map(|replay| Reader::new(&replay[..]).unwrap());
    // One may have had a few more ticks confirmed.
    assert!(diff(&mut a, &mut b).differences().iter().all(|found| found.part() == Part::Length));
}
