//! The lockstep example's two peers play through GGRS, over sockets that delay and lose packets.
//! They take turns on one thread, so a busy machine slows both alike.

use std::time::{Duration, Instant};

use crate::game::{Game, Input};
use crate::link::Link;
use crate::peer::{INPUT_DELAY_TICKS, MATCH_TICKS, Outcome, Peer, TIME_LIMIT};

fn play(fault_tick: Option<u64>) -> [Peer; 2] {
    let [first, second] = [0, 1].map(|seed| Link::bind(seed).unwrap());
    let ports = [&first, &second].map(|link| link.port().unwrap());
    let mut peers = [
        Peer::new(0, Game::new().unwrap(), first, ports[1]).unwrap(),
        Peer::new(1, Game { fault_tick, ..Game::new().unwrap() }, second, ports[0]).unwrap(),
    ];
    let start = Instant::now();
    while peers.iter().any(|peer| peer.outcome().is_none()) {
        assert!(start.elapsed() < TIME_LIMIT, "the match is stuck");
        peers.iter_mut().for_each(|peer| peer.frame().unwrap());
        // GGRS sends again by the clock, so there is no use in spinning.
        std::thread::sleep(Duration::from_micros(100));
    }
    peers
}

/// The same match with no network, no prediction and no rollback.
fn offline_outcome() -> Outcome {
    let mut game = Game::new().unwrap();
    for tick in 0..MATCH_TICKS {
        let pressed = tick.checked_sub(INPUT_DELAY_TICKS);
        let input = |player| pressed.map_or(Input::default(), |at| Input::scripted(player, at));
        game.advance([0, 1].map(input)).unwrap();
    }
    Outcome::of(&game)
}

#[test]
fn both_peers_roll_back_and_end_where_an_offline_match_does() {
    let expected = offline_outcome();
    assert!(expected.hits > 300 && expected.kills > 30, "too dull a fight: {expected:?}");
    for peer in play(None) {
        assert_eq!((peer.outcome(), peer.desync_tick), (Some(expected), None));
        assert!(peer.rollbacks > 20, "only {} rollbacks", peer.rollbacks);
    }
}

#[test]
fn one_planted_ulp_is_reported() {
    let peers = play(Some(500));
    assert_eq!(peers[0].outcome(), Some(offline_outcome()));
    assert_ne!(peers[0].outcome(), peers[1].outcome());
    for peer in peers {
        // The first few reports may be lost.
        assert!(matches!(peer.desync_tick, Some(500..550)), "{:?}", peer.desync_tick);
    }
}
