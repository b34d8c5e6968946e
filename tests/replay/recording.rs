//! What is recorded is what is read back, and verifies.

use hitlock::replay::{Labels, Level, Options, Reader, Recorder, WorldRecorder, diff, verify};
use hitlock::{
    Command, Event, Faction, Filter, Fx, Hits, Query, Refusal, Shape, Sim, Space, Task, Unit,
    UnitChange, UnitId, Vec2, fx, vec2,
};

use crate::matches::{BOLT, CREEP, HERO, LEVELS, bolt, duel_world, options, random_tick, ticks};
use crate::random::Dice;
use crate::seen::Seen;

#[test]
fn random_matches_read_back_and_verify_at_every_level() {
    let mut kinds = std::collections::BTreeSet::new();
    for seed in 0..36 {
        let (mut sim, level) = (Dice::new(seed).empty_sim(), LEVELS[(seed / 12) as usize]);
        let mut recorder = Recorder::new(Vec::new(), &sim, options(level)).unwrap();
        let live: Vec<_> =
            (0..42).map(|_| (random_tick(seed, &mut recorder, &mut sim), sim.checksum())).collect();
        let replay = recorder.finish().unwrap();
        let found = verify(&replay[..]);
        assert!(found.is_ok(), "seed {seed}: {found:?}");
        assert_eq!((found.last_tick(), found.checksum()), (Some(42), Some(sim.checksum())));

        let mut reader = Reader::new(&replay[..]).unwrap();
        assert_eq!(reader.next().unwrap().unwrap().number(), 0);
        for ((commands, events), checksum) in live {
            let tick = reader.next().unwrap().unwrap();
            assert_eq!((tick.commands(), tick.checksum()), (&commands[..], checksum));
            assert_eq!(tick.game_checksum(), Some(seed ^ tick.number()));
            let [recorded, own] =
                [tick.events(), &events].map(|all| Vec::from_iter(all.iter().map(Seen::from)));
            assert_eq!(recorded, own);
            kinds.extend(events.iter().map(|event| (event.kind(), event.reason())));
            let is_keyframe = tick.number() % 5 == 0 || tick.number() == 42;
            let is_stored = level == Level::Changes || level == Level::Keyframes && is_keyframe;
            assert_eq!(reader.stored_state().map(Sim::checksum), is_stored.then_some(checksum));
        }
        assert!(reader.next().is_none());
    }
    assert!(kinds.len() >= 19, "every kind and reason of event: {kinds:?}");
}

#[test]
fn refused_commands_and_queries_are_refused_again() {
    let far = Vec2::new(Fx::MAX, Fx::MIN);
    let polygon = Shape::polygon(&[vec2!(0, 0), vec2!(1, 0), vec2!(0, 1)]).unwrap();
    let commands = [
        Command::spawn(UnitId::new(3), Unit::point().at(far)),
        Command::set(HERO, UnitChange::new().with_velocity(far)),
        Command::move_to(HERO, far),
        Command::set_allied(Faction::new(2), Faction::new(2), false),
        Command::start(BOLT, Task::new(Query::nearest(Fx::MIN).with_min_range(Fx::MAX))),
        Command::start(BOLT, Task::new(Query::ray(far).with_skip_separating(true))),
        Command::start(BOLT, Task::new(Query::overlap(polygon).with_space(Space::Caster))),
        Command::start(BOLT, bolt().with_duration_ticks(0).with_chain(0, Fx::MIN)),
    ];
    let (mut sim, mut events) = (Sim::new(duel_world()), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    recorder.step(&mut sim, &commands, &mut events).unwrap();
    assert!(recorder.query(&sim, &Query::ray(far), &mut Hits::new()).is_err());
    let replay = recorder.finish().unwrap();
    assert!(verify(&replay[..]).is_ok());
    let tick = &ticks(&replay)[1];
    assert_eq!((tick.commands(), tick.events().len()), (&commands[..], commands.len()));
    let is_bad_value =
        |event: &Event| matches!(event, Event::Refused { reason: Refusal::BadValue, .. });
    assert!(tick.events().iter().all(is_bad_value) && tick.queries()[0].is_refused());
}

#[test]
fn a_tick_may_be_larger_than_a_chunk() {
    let (mut sim, mut hits) = (Sim::default(), Hits::new());
    let mut recorder = Recorder::new(Vec::new(), &sim, options(Level::Changes)).unwrap();
    let at = |id| Unit::point().at(Vec2::new(Fx::from_int(id as i32), Fx::ZERO));
    let spawns: Vec<_> = (0..9000).map(|id| Command::spawn(UnitId::new(id), at(id))).collect();
    recorder.step(&mut sim, &spawns, &mut Vec::new()).unwrap();
    let filter = Filter::new().with_excluded_units((4000..20_000).map(UnitId::new));
    let query = Query::overlap(Shape::circle(fx!(9000)).unwrap()).with_filter(filter);
    recorder.query(&sim, &query, &mut hits).unwrap();
    let replay = recorder.finish().unwrap();
    assert!(verify(&replay[..]).is_ok());
    assert!(ticks(&replay)[1].queries()[0].ids().eq((0..4000).map(UnitId::new)));
}

#[test]
fn a_reader_gives_names_and_explains_tasks_and_queries() {
    let (mut sim, mut events, mut hits) = (Sim::new(duel_world()), Vec::new(), Hits::new());
    let labels = Labels::new().with_unit(HERO, "héro").with_tag(63, "wall");
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new().with_labels(labels)).unwrap();
    recorder.end_tick(None).unwrap();
    let sight = Query::nearest(fx!(5)).cast_by(HERO);
    recorder.named_query("before", &sim, &sight, &mut hits).unwrap();
    recorder.add_labels(Labels::new().with_task(BOLT, "bolt"));
    let commands = [Command::start(BOLT, bolt()), Command::move_to(CREEP, vec2!(1, 0))];
    recorder.step(&mut sim, &commands, &mut events).unwrap();
    recorder.query(&sim, &sight, &mut hits).unwrap();
    let replay = recorder.finish().unwrap();

    let mut reader = Reader::new(&replay[..]).unwrap();
    let labels = reader.labels();
    assert_eq!(
        (labels.unit(HERO), labels.tag(63), labels.task(BOLT)),
        (Some("héro"), Some("wall"), None)
    );
    let tick = reader.nth(1).unwrap().unwrap();
    assert_eq!(
        (reader.labels().task(BOLT), tick.queries()[0].name()),
        (Some("bolt"), Some("before"))
    );
    let [before, after] = [0, 1].map(|place| {
        tick.world_of_query(&mut reader.start(), &mut events, place)?.explain_all(&sight).ok()
    });
    let of_task = tick.explain_task(&mut reader.start(), &mut events, BOLT);
    let is_hit = [before, after, of_task].map(|all| all.unwrap().verdict(CREEP).unwrap().is_hit());
    assert_eq!(is_hit, [false, true, true]);
}

/// The game moves, removes and asks in any order, and never tells the recorder.
fn world_game(slip: Fx) -> (Vec<u8>, Vec<Vec<UnitId>>) {
    let (mut world, mut hits, mut answers) = (duel_world(), Hits::new(), Vec::new());
    let mut recorder = WorldRecorder::new(Vec::new(), &world, Options::new()).unwrap();
    for tick in 1..=9 {
        let (id, x) = (UnitId::new(10 + tick as u64), Fx::from_int(tick));
        let slip = if tick == 6 { slip } else { Fx::ZERO };
        world.set_position(CREEP, Vec2::new(fx!(50) + x + slip, x)).unwrap();
        world.set_allied(Faction::new(3), Faction::new(4), tick % 2 == 0).unwrap();
        world.insert(id, Unit::point().at(Vec2::new(x, x)).with_faction(Faction::new(1))).unwrap();
        for _ in 0..2 {
            recorder.query(&world, &Query::nearest(fx!(20)).cast_by(HERO), &mut hits).unwrap();
            answers.push(hits.ids().collect());
            hits.ids().for_each(|id| _ = world.remove(id).unwrap());
        }
        recorder.end_tick(&world, None).unwrap();
    }
    let replay = recorder.finish().unwrap();
    assert_eq!(verify(&replay[..]).checksum(), Some(world.checksum()));
    (replay, answers)
}

#[test]
fn a_game_with_only_a_world_records_its_changes_and_queries() {
    let (replay, answers) = world_game(Fx::ZERO);
    assert!(verify(&replay[..]).is_ok());
    assert_eq!(answers[..2], [vec![UnitId::new(11)], vec![]]);
    let ticks = ticks(&replay);
    assert!(
        ticks
            .iter()
            .flat_map(|tick| tick.queries())
            .map(|query| Vec::from_iter(query.ids()))
            .eq(answers)
    );

    let other = world_game(fx!(0.5)).0;
    let found = diff(&mut Reader::new(&replay[..]).unwrap(), &mut Reader::new(&other[..]).unwrap());
    assert_eq!(
        found.differences()[0].to_string(),
        "tick 6, unit 2, position: [56, 6] against [56.5, 6]"
    );
}

#[test]
fn the_replay_so_far_verifies_and_changes_nothing() {
    for level in LEVELS {
        let play = |ticks, asks: bool| {
            let mut sim = Dice::new(1).empty_sim();
            let mut recorder = Recorder::new(Vec::new(), &sim, options(level)).unwrap();
            assert!(recorder.replay_so_far().unwrap_err().to_string().contains("no tick"));
            let mut copies = Vec::new();
            for _ in 0..ticks {
                random_tick(1, &mut recorder, &mut sim);
                copies.extend(asks.then(|| recorder.replay_so_far().unwrap()));
            }
            (recorder.finish().unwrap(), copies)
        };
        let (whole, copies) = play(12, true);
        assert_eq!(whole, play(12, false).0);
        for (ticks, copy) in (1..).zip(copies) {
            let found = verify(&copy[..]);
            assert!(found.is_ok() && *found.ticks().unwrap().end() >= ticks - 1, "{found:?}");
        }
    }
}
