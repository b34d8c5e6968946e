//! `view --svg`: one tick, the whole path of a task or a unit, or an animation.

use hitlock::debug::tools::Timeline;
use hitlock::debug::{Film, Picture};
use hitlock::{TaskId, UnitId};

use super::Error;
use super::files::OpenFiles;
use super::request::{Id, View};
use super::whole_path::{self, WholePath};
use crate::names::Names;
use crate::output::tick_range;

pub fn of_tick(files: &mut OpenFiles, view: &View) -> Result<String, Error> {
    let shown = files.show(view)?;
    let (subject, file) = (shown.subject.as_ref(), &files.documents[0].name);
    let place = if shown.is_copy { format!("tick {} of {file}", view.tick) } else { file.clone() };
    let title = subject.map_or("No query or task", |it| &it.name);
    let picture = files.picture(view, &shown);
    Ok(focused(picture, view).to_svg(title, &place))
}

/// Of the view's task, from its tick on, or else of its unit.
pub fn of_whole_path(files: &mut OpenFiles, view: &View) -> Result<String, Error> {
    let document = &mut files.documents[0];
    let (picture, title, ticks) = if let Some(task) = view.task.map(|Id(id)| TaskId::new(id)) {
        let whole = WholePath::of_task(&mut document.timeline, task, view.tick)?;
        let whole =
            whole.ok_or_else(|| format!("the task ends in tick {} before it acts", view.tick))?;
        (focused(whole.picture, view), whole.names.task_label(task), whole.ticks)
    } else {
        let unit = UnitId::new(view.selected.map_or(0, |Id(id)| id));
        let (picture, ticks) = whole_path::of_unit(&mut document.timeline, unit)?;
        (picture, document.moment(ticks.0)?.unit_label(unit), ticks)
    };
    Ok(picture.to_svg(&title, &format!("{} of {}", tick_range(ticks), document.name)))
}

/// From a tick on. The title says how far it goes.
pub fn animated(files: &mut OpenFiles, first: u64, rate: u32) -> Result<String, Error> {
    let (document, mut film, mut last) = (&mut files.documents[0], Film::new(), first);
    for tick in
        (first..=*document.timeline.summary()?.ticks.end()).take(Timeline::MOST_TICKS as usize)
    {
        if !film.add(&document.timeline.moment(tick)?) {
            break;
        }
        last = tick;
    }
    Ok(film.to_svg(&format!("{} of {}", tick_range((first, last)), document.name), rate))
}

fn focused(picture: Picture, view: &View) -> Picture {
    view.selected
        .into_iter()
        .fold(picture, |picture, Id(id)| picture.with_focus_on(UnitId::new(id)))
}
