//! Bodies, orders, messages and queries.

use bevy::ecs::entity_disabling::Disabled;
use bevy_hitlock::hitlock::{self, Sim};

use crate::support::*;

#[test]
fn a_body_joins_moves_and_leaves_with_its_entity() {
    let mut app = app();
    let walker = app.spawn(Body::new(7, ball(0, 0).with_velocity(vec2!(1, 0))));
    app.update();
    app.body(walker).set_velocity(vec2!(0, 2));
    app.update();
    assert_eq!(app.body(walker).position(), vec2!(1, 2));
    assert_eq!(app.hitlock().entity(7.into()), Some(walker));

    app.world_mut().entity_mut(walker).insert(Disabled);
    app.update();
    assert!(app.hitlock().world().is_empty());
    app.world_mut().entity_mut(walker).remove::<Disabled>();
    app.update();
    assert_eq!(app.hitlock().world().position(7.into()), Some(vec2!(1, 4)));

    app.world_mut().despawn(walker);
    app.update();
    assert!(app.hitlock().world().is_empty() && app.refusals().is_empty());
}

#[test]
fn only_a_body_that_changes_is_marked_as_changed() {
    #[derive(Resource)]
    struct Seen(usize);
    let mut app = app();
    app.add_systems(Last, |bodies: Query<(), Changed<Body>>, mut commands: Commands| {
        commands.insert_resource(Seen(bodies.iter().count()));
    });
    app.spawn(Body::new(1, ball(0, 0)));
    app.spawn(Body::new(2, ball(9, 0).with_velocity(vec2!(1, 0))));
    (0..2).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Seen>().0, 1);
}

#[test]
fn a_new_entity_under_an_old_id_is_a_new_unit() {
    let mut app = app();
    let first = app.spawn(Body::new(1, ball(0, 0)));
    let field = Task::new(HitQuery::overlap(Shape::circle(fx!(3)).unwrap()));
    app.orders().start(1, field.with_duration_ticks(9));
    (0..2).for_each(|_| app.update());
    app.world_mut().despawn(first);
    let second = app.spawn(Body::new(1, ball(0, 0)));
    app.drain::<Hit>();
    app.update();
    assert_eq!(app.drain::<Hit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [second]);
}

#[test]
fn commands_that_spawn_and_despawn_units_do_so_to_entities() {
    let mut app = app();
    app.orders().push(SimCommand::spawn(3.into(), ball(4, 5)));
    app.update();
    let entity = app.hitlock().entity(3.into()).unwrap();
    assert_eq!(app.body(entity).position(), vec2!(4, 5));
    app.orders().push(SimCommand::despawn(3.into()));
    app.update();
    assert!(app.world().get_entity(entity).is_err());
}

#[test]
fn what_is_refused_says_why_and_changes_nothing() {
    let (mut app, mut untouched) = (app(), app());
    let owner = app.spawn(Body::new(1, ball(0, 0)));
    untouched.spawn(Body::new(1, ball(0, 0)));
    let mut expect = |app: &mut App, entities: &[Option<Entity>], cause: &str| {
        app.update();
        untouched.update();
        let refusals = app.refusals();
        assert_eq!(refusals.iter().map(|it| it.0).collect::<Vec<_>>(), entities);
        assert!(refusals.iter().all(|it| it.1.contains(cause)), "{refusals:?}");
        assert_eq!(app.hitlock().checksum(), untouched.hitlock().checksum());
    };
    expect(&mut app, &[], "");

    let far = app.spawn(Body::new(2, ball(1 << 30, 0)));
    expect(&mut app, &[Some(far)], "position 1073741824 is out of range");
    let copy = app.world_mut().entity_mut(owner).clone_and_spawn();
    expect(&mut app, &[Some(copy)], "several entities have a body with the id 1");
    let twins = [1, 2].map(|x| app.spawn(Body::new(3, ball(x, 0))));
    expect(&mut app, &twins.map(Some), "several entities have a body with the id 3");
    for entity in [far, copy, twins[0], twins[1]] {
        assert!(!app.world().entity(entity).contains::<Body>());
    }

    app.body(owner).set(UnitChange::new().at(vec2!(5, 5)).with_mass(fx!(-1)));
    expect(&mut app, &[Some(owner)], "mass -1 is negative");
    assert_eq!(**app.body(owner), ball(0, 0));
    app.orders().push(SimCommand::stop(9.into()));
    expect(&mut app, &[None], "9");
    expect(&mut app, &[], "");
}

#[test]
fn the_rules_are_the_plugins() {
    let rules = |app: App| app.hitlock().world().settings().rules();
    assert_eq!([app_under(Rules::V1), app()].map(rules), [Rules::V1, Rules::LATEST]);
}

#[test]
fn hits_queries_and_explanations_name_entities() {
    let text = "[[task]]\nname = 'bolt'\nuser = 5\nshape = { kind = 'point' }\nvelocity = [20, 0]\n\
                range = 20\nblocked_by = 'wall'";
    let abilities = Abilities::parse(text, &["wall"]).unwrap();
    assert_eq!(abilities.get("blot").unwrap_err().to_string(), "no ability is named \"blot\"");
    assert!(Abilities::parse(text, &["air"]).unwrap_err().to_string().contains("wall"));

    let mut app = app();
    let foe = |x| ball(x, 0).with_faction(Faction::new(1));
    let [hero, near, wall, hidden] =
        [(1, ball(0, 0)), (2, foe(4)), (3, ball(8, 0).with_tags(WALL)), (4, foe(12))]
            .map(|(id, unit)| app.spawn(Body::new(id, unit)));
    app.orders().start(1, abilities.get("bolt").unwrap().cast_by(1.into()));
    app.orders().explain(1);
    app.update();

    let [hit] = app.drain::<Hit>()[..] else { panic!("one hit") };
    assert_eq!((hit.entity, hit.caster, hit.strike.task_user()), (near, Some(hero), 5));
    let reports: Vec<_> =
        app.drain::<Report>().iter().map(|it| (it.event.kind(), it.entity)).collect();
    assert_eq!(reports, [("hit", Some(near)), ("end", Some(wall))]);
    let (hitlock, mut hits) = (app.hitlock(), Hits::new());
    let verdict = |id: u64| hitlock.explanation().unwrap().verdict(id.into()).unwrap().is_hit();
    assert_eq!([verdict(2), verdict(4)], [true, false]);
    let look = HitQuery::nearest(fx!(20)).cast_by(1.into()).with_limit(9);
    hitlock.world().query(&look, &mut hits).unwrap();
    assert!(hitlock.entities(&hits).eq([near, hidden]));
}

#[test]
fn a_restore_brings_back_bodies_and_drops_the_later_ones() {
    let mut app = app();
    let [stays, goes] =
        [1, 2].map(|id| app.spawn(Body::new(id, ball(0, 0).with_velocity(vec2!(1, 0)))));
    app.update();
    let snapshot = app.hitlock().snapshot();
    app.world_mut().despawn(goes);
    let later = app.spawn(Body::new(3, ball(0, 0)));
    app.update();
    app.orders().start(1, bolt());

    Hitlock::restore(app.world_mut(), &snapshot);
    assert_eq!(app.body(stays).position(), vec2!(1, 0));
    assert!(app.world().get_entity(later).is_err() && app.hitlock().entity(2.into()).is_some());
    app.update();
    let mut sim = Sim::from(&snapshot);
    sim.step(&[], &mut Vec::new());
    assert_eq!(app.hitlock().checksum(), sim.checksum());
}

/// A crowd that is spawned in several orders and archetypes, against a plain `Sim`.
#[test]
fn the_order_of_entities_changes_no_bit() {
    #[derive(Component)]
    struct Other;
    let unit = |id: u64| ball(id as i32 % 6, id as i32 / 6).with_mass(Fx::ONE);
    let velocity = |id: u64, tick| FxVec2::new(Rng::new(id + tick).fx(fx!(-1)..fx!(1)), Fx::ZERO);
    let commands = |id: u64, tick: u64| {
        let foes = Filter::new().with_targets(hitlock::Targets::All);
        let shot = bolt().with_query(HitQuery::overlap(Shape::point()).with_filter(foes));
        // Every other `stop` is refused, and its event has the command's place in the list.
        let stop = SimCommand::stop((tick * 100 + id * 2 + id % 2).into());
        [
            SimCommand::start(
                (tick * 100 + id * 2).into(),
                shot.cast_by(id.into()).with_max_hits(1),
            ),
            stop,
        ]
    };

    let mut sim = Sim::new(hitlock::World::new());
    let mut expected = Vec::new();
    for tick in 0..8 {
        let first = |id: u64| match tick {
            0 => SimCommand::spawn(id.into(), unit(id).with_velocity(velocity(id, 0))),
            _ => SimCommand::set(id.into(), UnitChange::new().with_velocity(velocity(id, tick))),
        };
        let all = (0..30).map(first).chain((0..30).flat_map(|id| commands(id, tick)));
        let mut events = Vec::new();
        sim.step(&all.collect::<Vec<_>>(), &mut events);
        expected.push((sim.checksum(), events));
    }
    assert!(expected.iter().flat_map(|tick| &tick.1).filter(|it| it.kind() == "hit").count() > 50);

    for stride in [1, 7, 29] {
        let mut app = app();
        let act =
            move |mut bodies: Query<&mut Body>, sim: Res<Hitlock>, mut all: ResMut<Orders>| {
                for mut body in &mut bodies {
                    let id = body.id().get();
                    body.set_velocity(velocity(id, sim.tick()));
                    all.extend(commands(id, sim.tick()));
                }
            };
        app.add_systems(Update, act.before(HitlockSystems::Step));
        for id in (0..30).map(|place| place * stride % 30) {
            let body = Body::new(id, unit(id));
            _ = if id % stride == 1 { app.spawn((body, Other)) } else { app.spawn(body) };
        }
        for tick in &expected {
            app.update();
            assert_eq!((app.hitlock().checksum(), app.hitlock().events()), (tick.0, &tick.1[..]));
        }
    }
}
