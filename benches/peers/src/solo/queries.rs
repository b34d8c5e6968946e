//! The measures of plain queries.

use std::hint::black_box;

use hitlock::{HitLists, Hits, Query, TargetRadius, UnitId, World};

use super::{BASELINE, Timed, WARM_UP_ROUNDS, WORK, two_threads};
use crate::clock::Clock;
use crate::engine::exact::{self, Move, VALID, fx, vec2};
use crate::heap;
use crate::scene::{Body, Kind, Scene, Spread, Tick, Unit};

/// Runs each query, and counts the hits.
pub(super) fn ask(world: &World, queries: &[Query], hits: &mut Hits) -> usize {
    let count = |query| {
        world.query(black_box(query), hits).expect(VALID);
        hits.len()
    };
    black_box(queries.iter().map(count).sum())
}

pub(super) fn overlaps(tick: &Tick) -> Vec<Query> {
    tick.overlap.queries.iter().map(|&query| exact::Overlap::from(query).query()).collect()
}

pub(super) fn sweeps(tick: &Tick) -> Vec<Query> {
    tick.sweep.queries.iter().map(|&query| exact::Sweep::from(query).query()).collect()
}

fn nearest(tick: &Tick) -> Vec<Query> {
    tick.nearest.queries.iter().map(|&query| exact::Nearest::from(query).query()).collect()
}

struct Played {
    scene: Scene,
    world: World,
}

impl Played {
    fn new(kind: Kind) -> Self {
        let scene = Scene::new(kind, Spread::Full);
        Self { world: exact::world(&scene.units()), scene }
    }

    /// Makes the next tick's moves.
    fn advance(&mut self) -> Tick {
        let tick = self.scene.next_tick();
        for Move(id, to) in tick.update.iter().copied().map(Move::from) {
            self.world.set_position(id, to).expect(VALID);
        }
        tick
    }

    fn next_queries(&mut self) -> Vec<Query> {
        let tick = self.advance();
        [overlaps(&tick), sweeps(&tick), nearest(&tick)].concat()
    }
}

pub fn by_body(rounds: u32) -> Timed {
    let (mut clock, mut hits) = (Clock::after(WARM_UP_ROUNDS), Hits::new());
    let rules = [(WORK, TargetRadius::Body), (BASELINE, TargetRadius::Center)];
    let mut sides = rules.map(|side| (side, Played::new(Kind::Battle)));
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for ((phase, rule), played) in &mut sides {
            let queries = nearest(&played.advance()).into_iter();
            let queries: Vec<_> = queries.map(|query| query.with_target_radius(*rule)).collect();
            clock.time(phase, || _ = ask(&played.world, &queries, &mut hits));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn each(rounds: u32) -> Timed {
    let (mut clock, mut played) = (Clock::after(WARM_UP_ROUNDS), Played::new(Kind::Battle));
    let (mut hits, mut lists) = (Hits::new(), HitLists::new());
    let (mut alone, mut together) = (Vec::new(), Vec::new());
    let casters: Vec<_> = (0..played.world.len() as u64).map(UnitId::new).collect();
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let query = Query::nearest(fx(played.advance().nearest.queries[0].range));
        let world = &played.world;
        clock.time(WORK, || {
            alone.clear();
            alone.extend(casters.iter().map(|&caster| {
                world.query(black_box(&query.clone().cast_by(caster)), &mut hits).expect(VALID);
                hits.ids().next()
            }));
        });
        clock.time(BASELINE, || {
            world.query_each(black_box(&query), &casters, &mut lists).expect(VALID);
            together.clear();
            together.extend(lists.iter().map(|mut hits| hits.next().map(|hit| hit.id())));
        });
        clock.end_tick();
        assert!(alone == together, "query_each found other targets than a loop");
    }
    Timed(clock, Vec::new())
}

/// `battle` with points for bodies. A game parks the units that it has no use for.
pub fn parked(rounds: u32) -> Timed {
    let mut scene = Scene::new(Kind::Battle, Spread::Full);
    let point = |unit| Unit { body: Body::Circle { radius: 0.0 }, ..unit };
    let units: Vec<_> = scene.units().into_iter().map(point).collect();
    let mut worlds = [WORK, BASELINE].map(|phase| (phase, exact::world(&units)));
    let (mut clock, mut hits) = (Clock::after(WARM_UP_ROUNDS), Hits::new());
    for _ in 0..WARM_UP_ROUNDS + rounds {
        let tick = scene.next_tick();
        let queries = overlaps(&tick);
        for (phase, world) in &mut worlds {
            for step in &tick.update {
                let to = if *phase == WORK && step.id % 5 == 0 { [-10_000.0; 2] } else { step.to };
                world.set_position(UnitId::new(step.id.into()), vec2(to)).expect(VALID);
            }
            clock.time(phase, || _ = ask(world, &queries, &mut hits));
        }
        clock.end_tick();
    }
    Timed(clock, Vec::new())
}

pub fn scale(rounds: u32) -> Timed {
    let sizes = [(WORK, Kind::Battle100k), (BASELINE, Kind::Battle)];
    let mut sides = sizes.map(|(phase, kind)| (phase, Played::new(kind), Vec::new()));
    let mut clock = Clock::after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        for (phase, played, hits) in &mut sides {
            let queries = played.next_queries();
            hits.resize(queries.len(), Hits::new());
            clock.time(phase, || played.world.query_batch(&queries, hits).expect(VALID));
        }
        clock.end_tick();
    }
    let [(_, Played { world, .. }, _), _] = sides;
    let units = world.len();
    Timed(clock, vec![("bytes a unit", (heap::held_by(world) / units) as f64)])
}

pub fn threads(rounds: u32) -> Timed {
    let (mut played, pool) = (Played::new(Kind::Battle), two_threads());
    let (queries, world) = (played.next_queries(), &played.world);
    let [mut one, mut two] = [(); 2].map(|()| vec![Hits::new(); queries.len()]);
    let mut clock = Clock::wall_after(WARM_UP_ROUNDS);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        clock.time(WORK, || {
            queries
                .iter()
                .zip(&mut one)
                .try_for_each(|(it, hits)| world.query(it, hits))
                .expect(VALID);
        });
        clock.time(BASELINE, || {
            pool.install(|| world.query_batch(&queries, &mut two)).expect(VALID)
        });
        clock.end_tick();
    }
    assert!(one == two, "a batch found other hits than a loop");
    Timed(clock, Vec::new())
}
