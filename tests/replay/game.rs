//! A game's own inputs and fields: in `diff`, in `Playback`, in `SyncTest` and in the commands.

use std::cell::Cell;
use std::collections::BTreeMap;

use hitlock::replay::{
    ErrorKind, Labels, Level, Options, Part, Playback, Reader, Recorder, Verification,
    WorldRecorder, verify,
};
use hitlock::{Command, Fx, GameFields, GameValue, Rng, Sim, SyncTest, UnitId, Vec2, fx};

use twox_hash::XxHash3_64;

use crate::bytes::{File, ONE, le, swap};
use crate::matches::{LEVELS, compare, ticks};
use hitlock_recording::{Army, Drill};

#[derive(Clone, PartialEq)]
struct Creeps {
    hit_points: Vec<i32>,
    weather: &'static str,
}

impl Creeps {
    fn new(units: usize) -> (Sim, Self) {
        let sim = Army::numbered(Drill::Steady, units).sim;
        (sim, Self { hit_points: vec![61; units], weather: "dry" })
    }

    /// The input is the creep that takes a step and a wound.
    fn advance(&mut self, sim: &Sim, input: &[u8]) -> [Command; 1] {
        let id = UnitId::new(input[0].into());
        self.hit_points[usize::from(input[0])] -= 1;
        [Command::move_to(id, sim.world().position(id).unwrap() + Vec2::X)]
    }

    fn report(&self, fields: &mut GameFields) {
        fields.game().set("weather", self.weather);
        for (id, &left) in (0..).zip(&self.hit_points) {
            fields.unit(UnitId::new(id)).set("hp", left);
        }
    }

    fn fields(&self) -> GameFields {
        let mut fields = GameFields::new();
        self.report(&mut fields);
        fields
    }
}

/// `slip` may change the game, and the input as it is recorded.
fn record(
    units: usize,
    ticks: u64,
    level: Level,
    slip: impl Fn(u64, &mut Creeps, &mut u8),
) -> Vec<u8> {
    let ((mut sim, mut game), mut fields) = (Creeps::new(units), GameFields::new());
    let labels =
        (0..units as u64).fold(Labels::new(), |all, id| all.with_unit(UnitId::new(id), "creep"));
    let options =
        Options::new().with_level(level).with_labels(labels).with_game_header([units as u8]);
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    for tick in 1..=ticks {
        let mut input = tick as u8 % 10;
        let commands = game.advance(&sim, &[input]);
        slip(tick, &mut game, &mut input);
        recorder.input(1, &[input]).unwrap();
        recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
        fields.clear();
        game.report(&mut fields);
        recorder.end_tick_with(None, &fields).unwrap();
    }
    recorder.finish().unwrap()
}

fn honest(_: u64, _: &mut Creeps, _: &mut u8) {}

fn wound(tick: u64, game: &mut Creeps, _: &mut u8) {
    game.hit_points[7] -= i32::from(tick == 4);
}

fn sentences(a: &[u8], b: &[u8]) -> Vec<String> {
    compare(a, b).differences().iter().map(ToString::to_string).collect()
}

#[test]
fn one_hit_point_among_a_thousand_units_is_named() {
    let sound = record(1000, 123, Level::Keyframes, honest);
    let faulty = record(1000, 123, Level::Keyframes, |tick, game, _| {
        game.hit_points[480] -= i32::from(tick == 120)
    });
    let found = compare(&sound, &faulty);
    let [difference] = found.differences() else { panic!("{found:?}") };
    assert_eq!(difference.to_string(), "tick 120, creep 480, hp: 61 against 60");
    assert_eq!((found.tick(), difference.part()), (Some(120), Part::GameField));
    assert_eq!((difference.unit(), difference.field()), (Some(UnitId::new(480)), "hp"));
    // Changes alone are stored: 123 reports in full would take 370,000 bytes.
    assert!(sound.len() < 90_000, "{}", sound.len());
}

#[test]
fn without_stored_state_the_checksum_still_finds_the_tick() {
    let found =
        compare(&record(10, 6, Level::Changes, honest), &record(10, 6, Level::Checksums, wound));
    assert_eq!((found.tick(), found.differences()[0].part()), (Some(4), Part::GameChecksum));
    assert!(
        compare(&record(10, 6, Level::Changes, honest), &record(10, 6, Level::Checksums, honest))
            .is_same()
    );
}

#[test]
fn inputs_headers_and_text_are_compared() {
    let sound = record(10, 6, Level::Keyframes, honest);
    let other =
        record(10, 6, Level::Keyframes, |tick, _, input| *input += 16 * u8::from(tick == 3));
    assert_eq!(sentences(&sound, &other), ["tick 3, input of player 1: 03 against 13"]);
    assert_eq!(
        sentences(&sound, &record(11, 6, Level::Keyframes, honest))[0],
        "tick 0, game_header: 0a against 0b"
    );
    let other = record(10, 6, Level::Keyframes, |_, game, _| game.weather = "wet\n\u{1b}[2J");
    assert_eq!(sentences(&sound, &other), [r#"tick 1, weather: "dry" against "wet\n\u{1b}[2J""#]);
}

#[test]
fn an_input_belongs_to_the_next_step_or_to_the_tick_that_is_ended() {
    let (mut sim, _) = Creeps::new(1);
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for tick in 1..=2 {
        [(9, tick), (2, tick)]
            .into_iter()
            .for_each(|(player, byte)| recorder.input(player, &[byte]).unwrap());
        recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
    }
    recorder.input(5, &[]).unwrap();
    recorder.end_tick(None).unwrap();
    let ticks = ticks(&recorder.finish().unwrap());
    let inputs = Vec::from_iter(ticks.iter().map(|tick| Vec::from_iter(tick.inputs())));
    let expected: [&[(u32, &[u8])]; 3] =
        [&[], &[(2, &[1]), (9, &[1])], &[(2, &[2]), (5, &[]), (9, &[2])]];
    assert_eq!(inputs, expected);
}

#[test]
fn a_players_inputs_are_all_kept_in_order_and_not_doubled_by_a_rollback() {
    const GIVEN: [(u32, &[u8]); 4] = [(9, b"move"), (2, b"x"), (9, b""), (9, b"fire")];
    let (mut sim, options) = (Sim::default(), Options::new().with_rollback(true));
    let saved = sim.snapshot();
    let mut of_sim = Recorder::new(Vec::new(), &sim, options.clone()).unwrap();
    let mut of_world = WorldRecorder::new(Vec::new(), sim.world(), options).unwrap();
    for _ in 0..2 {
        sim.restore(&saved);
        of_world.rewind(0).unwrap();
        GIVEN[..3].iter().for_each(|(player, bytes)| of_sim.input(*player, bytes).unwrap());
        of_sim.step(&mut sim, &[], &mut Vec::new()).unwrap();
        of_sim.input(GIVEN[3].0, GIVEN[3].1).unwrap();
        of_sim.end_tick(None).unwrap();
        GIVEN.iter().for_each(|(player, bytes)| of_world.input(*player, bytes).unwrap());
        of_world.end_tick(sim.world(), None).unwrap();
    }
    of_sim.confirm(1).and_then(|()| of_world.confirm(1)).unwrap();
    for replay in [of_sim.finish().unwrap(), of_world.finish().unwrap()] {
        let tick = &ticks(&replay)[1];
        assert_eq!(Vec::from_iter(tick.inputs()), [1, 0, 2, 3].map(|place| GIVEN[place]));
        assert_eq!(
            [9, 2, 3].map(|player| tick.input(player)),
            [Some(&b"movefire"[..]), Some(b"x"), None]
        );
    }
}

fn with_gold(gold: impl Into<GameValue>) -> GameFields {
    let mut fields = GameFields::new();
    fields.game().set("gold", gold);
    fields
}

/// A tick for each.
fn record_gold(level: Level, reports: &[&GameFields]) -> Vec<u8> {
    let mut sim = Sim::default();
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_level(level)).unwrap();
    for fields in reports {
        recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
        recorder.end_tick_with(None, fields).unwrap();
    }
    recorder.finish().unwrap()
}

fn plays_back_with(replay: &[u8], fields: &GameFields) -> bool {
    let (mut playback, mut sim) = (Playback::new(Reader::new(replay).unwrap()), Sim::default());
    while playback.next().is_some() {
        sim.step(&[], &mut Vec::new());
        playback.check(&sim, None, fields);
    }
    playback.finish().is_ok()
}

#[test]
fn an_integer_equals_the_same_fx() {
    for number in [5, 0, -5, i32::MIN] {
        let (whole, fixed) = (with_gold(number), with_gold(Fx::from_int(number)));
        let more = with_gold(Fx::from_int(number) + Fx::ULP);
        assert!(whole == fixed && whole.checksum() == fixed.checksum());
        assert!(whole != more && whole.checksum() != more.checksum());
        for level in LEVELS {
            let [a, b, c] = [&whole, &fixed, &more].map(|fields| record_gold(level, &[fields]));
            assert!(compare(&a, &b).is_same() && !compare(&a, &c).is_same());
            assert!(
                plays_back_with(&a, &fixed)
                    && plays_back_with(&b, &whole)
                    && !plays_back_with(&a, &more)
            );
        }
    }
    // Each is read back as it was reported.
    let replay = record_gold(Level::Keyframes, &[&with_gold(5), &with_gold(fx!(5))]);
    let mut reader = Reader::new(&replay[..]).unwrap();
    reader.nth(2).unwrap().unwrap();
    assert!(matches!(reader.game_fields().unwrap().get(None, "gold"), Some(GameValue::Fx(_))));

    let mut test = SyncTest::<GameValue, ()>::new(1)
        .with_fields(|gold, fields| *fields = with_gold(gold.clone()));
    let mut plays = [5.into(), fx!(5).into()].into_iter();
    let play =
        |_: &mut Sim, gold: &mut GameValue, _: &(), _: &mut Vec<_>| *gold = plays.next().unwrap();
    test.step_game(&mut Sim::default(), &mut 0.into(), (), &mut Vec::new(), play).unwrap();
}

#[test]
fn a_checksum_by_type_still_holds_and_is_no_desync() {
    let (fixed, more) = (with_gold(fx!(5)), with_gold(6));
    let by_type =
        XxHash3_64::oneshot(&le![XxHash3_64::oneshot(b"gold"), 1_u64, 0_u64, 5 * ONE, 0_u64]);
    for level in LEVELS {
        let mut file = File::parse(&record_gold(level, &[&fixed]));
        // Field 12 of the tick becomes field 10, before the changes of the fields.
        let tick = file.tick(1);
        let changes = if level == Level::Checksums { 0 } else { 12 };
        tick.truncate(tick.len() - 8);
        tick.splice(tick.len() - changes..tick.len() - changes, le![by_type]);
        tick[9] ^= 1 << (12 - 7) | 1 << (10 - 7);
        let old = file.seal();
        assert!(verify(&old[..]).is_ok(), "{:?}", verify(&old[..]));
        assert!(plays_back_with(&old, &fixed) && !plays_back_with(&old, &more));
        assert!(
            LEVELS.iter().all(|&other| compare(&old, &record_gold(other, &[&fixed])).is_same())
        );
        assert!(!compare(&old, &record_gold(Level::Keyframes, &[&more])).is_same());
    }
}

/// The server's game stops after so many ticks, or forgets to check one.
fn judge(replay: &[u8], most_ticks: usize, unchecked: u64) -> Verification {
    let mut playback = Playback::new(Reader::new(replay).unwrap());
    let (mut sim, mut game) = Creeps::new(playback.reader().game_header()[0].into());
    assert!(playback.check(&sim, None, &game.fields()));
    for _ in 0..most_ticks {
        let Some(tick) = playback.next() else { break };
        let commands = game.advance(&sim, tick.input(1).unwrap());
        sim.step(&commands, &mut Vec::new());
        if tick.number() != unchecked {
            playback.check(&sim, None, &game.fields());
        }
    }
    playback.finish()
}

#[test]
fn a_playback_tells_where_a_game_parts_from_the_replay() {
    let told = |replay: &[u8]| {
        let found = judge(replay, 99, 0);
        (found.mismatch().map(ToString::to_string).unwrap_or_default(), found.last_tick())
    };
    assert_eq!(told(&record(10, 6, Level::Keyframes, honest)), (String::new(), Some(6)));
    assert_eq!(
        told(&record(10, 6, Level::Keyframes, wound)),
        ("tick 4, creep 7, hp: 60 against 61".into(), Some(3))
    );
    assert!(told(&record(10, 6, Level::Checksums, wound)).0.starts_with("tick 4, game_checksum"));
    // An input that does not lead to the recorded command. No stored state is needed to name it.
    let other = record(10, 6, Level::Checksums, |tick, _, input| *input += u8::from(tick == 2));
    assert!(told(&other).0.starts_with("tick 2, creep 2, position"), "{:?}", told(&other));

    // A stored value that was edited, with the framing made good.
    let mut file = File::parse(&record(10, 6, Level::Keyframes, honest));
    swap(file.tick(1), b"dry", b"wet");
    assert_eq!(verify(&file.seal()[..]).mismatch().unwrap().part(), Part::GameChecksum);
    assert_eq!(told(&file.seal()).1, Some(0));
}

#[test]
fn a_playback_passes_only_what_was_whole_and_checked() {
    let replay = record(10, 6, Level::Keyframes, honest);
    let outcome =
        |found: Verification| (found.error().map(|error| error.kind()), found.last_tick());
    assert_eq!(outcome(judge(&replay, 6, 0)), (None, Some(6)));
    assert_eq!(outcome(judge(&replay, 5, 0)), (Some(ErrorKind::Usage), Some(5)));
    assert_eq!(outcome(judge(&replay, 99, 3)), (Some(ErrorKind::Usage), Some(2)));
    assert_eq!(
        outcome(judge(&replay[..replay.len() - 1], 99, 0)),
        (Some(ErrorKind::Truncated), Some(6))
    );

    // A client that reports nothing is not believed.
    let (mut sim, mut game) = Creeps::new(10);
    let mut recorder =
        Recorder::new(Vec::new(), &sim, Options::new().with_game_header([10])).unwrap();
    recorder.input(1, &[0]).unwrap();
    let commands = game.advance(&sim, &[0]);
    recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
    let found = judge(&recorder.finish().unwrap(), 99, 0);
    assert_eq!(found.mismatch().unwrap().to_string(), r#"tick 1, weather: none against "dry""#);
}

#[test]
fn a_world_alone_has_inputs_fields_and_a_playback_too() {
    let begin = || (Creeps::new(3).0.world().clone(), GameFields::new());
    let advance = |(world, fields): &mut (hitlock::World, GameFields), by: u8| {
        world.set_position(UnitId::new(1), Vec2::X * Fx::from_int(by.into())).unwrap();
        fields.game().set("last", by);
    };
    let mut game = begin();
    let mut recorder = WorldRecorder::new(Vec::new(), &game.0, Options::new()).unwrap();
    for (input, by) in [(1, 1), (2, 2), (3, 4)] {
        recorder.input(0, &[input]).unwrap();
        advance(&mut game, by);
        recorder.end_tick_with(&game.0, Some(5), &game.1).unwrap();
    }
    let replay = recorder.finish().unwrap();
    let (mut playback, mut game) = (Playback::new(Reader::new(&replay[..]).unwrap()), begin());
    while let Some(tick) = playback.next() {
        advance(&mut game, tick.input(0).unwrap()[0]);
        playback.check_world(&game.0, Some(5), &game.1);
    }
    let found = playback.finish();
    assert_eq!(
        found.mismatch().unwrap().to_string(),
        "tick 3, unit 1, position: [4, 0] against [3, 0]"
    );
}

#[test]
fn a_sync_test_names_the_field_that_was_not_saved() {
    let ((mut sim, mut game), unsaved) = (Creeps::new(10), Cell::new(true));
    let mut test = SyncTest::new(2).with_fields(Creeps::report);
    let error = (1..9).find_map(|input: u8| {
        let outcome = test.step_game(
            &mut sim,
            &mut game,
            input,
            &mut Vec::new(),
            |sim, game, &input, events| {
                let commands = game.advance(sim, &[input]);
                sim.step(&commands, events);
                game.hit_points[9] -= i32::from(sim.tick() == 5 && unsaved.replace(false));
            },
        );
        outcome.err()
    });
    let error = error.unwrap();
    assert_eq!((error.tick(), error.unit(), error.field()), (5, Some(UnitId::new(9)), Some("hp")));
    assert!(error.to_string().ends_with("tick 5, unit 9, hp: 60 against 61"), "{error}");
}

#[test]
fn fields_are_a_map_whatever_the_order_of_reporting() {
    let (mut rng, mut fields, mut checksums) = (Rng::new(3), GameFields::new(), BTreeMap::new());
    for _ in 0..300 {
        let mut map = BTreeMap::new();
        fields.clear();
        for _ in 0..rng.int(0..=6) {
            let unit = [None, Some(0), Some(1)][rng.int(0..=2) as usize].map(UnitId::new);
            let name = ["a", "b"][rng.int(0..=1) as usize];
            let values: [GameValue; 4] = [0.into(), Fx::ULP.into(), Vec2::ZERO.into(), "".into()];
            let value = values[rng.int(0..=3) as usize].clone();
            match unit {
                Some(id) => _ = fields.unit(id).set(name, value.clone()),
                None => _ = fields.game().set(name, value.clone()),
            }
            map.insert((unit, name), value);
        }
        assert!(fields.iter().eq(map.iter().map(|(key, value)| (key.0, key.1, value))));
        assert!(map.iter().all(|(key, value)| fields.get(key.0, key.1) == Some(value)));
        assert_eq!(*checksums.entry(fields.checksum()).or_insert(map.clone()), map);
    }
    let distinct: std::collections::BTreeSet<_> =
        checksums.values().map(|map| format!("{map:?}")).collect();
    assert!(distinct.len() == checksums.len() && distinct.len() > 100);
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_show_them() {
    use serde_json::json;

    use crate::cli::hitlock;

    let folder = tempfile::tempdir().unwrap();
    let [a, b] = [("a.hlr", honest as fn(u64, &mut Creeps, &mut u8)), ("b.hlr", wound)].map(
        |(name, slip)| {
            let path = folder.path().join(name);
            std::fs::write(&path, record(10, 6, Level::Keyframes, slip)).unwrap();
            path.to_str().unwrap().to_owned()
        },
    );
    hitlock(&["diff", &a, &b]).exits(1).prints("tick 4, creep 7, hp: 61 against 60");
    let dump = hitlock(&["dump", &b, "--from", "3", "--to", "4"]).exits(0).json();
    let [first, second] = [&dump["ticks"][0], &dump["ticks"][1]];
    let hp = |unit, value| json!({ "unit": unit, "name": "hp", "kind": "int", "value": value });
    assert_eq!(
        (&dump["game_header"], &first["inputs"]),
        (&json!("0a"), &json!([{ "player": 1, "bytes": "03" }]))
    );
    assert_eq!(
        first["game_fields"][0],
        json!({ "name": "weather", "kind": "text", "value": "dry" })
    );
    assert_eq!(
        (&first["game_fields"][8], &second["game_changes"]),
        (&hp(7, 61), &json!([hp(4, 60), hp(7, 60)]))
    );
}
