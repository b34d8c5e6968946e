//! A progress bar on standard error, for runs that take long enough to need one.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use hitlock::debug::tools::Timeline;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// It shows only on a terminal, and is wiped when dropped.
pub struct Progress {
    total_ticks: Option<u64>,
    /// When the bar is next drawn. `None` if it never is.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total_ticks: impl Into<Option<u64>>) -> Self {
        let total_ticks = total_ticks.into();
        let due = io::stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        Self { total_ticks, due, bar: None }
    }

    /// Shows the ticks that `work` makes a timeline play.
    pub fn during<T>(
        timeline: &mut Timeline,
        total_ticks: Option<u64>,
        work: impl FnOnce(&mut Timeline) -> T,
    ) -> T {
        let mut progress = Self::new(total_ticks);
        timeline.set_progress(move |tick| progress.set(tick));
        let outcome = work(timeline);
        timeline.set_progress(drop);
        outcome
    }

    pub fn set(&mut self, tick: u64) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + PATIENCE / 5);
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(match self.total_ticks {
                Some(_) => "{bar:30} tick {pos} of {len}, {eta} left",
                None => "{spinner} tick {pos}",
            });
            let bar = self
                .total_ticks
                .map_or_else(ProgressBar::no_length, ProgressBar::new)
                .with_position(tick)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear);
            // The ticks before the bar appeared would otherwise count as having taken no time.
            bar.reset_eta();
            bar
        });
        bar.set_position(tick);
    }

    /// Wipes the bar, to make way for other output.
    pub fn hide(&mut self) {
        self.bar = None;
    }
}
