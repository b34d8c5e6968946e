//! A task's or a unit's whole path, gathered from its ticks.

use hitlock::debug::tools::Timeline;
use hitlock::debug::{Exposure, Picture};
use hitlock::replay::Labels;
use hitlock::{Inquest, TaskId, UnitId};

use super::Error;

/// A task's whole life.
pub struct WholePath {
    pub picture: Picture,
    pub inquest: Inquest,
    pub names: Labels,
    pub ticks: (u64, u64),
}

impl WholePath {
    /// `None` if it does not act from its `first` tick on.
    pub fn of_task(
        timeline: &mut Timeline,
        task: TaskId,
        first: u64,
    ) -> Result<Option<Self>, Error> {
        let (inquest, names) = timeline.inquest(task, first)?;
        let Some(ticks) = inquest.ticks() else { return Ok(None) };
        let mut exposure = Exposure::of_task(task);
        for tick in ticks.0..=ticks.1 {
            exposure.add(&timeline.moment(tick)?);
        }
        exposure.add_verdicts(&inquest);
        Ok(Some(Self { picture: exposure.picture(), inquest, names, ticks }))
    }
}

/// From the first tick that it is there until it is gone, with those ticks.
pub fn of_unit(timeline: &mut Timeline, unit: UnitId) -> Result<(Picture, (u64, u64)), Error> {
    let (mut exposure, mut ticks) = (Exposure::of_unit(unit), None);
    for tick in timeline.summary()?.ticks.clone() {
        let moment = timeline.moment(tick)?;
        let is_there = moment.after().world().contains(unit);
        if is_there {
            exposure.add(&moment);
            ticks.get_or_insert((tick, tick)).1 = tick;
        }
        if ticks.is_some_and(|(first, _)| !is_there || tick - first + 1 == Timeline::MOST_TICKS) {
            break;
        }
    }
    Ok((exposure.picture(), ticks.ok_or_else(|| format!("there is never a unit {unit}"))?))
}
