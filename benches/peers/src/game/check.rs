//! Checks that an engine played the same match as the one that it follows.

use std::collections::BTreeSet;

use super::{Effect, Outcome};
use crate::scene::distance;

/// Two soldiers are in one place if they are this close: a twentieth of the least radius.
const SAME_PLACE: f64 = 0.01875;

/// Each kind of result, and the share of it that may differ.
const TOLERANCES: [(&str, f64); 6] = [
    ("positions", 0.01),
    ("targets", 0.005),
    ("hits", 0.01),
    ("hits of bursts", 0.01),
    ("entries to auras", 0.01),
    ("exits from auras", 0.01),
];

/// For each kind, how many results differed, and how many the leader had.
#[derive(Clone, Default)]
pub struct Likeness([[usize; 2]; TOLERANCES.len()]);

impl Likeness {
    pub fn add(&mut self, leader: &Outcome, other: &Outcome) {
        fn unequal<T>(a: &[T], b: &[T], is_same: impl Fn(&T, &T) -> bool) -> [usize; 2] {
            let same = a.iter().zip(b).filter(|(a, b)| is_same(a, b)).count();
            [a.len() - same, a.len()]
        }
        let touches = |effect| {
            let [a, b] = [leader, other].map(|outcome| {
                outcome.touches.iter().filter(|it| it.effect == effect).collect::<BTreeSet<_>>()
            });
            [a.symmetric_difference(&b).count(), a.len()]
        };
        let counts = [
            unequal(&leader.positions, &other.positions, |a, b| distance(*a, *b) <= SAME_PLACE),
            unequal(&leader.targets, &other.targets, |a, b| a == b),
            touches(Effect::Hit),
            touches(Effect::Burst),
            touches(Effect::Enter),
            touches(Effect::Exit),
        ];
        let sums = self.0.as_flattened_mut().iter_mut();
        sums.zip(counts.as_flattened()).for_each(|(sum, count)| *sum += count);
    }

    /// The greatest share of any kind that differed.
    ///
    /// # Errors
    /// Names each kind of which more differed than may.
    pub fn verdict(&self) -> Result<f64, String> {
        let share = |[different, all]: [usize; 2]| different as f64 / all.max(1) as f64;
        let faults = self.0.iter().zip(TOLERANCES).filter(|(count, kind)| share(**count) > kind.1);
        let fault = |([different, all], (kind, most)): (&[usize; 2], (&str, f64))| {
            format!("{different} of {all} {kind} differ ({}% may)", most * 100.0)
        };
        match faults.map(fault).collect::<Vec<_>>() {
            faults if faults.is_empty() => Ok(self.0.into_iter().map(share).fold(0.0, f64::max)),
            faults => Err(faults.join(", ")),
        }
    }
}
