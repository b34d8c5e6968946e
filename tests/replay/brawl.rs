//! Random matches under rules 2, with all that format 2 adds. What is recorded is read back.

use std::io::Write;

use hitlock::replay::{ErrorKind, Labels, Level, Options, Reader, Recorder, WorldRecorder, verify};
use hitlock::{
    Blockers, Command, Context, Decision, Event, Filter, Fx, GameFields, Hits, OnLost, Query,
    RangeFrom, Rng, Rules, Shape, Sim, Snapshot, Tags, Task, TaskId, Unit, UnitChange, UnitId,
    Vec2, World, fx, vec2,
};

use crate::matches::{BOLT, CREEP, HERO, LEVELS, bolt, duel_world, options, ticks, under_rules_2};
use crate::random::Dice;
use crate::seen::Order;

const WALL: Tags = Tags::bit(63);

/// Four walls around the place where the dice put their units.
pub fn sim() -> Sim {
    let mut world = World::with_rules(Rules::V2);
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

fn ability(rng: &mut Rng) -> Task {
    let disc = Query::overlap(Shape::circle(fx!(0.5)).unwrap()).cast_by(unit_id(rng));
    let blast = Query::overlap(Shape::circle(fx!(5)).unwrap()).with_occluded_by(WALL);
    let shot = Task::new(disc.clone().aimed_at(point(rng))).with_velocity(vec2!(5, 0));
    let shot = shot.with_range(fx!(40)).with_blocked_by(WALL);
    match rng.int(0..=5) {
        0 => shot.with_bounces(3).with_curve(fx!(3.5)).with_blockers(Blockers::All),
        1 => shot
            .with_max_hits(1)
            .with_burst(blast.with_filter(Filter::new().with_include_dead(true))),
        2 => shot.with_returns(true).with_acceleration(fx!(0.1)).with_max_speed(fx!(6)),
        3 => {
            shot.with_homing(unit_id(rng)).with_target_only(true).with_on_lost(OnLost::LastPosition)
        }
        4 => shot.with_group(1).with_max_hits(2).with_shielding(true),
        _ => Task::new(disc.with_offset(vec2!(2, 0)))
            .with_spin(fx!(50))
            .with_pulse_ticks(2)
            .with_duration_ticks(9),
    }
}

fn new_command(rng: &mut Rng) -> Command {
    let (unit, task) = (unit_id(rng), TaskId::new(rng.int(20..=31) as u64));
    match rng.int(0..=7) {
        0 => Command::knock_back(unit, point(rng) * fx!(2)),
        1 => Command::place(unit, point(rng), rng.fx(fx!(0)..fx!(1))),
        2 => Command::steer(task, Some(point(rng)), rng.chance(fx!(0.5)).then_some(unit)),
        3 => Command::set(unit, UnitChange::new().with_blocked_by(WALL).with_mass(fx!(2))),
        _ => Command::start(task, ability(rng)),
    }
}

/// It answers the same question differently each time, so the order of rulings matters.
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
    let mut commands: Vec<_> = dice.orders(tick).iter().map(Order::command).collect();
    commands.extend((0..rng.int(0..=5)).map(|_| new_command(&mut rng)));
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
    recorder.step_with_context(sim, &commands, &mut events, |own| decide(&mut rng, own)).unwrap();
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
    let (mut sim, mut fields) = (Sim::new(under_rules_2(&duel_world())), GameFields::new());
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
    for seed in 0..18 {
        let (mut sim, level) = (sim(), LEVELS[(seed / 6) as usize]);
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
fn a_cancelled_step_leaves_no_trace_and_an_explained_one_is_the_same() {
    let [plain, cancelled] = [false, true].map(|cancels| {
        let (mut sim, mut events, mut hits) =
            (Sim::new(under_rules_2(&duel_world())), Vec::new(), Hits::new());
        let mut recorder = Recorder::new(Vec::new(), &sim, options(Level::Changes)).unwrap();
        recorder.end_tick(None).unwrap();
        recorder.input(0, b"fire").unwrap();
        recorder.query(&sim, &Query::nearest(fx!(1)), &mut hits).unwrap();
        let shot = [Command::start(BOLT, bolt().with_velocity(vec2!(20, 0)))];
        if cancels {
            let saved = sim.snapshot();
            let more = [shot[0].clone(), Command::move_to(HERO, Vec2::X)];
            recorder.step_with_context(&mut sim, &more, &mut events, |_| Decision::Kill).unwrap();
            recorder.query(&sim, &Query::nearest(fx!(2)), &mut hits).unwrap();
            sim.restore(&saved);
            recorder.cancel_step();
            let told = recorder.step_explained_with_context(
                &mut sim,
                &shot,
                &mut events,
                |own| own.dodge(),
                BOLT,
            );
            assert_eq!(
                told.unwrap().unwrap().verdict(CREEP).unwrap().reason(),
                Some(hitlock::Reason::Dodged)
            );
        } else {
            recorder.step_with_context(&mut sim, &shot, &mut events, |own| own.dodge()).unwrap();
        }
        recorder.finish().unwrap()
    });
    assert!(plain == cancelled && verify(&plain[..]).is_ok());
}

#[test]
fn what_needs_rules_2_is_refused_under_rules_1() {
    let is_told = |error: hitlock::replay::Error| {
        assert!(
            error.kind() == ErrorKind::Usage && error.to_string().contains("rules 2"),
            "{error}"
        );
    };
    let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
    let mut fields = GameFields::new();
    fields.game().set("score", 1);
    is_told(Recorder::new(Vec::new(), &sim, Options::new().with_game_header([1])).unwrap_err());

    // These lose nothing.
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    is_told(recorder.input(0, &[]).unwrap_err());
    is_told(recorder.end_tick_with(None, &fields).unwrap_err());
    is_told(
        recorder.step_with_context(&mut sim, &[], &mut events, |_| Decision::Kill).unwrap_err(),
    );
    recorder.step(&mut sim, &[], &mut events).unwrap();
    assert_eq!(ticks(&recorder.finish().unwrap()).len(), 2);

    // Format 1 has no bytes for these, so the recording stops before their tick.
    let heavy = Command::set(HERO, UnitChange::new().with_mass(fx!(1)));
    for command in
        [heavy, Command::knock_back(HERO, Vec2::X), Command::start(BOLT, bolt().with_returns(true))]
    {
        let mut replay = Vec::new();
        let mut recorder = Recorder::new(&mut replay, &sim, Options::new()).unwrap();
        recorder.step(&mut sim, &[command], &mut events).unwrap();
        is_told(recorder.end_tick(None).unwrap_err());
        let found = verify(&replay[..]);
        assert_eq!((found.last_tick(), found.mismatch()), (Some(sim.tick() - 1), None));
    }
    let mut recorder = WorldRecorder::new(Vec::new(), sim.world(), Options::new()).unwrap();
    let query = Query::nearest(fx!(1)).with_filter(Filter::new().with_any_tags(WALL));
    recorder.query(sim.world(), &query, &mut Hits::new()).unwrap();
    is_told(recorder.end_tick(sim.world(), None).unwrap_err());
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
