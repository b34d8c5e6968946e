//! Taking out of a draft all that its verdict does not need.

use hitlock::{Angle, Height, Reason, Tags, Unit, UnitId, Vec2};

use super::draft::Draft;
use super::moment::Moment;
use super::remake;

/// Two or three do as a rule.
const MOST_ROUNDS: usize = 8;

struct Shrinker<'a> {
    draft: Draft,
    moment: &'a Moment,
    has_shrunk: bool,
}

pub fn shrink(draft: Draft, moment: &Moment) -> Draft {
    let mut shrinker = Shrinker { draft, moment, has_shrunk: true };
    // One thing going can free another: an option, say, and the unit that it names.
    for _ in 0..MOST_ROUNDS {
        if !std::mem::take(&mut shrinker.has_shrunk) {
            break;
        }
        shrinker.thin(|draft| &mut draft.units);
        shrinker.thin(|draft| &mut draft.commands);
        shrinker.thin(|draft| &mut draft.allies);
        shrinker.simplify_task();
        shrinker.simplify_units();
    }
    shrinker.draft
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Draft)) -> bool {
        let mut smaller = self.draft.clone();
        change(&mut smaller);
        let holds = smaller.holds(self.moment);
        if holds {
            (self.draft, self.has_shrunk) = (smaller, true);
        }
        holds
    }

    /// Removes ever shorter runs of a list, so that a large one takes few attempts.
    fn thin<T>(&mut self, list: fn(&mut Draft) -> &mut Vec<T>) {
        let mut run = list(&mut self.draft).len().next_power_of_two();
        while run > 0 {
            let mut start = 0;
            while start < list(&mut self.draft).len() {
                let end = list(&mut self.draft).len().min(start + run);
                if !self.attempt(|draft| drop(list(draft).drain(start..end))) {
                    start = end;
                }
            }
            run /= 2;
        }
    }

    fn simplify_task(&mut self) {
        let Draft { units, commands, task, .. } = &self.draft;
        let is_there = |id: &UnitId| {
            units.iter().any(|(own, _)| own == id)
                || commands.iter().any(|own| own.unit_id() == Some(*id))
        };
        let filter = task.query().filter();
        let filter = filter
            .clone()
            .with_excluded_units(filter.excluded_units().iter().copied().filter(is_there));
        self.draft.task = remake::with_query(task, task.query().clone().with_filter(filter));
        for option in 0..remake::OPTIONS {
            let task = remake::without(&self.draft.task, option);
            if task != self.draft.task {
                self.attempt(|draft| draft.task = task);
            }
        }
    }

    /// Factions stay, and so do tags that are the reason: a plainer unit could miss for another cause.
    fn simplify_units(&mut self) {
        let plainer: [fn(Unit) -> Unit; 6] = [
            |unit| unit.with_tags(Tags::NONE),
            |unit| unit.with_user(0),
            |unit| unit.with_velocity(Vec2::ZERO),
            |unit| unit.with_facing(Angle::ZERO),
            |unit| unit.with_height(Height::ANY),
            |unit| unit.with_invulnerable(false),
        ];
        let keeps_tags = self.moment.verdict.reason() == Some(Reason::Tags);
        for place in 0..self.draft.units.len() {
            for change in &plainer[usize::from(keeps_tags)..] {
                let unit = change(self.draft.units[place].1.clone());
                if unit != self.draft.units[place].1 {
                    self.attempt(|draft| draft.units[place].1 = unit);
                }
            }
        }
    }
}
