//! Plays a scene on several engines, with the clock running only around their own work.

use std::hint::black_box;

use crate::check::{Agreement, Answer, Answers};
use crate::clock::{Clock, Row};
use crate::engine::Engine;
use crate::scene::{Batch, Kind, Scene};

/// Played and checked but not timed, so that buffers are grown and indexes have settled.
const WARM_UP_TICKS: u32 = 10;

/// The phases of a tick, in order.
pub const PHASES: [&str; 5] = ["update", "overlap", "sweep", "nearest", "far"];

/// An engine, before it is given a scene.
pub struct Entrant {
    pub name: &'static str,
    pub scenes: &'static [Kind],
    plays_all_phases: bool,
    start: fn(Kind) -> Box<dyn Play>,
}

impl Entrant {
    /// The entry for an engine type.
    pub const fn of<E: Engine>() -> Self {
        Self {
            name: E::NAME,
            scenes: E::SCENES,
            plays_all_phases: E::PHASES.len() == PHASES.len(),
            start: |kind| {
                let scene = Scene::new(kind, E::SPREAD);
                let engine = E::new(&scene.units());
                Box::new(Player { scene, engine })
            },
        }
    }
}

/// Times `ticks` ticks of a scene. The engines take turns tick by tick, and each goes first as
/// often as the others, so that noise hits them alike.
///
/// # Errors
/// Says which engines disagree, if their answers are further apart than rounding explains.
pub fn measure(scene: Kind, entrants: &[&Entrant], ticks: u32) -> Result<Vec<Row>, String> {
    let names: Vec<_> = entrants.iter().map(|entrant| entrant.name).collect();
    let mut players: Vec<_> = entrants.iter().map(|entrant| (entrant.start)(scene)).collect();
    let mut clocks: Vec<_> = entrants.iter().map(|_| Clock::after(WARM_UP_TICKS)).collect();
    let mut answers = vec![Answers::default(); players.len()];
    let mut agreement = Agreement::default();
    for tick in 0..WARM_UP_TICKS.saturating_add(ticks) {
        for index in turns(tick, players.len()) {
            answers[index] = players[index].play(&mut clocks[index]);
            clocks[index].end_tick();
        }
        agreement.add(&names, &answers);
    }
    agreement.verdict(scene)?;
    let rows = entrants.iter().zip(clocks).flat_map(|(entrant, clock)| {
        if entrant.plays_all_phases {
            clock.rows(scene.name(), entrant.name, &[])
        } else {
            clock.phases(scene.name(), entrant.name)
        }
    });
    Ok(rows.collect())
}

/// The order in which so many players play a tick.
pub(crate) fn turns(tick: u32, players: usize) -> impl Iterator<Item = usize> {
    (0..players).map(move |turn| (turn + tick as usize) % players)
}

trait Play {
    fn play(&mut self, clock: &mut Clock) -> Answers;
}

struct Player<E> {
    scene: Scene,
    engine: E,
}

impl<E: Engine> Play for Player<E> {
    fn play(&mut self, clock: &mut Clock) -> Answers {
        let [update, overlap, sweep, nearest, far] = PHASES;
        let tick = self.scene.next_tick();
        let moves = convert(&tick.update);
        if !moves.is_empty() {
            clock.time(update, || self.engine.update(black_box(&moves)));
        }
        let overlaps = self
            .ask(clock, overlap, &tick.overlap, |engine, it| Answer::of_ids(engine.overlap(it)));
        let contacts = self.ask(clock, sweep, &tick.sweep, E::sweep);
        let sweeps = contacts.iter().zip(&tick.sweep.queries);
        let sweeps = sweeps.map(|(found, it)| Answer::of_sweep(it, found.as_ref().map(E::time)));
        let [near, far] = [(nearest, &tick.nearest), (far, &tick.far)].map(|(phase, batch)| {
            self.ask(clock, phase, batch, E::nearest).into_iter().map(Answer::of_ids).collect()
        });
        if !tick.nearest.moves.is_empty() {
            clock.time(nearest, || self.engine.tidy());
        }
        [Vec::new(), overlaps, sweeps.collect(), near, far]
    }
}

impl<E: Engine> Player<E> {
    /// Times a phase as one loop, its moves included: a clock read between a move and a query
    /// would cost as much as the move.
    fn ask<Query: Copy, Own: From<Query>, Found>(
        &mut self,
        clock: &mut Clock,
        phase: &'static str,
        batch: &Batch<Query>,
        ask: impl Fn(&mut E, &Own) -> Found,
    ) -> Vec<Found> {
        if batch.queries.is_empty() || !E::PHASES.contains(&phase) {
            return Vec::new();
        }
        let (moves, queries): (Vec<E::Move>, Vec<Own>) =
            (convert(&batch.moves), convert(&batch.queries));
        let mut found = Vec::with_capacity(queries.len());
        // Touches the buffer's pages now, so that no page fault is timed.
        found.spare_capacity_mut().fill_with(std::mem::MaybeUninit::zeroed);
        clock.time(phase, || {
            for (index, query) in black_box(&queries).iter().enumerate() {
                if let Some(step) = moves.get(index) {
                    self.engine.move_one(step);
                }
                found.push(ask(&mut self.engine, query));
            }
            black_box(&found);
        });
        found
    }
}

fn convert<Neutral: Copy, Own: From<Neutral>>(items: &[Neutral]) -> Vec<Own> {
    items.iter().map(|&item| item.into()).collect()
}
