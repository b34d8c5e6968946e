//! Plays a scene on several engines, with the clock running only around their own work.

use std::hint::black_box;
use std::time::Instant;

use crate::check::{Agreement, Answer};
use crate::engine::Engine;
use crate::scene::{Batch, Kind, Nearest, Overlap, Scene, Sweep};

/// Played and checked but not timed, so that buffers are grown and indexes have settled.
const WARM_UP_TICKS: u32 = 10;

/// The phases of a tick, in order.
pub const PHASES: [&str; 4] = ["update", "overlap", "sweep", "nearest"];

/// One engine's figures for one scene.
pub struct Timing {
    pub scene: Kind,
    pub engine: &'static str,
    /// The median of each of [`PHASES`] that the scene has.
    pub phases_ms: [Option<f64>; 4],
}

impl Timing {
    /// The sum of the phases' medians.
    pub fn tick_ms(&self) -> f64 {
        self.phases_ms.iter().flatten().sum()
    }
}

/// An engine, before it is given a scene.
pub struct Entrant {
    pub name: &'static str,
    pub scenes: &'static [Kind],
    start: fn(Kind) -> Box<dyn Play>,
}

impl Entrant {
    /// The entry for an engine type.
    pub const fn of<E: Engine>() -> Self {
        Self {
            name: E::NAME,
            scenes: E::SCENES,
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
pub fn measure(scene: Kind, entrants: &[&Entrant], ticks: u32) -> Result<Vec<Timing>, String> {
    let names: Vec<_> = entrants.iter().map(|entrant| entrant.name).collect();
    let mut players: Vec<_> = entrants.iter().map(|entrant| (entrant.start)(scene)).collect();
    let mut samples = vec![<[Vec<f64>; 4]>::default(); players.len()];
    let mut answers = vec![<[Vec<Answer>; 4]>::default(); players.len()];
    let mut agreement = Agreement::default();
    for tick in 0..WARM_UP_TICKS.saturating_add(ticks) {
        for turn in 0..players.len() {
            let index = (turn + tick as usize) % players.len();
            for (phase, played) in players[index].play().into_iter().enumerate() {
                samples[index][phase].extend(played.ms.filter(|_| tick >= WARM_UP_TICKS));
                answers[index][phase] = played.answers;
            }
        }
        agreement.add(&names, &answers);
    }
    agreement.verdict(scene)?;
    let timings = names.into_iter().zip(samples).map(|(engine, samples)| Timing {
        scene,
        engine,
        phases_ms: samples.map(median),
    });
    Ok(timings.collect())
}

pub(crate) fn median(mut samples: Vec<f64>) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    let upper = samples.get(samples.len() / 2)?;
    Some(upper.midpoint(samples[(samples.len() - 1) / 2]))
}

/// One phase of one tick.
struct Played {
    /// `None` if the scene has no such phase.
    ms: Option<f64>,
    answers: Vec<Answer>,
}

trait Play {
    fn play(&mut self) -> [Played; 4];
}

struct Player<E> {
    scene: Scene,
    engine: E,
}

impl<E: Engine> Play for Player<E> {
    fn play(&mut self) -> [Played; 4] {
        let tick = self.scene.next_tick();
        let moves = convert(&tick.update);
        let update = Played {
            ms: (!moves.is_empty()).then(|| time_ms(|| self.engine.update(black_box(&moves)))),
            answers: Vec::new(),
        };
        [update, self.overlap(&tick.overlap), self.sweep(&tick.sweep), self.nearest(&tick.nearest)]
    }
}

impl<E: Engine> Player<E> {
    fn overlap(&mut self, batch: &Batch<Overlap>) -> Played {
        let (ms, found) = self.ask(batch, |engine, query| Answer::of_ids(engine.overlap(query)));
        Played { ms, answers: found }
    }

    fn sweep(&mut self, batch: &Batch<Sweep>) -> Played {
        let (ms, found) = self.ask(batch, E::sweep);
        let answers = found.iter().zip(&batch.queries);
        let answers =
            answers.map(|(contact, query)| Answer::of_sweep(query, contact.as_ref().map(E::time)));
        let answers = answers.collect();
        Played { ms, answers }
    }

    fn nearest(&mut self, batch: &Batch<Nearest>) -> Played {
        let (mut ms, found) = self.ask(batch, E::nearest);
        if !batch.moves.is_empty() {
            ms = ms.map(|ms| ms + time_ms(|| self.engine.tidy()));
        }
        let answers = found.into_iter().map(Answer::of_ids).collect();
        Played { ms, answers }
    }

    /// Times a phase as one loop, its moves included: a clock read between a move and a query
    /// would cost as much as the move.
    fn ask<Query: Copy, Own: From<Query>, Found>(
        &mut self,
        batch: &Batch<Query>,
        ask: impl Fn(&mut E, &Own) -> Found,
    ) -> (Option<f64>, Vec<Found>) {
        let (moves, queries): (Vec<E::Move>, Vec<Own>) =
            (convert(&batch.moves), convert(&batch.queries));
        let mut found = Vec::with_capacity(queries.len());
        // Touches the buffer's pages now, so that no page fault is timed.
        found.spare_capacity_mut().fill_with(std::mem::MaybeUninit::zeroed);
        let ms = time_ms(|| {
            for (index, query) in black_box(&queries).iter().enumerate() {
                if let Some(step) = moves.get(index) {
                    self.engine.move_one(step);
                }
                found.push(ask(&mut self.engine, query));
            }
            black_box(&found);
        });
        ((!queries.is_empty()).then_some(ms), found)
    }
}

fn convert<Neutral: Copy, Own: From<Neutral>>(items: &[Neutral]) -> Vec<Own> {
    items.iter().map(|&item| item.into()).collect()
}

pub(crate) fn time_ms(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn median_of_odd_even_and_no_samples() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), Some(3.0));
        assert_eq!(median(Vec::new()), None);
    }
}
