//! Random matches with a handler that acts, inputs and a game's fields. What is recorded is read back.

use std::io::Write;

use hitlock::replay::{ErrorKind, Labels, Level, Options, Reader, Recorder, WorldRecorder, verify};
use hitlock::{
    Command, Context, Decision, Event, Filter, Fx, GameFields, Hits, Query, RangeFrom, Rng, Rules,
    Shape, Sim, Snapshot, Step, TaskId, Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};

use crate::matches::{BOLT, CREEP, HERO, LEVELS, bolt, duel_world, options, pinned, ticks};
use crate::random::{Dice, WALL};

/// Four walls around the place where the dice put their units.
pub fn sim() -> Sim {
    let mut world = World::new();
    for (id, centre) in (100..).zip([vec2!(8, 0), vec2!(-8, 0), vec2!(0, 8), vec2!(0, -8)]) {
        let extents = if centre.x == Fx::ZERO { vec2!(9, 1) } else { vec2!(1, 9) };
        let wall = Unit::new(Shape::rect(extents).unwrap()).unwrap();
        world.insert(UnitId::new(id), wall.at(centre).with_tags(WALL)).unwrap();
    }
    Sim::new(world)
}

fn point(rng: &mut Rng) -> Vec2 {
    Vec2::new(rng.fx(fx!(-9)..fx!(9)), rng.fx(fx!(-9)..fx!(9)))
}

fn unit_id(rng: &mut Rng) -> UnitId {
    UnitId::new(rng.int(0..=15) as u64)
}

/// It answers the same question differently each time, so the order of decisions matters.
fn decide(rng: &mut Rng, context: &mut Context<'_>) -> Decision {
    match rng.int(0..=19) {
        0 => return Decision::Decline,
        1 if !context.is_blocker() => return Decision::Kill,
        2 | 3 => return context.dodge(),
        4 => _ = context.kill(unit_id(rng)),
        5 => _ = context.end_task(TaskId::new(rng.int(0..=31) as u64)),
        _ => {}
    }
    Decision::Accept
}

/// Fields that come, go and change their kind, reported in no order.
fn fields(rng: &mut Rng) -> GameFields {
    let mut fields = GameFields::new();
    for _ in 0..rng.int(0..=12) {
        let mut unit = fields.unit(UnitId::new([0, 1, 2, u64::MAX][rng.int(0..=3) as usize]));
        match rng.int(0..=4) {
            0 => unit.set("hp", rng.int(-1..=1)),
            1 => unit.set("hp", fx!(0.1)),
            2 => unit.set("goal", point(rng)).set("seed", u64::MAX),
            _ => unit.set("", "wait\n\"here\""),
        };
        fields.game().set("score", i64::MIN + rng.int(0..=1));
    }
    fields
}

pub struct Played {
    commands: Vec<Command>,
    events: Vec<Event>,
    queries: Vec<(Query, Vec<UnitId>)>,
    input: Vec<u8>,
    pub fields: GameFields,
}

/// It depends on nothing but its arguments.
pub fn tick<W: Write>(seed: u64, recorder: &mut Recorder<W>, sim: &mut Sim) -> Played {
    let (tick, mut hits, mut events) = (sim.tick() + 1, Hits::new(), Vec::new());
    let (mut dice, mut rng) = (Dice::new(seed + 18_000 * tick), Rng::new(seed << 32 | tick));
    let mut commands = dice.commands(tick);
    let march = Vec2::new(fx!(0.1), fx!(-0.2)) * Fx::from_int(tick as i32 % 20);
    let marching = (0..6).filter(|_| rng.chance(fx!(0.9)));
    commands.extend(marching.map(|id| Command::move_to(UnitId::new(id), march)));

    let input = vec![tick as u8; rng.int(0..=2) as usize];
    recorder.input(7, &input).unwrap();
    let mut queries = Vec::new();
    let mut ask = |recorder: &mut Recorder<W>, sim: &Sim, name, query: Query| {
        _ = recorder.named_query(name, sim, &query, &mut hits);
        queries.push((query, hits.ids().collect()));
    };
    ask(recorder, sim, "dice", dice.query());
    let mut handler = |own: &mut Context<'_>| decide(&mut rng, own);
    recorder.run(sim, Step::new(&commands).with_handler(&mut handler), &mut events).unwrap();
    for id in (0..8).map(UnitId::new) {
        let query = match (id.get() + u64::from(rng.chance(fx!(0.1)))) % 4 {
            0 => Query::nearest(fx!(6)).with_range_from(RangeFrom::Body).cast_by(id),
            1 => Query::ray(vec2!(9, 1)).cast_by(id),
            2 => Query::nearest(fx!(9)).with_limit(3).at(point(&mut rng)),
            _ => continue,
        };
        ask(recorder, sim, "look", query);
    }
    let fields = fields(&mut rng);
    recorder.add_labels(Labels::new().with_task(TaskId::new(tick % 32), format!("t{tick}")));
    recorder.end_tick_with(Some(seed), &fields).unwrap();
    Played { commands, events, queries, input, fields }
}

pub fn record(seed: u64, ticks: u64, options: Options) -> Vec<u8> {
    let mut sim = sim();
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    recorder.end_tick(None).unwrap();
    (0..ticks).for_each(|_| _ = tick(seed, &mut recorder, &mut sim));
    recorder.finish().unwrap()
}

/// Three ticks of a duel, in a few hundred bytes.
pub fn short(level: Level) -> Vec<u8> {
    let (mut sim, mut fields) = (Sim::new(duel_world()), GameFields::new());
    let options = options(level).with_keyframe_ticks(2).with_game_header(*b"map");
    let mut recorder = Recorder::new(Vec::new(), &sim, options).unwrap();
    for tick in 1..=3 {
        let step = Command::move_to(CREEP, Vec2::new(Fx::from_int(10 - tick), fx!(0.1)));
        recorder.input(0, &[tick as u8]).unwrap();
        recorder.step(&mut sim, &[step, Command::start(BOLT, bolt())], &mut Vec::new()).unwrap();
        recorder.query(&sim, &Query::nearest(fx!(20)).cast_by(HERO), &mut Hits::new()).unwrap();
        fields.unit(CREEP).set("hp", 9 - tick);
        recorder.end_tick_with(None, &fields).unwrap();
    }
    recorder.finish().unwrap()
}

/// A refusal's error is not stored.
fn stored(events: &[Event]) -> Vec<String> {
    let words = |event: &Event| match event {
        Event::Refused { command, reason, .. } => format!("{command} {reason}"),
        _ => format!("{event:?}"),
    };
    events.iter().map(words).collect()
}

#[test]
fn random_matches_read_back_and_verify_at_every_level() {
    let mut unseen = Vec::from(NEW_WORDS);
    for seed in 0..24 {
        let (mut sim, level) = (sim(), LEVELS[(seed / 8) as usize]);
        let mut recorder = Recorder::new(Vec::new(), &sim, options(level)).unwrap();
        recorder.end_tick(None).unwrap();
        let live: Vec<_> =
            (0..42).map(|_| (tick(seed, &mut recorder, &mut sim), sim.snapshot())).collect();
        let replay = recorder.finish().unwrap();
        let found = verify(&replay[..]);
        assert!(
            found.is_ok() && found.checksum() == Some(sim.checksum()),
            "seed {seed}: {found:?}"
        );

        let mut reader = Reader::new(&replay[..]).unwrap();
        assert_eq!((reader.format(), reader.next().unwrap().unwrap().number()), (2, 0));
        for (played, state) in live {
            let tick = reader.next().unwrap().unwrap();
            assert_eq!(
                (tick.commands(), tick.input(7)),
                (&played.commands[..], Some(&played.input[..]))
            );
            assert_eq!(stored(tick.events()), stored(&played.events));
            let asked = tick.queries().iter().map(|own| (own.query().clone(), own.ids().collect()));
            assert_eq!(Vec::from_iter(asked), played.queries);
            assert_eq!(tick.game_checksum(), Some(seed.wrapping_add(played.fields.checksum())));
            let has_fields = level != Level::Checksums && !played.fields.is_empty();
            assert_eq!(reader.game_fields(), has_fields.then_some(&played.fields));
            let is_keyframe = tick.number() % 5 == 0 || tick.number() == 42;
            let is_stored = level == Level::Changes || level == Level::Keyframes && is_keyframe;
            assert_eq!(
                reader.stored_state().map(Sim::checksum),
                is_stored.then(|| state.checksum())
            );
            assert_eq!(
                Snapshot::from_bytes(&state.to_bytes(1), 1).unwrap().checksum(),
                state.checksum()
            );

            let dump = serde_json::to_string(&tick).unwrap();
            unseen.retain(|word| !dump.contains(&format!("\"{word}\"")));
        }
    }
    assert!(unseen.is_empty(), "{unseen:?}");
}

/// Of the dumps: each must have turned up.
const NEW_WORDS: [&str; 21] = [
    "bounce",
    "bump",
    "edge_distance",
    "dodged",
    "no_room",
    "steer",
    "place",
    "slide",
    "kill",
    "end_task",
    "dodge",
    "passed",
    "speed",
    "turned_tick",
    "lost_at",
    "mass",
    "spin",
    "aim",
    "from",
    "removed",
    "inputs",
];

#[test]
fn a_failed_step_leaves_no_trace_and_an_explained_one_is_the_same() {
    for ends_ticks in [false, true] {
        let [plain, failed] = [false, true].map(|fails| {
            let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
            let mut recorder = Recorder::new(Vec::new(), &sim, options(Level::Changes)).unwrap();
            recorder.step(&mut sim, &[], &mut events).unwrap();
            ends_ticks.then(|| recorder.end_tick(None).unwrap());
            recorder.input(0, b"fire").unwrap();
            recorder.query(&sim, &Query::nearest(fx!(1)), &mut Hits::new()).unwrap();
            let shot = |id| Command::start(id, bolt().with_velocity(vec2!(20, 0)));
            let (commands, before) = ([shot(BOLT), shot(TaskId::new(2))], sim.checksum());
            let mut dodge = |own: &mut Context<'_>| own.dodge();
            let mut step = Step::new(&commands[..1]).with_handler(&mut dodge);
            if fails {
                let mut fail = |own: &mut Context<'_>| {
                    if own.strike().task() == BOLT { own.dodge() } else { own.fail() }
                };
                let error = recorder.run(
                    &mut sim,
                    Step::new(&commands).with_handler(&mut fail),
                    &mut events,
                );
                assert_eq!(
                    (error.unwrap_err().kind(), sim.checksum()),
                    (ErrorKind::HandlerFailed, before)
                );
                step = step.with_explanation(BOLT);
            }
            recorder.query(&sim, &Query::nearest(fx!(2)), &mut Hits::new()).unwrap();
            let told = recorder.run(&mut sim, step, &mut events).unwrap();
            let reason = told.map(|told| told.verdict(CREEP).unwrap().reason().unwrap());
            assert_eq!(reason, fails.then_some(hitlock::Reason::Dodged));
            recorder.finish().unwrap()
        });
        assert!(plain == failed && verify(&plain[..]).is_ok());
        assert_eq!(ticks(&failed)[2].input(0), Some(&b"fire"[..]));
    }
}

#[test]
fn all_of_it_is_recorded_under_the_first_rules_too() {
    let mut sim = Sim::new(pinned(Rules::V1));
    let mut recorder =
        Recorder::new(Vec::new(), &sim, options(Level::Changes).with_game_header([1])).unwrap();
    let played = Vec::from_iter((0..30).map(|_| tick(1, &mut recorder, &mut sim)));
    let replay = recorder.finish().unwrap();
    let reader = Reader::new(&replay[..]).unwrap();
    assert_eq!((reader.rules(), reader.format(), reader.game_header()), (Rules::V1, 2, &[1][..]));
    assert_eq!(verify(&replay[..]).checksum(), Some(sim.checksum()));
    assert!(
        ticks(&replay)[1..]
            .iter()
            .map(|tick| tick.commands())
            .eq(played.iter().map(|own| &own.commands[..]))
    );

    let mut recorder = WorldRecorder::new(Vec::new(), sim.world(), Options::new()).unwrap();
    let query = Query::nearest(fx!(1)).with_filter(Filter::new().with_any_tags(WALL));
    recorder.query(sim.world(), &query, &mut Hits::new()).unwrap();
    recorder.end_tick(sim.world(), None).unwrap();
    assert_eq!(ticks(&recorder.finish().unwrap())[1].queries()[0].query(), &query);
}

/// Any way of changing a world, with queries in between. With `copies`, the recorder sees a new
/// world each time, whose journal tells it nothing, and so it compares every unit.
pub fn world_game(rules: Rules, seed: u64, copies: bool) -> Vec<u8> {
    let (mut world, mut rng, mut hits) = (World::with_rules(rules), Rng::new(seed), Hits::new());
    let mut recorder = WorldRecorder::new(Vec::new(), &world, options(Level::Keyframes)).unwrap();
    for tick in 0..12 {
        for _ in 0..if tick == 0 { 900 } else { 60 } {
            let (id, at) = (UnitId::new(rng.int(0..=199) as u64), point(&mut rng));
            let action = rng.int(0..=if tick == 0 { 1 } else { 9 });
            match action {
                0 | 1 => _ = world.insert(id, Unit::point().at(at)),
                2 => _ = world.remove(id),
                3 => {
                    _ = world.update(id, &UnitChange::new().at(at).with_alive(rng.chance(fx!(0.7))))
                }
                4 => _ = world.set_positions(&[id], &[at]),
                5 => _ = world.set_position(id, at),
                6 if rng.chance(fx!(0.2)) => {
                    let mut sim = Sim::new(world);
                    sim.step(&[Command::move_to(id, at)], &mut Vec::new());
                    world = sim.world().clone();
                }
                _ => {
                    let (copy, query) =
                        (copies.then(|| world.clone()), Query::nearest(fx!(9)).with_limit(30));
                    recorder
                        .query(copy.as_ref().unwrap_or(&world), &query.at(at), &mut hits)
                        .unwrap();
                }
            }
        }
        let copy = copies.then(|| world.clone());
        recorder.end_tick(copy.as_ref().unwrap_or(&world), None).unwrap();
    }
    recorder.finish().unwrap()
}

#[test]
fn the_journal_finds_what_comparing_every_unit_finds() {
    for (seed, rules) in (0..4).zip([Rules::V1, Rules::V2].into_iter().cycle()) {
        let replay = world_game(rules, seed, false);
        assert!(
            verify(&replay[..]).is_ok() && replay == world_game(rules, seed, true),
            "seed {seed}"
        );
    }
}

/// The simulation changes its world in ways of its own: by moving all units, by kills and by rollback.
#[test]
fn and_so_it_does_in_the_world_of_a_simulation() {
    let (mut sim, mut hits) = (sim(), Hits::new());
    let crowd =
        (200..400).map(|id| Command::spawn(UnitId::new(id), Unit::point().at(vec2!(99, 0))));
    sim.step(&Vec::from_iter(crowd), &mut Vec::new());
    let mut unused =
        Recorder::new(std::io::sink(), &sim, Options::new().with_rollback(true)).unwrap();
    let mut recorder = WorldRecorder::new(Vec::new(), sim.world(), Options::new()).unwrap();
    let spawns = (0..16).map(|id| Command::spawn(UnitId::new(id), Unit::point()));
    unused.step(&mut sim, &Vec::from_iter(spawns), &mut Vec::new()).unwrap();
    for round in 0..30 {
        let saved = sim.snapshot();
        tick(0, &mut unused, &mut sim);
        recorder.query(sim.world(), &Query::nearest(fx!(9)).with_limit(30), &mut hits).unwrap();
        if round % 4 == 0 {
            sim.restore(&saved);
        }
        recorder.end_tick(sim.world(), None).unwrap();
    }
    assert!(verify(&recorder.finish().unwrap()[..]).is_ok());
}
