//! Once its buffers have grown, the hot path allocates nothing, and memory stays flat.

use std::collections::BTreeSet;
use std::hint::black_box;

use hitlock::{
    Angle, Command, Decision, Event, Faction, Fx, Hits, Query, Rng, Shape, SharedTask, Sim, Stops,
    Tags, TargetRadius, Task, Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};
use test_support::heap::{Counting, allocations, live_bytes, peak_bytes, total_bytes};
use test_support::random::{Dice, WALL};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const UNITS: u64 = 60;

/// A fight that never repeats itself and never uses an id twice. At each tick the oldest unit makes
/// way for a new one, some turn, and tasks of every kind start and end.
struct Brawl {
    sim: Sim,
    rng: Rng,
    dice: Dice,
    events: Vec<Event>,
}

impl Brawl {
    /// It begins with a fiercer spell than any that follows, which grows every buffer.
    fn warm() -> Self {
        let mut brawl =
            Self { sim: Sim::default(), rng: Rng::new(1), dice: Dice::new(0), events: Vec::new() };
        let mut first: Vec<_> = (1..=UNITS).map(|id| brawl.spawn(id)).collect();
        // These two last the whole match, and meet unit after unit.
        let all = Task::new(Query::overlap(Shape::circle(fx!(20)).unwrap()));
        let all = all.with_duration_ticks(Task::FOREVER);
        first.push(Command::start(0.into(), all.clone().with_aura(true)));
        first.push(Command::start(1.into(), all.with_group(0)));
        let throng = 1 << 20..(1 << 20) + 5 * UNITS;
        first.extend(throng.clone().map(|id| brawl.spawn(id)));
        brawl.step(&first);
        for tick in 0..400 {
            let mut commands = brawl.commands(if tick < 60 { 5 } else { 1 });
            for id in throng.clone().map(UnitId::new) {
                match tick {
                    0 | 20 => commands.push(Command::walk_to(id, brawl.place() / 8, fx!(2), &[])),
                    40 => commands.push(Command::knock_back_to(id, brawl.place())),
                    // Strides of every length, since the index keeps each class of size apart.
                    50..60 => {
                        let from = brawl.sim.world().position(id).unwrap();
                        commands
                            .push(Command::move_to(id, from + vec2!(0.5, 0) * (1 << (tick - 50))));
                    }
                    60 => commands.push(Command::despawn(id)),
                    _ => {}
                }
            }
            brawl.step(&commands);
        }
        brawl
    }

    fn place(&mut self) -> Vec2 {
        Vec2::new(self.rng.fx(fx!(-20)..fx!(20)), self.rng.fx(fx!(-20)..fx!(20)))
    }

    fn any_unit(&mut self) -> UnitId {
        UnitId::new(self.sim.tick() + self.rng.int(1..=UNITS as i64 - 1) as u64)
    }

    fn spawn(&mut self, id: u64) -> Command {
        let (body, tags) = match id % 6 {
            0 => (Shape::rect(vec2!(1.5, 0.5)), WALL),
            1 => (Shape::polygon(&[vec2!(-1, -1), vec2!(1, 0), vec2!(-1, 1)]), Tags::NONE),
            _ => (Shape::circle(fx!(0.5)), Tags::NONE),
        };
        let unit = Unit::new(body.unwrap()).unwrap().at(self.place()).with_tags(tags);
        let unit = unit.with_velocity(self.place() / fx!(200));
        let is_soldier = id % 6 > 1;
        let unit = if is_soldier { unit.with_blocked_by(WALL).with_mass(Fx::ONE) } else { unit };
        let unit = if id % 12 < 2 { unit.with_wall(Stops::ALL) } else { unit };
        Command::spawn(id.into(), unit.with_faction(Faction::new((id / 6 % 2) as u8)))
    }

    fn task(&mut self) -> Task {
        self.dice.first_unit = self.sim.tick() + UNITS / 2;
        self.dice.task_with(|task| task.duration_ticks().is_none_or(|ticks| ticks < 20))
    }

    fn commands(&mut self, fierceness: u64) -> Vec<Command> {
        let tick = self.sim.tick();
        let mut commands = vec![Command::despawn(tick.into()), self.spawn(tick + UNITS)];
        for number in 0..2 * fierceness {
            let facing = Angle::from_degrees(self.rng.fx(Fx::ZERO..fx!(360)));
            let change = UnitChange::new().with_facing(facing).with_alive(true);
            commands.extend([
                Command::set(self.any_unit(), change),
                Command::move_to(self.any_unit(), self.place()),
                Command::start((16 * tick + number).into(), self.task()),
            ]);
        }
        let via = [self.place(), self.place()];
        commands.push(Command::walk_to(self.any_unit(), self.place(), fx!(1.5), &via));
        commands.push(Command::knock_back_to(self.any_unit(), self.place()));
        commands.push(Command::place(self.any_unit(), self.place(), fx!(3)));
        commands.push(Command::steer((16 * tick - 16).into(), Some(vec2!(0, 3)), None));
        commands.push(Command::stop((16 * tick - 14 - tick % 3).into()));
        // A slow shot might otherwise last for thousands of ticks.
        let old = self.sim.tasks().skip(2).filter(|state| state.first_tick() + 20 < tick);
        commands.extend(old.map(|state| Command::stop(state.id())));
        commands
    }

    fn step(&mut self, commands: &[Command]) {
        self.sim.step_with(commands, &mut self.events, |strike, _| {
            let is_deadly = strike.task().get() % 7 == 3;
            if is_deadly { Decision::Kill } else { Decision::Accept }
        });
    }
}

#[test]
fn the_counter_counts() {
    let live = live_bytes();
    let mut bytes = Vec::<u8>::new();
    assert_eq!(allocations(|| [10, 100].into_iter().for_each(|len| bytes.reserve_exact(len))), 2);
    assert_eq!(live_bytes() - live, black_box(bytes).capacity() as isize);
    let twice = || (0..2).for_each(|_| drop(black_box(vec![0_u8; 500])));
    assert_eq!((total_bytes(twice), peak_bytes(twice).1), (1000, 500));
}

#[test]
fn a_warm_query_allocates_nothing() {
    let (mut brawl, mut hits, mut found) = (Brawl::warm(), Hits::new(), 0);
    let everyone = Query::sweep(Shape::circle(fx!(99)).unwrap(), Vec2::X);
    let rule = TargetRadius::AtLeast(fx!(1));
    brawl.sim.world().query(&everyone.with_target_radius(rule), &mut hits).unwrap();
    let polygon = Shape::polygon(&[vec2!(0, 0), vec2!(9, -3), vec2!(9, 3)]).unwrap();
    for _ in 0..50 {
        let (caster, place) = (brawl.any_unit(), brawl.place());
        let count = allocations(|| {
            let queries = [
                Query::overlap(Shape::sector(fx!(9), fx!(140)).unwrap()).with_limit(3),
                Query::overlap(polygon.clone()).with_target_radius(rule),
                Query::sweep(Shape::rect(vec2!(2, 1)).unwrap(), place).with_moving_targets(true),
                Query::ray(place).with_limit(1),
                Query::nearest(fx!(30)).with_limit(5),
            ];
            for query in queries {
                brawl.sim.world().query(&query.cast_by(caster), &mut hits).unwrap();
                found += hits.len();
            }
        });
        assert_eq!(count, 0);
    }
    assert!(found > 250, "{found}");
}

#[test]
fn a_warm_step_allocates_nothing() {
    let (mut brawl, mut kinds) = (Brawl::warm(), BTreeSet::new());
    let (start, rng) = (brawl.sim.snapshot(), brawl.rng.clone());
    let mut allocating_steps = || {
        brawl.sim.restore(&start);
        brawl.rng = rng.clone();
        let allocates = |_: &u32| {
            let commands = brawl.commands(1);
            let count = allocations(|| brawl.step(&commands));
            kinds.extend(brawl.events.iter().map(|event| (event.kind(), event.reason())));
            count > 0
        };
        (0..1000).filter(allocates).count()
    };
    // A buffer still grows when the fight sets a new record, as for the cells that it fills.
    // Of two that take turns, the second may do so only in the second run.
    let runs = [allocating_steps(), allocating_steps()];
    assert!(runs[0] + runs[1] <= 5, "{runs:?}");
    assert_eq!(allocating_steps(), 0);
    // All but `out_of_bounds`, `dodged`, `caster_missing` and two of the refusals.
    assert_eq!(kinds.len(), 21, "{kinds:?}");
}

#[test]
fn casting_a_shared_task_allocates_nothing() {
    let circle = || Query::overlap(Shape::circle(fx!(1)).unwrap());
    let arrow = Task::new(circle()).with_velocity(vec2!(1, 0)).with_range(fx!(6)).with_max_hits(1);
    let [arrow, blow] = [arrow.with_burst(circle()), Task::new(circle())].map(SharedTask::new);
    let (archer, foe, mark) = (UnitId::new(1), UnitId::new(2), vec2!(0, 4));
    let (mut sim, mut events) = (Sim::default(), Vec::new());
    let enemy = Unit::point().at(mark).with_faction(Faction::new(1));
    sim.step(&[Command::spawn(archer, Unit::point()), Command::spawn(foe, enemy)], &mut events);
    let mut play = || {
        let casts = [
            arrow.clone().aimed_at(mark),
            arrow.clone().with_velocity(vec2!(0, 2)).with_group(sim.tick()),
            arrow.clone().with_homing(foe),
            blow.clone().at(mark),
        ];
        let mut ids = (4 * sim.tick()..).map(Into::into);
        let commands =
            casts.map(|it| Command::start_shared(ids.next().unwrap(), it.cast_by(archer)));
        sim.step(&commands, &mut events);
        sim.checksum();
    };
    (0..50).for_each(|_| play());
    assert_eq!(allocations(|| (0..50).for_each(|_| play())), 0);
    assert_eq!(events.iter().filter(|event| event.kind() == "hit").count(), 7);
}

#[test]
fn a_warm_rollback_allocates_nothing() {
    let mut brawl = Brawl::warm();
    let mut saved = brawl.sim.snapshot();
    // Grows the snapshot, with a state that is larger than those to come.
    for round in 0..60 {
        let commands = if round < 4 { brawl.commands(8) } else { brawl.commands(1) };
        brawl.step(&commands);
        brawl.sim.save(&mut saved);
    }
    for _ in 0..100 {
        assert_eq!(allocations(|| brawl.sim.save(&mut saved)), 0);
        let mut script = Vec::new();
        for _ in 0..5 {
            script.push(brawl.commands(1));
            brawl.step(script.last().unwrap());
        }
        let count = allocations(|| {
            let checksum = brawl.sim.checksum();
            brawl.sim.restore(&saved);
            assert_eq!(brawl.sim.checksum(), saved.checksum());
            script.iter().for_each(|commands| brawl.step(commands));
            assert_eq!(brawl.sim.checksum(), checksum);
        });
        assert_eq!(count, 0, "tick {}", brawl.sim.tick());
    }
}

#[test]
fn memory_is_flat_over_a_long_match() {
    let before = live_bytes();
    let mut brawl = Brawl::warm();
    let mut peak = |ticks: u32| {
        let mut live_after_tick = |_| {
            let commands = brawl.commands(1);
            brawl.step(&commands);
            live_bytes() - before
        };
        (0..ticks).map(&mut live_after_tick).max().unwrap()
    };
    let (early, late) = (peak(500), peak(3000));
    // Less than a byte for each of the 9,000 units and tasks that came and went.
    assert!(late - early < 8000, "{early} bytes, then {late}");
}

#[test]
fn memory_follows_the_hits_and_not_the_contacts() {
    let mut world = World::new();
    for id in 0..2000 {
        let position = Vec2::new(Fx::from_int(id % 50), Fx::from_int(id / 50));
        world.insert((id as u64).into(), Unit::point().at(position)).unwrap();
    }
    let all = Query::overlap(Shape::circle(fx!(99)).unwrap());
    let lasting = Task::new(all.clone()).with_duration_ticks(9);
    let tasks = [
        Task::new(all.with_limit(1)),
        lasting.clone().with_max_hits(1).with_swept(true),
        lasting.with_group(1),
    ];
    for task in tasks {
        let commands: Vec<_> = (0..100).map(|id| Command::start(id.into(), task.clone())).collect();
        let (mut sim, mut events) = (Sim::new(world.clone()), Vec::with_capacity(4096));
        let before = live_bytes();
        sim.step(&commands, &mut events);
        // The buffers keep their peak. There are 200,000 contacts.
        let bytes = live_bytes() - before;
        assert!(
            events.len() >= 200 && bytes < if task.group().is_some() { 5_000_000 } else { 800_000 },
            "{bytes}"
        );
    }
}
