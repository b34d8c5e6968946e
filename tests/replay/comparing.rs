//! `verify` on altered traces, and `diff`.

use hitlock::replay::{Diff, Difference, ErrorKind, Level, Part, Recorder, verify};
use hitlock::{Command, Fx, Sim, UnitChange, vec2};

use crate::bytes::{File, ONE, fx, golden, le, swap};
use crate::matches::{
    BOLT, CREEP, Duel, HERO, LEVELS, compare, options, random, random_tick, ticks,
};
use crate::random::Dice;

fn parts(diff: &Diff) -> Vec<(u64, Part)> {
    diff.differences().iter().map(|difference| (difference.tick(), difference.part())).collect()
}

fn mismatch(file: &File) -> Difference {
    let found = verify(&file.seal()[..]);
    assert!(found.error().is_none(), "{found:?}");
    let mismatch = found.mismatch().expect("a mismatch").clone();
    assert_eq!(found.last_tick(), mismatch.tick().checked_sub(1));
    mismatch
}

#[test]
fn an_altered_checksum_fails_at_exactly_its_tick() {
    for level in LEVELS {
        let file = File::parse(&random(1, 12, options(level)));
        assert!(verify(&file.seal()[..]).is_ok());
        for tick in 0..=12 {
            let mut altered = file.clone();
            altered.tick(tick)[0] ^= 1;
            let mismatch = mismatch(&altered);
            assert_eq!((mismatch.tick(), mismatch.part()), (tick, Part::Checksum));
        }
    }
}

#[test]
fn an_altered_command_event_or_state_fails_at_exactly_its_tick() {
    let altered = |level, tick, old: Vec<u8>, new: Vec<u8>| {
        let mut file = File::parse(&Duel::new(level).record());
        // A keyframe is the message after its tick.
        let is_keyframe = level == Level::Keyframes;
        swap(
            if is_keyframe { &mut file.chunks[3 + tick as usize].payload } else { file.tick(tick) },
            &old,
            &new,
        );
        mismatch(&file)
    };
    let command = altered(Level::Checksums, 2, fx(30 * ONE), fx(31 * ONE));
    assert_eq!((command.tick(), command.part()), (2, Part::Checksum));
    let time = ticks(&Duel::new(Level::Checksums).record())[6].events()[0].time().to_bits();
    let event = altered(Level::Checksums, 6, fx(time), fx(ONE / 2));
    assert_eq!((event.tick(), event.task(), event.unit()), (6, Some(BOLT), Some(CREEP)));
    assert_eq!((event.field(), event.left()), ("event.time", "0.5"));
    assert_eq!(event.right().parse::<Fx>().unwrap().to_bits(), time);
    assert_eq!(
        altered(Level::Keyframes, 5, fx(10 * ONE), fx(11 * ONE)).to_string(),
        "tick 5, unit 2, position: [11, 0] against [10, 0]"
    );
    assert_eq!(
        altered(Level::Changes, 4, fx(24 * ONE), fx(23 * ONE)).to_string(),
        "tick 4, task bolt (1), flight.range_left: 23 against 24"
    );
}

#[test]
fn an_altered_query_result_or_decision_fails_at_exactly_its_tick() {
    // In format 1, whose numbers are easy to find.
    let replays =
        ["decisions.keyframes.hlr", "melee.keyframes.hlr", "auras.changes.hlr"].map(golden);
    let mut altered = [0, 0];
    for (replay, tick) in
        replays.iter().flat_map(|own| ticks(own).into_iter().map(move |tick| (own, tick)))
    {
        if let Some((task, unit, _)) = tick.decisions().next() {
            let mut file = File::parse(replay);
            let list = |unit: u64| le![tick.decisions().len() as u64, task.get(), unit];
            let payload = file.tick(tick.number());
            let at = payload.windows(24).position(|bytes| bytes == list(unit.get())).unwrap();
            payload[at..at + 24].copy_from_slice(&list(99));
            assert_eq!(mismatch(&file).tick(), tick.number());
            altered[0] += 1;
        }
        if let Some(query) = tick.queries().last()
            && let Some(id) = query.ids().next()
        {
            let mut file = File::parse(replay);
            let (payload, list) =
                (file.tick(tick.number()), le![query.ids().len() as u64, id.get()]);
            let at = payload.windows(16).rposition(|bytes| bytes == list).unwrap();
            payload[at + 8] = 99;
            let mismatch = mismatch(&file);
            assert_eq!(
                (mismatch.tick(), mismatch.field(), mismatch.unit(), mismatch.query_place()),
                (
                    tick.number(),
                    "hit",
                    Some(hitlock::UnitId::new(99)),
                    Some(tick.queries().len() - 1)
                )
            );
            altered[1] += 1;
        }
    }
    assert!(altered.iter().all(|&count| count >= 3), "{altered:?}");
}

#[test]
fn the_same_match_is_the_same_at_any_level() {
    let replays = LEVELS.map(|level| random(2, 15, options(level)));
    assert!(replays.iter().all(|replay| compare(&replays[1], replay).is_same()));
}

#[test]
fn a_machine_that_computes_another_state_is_told_as_well_as_the_level_allows() {
    for (level, fault, known) in [
        (Level::Changes, 7, Some(7)),
        (Level::Keyframes, 5, Some(5)),
        (Level::Keyframes, 7, Some(10)),
        (Level::Keyframes, 11, Some(12)),
        (Level::Checksums, 7, None),
    ] {
        // The sound machine needs no stored state, since this one reproduces it.
        let faulty = Duel::new(level).with_fault(fault).record();
        let found = compare(&Duel::new(Level::Checksums).record(), &faulty);
        let checksum = (known != Some(fault)).then_some((fault, Part::Checksum));
        let expected = checksum.into_iter().chain(known.map(|tick| (tick, Part::State)));
        assert_eq!((found.tick(), parts(&found)), (Some(fault), expected.collect()));
        let blamed =
            [found.left(), found.right()].map(|side| side.mismatch().map(Difference::tick));
        assert_eq!(blamed, [None, Some(fault)]);
        if let Some(state) = found.differences().last().filter(|_| known.is_some()) {
            assert_eq!(
                (state.unit(), state.field(), state.left()),
                (Some(HERO), "position", "[0, 0]")
            );
            assert_eq!(state.right(), format!("[{}, 0]", Fx::ULP));
        }
    }
}

#[test]
fn different_commands_come_first_and_need_no_stored_state() {
    let [a, b] = [vec2!(1, 2), vec2!(1, 3)].map(|to| {
        let extra = Some((9, Command::set(CREEP, UnitChange::new().at(to))));
        Duel { extra, ..Duel::new(Level::Checksums) }.record()
    });
    assert_eq!(
        Vec::from_iter(compare(&a, &b).differences().iter().map(Difference::to_string)),
        [
            "tick 9, unit 2, command.set.position: [1, 2] against [1, 3]",
            "tick 9, unit 2, position: [1, 2] against [1, 3]"
        ]
    );
}

#[test]
fn game_checksums_headers_and_lengths_are_compared() {
    let duel = Duel { game_checksum: Some, ..Duel::new(Level::Keyframes) };
    let against = |other: Duel| parts(&compare(&duel.record(), &other.record()));
    let drifting = Duel { game_checksum: |tick| Some(tick.min(7)), ..duel.clone() };
    assert_eq!(against(drifting), [(8, Part::GameChecksum)]);
    assert_eq!(against(Duel::new(Level::Keyframes)), []);
    assert_eq!(against(Duel { ticks: 9, ..duel.clone() }), [(9, Part::Length)]);
    let options = duel.options.clone().with_content(2);
    assert_eq!(against(Duel { options, ..duel.clone() }), [(0, Part::Header)]);
}

#[test]
fn a_truncated_replay_is_compared_as_far_as_it_goes() {
    let [sound, faulty] = [20, 4].map(|fault| Duel::new(Level::Changes).with_fault(fault).record());
    for (whole, tick) in [(&sound, None), (&faulty, Some(4))] {
        let found = compare(&sound, &whole[..whole.len() - 100]);
        assert_eq!((found.is_same(), found.tick()), (false, tick));
        assert_eq!(found.differences().len(), usize::from(tick.is_some()));
        assert_eq!(found.right().error().unwrap().kind(), ErrorKind::Truncated);
    }
}

#[test]
fn a_late_joiner_is_compared_from_its_first_tick() {
    let (mut sim, options) = (Dice::new(3).empty_sim(), options(Level::Keyframes));
    let mut host = Recorder::new(Vec::new(), &sim, options.clone()).unwrap();
    (0..7).for_each(|_| _ = random_tick(3, &mut host, &mut sim));
    let mut joined =
        Sim::from(&hitlock::Snapshot::from_bytes(&sim.snapshot().to_bytes(0), 0).unwrap());
    let mut joiner = Recorder::new(Vec::new(), &joined, options).unwrap();
    joiner.end_tick(None).unwrap();
    for _ in 0..7 {
        random_tick(3, &mut host, &mut sim);
        random_tick(3, &mut joiner, &mut joined);
    }
    let [host, joiner] = [host, joiner].map(|recorder| recorder.finish().unwrap());
    let found = verify(&joiner[..]);
    assert_eq!((found.is_ok(), found.first_tick(), found.last_tick()), (true, Some(7), Some(14)));
    let found = compare(&host, &joiner);
    assert_eq!((found.tick(), parts(&found)), (None, vec![(0, Part::Length)]));
    assert_eq!(
        (found.agrees(), found.is_same(), found.common_ticks()),
        (true, false, Some(7..=14))
    );
}

#[test]
fn for_a_world_alone_the_state_comes_before_the_queries_that_it_changed() {
    use hitlock::replay::{Options, WorldRecorder};
    use hitlock::{Hits, Query, Unit, World, fx};

    let record = |position| {
        let mut world = World::new();
        world.insert(CREEP, Unit::point()).unwrap();
        let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new()).unwrap();
        recorder.end_tick(&world, None).unwrap();
        world.set_position(CREEP, position).unwrap();
        recorder.query(&world, &Query::nearest(fx!(9)), &mut Hits::new()).unwrap();
        recorder.end_tick(&world, None).unwrap();
        recorder.finish().unwrap()
    };
    let found = parts(&compare(&record(vec2!(1, 0)), &record(vec2!(2, 0))));
    assert_eq!(Vec::from_iter(found.iter().map(|(_, part)| *part)), [Part::State, Part::Query]);
}
