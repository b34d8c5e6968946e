//! Seeking gives what playing from the start gives, with less work.

use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use hitlock::replay::{ErrorKind, Level, Options, Reader, Recorder};
use hitlock::{GameFields, Rng, Rules, Sim, TaskId};

use crate::brawl;
use crate::bytes::{File, golden, spans};
use crate::matches::{LEVELS, duel_world, options, random};
use crate::memory;
use test_support::heap::peak_bytes;

/// All that can be seen of a tick: its dump, the checksum before it, and the state and fields after.
type Seen = (String, u64, Option<u64>, Option<GameFields>);

fn next<R: Read>(reader: &mut Reader<R>, sim: &mut Sim) -> Option<Seen> {
    let (before, tick) = (sim.checksum(), reader.next()?.unwrap());
    tick.play(sim, &mut Vec::new());
    let stored = reader.stored_state().map(Sim::checksum);
    Some((serde_json::to_string(&tick).unwrap(), before, stored, reader.game_fields().cloned()))
}

fn played(replay: &[u8]) -> Vec<Seen> {
    let mut reader = Reader::new(replay).unwrap();
    let mut sim = reader.start();
    std::iter::from_fn(|| next(&mut reader, &mut sim)).collect()
}

fn every_kind() -> Vec<Vec<u8>> {
    let of_sims =
        LEVELS.map(|level| [random(1, 12, options(level)), brawl::record(1, 12, options(level))]);
    let of_worlds = [Rules::V1, Rules::V2].map(|rules| brawl::world_game(rules, 1, false));
    let in_format_1 =
        ["auras.changes.hlr", "projectiles.keyframes.hlr", "commands.world.hlr"].map(golden);
    [of_sims.concat(), of_worlds.to_vec(), in_format_1.to_vec()].concat()
}

#[test]
fn any_tick_can_be_sought_from_any_other() {
    for replay in every_kind() {
        let all = played(&replay);
        // The replay need not begin its input.
        let mut input = Cursor::new([b"pack", &replay[..]].concat());
        input.set_position(4);
        let (mut reader, mut order) = (Reader::new(input).unwrap(), Vec::from_iter(0..=12));
        Rng::new(replay.len() as u64).shuffle(&mut order);
        for tick in order {
            let mut sim = reader.seek(tick as u64).unwrap();
            for expected in all[tick..].iter().take(2) {
                assert!(next(&mut reader, &mut sim).as_ref() == Some(expected), "tick {tick}");
            }
        }
    }
}

#[test]
fn a_bookmark_serves_any_reader_of_the_replay() {
    for replay in every_kind() {
        let (all, open) = (played(&replay), || Reader::new(Cursor::new(&replay)).unwrap());
        let (mut reader, mut other) = (open(), open());
        let mut sim = reader.start();
        for tick in 0..=13 {
            let bookmark = reader.bookmark();
            other.go_to(&bookmark).unwrap();
            assert!(next(&mut other, &mut sim.clone()).as_ref() == all.get(tick), "tick {tick}");
            assert!(next(&mut reader, &mut sim).as_ref() == all.get(tick), "tick {tick}");
        }
    }
}

#[test]
fn a_tick_that_is_not_there_leaves_the_reader_where_it_was() {
    let mut sim = brawl::sim();
    (0..3).for_each(|_| sim.step(&[], &mut Vec::new()));
    let mut recorder = Recorder::new(Vec::new(), &sim, options(Level::Changes)).unwrap();
    (0..9).for_each(|_| _ = brawl::tick(0, &mut recorder, &mut sim));
    let replay = recorder.finish().unwrap();
    let mut reader = Reader::new(Cursor::new(&replay)).unwrap();
    let mut sim = reader.seek(7).unwrap();
    for (tick, why) in
        [(2, "starts at tick 3"), (13, "ends with tick 12"), (u64::MAX, "ends with tick 12")]
    {
        let error = reader.seek(tick).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && error.to_string().contains(why), "{error}");
    }
    assert!(next(&mut reader, &mut sim).as_ref() == played(&replay).get(4));
}

#[test]
fn every_whole_tick_of_a_cut_or_damaged_replay_can_be_sought() {
    let replay = brawl::record(3, 12, options(Level::Keyframes));
    let (all, mut whole) = (played(&replay), 0);
    for span in spans(&replay).into_iter().skip(2) {
        let mut damaged = replay.clone();
        damaged[span.end - 1] ^= 1;
        for (bytes, kind) in
            [(&replay[..span.end - 1], ErrorKind::Truncated), (&damaged, ErrorKind::Damaged)]
        {
            let mut reader = Reader::new(Cursor::new(bytes)).unwrap();
            let error = reader.seek(whole).unwrap_err();
            assert_eq!((error.kind(), error.last_good_tick()), (kind, whole.checked_sub(1)));
            if let Some(last) = whole.checked_sub(1) {
                assert_eq!(reader.seek(last).unwrap().checksum(), all[last as usize].1);
                assert_eq!(reader.next().unwrap().unwrap().number(), last);
                assert_eq!(reader.next().unwrap().unwrap_err().kind(), kind);
            }
        }
        whole += u64::from(replay[span.start] == b'T');
    }
}

#[test]
fn the_ticks_before_a_keyframe_are_not_even_decoded() {
    let replay = brawl::record(0, 12, options(Level::Keyframes));
    let mut file = File::parse(&replay);
    *file.tick(2) = vec![0xff; 3];
    let mut reader = Reader::new(Cursor::new(file.seal())).unwrap();
    assert_eq!(reader.seek(8).unwrap().checksum(), played(&replay)[8].1);
    assert_eq!(reader.seek(4).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn names_are_those_of_the_tick_that_was_sought() {
    let mut reader =
        Reader::new(Cursor::new(brawl::record(0, 44, options(Level::Keyframes)))).unwrap();
    for (tick, name) in [(43, Some("t35")), (20, Some("t3")), (2, None)] {
        reader.seek(tick).unwrap();
        assert_eq!(reader.labels().task(TaskId::new(3)), name);
    }
}

struct Counted<'a>(Cursor<&'a [u8]>, &'a Cell<usize>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|len| self.1.set(self.1.get() + len))
    }
}

impl Seek for Counted<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn memory_does_not_grow_with_the_length() {
    let [short, long] = [600, 3000].map(|ticks| {
        let replay = memory::record(Vec::new(), duel_world(), ticks, Level::Keyframes);
        let mut reader = Reader::new(Cursor::new(&replay)).unwrap();
        let (sim, peak) = peak_bytes(|| reader.seek(ticks).unwrap());
        assert!(sim.tasks().all(|task| reader.labels().task(task.id()) == Some("bolt")));
        peak
    });
    // Each keyframe that is remembered takes 24 bytes.
    assert!(long < short + 60_000, "{short} and {long} bytes");
}

#[test]
fn nor_does_the_list_of_keyframes_and_a_second_seek_reads_little() {
    let mut sim = Sim::new(hitlock::World::new());
    let mut recorder =
        Recorder::new(Vec::new(), &sim, Options::new().with_keyframe_ticks(1)).unwrap();
    (0..20_000).for_each(|_| recorder.step(&mut sim, &[], &mut Vec::new()).unwrap());
    let (replay, read) = (recorder.finish().unwrap(), Cell::new(0));
    let mut reader = Reader::new(Counted(Cursor::new(&replay), &read)).unwrap();
    assert!(peak_bytes(|| reader.seek(20_000).unwrap()).1 < 250_000);
    for tick in [3, 19_998, 9_999, 15_001] {
        read.set(0);
        assert_eq!(reader.seek(tick).unwrap().tick(), tick - 1);
        assert!(read.get() < 40_000 && replay.len() > 900_000, "{} bytes", read.get());
    }
}
