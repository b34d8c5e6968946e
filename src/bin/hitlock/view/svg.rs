//! `view --svg`: one tick, or the whole path of a task or a unit.

use hitlock::debug::Exposure;
use hitlock::{TaskId, UnitId};

use super::Error;
use super::files::OpenFiles;
use super::request::{Id, View};
use crate::names::Names;

/// A path is drawn for so many ticks at most, and the picture says which.
const MOST_TICKS: u64 = 1000;

pub fn of_tick(files: &mut OpenFiles, view: &View) -> Result<String, Error> {
    let shown = files.show(view)?;
    let (subject, file) = (shown.subject.as_ref(), &files.documents[0].name);
    let place = if shown.is_copy { format!("tick {} of {file}", view.tick) } else { file.clone() };
    let title = subject.map_or("No query or task", |it| &it.name);
    Ok(files.picture(view, &shown).to_svg(title, &place))
}

/// Of the view's task, or else of its unit, from its tick until that is gone.
pub fn of_whole_path(files: &mut OpenFiles, view: &View) -> Result<String, Error> {
    let document = &mut files.documents[0];
    let last = *document.timeline.summary()?.ticks.end();
    let task = view.task.map(|Id(id)| TaskId::new(id));
    let unit = UnitId::new(view.selected.map_or(0, |Id(id)| id));
    let mut exposure = task.map_or_else(|| Exposure::of_unit(unit), Exposure::of_task);
    let mut drawn = None;
    for tick in view.tick..=last {
        let moment = document.timeline.moment(tick)?;
        let (names, sim) = (moment.labels(), moment.after());
        let is_there = task.map_or(sim.world().contains(unit), |id| sim.task(id).is_some());
        if is_there || task.is_some() {
            exposure.add(&moment);
            let title = || task.map_or_else(|| names.unit_label(unit), |id| names.task_label(id));
            drawn.get_or_insert_with(|| (title(), tick, tick)).2 = tick;
        }
        if drawn.as_ref().is_some_and(|(_, first, _)| !is_there || tick - first + 1 == MOST_TICKS) {
            break;
        }
    }
    let (title, first, last) = drawn.ok_or_else(|| format!("there is never a unit {unit}"))?;
    let ticks =
        if first == last { format!("tick {first}") } else { format!("ticks {first} to {last}") };
    Ok(exposure.picture().to_svg(&title, &format!("{ticks} of {}", document.name)))
}
