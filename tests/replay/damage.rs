//! Cut and damaged files give an error that says so, and nothing else.

use std::io::Cursor;

use hitlock::replay::{Error, ErrorKind, Level, Reader, Verification, verify};
use hitlock::{Sim, Snapshot};

use crate::brawl;
use crate::bytes::{File, golden, spans};
use crate::matches::{Duel, LEVELS, duel_world, options};
use test_support::heap::peak_bytes;

/// The last tick whose chunk ends within so many bytes.
fn last_whole_tick(replay: &[u8], len: usize) -> Option<u64> {
    let whole =
        spans(replay).into_iter().filter(|span| replay[span.start] == b'T' && span.end <= len);
    (whole.count() as u64).checked_sub(1)
}

/// Short, with a keyframe in the middle, inputs and fields.
fn format_2() -> [Vec<u8>; 2] {
    [Level::Keyframes, Level::Changes].map(brawl::short)
}

#[track_caller]
fn assert_fails(bytes: &[u8], kind: ErrorKind, last_good_tick: Option<u64>) {
    let (found, peak) = peak_bytes(|| verify(bytes));
    let error = found.error().expect("an error");
    assert_eq!((error.kind(), error.last_good_tick()), (kind, last_good_tick), "{error}");
    assert_eq!((found.is_ok(), found.mismatch(), found.last_tick()), (false, None, last_good_tick));
    assert!(peak < 256 << 10, "{peak} bytes");
}

#[test]
fn every_truncation_is_reported_with_its_last_good_tick() {
    for replay in LEVELS
        .map(|level| Duel::new(level).record())
        .into_iter()
        .chain(format_2())
        .chain([golden("commands.changes.hlr")])
    {
        for len in 0..replay.len() {
            assert_fails(&replay[..len], ErrorKind::Truncated, last_whole_tick(&replay, len));
        }
    }
}

#[test]
fn every_change_of_one_byte_is_damage() {
    let replay = Duel { ticks: 2, ..Duel::new(Level::Checksums) }.record();
    for at in 0..replay.len() {
        for change in 1..=255 {
            let mut damaged = replay.clone();
            damaged[at] ^= change;
            assert_fails(&damaged, ErrorKind::Damaged, last_whole_tick(&replay, at));
        }
    }
}

#[test]
fn each_byte_of_stored_states_is_covered_too() {
    for replay in [Level::Keyframes, Level::Changes].map(|level| Duel::new(level).record()) {
        for at in 0..replay.len() {
            let mut damaged = replay.clone();
            damaged[at] ^= 1 << (at % 8);
            assert_fails(&damaged, ErrorKind::Damaged, last_whole_tick(&replay, at));
        }
    }
}

#[test]
fn each_bit_of_format_2_is_covered() {
    let replay = brawl::short(Level::Keyframes);
    for bit in 0..8 * replay.len() {
        let mut damaged = replay.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_fails(&damaged, ErrorKind::Damaged, last_whole_tick(&replay, bit / 8));
    }
}

#[test]
fn dropped_repeated_swapped_and_added_chunks_are_damage() {
    let replay = Duel::new(Level::Keyframes).record();
    for pair in spans(&replay).windows(2) {
        let (head, tail) = (&replay[..pair[0].start], &replay[pair[1].end..]);
        let (a, b) = (&replay[pair[0].clone()], &replay[pair[1].clone()]);
        let [before, after] = [pair[0].start, pair[0].end].map(|len| last_whole_tick(&replay, len));
        assert_fails(&[head, b, tail].concat(), ErrorKind::Damaged, before);
        assert_fails(&[head, b, a, tail].concat(), ErrorKind::Damaged, before);
        assert_fails(&[head, a, a, b, tail].concat(), ErrorKind::Damaged, after);
    }
    assert_fails(&[&replay[..], &[0]].concat(), ErrorKind::Damaged, Some(12));
}

#[test]
fn a_snapshot_notices_every_cut_and_changed_byte() {
    let kind = |bytes: &[u8]| Snapshot::from_bytes(bytes, 3).as_ref().err().map(Error::kind);
    for bytes in [golden("auras.6.hls"), Sim::new(duel_world()).snapshot().to_bytes(3)] {
        for at in 0..bytes.len() {
            assert_eq!(kind(&bytes[..at]), Some(ErrorKind::Truncated));
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x10;
            assert_eq!(kind(&damaged), Some(ErrorKind::Damaged));
        }
        assert_eq!(kind(&[&bytes[..], b"\n"].concat()), Some(ErrorKind::Damaged));
    }
}

/// With valid framing, a changed byte reaches the decoders and the simulation.
fn assert_forgeries_are_harmless(replay: &[u8], step: usize, kinds: &[ErrorKind]) {
    let file = File::parse(replay);
    let mut found: Vec<Verification> = Vec::new();
    for (place, chunk) in file.chunks.iter().enumerate() {
        for at in (0..chunk.payload.len()).step_by(step) {
            let mut forged = file.clone();
            forged.chunks[place].payload[at] ^= [1, 0x80, 0xff, 2, 0x40][at % 5];
            let forged = forged.seal();
            let (verification, peak) = peak_bytes(|| {
                _ = Reader::new(Cursor::new(&forged)).map(|mut reader| reader.seek(3));
                verify(&forged[..])
            });
            assert!(peak < 2 << 20, "{peak} bytes");
            found.push(verification);
        }
    }
    let errors: Vec<_> = found.iter().filter_map(Verification::error).map(Error::kind).collect();
    assert!(errors.len() > 100 && errors.iter().all(|kind| kinds.contains(kind)));
    assert!(kinds.iter().all(|kind| errors.contains(kind)));
    assert!(found.iter().filter(|found| found.mismatch().is_some()).count() > 100);
}

#[test]
fn forged_content_neither_panics_nor_allocates_much() {
    assert_forgeries_are_harmless(&golden("melee.keyframes.hlr"), 3, &[ErrorKind::Invalid]);
}

#[test]
fn nor_does_it_in_format_2() {
    let replay = brawl::record(4, 3, options(Level::Changes).with_keyframe_ticks(2));
    assert_forgeries_are_harmless(&replay, 3, &[ErrorKind::Invalid, ErrorKind::Newer]);
}
