//! Format 2's bytes are those of the specification, and it can grow.

use hitlock::replay::{ErrorKind, Labels, Level, Options, Reader, Recorder, verify};
use hitlock::{
    Command, Fx, GameFields, Hits, Query, Rules, Settings, Sim, Snapshot, UnitId, Vec2, World, vec2,
};
use twox_hash::XxHash3_64;

use crate::brawl;
use crate::bytes::{Chunk, File, ONE, REPLAY, chunk, fx, le, n, swap, z};
use crate::matches::{BOLT, CREEP, HERO, bolt, duel_world, pinned};

fn list(items: &[Vec<u8>]) -> Vec<u8> {
    le![n(items.len() as u128), items.concat()]
}

fn text(text: &str) -> Vec<u8> {
    le![n(text.len() as u128), text.as_bytes().to_vec()]
}

fn fields(present: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mask = present.iter().map(|(bit, _)| 1 << bit).sum();
    le![n(mask), Vec::from_iter(present.iter().flat_map(|(_, bytes)| bytes.clone()))]
}

fn sealed(chunks: Vec<Chunk>) -> Vec<u8> {
    File { header: le![REPLAY.to_vec(), 2_u32, 2_u32, 0_u64], chunks }.seal()
}

/// The checksum of a report of the creep's `hp` alone.
fn of_hp(hp: u64) -> u64 {
    XxHash3_64::oneshot(&le![XxHash3_64::oneshot(b"hp"), 256_u64, 2_u64, hp, 0_u64])
}

#[test]
fn a_replay_has_the_specified_bytes() {
    let settings = Settings::new().with_tolerance(hitlock::fx!(0)).with_rules(Rules::V2);
    let mut world = World::with_settings(settings).unwrap();
    duel_world().units().for_each(|(id, unit)| world.insert(id, unit).unwrap());
    let (mut sim, mut events, mut report) = (Sim::new(world), Vec::new(), GameFields::new());
    let options = Options::new().with_keyframe_ticks(2).with_game_header([9]);
    let (mut recorder, mut sums) =
        (Recorder::new(Vec::new(), &sim, options).unwrap(), vec![sim.checksum()]);
    let (odd, tiny) = (ONE / 3, 5);
    let hero = [(odd, -odd), (2 * odd, -2 * odd), (3 * odd + tiny, -3 * odd)];
    for (tick, (x, y)) in (1..).zip(hero) {
        let commands = [
            Command::move_to(HERO, Vec2::new(Fx::from_bits(x), Fx::from_bits(y))),
            Command::move_to(CREEP, vec2!(10, 0) - Vec2::X * Fx::from_int(tick)),
        ];
        recorder.input(300, &[tick as u8]).unwrap();
        recorder.step(&mut sim, &commands, &mut events).unwrap();
        let query = Query::nearest(hitlock::fx!(2)).at(vec2!(9, 0));
        recorder.named_query("q", &sim, &query, &mut Hits::new()).unwrap();
        recorder.add_labels(if tick == 1 {
            Labels::new().with_unit(HERO, "h")
        } else {
            Labels::new()
        });
        report.unit(CREEP).set("hp", 7 - tick / 3);
        recorder.end_tick_with(None, &report).unwrap();
        sums.push(sim.checksum());
    }

    let state = |hero: Vec<u8>, x: i64| {
        let creep =
            fields(&[(0, le![1_u8, fx(ONE / 2)]), (1, le![fx(x * ONE), fx(0)]), (4, le![1_u8])]);
        fields(&[(0, fx(0)), (3, list(&[le![z(1), hero], le![z(1), creep]]))])
    };
    let at = |(x, y): (i64, i64)| fields(&[(1, le![fx(x), fx(y)])]);
    let both = (odd as u128) | ((-odd) as u128 % (1 << 36)) << 36;
    let packed = le![0x3e_u8, both.to_le_bytes()[..9].to_vec()];
    let nearest =
        le![2_u8, fx(2 * ONE), fields(&[(1, le![1_u8]), (2, le![fx(9 * ONE), fx(0)]), (7, n(1))])];
    let whole = le![nearest, fields(&[(0, text("q"))])];
    let asked = |distance| {
        fields(&[(1, whole.clone()), (5, list(&[le![z(2), fx(distance)]])), (6, vec![])])
    };
    let again = fields(&[(5, list(&[le![z(0), fx(ONE)]])), (6, vec![])]);
    let hp = |hp| list(&[le![text("hp"), fields(&[(1, list(&[le![n(3), 0_u8, z(hp)]]))])]]);
    let label = list(&[le![0_u8, n(1), text("h")]]);
    let input = |tick: u8| (9, list(&[le![n(300), n(1), tick]]));
    let habits = [le![z(1), fx(odd), fx(-odd), z(1)], le![z(1), fx(-ONE), fx(0), z(-1)]];
    let kept = fields(&[(0, le![n(2), list(&habits)]), (2, hp(7)), (3, label.clone())]);
    let steps = [
        fields(&[
            (1, le![n(2), packed, 0x3a_u8, fx(-ONE), fx(0)]),
            (5, list(&[asked(-ONE / 2)])),
            (8, label),
            input(1),
            (11, hp(7)),
            (12, le![of_hp(7)]),
        ]),
        fields(&[
            (1, le![n(2), 0x39_u8, z(-1), 0x40_u8]),
            (5, list(&[again])),
            input(2),
            (12, le![of_hp(7)]),
        ]),
        fields(&[
            (1, le![n(2), 0x3c_u8, fx(tiny), fx(0), 0x40_u8]),
            (5, list(&[asked(3 * ONE / 2)])),
            input(3),
            (11, hp(6)),
            (12, le![of_hp(6)]),
        ]),
    ];
    let chunks = vec![
        chunk(b'O', le![1_u8, fields(&[(2, le![n(1), 9_u8])])]),
        chunk(b'S', le![n(0), state(n(0), 10), n(0)]),
        chunk(b'T', le![sums[0], n(0)]),
        chunk(b'T', le![sums[1], steps[0]]),
        chunk(b'T', le![sums[2], steps[1]]),
        chunk(b'S', le![n(2), state(at(hero[1]), 8), kept]),
        chunk(b'T', le![sums[3], steps[2]]),
        chunk(b'E', le![n(3), fields(&[(0, state(at(hero[2]), 7))])]),
    ];
    let recorded = recorder.finish().unwrap();
    for (found, specified) in File::parse(&recorded).chunks.iter().zip(&chunks) {
        assert_eq!(found, specified);
    }
    assert_eq!(recorded, sealed(chunks));
}

#[test]
fn a_later_option_enters_the_checksum_behind_its_tag() {
    let mut world = World::with_rules(Rules::V2);
    world.insert(HERO, hitlock::Unit::point().with_mass(hitlock::fx!(2))).unwrap();
    let rest = le![0_u64, i64::MIN, i64::MAX, 0_u64, 0_u64, 4_u64 << 32 | 11, 2 * ONE];
    let unit = XxHash3_64::oneshot(&le![1_u64, vec![0_u8; 40], 1_u64 << 8, rest]);
    let allies = Vec::from_iter((0..64).flat_map(|faction| (1_u64 << faction).to_le_bytes()));
    let state = le![2_u64, 0_u64, 1_u64 << 12, allies, 1_u64, unit, vec![0_u8; 32]];
    assert_eq!(world.checksum(), XxHash3_64::oneshot(&state));
}

/// What reading a duel gives, when its tick 1 has these fields.
fn outcome(tick: &[(u32, Vec<u8>)]) -> Result<Vec<Command>, (ErrorKind, Option<u64>)> {
    let mut sim = Sim::new(duel_world());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
    let mut file = File::parse(&recorder.finish().unwrap());
    assert_eq!(file.tick(1).len() + 16, 25, "a quiet tick");
    *file.tick(1) = le![0_u64, fields(tick)];
    let replay = file.seal();
    let tick = Reader::new(&replay[..]).unwrap().nth(1).unwrap();
    tick.map(|tick| tick.commands().to_vec())
        .map_err(|error| (error.kind(), error.last_good_tick()))
}

#[test]
fn an_unknown_code_or_bit_is_newer() {
    let command = |bytes: Vec<u8>| (1, list(&[bytes]));
    let start = |query: Vec<u8>, task: Vec<u8>| command(le![4_u8, n(1), query, task]);
    let point = |mask: Vec<u8>| le![0_u8, 0_u8, mask];
    assert!(outcome(&[start(point(n(0)), n(0))]).is_ok());
    for tick in [
        (14, vec![]),
        (90, vec![]),
        command(le![12_u8]),
        command(le![2_u8, n(1), n(1 << 40)]),
        start(le![3_u8], n(0)),
        start(le![0_u8, 6_u8], n(0)),
        start(point(n(1 << 40)), n(0)),
        start(point(fields(&[(1, le![2_u8])])), n(0)),
        start(point(fields(&[(4, n(1 << 40))])), n(0)),
        start(point(n(0)), n(1 << 60)),
        (2, list(&[le![n(1), n(1), 3_u8, n(0)]])),
        (2, list(&[le![n(1), n(1), 0_u8, fields(&[(2, list(&[le![3_u8]]))])]])),
        (3, list(&[le![9_u8]])),
        (3, list(&[le![3_u8, n(1), fx(0), 99_u8, n(0)]])),
        (5, list(&[n(1 << 10)])),
        (8, list(&[le![3_u8, n(0), text("")]])),
        (11, list(&[le![text(""), fields(&[(1, list(&[le![n(0), 4_u8]]))])]])),
    ] {
        assert_eq!(
            outcome(std::slice::from_ref(&tick)),
            Err((ErrorKind::Newer, Some(0))),
            "{tick:?}"
        );
    }
    let file = File::parse(&brawl::short(Level::Changes));
    for place in 0..file.chunks.len() {
        let [skipped, unknown] = [b'x', b'X'].map(|tag| {
            let mut file = file.clone();
            file.chunks.insert(place, chunk(tag, vec![1]));
            verify(&file.seal()[..])
        });
        assert!(skipped.is_ok() && unknown.error().unwrap().kind() == ErrorKind::Newer);
    }
}

#[test]
fn what_no_build_could_write_is_invalid() {
    let moves = |count, bytes: &[u8]| (1, le![n(count), bytes.to_vec()]);
    let still = |id: UnitId, to| Command::move_to(id, to);
    assert_eq!(
        outcome(&[moves(2, &[0x41])]),
        Ok(vec![still(HERO, vec2!(0, 0)), still(CREEP, vec2!(10, 0))])
    );
    let whole = fields(&[(1, le![2_u8, fx(0), n(0), n(0)])]);
    for tick in [
        // A run beyond the list, beyond the units, and round them again.
        moves(1, &[0x41]),
        moves(3, &[0x42]),
        moves(1 << 40, &[0x41, 0x39, 1, 0x7f]),
        (1, vec![0xff; 30]),
        (1, list(&[le![1_u8, n(1 << 64)]])),
        (1, list(&[le![3_u8, n(1), n(1 << 42), n(0)]])),
        // No base, and hits from a base of this same tick.
        (5, list(&[n(0)])),
        (5, list(&[whole, n(1 << 4)])),
        (7, n(0)),
        (9, list(&[le![n(1), n(0)], le![n(1), n(0)]])),
    ] {
        assert_eq!(
            outcome(std::slice::from_ref(&tick)),
            Err((ErrorKind::Invalid, Some(0))),
            "{tick:?}"
        );
    }
    let twice = (9, list(&[le![n(1), n(0)], le![n(1), n(0)]]));
    assert_eq!(outcome(&[twice, (13, vec![])]), Ok(Vec::new()));
    assert_eq!(outcome(&[(10, le![0_u64]), (12, le![0_u64])]), Err((ErrorKind::Invalid, Some(0))));
    let removal = list(&[le![text("hp"), fields(&[(0, list(&[n(0)]))])]]);
    assert_eq!(outcome(&[(10, le![0_u64]), (11, removal)]), Err((ErrorKind::Invalid, Some(0))));
}

#[test]
fn a_keyframe_must_agree_with_the_ticks_before_it() {
    for (old, new) in [(le![n(3), 0_u8, z(7)], le![n(3), 0_u8, z(8)]), (fx(8 * ONE), fx(9 * ONE))] {
        let mut file = File::parse(&brawl::short(Level::Changes));
        swap(&mut file.chunks[5].payload, &old, &new);
        let found = verify(&file.seal()[..]);
        assert!(
            found.error().unwrap().to_string().contains("a keyframe does not agree"),
            "{found:?}"
        );
    }
}

#[test]
fn format_2_is_written_for_any_rules_and_format_1_holds_only_the_first() {
    for rules in [Rules::V1, Rules::V2] {
        let mut sim = Sim::new(pinned(rules));
        sim.step(&[Command::start(BOLT, bolt())], &mut Vec::new());
        let mut file = File::parse(&sim.snapshot().to_bytes(0));
        assert_eq!(file.header[8..16], le![2_u32, rules.get()]);
        assert_eq!(Snapshot::from_bytes(&file.seal(), 0).unwrap().checksum(), sim.checksum());
        file.header[8] = 1;
        let error = Snapshot::from_bytes(&file.seal(), 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert_eq!(error.to_string().contains("does not hold rules 2"), rules == Rules::V2);
    }
}
