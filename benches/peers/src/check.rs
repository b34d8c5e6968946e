//! Checks that the engines did the same work.
//!
//! Counts alone would pass an engine that finds the wrong units, or any hit where the first is
//! wanted, so each query's answer is compared too.

use std::collections::BTreeMap;

use crate::run::PHASES;
use crate::scene::{Kind, Sweep};

/// Two sweeps agree if they stop this close together, as a share of the moving circle's radius.
/// Box2D stops a shape cast 0.005 deep, which is 2% of the smallest radius, and more at a slant.
const STOP_TOLERANCE: f64 = 0.1;

/// A tick's answers, for each of [`PHASES`].
pub type Answers = [Vec<Answer>; PHASES.len()];

/// What one query found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answer {
    hits: u32,
    /// A digest of the ids in their order. Sweeps have none: one that starts in two bodies may name either.
    ids: u32,
    /// How far a sweep went, in its own radii.
    stop: f64,
}

impl Answer {
    /// The answer of an overlap or a nearest query.
    pub fn of_ids(ids: impl IntoIterator<Item = u32>) -> Self {
        ids.into_iter().fold(Self::default(), |answer, id| Self {
            hits: answer.hits + 1,
            ids: answer.ids.wrapping_mul(31).wrapping_add(id),
            ..answer
        })
    }

    /// The answer of a sweep that hit at `time`, or missed.
    pub fn of_sweep(sweep: &Sweep, time: Option<f64>) -> Self {
        let length = sweep.motion[0].hypot(sweep.motion[1]);
        Self {
            hits: time.is_some().into(),
            ids: 0,
            stop: time.unwrap_or(0.0) * length / sweep.radius,
        }
    }

    fn matches(&self, other: &Self) -> bool {
        (self.hits, self.ids) == (other.hits, other.ids)
            && (self.stop - other.stop).abs() <= STOP_TOLERANCE
    }
}

/// The shares by which two engines may differ over a run.
struct Tolerance {
    hits: f64,
    answers: f64,
}

impl Tolerance {
    fn of(scene: Kind, phase: &str) -> Self {
        let (hits, answers) = match (scene, phase) {
            // A polygon is not quite a sector.
            (Kind::Moba, "overlap") => (0.005, 0.03),
            // Box2D's sine and cosine are approximate.
            (Kind::Moba, "sweep") => (0.002, 0.002),
            // Box2D's slop moves the stop of a sweep that grazes a box, and here most meet one.
            (Kind::Tiles, "sweep") => (0.001, 0.005),
            _ => (0.0005, 0.001),
        };
        Self { hits, answers }
    }
}

#[derive(Default)]
struct Tally {
    hits: [u64; 2],
    queries: u64,
    different: u64,
}

impl Tally {
    fn add(&mut self, first: &[Answer], second: &[Answer]) {
        for (first, second) in first.iter().zip(second) {
            self.hits[0] += u64::from(first.hits);
            self.hits[1] += u64::from(second.hits);
            self.queries += 1;
            self.different += u64::from(!first.matches(second));
        }
    }

    fn is_within(&self, tolerance: &Tolerance) -> bool {
        let [first, second] = self.hits;
        first.abs_diff(second) as f64 <= tolerance.hits * first.max(second) as f64
            && self.different as f64 <= tolerance.answers * self.queries as f64
    }
}

/// The running comparison of every pair of engines, by phase.
#[derive(Default)]
pub struct Agreement(BTreeMap<(usize, [&'static str; 2]), Tally>);

impl Agreement {
    /// Adds one tick: each named engine's answers, by phase.
    pub fn add(&mut self, names: &[&'static str], answers: &[Answers]) {
        for second in 0..names.len() {
            for first in 0..second {
                for (phase, (a, b)) in answers[first].iter().zip(&answers[second]).enumerate() {
                    let pair = [names[first], names[second]];
                    self.0.entry((phase, pair)).or_default().add(a, b);
                }
            }
        }
    }

    /// Judges the whole run.
    ///
    /// # Errors
    /// Names the first phase and pair of engines that differ by more than the tolerance.
    pub fn verdict(&self, scene: Kind) -> Result<(), String> {
        for (&(phase, [first, second]), tally) in &self.0 {
            let tolerance = Tolerance::of(scene, PHASES[phase]);
            if !tally.is_within(&tolerance) {
                return Err(format!(
                    "{} {}: {first} found {} hits and {second} {} (they may differ by {}%), \
                     and {} of {} answers differ ({}% may)",
                    scene.name(),
                    PHASES[phase],
                    tally.hits[0],
                    tally.hits[1],
                    tolerance.hits * 100.0,
                    tally.different,
                    tally.queries,
                    tolerance.answers * 100.0,
                ));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares 10,000 answers `right` with as many, of which `faults` are `wrong`.
    fn judge(right: Answer, wrong: Answer, faults: usize) -> Result<(), String> {
        let mut faulty = vec![right; 10_000];
        faulty[..faults].fill(wrong);
        let answers =
            [vec![right; 10_000], faulty].map(|found| [vec![], found, vec![], vec![], vec![]]);
        let mut agreement = Agreement::default();
        agreement.add(&["sound", "faulty"], &answers);
        agreement.verdict(Kind::Battle)
    }

    #[test]
    fn a_few_lost_hits_pass_and_more_fail() {
        let (hit, miss) = (Answer::of_ids([7]), Answer::of_ids([]));
        assert_eq!(judge(hit, miss, 4), Ok(()));
        let message = judge(hit, miss, 6).unwrap_err();
        assert!(message.starts_with("battle overlap: sound found 10000 hits and faulty 9994"));
    }

    #[test]
    fn equal_counts_do_not_excuse_other_ids_or_another_order() {
        for wrong in [[1, 3], [2, 1]] {
            assert!(judge(Answer::of_ids([1, 2]), Answer::of_ids(wrong), 11).is_err());
        }
    }

    #[test]
    fn a_later_hit_is_not_the_first() {
        let sweep =
            Sweep { faction: 0, origin: [0.0; 2], radius: 0.25, motion: [3.0, 4.0], facing: None };
        let at = |time| Answer::of_sweep(&sweep, Some(time));
        assert_eq!(judge(at(0.5), at(0.501), 10_000), Ok(()));
        assert!(judge(at(0.5), at(0.51), 11).is_err());
    }
}
