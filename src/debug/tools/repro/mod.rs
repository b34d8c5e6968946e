//! One verdict, or one unit's move, as a small scene.
//!
//! A few drafts are made of the moment. The first that bears out the claim when it is run is then
//! shrunk, for as long as it still does.

mod claim;
mod draft;
mod query;
mod shrink;

use self::claim::{Case, Claim};
use self::draft::{Draft, Spared};
pub use self::query::{allies_of, world_of};
use super::{Error, Timeline};
use crate::debug::prelude::*;
use crate::debug::{Moment, Subject};
use crate::scene::Scene;
use crate::{Query, TaskState, UnitId};

/// A task that has run for longer is reproduced in one tick or not at all.
const MOST_TICKS: u64 = 10_000;

/// How many ticks before a move its scene may begin, and for how many units in all of those.
const LOOKS_BACK: [u64; 3] = [8, 256, MOST_TICKS];
const MOST_UNIT_TICKS: u64 = 200_000;

impl Timeline {
    /// A small scene in which the subject gives the same verdict on a unit, to the bit, in the
    /// last tick. Without a subject, one in which the unit makes the same move. It has the names
    /// and the rules of its source, and expects what happens in it.
    ///
    /// A scene has no handler, so a hit that the game declined, dodged or forestalled lands there.
    ///
    /// # Errors
    /// If the subject does not act, the unit is not there, or no such scene is found.
    pub fn repro(
        &mut self,
        moment: &Moment,
        subject: Option<Subject>,
        unit: UnitId,
    ) -> Result<Scene, Error> {
        let absent = || Error::from(format!("there is no unit {unit} in tick {}", moment.tick()));
        let Some(subject) = subject else {
            let course = moment.course(unit).ok_or_else(absent)?;
            return self.find_scene(&Case { moment, task: None, claim: Claim::Move(unit, course) });
        };
        let look = moment.look(Some(subject));
        let explanation = look.explanation().ok_or_else(|| idle(moment, subject))?;
        let verdict = explanation.verdict(unit).ok_or_else(absent)?;
        match subject {
            Subject::Query(place) => query::repro(&look, &moment.queries()[place], verdict),
            Subject::Task(id) => self.find_scene(&Case {
                moment,
                task: Some((id, explanation)),
                claim: Claim::Verdict(unit),
            }),
        }
    }

    /// A scene with all of a tick's units, in which the subject alone hits as it does there.
    /// Without a subject that acts, one in which the units move as they do. It comes with whether the
    /// times and points of the hits are the same too, which they are wherever a scene can say so.
    ///
    /// # Errors
    /// If no such scene is found.
    pub fn excerpt(
        &mut self,
        moment: &Moment,
        subject: Option<Subject>,
    ) -> Result<(Scene, bool), Error> {
        let look = moment.look(subject);
        let scene = match subject.zip(look.explanation()) {
            Some((Subject::Task(id), explanation)) => {
                let mut find = |is_exact| {
                    let case = Case {
                        moment,
                        task: Some((id, explanation)),
                        claim: Claim::Hits(is_exact),
                    };
                    Ok((self.find_scene(&case)?, is_exact))
                };
                return find(true).or_else(|_: Error| find(false));
            }
            Some((Subject::Query(place), _)) => query::whole(&look, Some(&moment.queries()[place])),
            None if moment.has_step() => {
                self.find_scene(&Case { moment, task: None, claim: Claim::Moves })
            }
            None => query::whole(&look, None),
        };
        Ok((scene?, true))
    }

    fn find_scene(&mut self, case: &Case<'_>) -> Result<Scene, Error> {
        let finish = |draft: Draft| {
            let others = [draft.ending_as_it_was_stopped(case), draft.through_all_walls()];
            let mut all = [draft].into_iter().chain(others.into_iter().flatten());
            let draft = all.find(|draft| draft.holds(case))?;
            let is_whole = matches!(case.claim, Claim::Hits(_) | Claim::Moves);
            let scene =
                if is_whole { draft } else { shrink::shrink(draft, case) }.to_named_scene(case)?;
            // What is checked is the very text that will be saved.
            case.recurs_in(&Scene::parse(scene.to_toml()).ok()?).then_some(scene)
        };
        let found = Draft::of_one_tick(case).into_iter().find_map(finish);
        let found = found.or_else(|| finish(self.life_of(case)?));
        let found = found
            .or_else(|| LOOKS_BACK.iter().find_map(|&ticks| finish(self.past_of(case, ticks)?)));
        found.ok_or_else(|| Error::from(case.failure()))
    }

    /// The ticks that lead up to a move. A unit in a crowd remembers how it was steering and being
    /// pushed, which a scene can say only by playing it.
    fn past_of(&mut self, case: &Case<'_>, ticks: u64) -> Option<Draft> {
        let last = case.moment.tick();
        let first = last.saturating_sub(ticks).max(self.first_tick() + 1);
        let work = (last - first) * case.moment.start().len() as u64;
        (case.task.is_none() && first < last && work <= MOST_UNIT_TICKS).then_some(())?;
        let mut draft = Draft::beginning(&self.moment(first).ok()?, None);
        for tick in first..last {
            let moment = self.moment(tick).ok()?;
            draft.add_tick(&moment, None);
            draft.add_deaths(&moment);
        }
        draft.add_tick(case.moment, None);
        Some(draft)
    }

    /// The task from its first tick, for what no fresh task can stand in for, such as a way back.
    fn life_of(&mut self, case: &Case<'_>) -> Option<Draft> {
        let (id, last) = (case.task?.0, case.moment.tick());
        let first = case.moment.state_of(id)?.first_tick();
        if first == last || last - first > MOST_TICKS {
            return None;
        }
        let start = self.moment(first).ok()?;
        let (now, launched) = (case.moment.state_of(id)?, start.state_of(id)?.task().query());
        // An edit of the task holds from its start. A shot that was put elsewhere has no such past.
        let mut task = now.task().clone().with_delay_ticks(0);
        if case.moment.is_edited && now.flight.is_some() {
            let pose = |state: &TaskState| state.flight.map(|flight| flight.pose);
            (pose(now) == pose(self.moment(last).ok()?.state_of(id)?)).then_some(())?;
            let Query { offset, rotation, aim, .. } = *launched;
            task.query = Query { offset, rotation, aim, ..task.query };
        }
        let mut draft = Draft::beginning(&start, Some(task));
        let mut spared = Spared::default();
        for tick in first..last {
            let moment = self.moment(tick).ok()?;
            draft.add_tick(&moment, Some(id));
            draft.spare(&mut spared, &moment, id, None);
            draft.add_deaths(&moment);
        }
        draft.add_tick(case.moment, Some(id));
        draft.spare(&mut spared, case.moment, id, case.unit());
        Some(draft)
    }
}

fn idle(moment: &Moment, subject: Subject) -> Error {
    let what = match subject {
        Subject::Query(_) => "query",
        Subject::Task(_) => "task",
    };
    Error::from(format!("the {what} does not act in tick {}", moment.tick()))
}
