//! The measures of whole steps.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use hitlock::{
    Command, Event, Faction, Filter, Hits, Query, Shape, Sim, Task, TaskId, Unit, World,
};

use super::queries::{ask, overlaps, sweeps};
use super::{BASELINE, Timed, WARM_UP_ROUNDS, WORK, two_threads};
use crate::clock::Clock;
use crate::engine::exact::{self, Move, VALID, fx, vec2};
use crate::game::{self, Director, Outcome, Player};
use crate::scene::{Kind, Scene, Spread, Sweep, Tick};

const ROLLBACK_TICKS: usize = 8;

/// A scene through a `Sim`: its moves are commands, and its overlaps and sweeps tasks of one tick.
struct Battle {
    scene: Scene,
    last_task: u64,
}

impl Battle {
    fn of(kind: Kind) -> (Self, Sim) {
        let scene = Scene::new(kind, Spread::Full);
        let sim = Sim::new(exact::world(&scene.units()));
        (Self { scene, last_task: 0 }, sim)
    }

    fn next(&mut self) -> (Tick, Vec<Command>) {
        let tick = self.scene.next_tick();
        let moves = tick.update.iter().copied().map(Move::from);
        let mut commands: Vec<_> = moves.map(|Move(id, to)| Command::move_to(id, to)).collect();
        let blasts = overlaps(&tick).into_iter().map(Task::new);
        for task in blasts.chain(tick.sweep.queries.iter().map(shot)) {
            self.last_task += 1;
            commands.push(Command::start(TaskId::new(self.last_task), task));
        }
        (tick, commands)
    }
}

fn shot(sweep: &Sweep) -> Task {
    let query =
        Query::overlap(Shape::circle(fx(sweep.radius)).expect(VALID)).at(vec2(sweep.origin));
    let query = query.with_filter(Filter::enemies_of(Faction::new(sweep.faction)));
    Task::new(query).with_velocity(vec2(sweep.motion)).with_duration_ticks(1).with_max_hits(1)
}

/// A `Sim`, and the commands for each of its ticks.
fn battle(kind: Kind) -> (Sim, impl FnMut() -> Vec<Command>) {
    let (mut battle, sim) = Battle::of(kind);
    (sim, move || battle.next().1)
}

/// The same for a match that is under way.
fn game(fronts: [usize; 2]) -> (Sim, impl FnMut() -> Vec<Command>) {
    let mut director = Director::new(fronts);
    let (mut player, mut last) = (game::exact::Hitlock::new(&director.walls()), Outcome::default());
    let mut sim = player.sim.clone();
    let mut next = move || {
        last = player.play(&director.orders(&last), &mut Clock::after(1));
        player.commands.clone()
    };
    (0..game::WARM_UP_TICKS).for_each(|_| sim.step(&next(), &mut Vec::new()));
    (sim, next)
}

pub fn against_queries(rounds: u32) -> Timed {
    let (mut battle, mut sim) = Battle::of(Kind::Battle);
    let (mut world, mut hits, mut events) = (sim.world().clone(), Hits::new(), Vec::new());
    let mut clock = Clock::after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let (tick, commands) = battle.next();
        clock.time(WORK, || sim.step(black_box(&commands), &mut events));
        let moves: Vec<_> = tick.update.iter().copied().map(Move::from).collect();
        let (queries, mut found) = ([overlaps(&tick), sweeps(&tick)].concat(), 0);
        clock.time(BASELINE, || {
            moves.iter().for_each(|&Move(id, to)| world.set_position(id, to).expect(VALID));
            found = ask(&world, &queries, &mut hits);
        });
        clock.end_tick();
        // A shot meets the units as they move, and a sweep as they stand.
        let struck = events.iter().filter(|event| matches!(event, Event::Hit(_))).count();
        assert!(struck.abs_diff(found) < found / 100, "a step hit {struck}, its queries {found}");
    }
    Timed(clock, vec![("events", events.len() as f64)])
}

pub fn scale(rounds: u32) -> Timed {
    let sizes = [(WORK, Kind::Battle100k), (BASELINE, Kind::Battle)];
    let mut sides = sizes.map(|(phase, kind)| (phase, Battle::of(kind), Vec::new()));
    let mut clock = Clock::after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for (phase, (battle, sim), events) in &mut sides {
            let (_, commands) = battle.next();
            clock.time(phase, || sim.step(black_box(&commands), events));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn scale_match(rounds: u32) -> Timed {
    let [columns, rows] = game::FRONTS;
    let sizes = [(WORK, [2 * columns, 5 * rows]), (BASELINE, [columns, rows])];
    let mut sides = sizes.map(|(phase, fronts)| (phase, game(fronts), Vec::new()));
    let mut clock = Clock::after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for (phase, (sim, next), events) in &mut sides {
            let commands = next();
            clock.time(phase, || sim.step(black_box(&commands), events));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

/// Squads of ten by ten stand shoulder to shoulder, or are sent far away.
pub fn rest(rounds: u32) -> Timed {
    let soldier = Unit::circle(fx(0.5)).expect(VALID).with_mass(fx(1.0));
    let place = |id: u64| [id % 100, id / 100].map(|at| (at + at / 10 * 10) as f64);
    let mut sides = [(WORK, 0), (BASELINE, 10_000)].map(|(phase, walkers)| {
        let spawn = |id: u64| Command::spawn(id.into(), soldier.clone().at(vec2(place(id))));
        let goal = |id: u64| vec2(place(id).map(|at| at + 1000.0));
        let walk = |id: u64| Command::walk_to(id.into(), goal(id), fx(0.125), &[]);
        let commands: Vec<_> = (0..10_000).map(spawn).chain((0..walkers).map(walk)).collect();
        let mut sim = Sim::default();
        sim.step(&commands, &mut Vec::new());
        (phase, sim)
    });
    let (mut clock, mut events) = (Clock::after(WARM_UP_ROUNDS), Vec::new());
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for (phase, sim) in &mut sides {
            clock.time(phase, || sim.step(&[], &mut events));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn rollback_battle(rounds: u32) -> Timed {
    rollback(battle(Kind::Battle1k), rounds)
}

pub fn rollback_match(rounds: u32) -> Timed {
    rollback(game([2, 1]), rounds)
}

/// Each round plays new ticks, and then takes them back and plays them again as a rollback does.
fn rollback((mut sim, mut next): (Sim, impl FnMut() -> Vec<Command>), rounds: u32) -> Timed {
    let (mut start, mut saved) = (sim.snapshot(), [(); ROLLBACK_TICKS].map(|()| sim.snapshot()));
    let (mut clock, mut events) = (Clock::after(WARM_UP_ROUNDS), Vec::new());
    // A twin takes the steps alone, so that they do not warm the caches for the rollback.
    let mut twin = sim.clone();
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let ticks = [(); ROLLBACK_TICKS].map(|()| next());
        sim.save(&mut start);
        ticks.iter().for_each(|commands| sim.step(commands, &mut events));
        clock.time(BASELINE, || ticks.iter().for_each(|commands| twin.step(commands, &mut events)));
        clock.time(WORK, || {
            sim.restore(&start);
            for (commands, snapshot) in ticks.iter().zip(&mut saved) {
                sim.step(commands, &mut events);
                sim.save(snapshot);
                black_box(sim.checksum());
            }
        });
        clock.end_tick();
    }
    assert_eq!(sim.checksum(), twin.checksum(), "a rollback changed the game");
    Timed(clock, Vec::new())
}

/// Each restore takes back a tick in which every unit moved.
pub fn snapshot(rounds: u32) -> Timed {
    let (mut sim, mut next) = battle(Kind::Battle);
    let (mut snapshot, mut events) = (sim.snapshot(), Vec::new());
    let mut clock = Clock::after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let commands = next();
        clock.time(WORK, || sim.save(&mut snapshot));
        clock.time(BASELINE, || sim.step(&commands, &mut events));
        clock.time(WORK, || {
            sim.restore(&snapshot);
            black_box(sim.checksum());
        });
        sim.step(&commands, &mut events);
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

/// The walls are tiles, and the units walk between their rows.
pub fn snapshot_walls(rounds: u32) -> Timed {
    let place = |id: u64, row: f64| vec2([(id % 250) as f64, (id / 250) as f64 * 4.0 + row]);
    let tile = Unit::new(Shape::rect(vec2([0.5; 2])).expect(VALID)).expect(VALID);
    let walker = Unit::circle(fx(0.4)).expect(VALID).with_velocity(vec2([0.1, 0.0]));
    let mut sides = [(WORK, 50_000), (BASELINE, 0)].map(|(phase, walls)| {
        let mut world = World::new();
        for id in 0..walls {
            world.insert((1000 + id).into(), tile.clone().at(place(id, 0.0))).expect(VALID);
        }
        for id in 0..1000 {
            world.insert(id.into(), walker.clone().at(place(id, 2.0))).expect(VALID);
        }
        let sim = Sim::new(world);
        (phase, sim.snapshot(), sim)
    });
    let (mut clock, mut events) = (Clock::after(WARM_UP_ROUNDS), Vec::new());
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for (phase, snapshot, sim) in &mut sides {
            clock.time(phase, || sim.save(snapshot));
            sim.step(&[], &mut events);
            clock.time(phase, || {
                sim.restore(snapshot);
                black_box(sim.checksum());
            });
            sim.step(&[], &mut events);
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn threads_battle(rounds: u32) -> Timed {
    threads(battle(Kind::Battle), rounds)
}

pub fn threads_match(rounds: u32) -> Timed {
    threads(game(game::FRONTS), rounds)
}

pub fn threads_tick(rounds: u32) -> Timed {
    let mut latencies = Vec::new();
    let (mut director, pool) = (Director::new(game::FRONTS), two_threads());
    let [mut leader, mut one, mut two] =
        [(); 3].map(|()| game::exact::Hitlock::new(&director.walls()));
    let (mut clock, mut last) = (Clock::wall_after(game::WARM_UP_TICKS), Outcome::default());
    for _ in 0..game::WARM_UP_TICKS + rounds {
        let orders = director.orders(&last);
        last = leader.play(&orders, &mut Clock::after(1));
        let (mut alone, mut shared) = (one.next_tick(&orders), two.next_tick(&orders));
        let mut checksums = [0; 2];
        clock.time(WORK, || checksums[0] = alone());
        clock.time(BASELINE, || checksums[1] = pool.install(&mut shared));
        clock.end_tick();
        assert!(checksums == [last.checksum; 2], "two threads played another game than one");
        latencies.push(latency(&pool));
    }
    latencies.sort_by(f64::total_cmp);
    Timed(clock, vec![("ns between cores", latencies[latencies.len() / 2])])
}

/// The nanoseconds until one thread of two sees what the other has written.
fn latency(pool: &rayon::ThreadPool) -> f64 {
    const TURNS: usize = 1000;
    let turn = AtomicUsize::new(0);
    let spans = pool.broadcast(|thread| {
        let take = |own: usize| {
            // Both may be on one core after all.
            while !(0..1 << 12).any(|_| turn.load(Relaxed) == own) {
                std::thread::yield_now();
            }
            turn.store(own + 1, Relaxed);
        };
        (thread.index()..4).step_by(2).for_each(take);
        let start = Instant::now();
        (4 + thread.index()..4 + TURNS).step_by(2).for_each(take);
        start.elapsed()
    });
    spans[0].as_secs_f64() * 1e9 / TURNS as f64
}

/// Its note is what the machine's two threads gain when each steps a game of its own.
fn threads((one, mut next): (Sim, impl FnMut() -> Vec<Command>), rounds: u32) -> Timed {
    let pool = two_threads();
    let [mut one, mut two] = [(); 2].map(|()| (one.clone(), Vec::new()));
    let [mut clock, mut apart] = [WARM_UP_ROUNDS; 2].map(Clock::wall_after);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let commands = next();
        clock.time(WORK, || one.0.step(&commands, &mut one.1));
        clock.time(BASELINE, || pool.install(|| two.0.step(&commands, &mut two.1)));
        clock.end_tick();
        let is_same = one.1 == two.1 && one.0.checksum() == two.0.checksum();
        assert!(is_same, "two threads played another game than one");
    }
    // Between those rounds, this would change which core each thread wakes on.
    let mut three = two.clone();
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let commands = next();
        let step = |(sim, events): &mut (Sim, Vec<Event>)| sim.step(&commands, events);
        apart.time(WORK, || step(&mut one));
        let mut both = || {
            rayon::join(|| step(&mut two), || step(&mut three));
            // Like a shared step, it lets the other thread fall asleep before this one's caller wakes.
            (0..1 << 11).for_each(|_| std::hint::spin_loop());
        };
        apart.time(BASELINE, || pool.install(&mut both));
        apart.end_tick();
    }
    let medians = apart.phases("", "");
    Timed(clock, vec![("two games at once", 2.0 * medians[0].median / medians[1].median)])
}
