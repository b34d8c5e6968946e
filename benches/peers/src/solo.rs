//! The measures that only hitlock has: memory, rollback and threads.

use std::hint::black_box;

use hitlock::{Command, Hits, Query, Sim, Snapshot, World};

use crate::engine::exact::{self, Move};
use crate::run::{Timing, median, time_ms};
use crate::scene::{Kind, Scene, Spread};

const ROUNDS: usize = 100;

/// The lines to print under the table. `heap` gives the bytes that the process has allocated.
pub fn report(timings: &[Timing], heap: fn() -> usize) -> String {
    let tick_ms = |scene| {
        let own = timings.iter().find(|timing| (timing.scene, timing.engine) == (scene, "hitlock"));
        own.map(Timing::tick_ms)
    };
    let mut lines = String::new();
    if let Some(battle) = tick_ms(Kind::Battle) {
        let rollback = rollback_ms();
        lines += &format!(
            "\nsave + restore + checksum, battle: {rollback:.4} ms, {:.2} of a tick\n",
            rollback / battle
        );
        let ([one, many], threads) =
            (batch_ms(), std::thread::available_parallelism().map_or(1, usize::from));
        lines += &format!(
            "query_batch, battle: {many:.4} ms on {threads} threads, {:.2}x one thread\n",
            one / many
        );
        if let Some(large) = tick_ms(Kind::Battle100k) {
            lines += &format!(
                "battle-100k: {:.1}x the time of battle, {} bytes a unit\n",
                large / battle,
                bytes_a_unit(heap)
            );
        }
    }
    lines
}

/// Each restore takes back a tick in which every unit moved.
fn rollback_ms() -> f64 {
    let mut scene = Scene::new(Kind::Battle, Spread::Full);
    let mut sim = Sim::new(exact::world(&scene.units()));
    let (mut snapshot, mut events) = (Snapshot::new(), Vec::new());
    let samples = (0..ROUNDS).map(|_| {
        let moves = scene.next_tick().update.into_iter().map(Move::from);
        let commands: Vec<_> = moves.map(|Move(id, to)| Command::move_to(id, to)).collect();
        let save = time_ms(|| sim.save(&mut snapshot));
        sim.step(&commands, &mut events);
        let rest = time_ms(|| {
            sim.restore(&snapshot);
            black_box(sim.checksum());
        });
        sim.step(&commands, &mut events);
        save + rest
    });
    median(samples.collect()).unwrap_or(f64::NAN)
}

/// One tick's queries in a plain loop, and as a batch.
///
/// # Panics
/// If the two find different hits.
fn batch_ms() -> [f64; 2] {
    let mut scene = Scene::new(Kind::Battle, Spread::Full);
    let (world, tick) = (exact::world(&scene.units()), scene.next_tick());
    let overlaps = tick.overlap.queries.iter().map(|&query| exact::Overlap::from(query).query());
    let sweeps = tick.sweep.queries.iter().map(|&query| exact::Sweep::from(query).query());
    let nearest = tick.nearest.queries.iter().map(|&query| exact::Nearest::from(query).query());
    let queries: Vec<Query> = overlaps.chain(sweeps).chain(nearest).collect();
    let [mut one, mut many] = [(); 2].map(|()| vec![Hits::new(); queries.len()]);
    let in_turn = |hits: &mut [Hits]| {
        queries.iter().zip(hits).try_for_each(|(query, hits)| world.query(query, hits))
    };
    let samples = (0..ROUNDS).map(|_| {
        let alone = time_ms(|| in_turn(&mut one).expect("valid queries"));
        (alone, time_ms(|| world.query_batch(&queries, &mut many).expect("valid queries")))
    });
    let (alone, together) = samples.unzip();
    assert!(one == many, "a batch found other hits than a loop");
    [alone, together].map(|samples| median(samples).unwrap_or(f64::NAN))
}

/// All that the world holds on the heap, spare capacity included, after twenty ticks of moves.
fn bytes_a_unit(heap: fn() -> usize) -> usize {
    let mut scene = Scene::new(Kind::Battle100k, Spread::Full);
    let mut world: World = exact::world(&scene.units());
    for Move(id, to) in (0..20).flat_map(|_| scene.next_tick().update).map(Move::from) {
        world.set_position(id, to).expect("a valid move");
    }
    let (with_world, units) = (heap(), world.len());
    drop(world);
    (with_world - heap()) / units
}
