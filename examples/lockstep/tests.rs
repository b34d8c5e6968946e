//! The two peers play through GGRS, over sockets that delay and lose packets. They take turns on
//! one thread, so a busy machine slows both alike.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use ggrs::{Config, InputPredictor};

use crate::game::{Game, Input};
use crate::link::Link;
use crate::peer::{MATCH_TICKS, Mode, Outcome, Peer, TIME_LIMIT, Turn, Types};

/// `turns` is the order in which the peers get a frame, over and over.
fn play(mode: Mode, fault_tick: Option<u64>, turns: &[usize]) -> [Peer; 2] {
    let [first, second] = [0, 1].map(|seed| Link::bind(seed).unwrap());
    let ports = [&first, &second].map(|link| link.port().unwrap());
    let mut peers = [
        Peer::new(0, mode, Game::new().unwrap(), first, ports[1]).unwrap(),
        Peer::new(1, mode, Game { fault_tick, ..Game::new().unwrap() }, second, ports[0]).unwrap(),
    ];
    let start = Instant::now();
    while peers.iter().any(|peer| peer.outcome.is_none()) {
        assert!(start.elapsed() < TIME_LIMIT, "the match is stuck");
        turns.iter().for_each(|&player| peers[player].frame().unwrap());
        // GGRS sends again by the clock, so there is no use in spinning.
        std::thread::sleep(Duration::from_micros(100));
    }
    peers
}

/// The same match with no network, no prediction and no rollback.
fn offline_outcome(mode: Mode) -> Outcome {
    let mut game = Game::new().unwrap();
    for tick in 0..MATCH_TICKS {
        let pressed = tick.checked_sub(mode.input_delay_ticks());
        let input = |player| pressed.map_or(Input::default(), |at| Input::scripted(player, at));
        game.advance([0, 1].map(input)).unwrap();
    }
    let outcome = Outcome::of(&game);
    assert!(outcome.hits > 300 && outcome.kills > 30, "too dull a fight: {outcome:?}");
    outcome
}

#[test]
fn both_peers_roll_back_and_end_where_an_offline_match_does() {
    let expected = offline_outcome(Mode::Rollback);
    for peer in play(Mode::Rollback, None, &[0, 1]) {
        assert_eq!((peer.outcome, peer.desync_tick), (Some(expected), None));
        assert!(peer.rollbacks > 20, "only {} rollbacks", peer.rollbacks);
    }
}

#[test]
fn in_lockstep_they_end_there_with_no_rollback() {
    let expected = offline_outcome(Mode::Lockstep);
    for peer in play(Mode::Lockstep, None, &[0, 1]) {
        assert_eq!((peer.outcome, peer.desync_tick, peer.rollbacks), (Some(expected), None, 0));
    }
}

#[test]
fn one_planted_ulp_is_reported_in_either_mode() {
    // GGRS's own reports can be lost. Those in the inputs cannot.
    for (mode, ticks) in [(Mode::Rollback, 500..550), (Mode::Lockstep, 500..501)] {
        let peers = play(mode, Some(500), &[0, 1]);
        assert_eq!(peers[0].outcome, Some(offline_outcome(mode)));
        assert_ne!(peers[0].outcome, peers[1].outcome);
        for found in peers.map(|peer| peer.desync_tick) {
            assert!(found.is_some_and(|tick| ticks.contains(&tick)), "{mode:?}: {found:?}");
        }
    }
}

#[test]
fn a_peer_that_runs_ahead_waits() {
    let [fast, slow] = play(Mode::Rollback, None, &[0, 0, 1]);
    assert!(fast.skipped_frames > slow.skipped_frames, "{}", fast.skipped_frames);
    assert_eq!([fast.outcome, slow.outcome], [Some(offline_outcome(Mode::Rollback)); 2]);
}

#[test]
fn a_full_prediction_window_only_stalls_the_game() {
    // Each peer in turn freezes for five windows.
    let turns: Vec<_> = (0..80).map(|turn| turn / 40).chain([0, 1].repeat(100)).collect();
    let outcomes = play(Mode::Rollback, None, &turns).map(|peer| peer.outcome);
    assert_eq!(outcomes, [Some(offline_outcome(Mode::Rollback)); 2]);
}

#[test]
fn a_guess_keeps_the_goal_and_casts_nothing() {
    let turn = Turn { input: Input { goal: (3, -2), cast: 1 }, checksum: 0 };
    let guess = <Types as Config>::InputPredictor::predict(turn);
    assert_eq!(guess.input, Input { goal: (3, -2), cast: 0 });
}

#[test]
fn every_turn_has_one_size_on_the_wire() {
    let turn = |tick| Turn { input: Input::scripted(0, tick), checksum: tick.into() };
    // GGRS encodes with bincode 1's defaults.
    let size = |turn| bincode::serde::encode_to_vec(turn, bincode::config::legacy()).unwrap().len();
    let sizes = BTreeSet::from_iter((0..MATCH_TICKS).map(turn).map(size));
    assert_eq!(sizes, [size(Turn::default())].into());
}
