//! The checksum sees every field of the state, and nothing else.

use std::collections::BTreeMap;

use hitlock::{
    Angle, Command, Decision, Faction, Filter, Fx, Height, Order, Query, Settings, Shape, Sim,
    Space, Tags, TargetRadius, Targets, Task, Unit, Vec2, World, fx, vec2,
};

use crate::arena::{RED, arena, circle, foe, point, set, shot, start, step, step_with};

const X: Vec2 = Vec2::new(Fx::ULP, Fx::ZERO);
const Y: Vec2 = Vec2::new(Fx::ZERO, Fx::ULP);
const TURN: Angle = Angle::from_degrees(Fx::ULP);

#[track_caller]
fn assert_distinct(sims: impl IntoIterator<Item = Sim>) {
    let mut seen = BTreeMap::new();
    for (place, sim) in sims.into_iter().enumerate() {
        assert_eq!(sim.snapshot().checksum(), sim.checksum());
        assert_eq!(seen.insert(sim.checksum(), place), None, "{place} repeats an earlier checksum");
    }
}

fn heights() -> [Height; 3] {
    [(Fx::ZERO, Fx::ZERO), (-Fx::ULP, Fx::ZERO), (Fx::ZERO, Fx::ULP)]
        .map(|(low, high)| Height::new(low, high).unwrap())
}

/// Shapes of each kind that differ by one ULP.
fn shapes() -> Vec<Shape> {
    let (one, more, zero) = (Fx::ONE, Fx::ONE + Fx::ULP, Vec2::ZERO);
    let corners = [zero, X, Y].map(|by| Shape::polygon(&[zero, Vec2::X, Vec2::Y + by]));
    let boxes = [zero, X, Y].map(|by| Shape::rect(vec2!(1, 1) + by));
    let walls = [(zero, zero), (X, zero), (Y, zero), (zero, X), (zero, Y)]
        .map(|(from, to)| Shape::capsule(from, Vec2::X + to, one));
    let others = [
        Shape::circle(one),
        Shape::circle(more),
        Shape::capsule(zero, Vec2::X, more),
        Shape::tapered_capsule(zero, Vec2::X, one, more),
        Shape::tapered_capsule(zero, Vec2::X, more, one),
        Shape::sector(one, one),
        Shape::sector(more, one),
        Shape::sector(one, more),
        Shape::ring_sector(one, one, Fx::ULP),
    ];
    corners.into_iter().chain(boxes).chain(walls).chain(others).map(Result::unwrap).collect()
}

#[test]
fn every_field_of_a_unit_counts() {
    let base = Unit::point;
    let mut units = vec![
        base(),
        base().at(X),
        base().at(Y),
        base().with_velocity(X),
        base().with_velocity(Y),
        base().with_facing(TURN),
        base().with_faction(RED),
        base().with_faction(Faction::new(32)),
        base().with_tags(Tags::bit(63)),
        base().with_alive(false),
        base().with_invulnerable(true),
        base().with_user(1 << 63),
    ];
    units.extend(heights().map(|height| base().with_height(height)));
    units.extend(shapes().into_iter().filter_map(|shape| Unit::new(shape).ok()));
    assert_distinct(units.into_iter().map(|unit| arena([unit])));
}

#[test]
fn every_field_of_the_world_counts() {
    let after = |commands: &[Command]| {
        let mut sim = arena([]);
        step(&mut sim, commands);
        sim
    };
    let ally = |a, b| after(&[Command::set_allied(Faction::new(a), Faction::new(b), true)]);
    let spawn = |id: u64, x| Command::spawn(id.into(), foe(x, 0));
    assert_distinct([
        arena([]),
        Sim::default(),
        after(&[]),
        ally(0, 1),
        ally(0, 63),
        ally(62, 63),
        after(&[spawn(1, 0)]),
        after(&[spawn(1 << 32 | 1, 0)]),
        after(&[spawn(1, 0), spawn(2, 5)]),
        after(&[spawn(1, 5), spawn(2, 0)]),
    ]);
}

fn queries() -> Vec<Query> {
    let base = || Query::overlap(Shape::point()).cast_by(1.into());
    let mut filters = vec![
        Filter::enemies_of(Faction::new(0)),
        Filter::enemies_of(RED),
        Filter::new().with_required_tags(Tags::bit(0)),
        Filter::new().with_excluded_tags(Tags::bit(0)),
        Filter::new().with_excluded_units([1.into()]),
        Filter::new().with_excluded_units([2.into()]),
        Filter::new().with_include_dead(true),
        Filter::new().with_include_invulnerable(true),
    ];
    filters.extend(heights().map(|height| Filter::new().with_height(height)));
    let targets = [Targets::Allies, Targets::Caster, Targets::Others, Targets::All];
    filters.extend(targets.map(|targets| Filter::new().with_targets(targets)));
    let mut queries = vec![
        Query::overlap(Shape::point()),
        base(),
        base().cast_by(2.into()),
        base().with_space(Space::World),
        base().with_offset(X),
        base().with_offset(Y),
        base().with_rotation(TURN),
        base().with_order(Order::Id),
        base().with_limit(0),
        base().with_limit(1),
        base().with_target_radius(TargetRadius::Center),
    ];
    for radius in [Fx::ONE, Fx::ULP] {
        let rules = [TargetRadius::Fixed(radius), TargetRadius::AtLeast(radius)];
        queries.extend(rules.map(|rule| base().with_target_radius(rule)));
    }
    queries.extend(filters.into_iter().map(|filter| base().with_filter(filter)));
    queries.extend(shapes().into_iter().map(Query::overlap));
    queries
}

#[test]
fn every_field_of_a_task_counts() {
    let base = || shot(1, 9).with_delay_ticks(5);
    let homing = || base().with_homing(1.into());
    let mut tasks = vec![
        base(),
        base().with_user(1),
        base().with_delay_ticks(6),
        base().with_duration_ticks(1),
        base().with_interval_ticks(0),
        base().with_interval_ticks(1),
        base().with_group(0),
        base().with_group(1),
        base().with_max_hits(1),
        base().with_max_hits(2),
        base().with_aura(true),
        base().with_swept(false),
        base().with_velocity(Vec2::X + X),
        base().with_velocity(Vec2::X + Y),
        base().with_range(fx!(9) + Fx::ULP),
        base().with_blocked_by(Tags::bit(0)),
        base().with_chain(0, Fx::ZERO),
        base().with_chain(1, Fx::ZERO),
        base().with_chain(0, Fx::ULP),
        base().with_growth(Fx::ULP),
        base().with_max_growth(Fx::ZERO),
        base().with_max_growth(Fx::ULP),
        base().with_homing(2.into()),
        homing(),
        homing().with_turn_rate(Fx::ZERO),
        homing().with_turn_rate(Fx::ULP),
        homing().with_target_only(true),
    ];
    tasks.extend(queries().into_iter().map(|query| Task::new(query).with_delay_ticks(5)));
    let commands = tasks.into_iter().map(|task| start(1, task)).chain([start(2, base())]);
    assert_distinct(commands.map(|command| {
        let mut sim = arena([]);
        assert!(step(&mut sim, &[command]).is_empty());
        sim
    }));
}

/// Plays three ticks, with `setup` in the first and the units put back in the others.
/// What differs after that is inside the task.
fn history(task: &Task, setup: &[Command], accepts: impl Fn(u64, u64) -> bool) -> Sim {
    let units = [Unit::point(), foe(0, 50)];
    let mut sim = arena(units.clone());
    let mut commands = [setup, &[start(1, task.clone())]].concat();
    for tick in 1..=3 {
        step_with(&mut sim, &commands, |strike, _| match accepts(tick, strike.unit().get()) {
            true => Decision::Accept,
            false => Decision::Decline,
        });
        let reset = |(id, unit): (u64, &Unit)| {
            set(id, |it| {
                let it = it.at(unit.position()).with_facing(Angle::ZERO);
                it.with_faction(unit.faction()).with_alive(true)
            })
        };
        commands = (1..).zip(&units).map(reset).collect();
    }
    assert!(sim.world().units().map(|(_, unit)| unit).eq(units) && sim.tasks().len() == 1);
    sim
}

#[test]
fn the_memory_and_the_count_of_hits_count() {
    let spin = Task::new(circle(99)).with_duration_ticks(9).with_interval_ticks(5);
    for task in [spin.clone(), spin.clone().with_group(1)] {
        let hits = [(0, 0), (1, 1), (1, 2), (2, 1)];
        assert_distinct(hits.map(|hit| history(&task, &[], |tick, unit| (tick, unit) == hit)));
    }
    let forgetful = spin.with_interval_ticks(1);
    assert_distinct([0, 1].map(|last| history(&forgetful, &[], |tick, _| tick <= last)));
}

#[test]
fn how_a_projectile_was_launched_counts() {
    let bolt = Task::new(circle(1).cast_by(1.into())).with_velocity(Vec2::ZERO);
    let setups = [
        set(1, |it| it),
        set(1, |it| it.at(X)),
        set(1, |it| it.at(Y)),
        set(1, |it| it.with_facing(TURN)),
        set(1, |it| it.with_faction(RED)),
    ];
    let bolt = bolt.with_duration_ticks(9);
    assert_distinct(setups.map(|setup| history(&bolt, &[setup], |_, _| true)));

    // The target is straight ahead, so losing it changes nothing else.
    let missile = bolt.with_velocity(point(0, 1)).with_homing(2.into());
    let setups = [true, false].map(|alive| set(2, |it| it.with_alive(alive)));
    assert_distinct(setups.map(|setup| history(&missile, &[setup], |_, _| true)));
}

#[test]
fn a_lost_caster_and_the_tick_of_the_start_count() {
    let task = start(1, Task::new(circle(1).cast_by(1.into())).with_delay_ticks(5));
    let respawn = [Command::despawn(1.into()), Command::spawn(1.into(), foe(0, 0))];
    let scripts: [[&[Command]; 2]; 3] = {
        let task = std::slice::from_ref(&task);
        [[task, &[]], [task, &respawn], [&[], task]]
    };
    assert_distinct(scripts.map(|script| {
        let mut sim = arena([foe(0, 0)]);
        script.iter().for_each(|commands| drop(step(&mut sim, commands)));
        sim
    }));
}

#[test]
fn the_range_left_counts() {
    // Both chains turn back to the origin, one from further out.
    let out_and_back = |x| {
        let mut sim = arena([foe(x, 0), foe(-30, 0)]);
        step(&mut sim, &[start(1, shot(8, 99).with_chain(5, fx!(99)))]);
        step(
            &mut sim,
            &[
                set(1, |it| it.at(point(0, 50))),
                set(2, |it| it.at(point(-1, 0))),
                Command::spawn(3.into(), foe(-20, 0)),
            ],
        );
        sim
    };
    let sims = [3, 5].map(out_and_back);
    let [near, far] = sims.each_ref().map(|sim| sim.task_shape(1.into()).unwrap().pose());
    assert_eq!(near, far);
    assert_distinct(sims);
}

#[test]
fn the_order_of_insertion_and_the_index_do_not_count() {
    let units = || (1..=40).map(|id| (id as u64, foe(id * 3, id % 7)));
    let mut plain = World::new();
    units().for_each(|(id, unit)| plain.insert(id.into(), unit).unwrap());
    let mut other = World::with_settings(Settings::new().with_cell_size(fx!(0.5))).unwrap();
    other.insert(99.into(), foe(0, 0)).unwrap();
    units().rev().for_each(|(id, unit)| other.insert(id.into(), unit).unwrap());
    other.remove(99.into()).unwrap();
    assert_eq!(other.checksum(), Sim::new(plain).checksum());
}
