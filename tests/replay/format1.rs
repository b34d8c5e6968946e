//! Format 1 is read as the specification has it, and so is the framing of any format.

use hitlock::replay::{ErrorKind, Labels, Level, Options, Reader, Recorder, verify};
use hitlock::{Command, Decision, Hits, Query, Rules, Settings, Sim, Snapshot, UnitId, fx};

use crate::bytes::{Chunk, File, ONE, REPLAY, chunk, fields, golden, le, list};
use crate::matches::{BOLT, Duel, HERO, bolt, compare, duel_world, ticks};

#[test]
fn the_specified_bytes_are_read_as_what_is_now_recorded() {
    let mut world =
        hitlock::World::with_settings(Settings::new().with_tolerance(fx!(0)).with_rules(Rules::V1))
            .unwrap();
    duel_world().units().for_each(|(id, unit)| world.insert(id, unit).unwrap());
    let (mut sim, mut events) = (Sim::new(world), Vec::new());
    let labels = Labels::new().with_unit(HERO, "h");
    let options = Options::new().with_level(Level::Changes).with_content(7).with_labels(labels);
    let (mut recorder, first) = (Recorder::new(Vec::new(), &sim, options).unwrap(), sim.checksum());
    recorder
        .named_query("q", &sim, &Query::nearest(fx!(20)).cast_by(HERO), &mut Hits::new())
        .unwrap();
    let commands = [
        Command::start(BOLT, bolt().with_velocity(hitlock::vec2!(19, 0))),
        Command::despawn(UnitId::new(9)),
    ];
    recorder.step_with(&mut sim, &commands, &mut events, |_, _| Decision::Kill).unwrap();
    recorder.end_tick(Some(99)).unwrap();

    let creep = fields(&[(0, le![1_u8, ONE / 2]), (1, le![10 * ONE, 0_i64]), (4, le![1_u8])]);
    let state = fields(&[(0, le![0_i64]), (3, list(&[le![1_u64, 0_u32], le![2_u64, creep]]))]);
    let nearest = le![2_u8, 20 * ONE, fields(&[(0, le![1_u64]), (7, le![1_u32])])];
    let found = list(&[le![2_u64, 19 * ONE / 2, 0_u32]]);
    let query = le![nearest, fields(&[(2, found), (3, le![1_u64, b'q'])])];
    let of_flight = fields(&[(8, le![19 * ONE, 0_i64]), (9, le![30 * ONE])]);
    let task = le![0_u8, 0_u8, fields(&[(0, le![1_u64])]), of_flight];
    let contact = le![ONE / 2, 19 * ONE / 2, 0_i64, -ONE, 0_i64];
    let hit = le![0_u8, 1_u64, 2_u64, fields(&[(2, le![1_u64]), (3, contact)])];
    let refusal = le![4_u8, 1_u64, 0_u8, fields(&[(1, le![9_u64])])];
    let flight = le![19 * ONE, 0_i64, 0_i64, fields(&[(0, le![0_u8]), (1, le![11 * ONE])])];
    let running = fields(&[(0, task.clone()), (1, le![1_u64]), (2, le![1_u64]), (4, flight)]);
    let changes = fields(&[
        (3, list(&[le![2_u64, fields(&[(6, le![0_u8])])]])),
        (5, list(&[le![1_u64, 1_u64, running]])),
        (7, list(&[le![0_u8, 1_u64, 2_u64, 1_u64]])),
    ]);
    let step = fields(&[
        (0, le![99_u64]),
        (1, list(&[le![4_u8, 1_u64, task], le![1_u8, 9_u64]])),
        (2, list(&[le![1_u64, 2_u64, 2_u8]])),
        (3, list(&[refusal, hit])),
        (6, changes),
    ]);
    let chunks = vec![
        chunk(b'O', le![2_u8, fields(&[(1, list(&[le![0_u8, 1_u64, 1_u64, b'h']]))])]),
        chunk(b'S', le![0_u64, state]),
        chunk(b'T', le![first, fields(&[(5, list(&[query]))])]),
        chunk(b'T', le![sim.checksum(), step]),
        chunk(b'E', le![1_u64, 0_u32]),
    ];
    let replays = [File::new(REPLAY, 7, chunks).seal(), recorder.finish().unwrap()];
    assert!(verify(&replays[0][..]).is_ok() && compare(&replays[0], &replays[1]).is_same());
    let [old, new] = replays.map(|replay| {
        let reader = Reader::new(&replay[..]).unwrap();
        (reader.format(), reader.labels().clone(), serde_json::to_string(&ticks(&replay)).unwrap())
    });
    assert_eq!((old.0, new.0, old.1, old.2), (1, 2, new.1, new.2));
}

#[test]
fn chunks_with_a_lower_case_tag_are_skipped_and_others_refused() {
    let file = File::parse(&golden("auras.changes.hlr"));
    for place in 0..file.chunks.len() {
        let with = |tag| {
            let mut file = file.clone();
            let parts = [Chunk { tag, more: 1, payload: vec![1; 9] }, chunk(tag, Vec::new())];
            file.chunks.splice(place..place, parts);
            verify(&file.seal()[..])
        };
        assert_eq!((with(b'x').is_ok(), with(b'x').last_tick()), (true, Some(12)));
        assert_eq!(with(b'X').error().unwrap().kind(), ErrorKind::Invalid);
    }
}

#[test]
fn a_message_may_be_split_anywhere() {
    let mut file = File::parse(&Duel::new(Level::Changes).record());
    let split = |Chunk { tag, payload, .. }: Chunk| {
        let parts =
            payload.into_iter().map(move |byte| Chunk { tag, more: 1, payload: vec![byte] });
        parts.chain([chunk(tag, Vec::new())])
    };
    file.chunks = file.chunks.into_iter().flat_map(split).collect();
    assert!(verify(&file.seal()[..]).is_ok());
    assert_eq!(ticks(&file.seal()).len(), 13);
}

#[test]
fn newer_versions_are_refused_with_both_values() {
    for (at, what, latest) in [(8, "format", 2), (12, "rules", hitlock::Rules::LATEST.get())] {
        let mut file = File::parse(&Duel::new(Level::Checksums).record());
        file.header[at] = 9;
        let error = Reader::new(&file.seal()[..]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Newer);
        let text = format!("{what} version is 9, and this build reads up to {latest}");
        assert!(error.to_string().contains(&text), "{error}");
        file.header[at] = 0;
        assert_eq!(Reader::new(&file.seal()[..]).unwrap_err().kind(), ErrorKind::Invalid);
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let (replay, snapshot) =
        (Duel::new(Level::Checksums).record(), Sim::default().snapshot().to_bytes(0));
    let text = |bytes: &[u8]| Reader::new(bytes).unwrap_err().to_string();
    assert_eq!(text(&snapshot), "it is a snapshot, not a replay");
    assert_eq!(text(b"ticks = 3"), "it is not a hitlock replay");
    assert!(text(&[&replay[..4], &replay[5..]].concat()).contains("line endings"));
    assert_eq!(Snapshot::from_bytes(&replay, 0).unwrap_err().kind(), ErrorKind::WrongFile);
}
