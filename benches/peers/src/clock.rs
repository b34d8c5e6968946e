//! Times the phases of ticks, and sums up the samples.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use cpu_time::ThreadTime;

static IS_CPU_TIME: AtomicBool = AtomicBool::new(false);

/// Makes clocks count the time that their thread runs, which other programs disturb less.
pub fn use_cpu_time() {
    IS_CPU_TIME.store(true, Relaxed);
}

/// The phase that stands for all of a tick's phases together.
pub const TICK: &str = "tick";

/// One engine's figures for one phase of a scene, in milliseconds a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub scene: &'static str,
    pub phase: &'static str,
    pub engine: &'static str,
    pub mean: f64,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    /// What was measured besides time, by name.
    pub notes: Vec<(&'static str, f64)>,
}

/// One engine's stopwatch.
#[derive(Default)]
pub struct Clock {
    warm_up_ticks: u32,
    is_cpu_time: bool,
    /// For each phase, a sample for each tick, the current one included.
    phases: Vec<(&'static str, Vec<f64>)>,
    ticks: usize,
}

impl Clock {
    /// A clock that ignores its first ticks, in which buffers grow and indexes settle.
    pub fn after(warm_up_ticks: u32) -> Self {
        Self { is_cpu_time: IS_CPU_TIME.load(Relaxed), ..Self::wall_after(warm_up_ticks) }
    }

    /// The same for work on other threads, which only real time can measure.
    pub fn wall_after(warm_up_ticks: u32) -> Self {
        Self { warm_up_ticks, ..Self::default() }
    }

    /// Adds the time of some work to a phase of the current tick.
    pub fn time(&mut self, phase: &'static str, mut work: impl FnMut()) {
        if self.warm_up_ticks > 0 {
            return work();
        }
        let ms = timed(&mut work, self.is_cpu_time);
        let known = self.phases.iter().position(|(name, _)| *name == phase);
        let place = known.unwrap_or_else(|| {
            self.phases.push((phase, Vec::new()));
            self.phases.len() - 1
        });
        let samples = &mut self.phases[place].1;
        samples.resize(self.ticks + 1, 0.0);
        samples[self.ticks] += ms;
    }

    pub fn end_tick(&mut self) {
        match self.warm_up_ticks {
            0 => self.ticks += 1,
            _ => self.warm_up_ticks -= 1,
        }
    }

    /// A row for each phase.
    pub fn phases(&self, scene: &'static str, engine: &'static str) -> Vec<Row> {
        let row = |(phase, samples): &(&'static str, Vec<f64>)| {
            summary(scene, phase, engine, samples.clone())
        };
        self.phases.iter().map(row).collect()
    }

    /// A row for each phase, and one for whole ticks with the `notes`.
    pub fn rows(
        &self,
        scene: &'static str,
        engine: &'static str,
        notes: &[(&'static str, f64)],
    ) -> Vec<Row> {
        let whole = |tick| self.phases.iter().filter_map(|(_, ms)| ms.get(tick)).sum::<f64>();
        let ticks = summary(scene, TICK, engine, (0..self.ticks).map(whole).collect());
        let mut rows = self.phases(scene, engine);
        rows.push(Row { notes: notes.to_vec(), ..ticks });
        rows
    }
}

/// Never inlined, so that a profiler can be told to count only what is timed.
#[inline(never)]
fn timed(work: &mut dyn FnMut(), is_cpu_time: bool) -> f64 {
    let (cpu, wall) = (is_cpu_time.then(ThreadTime::now), Instant::now());
    work();
    cpu.map_or_else(|| wall.elapsed(), |cpu| cpu.elapsed()).as_secs_f64() * 1000.0
}

fn summary(
    scene: &'static str,
    phase: &'static str,
    engine: &'static str,
    mut ms: Vec<f64>,
) -> Row {
    let median = median(&mut ms);
    let mean = ms.iter().sum::<f64>() / ms.len() as f64;
    let (p99, worst) = (ms[(ms.len() * 99).div_ceil(100) - 1], ms[ms.len() - 1]);
    Row { scene, phase, engine, mean, median, p99, worst, notes: Vec::new() }
}

/// Sorts the samples, of which there must be some.
pub(crate) fn median(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2].midpoint(samples[(samples.len() - 1) / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_stall_shows_in_all_but_the_median() {
        let stalls = [vec![1.0; 197], vec![51.0, 151.0, 101.0]].concat();
        let clock = Clock {
            phases: vec![("steady", vec![2.0; 200]), ("rebuild", stalls)],
            ticks: 200,
            ..Clock::default()
        };
        let Row { phase, mean, median, p99, worst, .. } = clock.rows("", "", &[])[2];
        assert_eq!((phase, mean, median, p99, worst), (TICK, 4.5, 3.0, 53.0, 153.0));
    }

    #[test]
    fn warm_up_ticks_are_played_but_not_kept() {
        let (mut clock, mut played) = (Clock::after(2), 0);
        for _ in 0..5 {
            clock.time("twice", || played += 1);
            clock.time("twice", || played += 1);
            clock.end_tick();
        }
        assert_eq!((played, clock.phases.len(), clock.phases[0].1.len()), (10, 1, 3));
    }
}
