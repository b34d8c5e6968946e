//! Round tasks are searched in batches, and shots that touch nothing take no turn. Neither changes a result.

use hitlock::{
    Command, Context, Decision, Event, Faction, Filter, Fx, Query, Rng, Shape, Sim, Stops, Tags,
    TargetRadius, Targets, Task, TaskId, Unit, UnitId, Vec2, World, fx, vec2,
};

const SIDE: i64 = 40;

/// All is on a lattice of quarters, so that much grazes.
fn quarters(rng: &mut Rng, low: i64, high: i64) -> Fx {
    Fx::from_ratio(rng.int(4 * low..=4 * high) as i32, 4)
}

fn vector(rng: &mut Rng, low: i64, high: i64) -> Vec2 {
    Vec2::new(quarters(rng, low, high), quarters(rng, low, high))
}

fn soldier(rng: &mut Rng, factions: i64, has_boxes: bool) -> Unit {
    let body = match rng.int(0..=30) {
        0 if has_boxes => Shape::rect(vec2!(1, 0.5)),
        _ => Shape::circle(quarters(rng, 0, 1) / 2),
    };
    let unit = Unit::new(body.unwrap()).unwrap().at(vector(rng, 0, SIDE));
    let unit = unit.with_faction(Faction::new(rng.int(0..=factions - 1) as u8));
    unit.with_velocity(vector(rng, -1, 1) / 4).with_invulnerable(rng.int(0..=20) == 0)
}

fn task(rng: &mut Rng, caster: UnitId, rule: TargetRadius) -> Task {
    let targets = [Targets::Enemies, Targets::Enemies, Targets::Allies, Targets::Others];
    let filter = Filter::new().with_targets(targets[rng.int(0..=3) as usize]);
    let through = if rng.int(0..=3) == 0 { Tags::ALL } else { Tags::NONE };
    let circle = |radius| {
        let query = Query::overlap(Shape::circle(radius).unwrap()).with_target_radius(rule);
        query.with_filter(filter.clone()).with_through_walls(through).cast_by(caster)
    };
    let most = if rng.int(0..=40) == 0 { SIDE } else { 4 };
    match rng.int(0..=9) {
        0 => Task::new(circle(quarters(rng, 0, most))).with_aura(true).with_duration_ticks(9),
        1 => Task::new(circle(quarters(rng, 0, most)).at(vector(rng, 0, SIDE))),
        2 => Task::new(circle(quarters(rng, 0, most)).with_limit(2)).with_pulse_ticks(2),
        kind => {
            let speed = if kind == 3 { 30 } else { 1 };
            let shot = Task::new(circle(quarters(rng, 0, 1) / 4)).with_duration_ticks(8);
            let shot =
                shot.with_velocity(vector(rng, -speed, speed)).with_range(fx!(6) * speed as i32);
            if kind < 7 { shot.with_max_hits(1) } else { shot.with_bounces(1) }
        }
    }
}

/// Each tick's events, and where its shots are.
fn play(seed: u64, rule: TargetRadius) -> Vec<(Vec<Event>, Vec<Option<Vec2>>)> {
    let (mut rng, mut world) = (Rng::new(seed), World::new());
    let (units, factions, has_boxes) = (600, 2 + seed as i64 % 2, seed.is_multiple_of(3));
    for id in 0..units {
        world.insert(id.into(), soldier(&mut rng, factions, has_boxes)).unwrap();
    }
    let tile = Unit::new(Shape::rect(vec2!(0.5, 0.5)).unwrap()).unwrap().with_wall(Stops::SHOTS);
    for id in units..units + 60 {
        let at = vector(&mut rng, 0, SIDE / 4) * 4;
        world.insert(id.into(), tile.clone().at(at)).unwrap();
    }
    let (mut sim, mut ticks) = (Sim::new(world), Vec::new());
    for tick in 0..12 {
        let any_unit = |rng: &mut Rng| UnitId::new(rng.int(0..=units as i64 - 1) as u64);
        let (gone, mut events) = (any_unit(&mut rng), Vec::new());
        let mut commands =
            vec![Command::despawn(gone), Command::spawn(gone, soldier(&mut rng, factions, false))];
        for number in 0..100 {
            let caster = any_unit(&mut rng);
            commands
                .push(Command::start((100 * tick + number).into(), task(&mut rng, caster, rule)));
        }
        let handler = |context: &mut Context<'_>| match rng.int(0..=60) {
            0..=5 => {
                _ = context.end_task(TaskId::new(rng.int(0..=100 * tick as i64 + 99) as u64));
                Decision::Accept
            }
            6..=12 => Decision::Decline,
            13 if !context.is_blocker() => Decision::Kill,
            _ => Decision::Accept,
        };
        sim.step_with_context(&commands, &mut events, handler).unwrap();
        ticks.push((events, sim.tasks().map(|state| state.position()).collect()));
    }
    ticks
}

/// A least radius of 0 adds nothing to a body, but such a task searches by itself in each tick.
#[test]
fn round_tasks_meet_what_a_search_for_each_finds() {
    for seed in 0..6 {
        let alone = play(seed, TargetRadius::AtLeast(Fx::ZERO));
        assert!(alone.iter().map(|(events, _)| events.len()).sum::<usize>() > 2000);
        for (tick, (together, alone)) in
            play(seed, TargetRadius::Body).iter().zip(&alone).enumerate()
        {
            let events = together.0.iter().zip(&alone.0);
            events.for_each(|(a, b)| assert_eq!(a, b, "seed {seed}, tick {tick}"));
            assert_eq!(together, alone, "seed {seed}, tick {tick}");
        }
    }
}
