//! Step 4: contacts become events, one at a time.

use hitlock::{Decision, EndReason, Fx, Pose, TaskId, UnitId};
use test_support::handler::Answer;

use super::contacts::{Contact, Kind};
use super::{Call, Naive, Owner, Running};
use crate::seen::{Blow, Seen};

impl Naive {
    pub(super) fn deliver_all(&mut self) {
        let order = |it: &Contact| (it.time, it.task, it.kind, it.distance_square, it.unit);
        while let Some(first) = (0..self.contacts.len()).min_by_key(|&at| order(&self.contacts[at]))
        {
            let contact = self.contacts.swap_remove(first);
            let Some(running) = self.tasks.get(&contact.task).filter(|it| !it.has_stopped()) else {
                continue;
            };
            match contact.kind {
                Kind::Unit => self.meet_unit(&contact, true),
                Kind::Muzzle(_) | Kind::Wall => self.meet_wall(&contact),
                Kind::EndOfLeg => {
                    let ending = running.now.path.unwrap().leg.unwrap().ending.unwrap();
                    self.end(contact.task, ending, contact.time, None);
                }
            }
            self.end_as_asked(contact.time);
        }
    }

    /// Asks the handler, and does what it does.
    pub(super) fn ask(&mut self, blow: Blow, is_blocker: bool, time: Fx) -> (Decision, bool) {
        let Some(Answer { kills, ends, dodges, decision }) =
            (self.handler)(self.tick, blow, is_blocker)
        else {
            return (Decision::Accept, false);
        };
        self.calls.push(Call {
            blow,
            is_blocker,
            position: self.position_at(blow.unit.0, time),
            living: self.units.values().filter(|unit| unit.is_alive()).count(),
            could_end: ends.iter().map(|id| self.tasks.contains_key(id)).collect(),
        });
        for id in kills.into_iter().chain((decision == Decision::Kill).then_some(blow.unit.0)) {
            self.units.entry(id).and_modify(|unit| *unit = unit.clone().with_alive(false));
        }
        self.to_end.extend(ends);
        (decision, dodges)
    }

    pub(super) fn end_as_asked(&mut self, time: Fx) {
        for id in std::mem::take(&mut self.to_end) {
            if let Some(running) = self.tasks.get(&id) {
                let waits = running.first_tick > self.tick;
                self.note(if waits {
                    "the handler ends a waiting task"
                } else {
                    "the handler ends a task"
                });
                self.end(id, EndReason::Stopped, time, None);
            }
        }
    }

    /// A task's origin and spun facing at a time, to which a projectile has flown.
    pub(super) fn pose_at(&self, running: &Running, time: Fx) -> Pose {
        let (path, spun) = (running.now.path.unwrap(), self.spun(running, time));
        match running.pose {
            Some(pose) => Pose::new(pose.position(), pose.facing() + spun),
            None => path.pose_after(path.motion * time, spun),
        }
    }

    fn is_dropped(&self, running: &Running, &Contact { unit, kind, .. }: &Contact) -> bool {
        let taken = running.now.hits + running.now.marked.len() as u32;
        let flies_out = running.pose.is_some() && running.turned_tick.is_none();
        !self.passes_filter(running, unit)
            || self.is_tagged_wall(running, unit)
            || kind == Kind::Unit && flies_out && self.is_wall(running, unit)
            || !self.is_due(running, running.tested_owner(), unit, self.tick)
            || running.is_for_one() && running.target != Some(unit)
            || running.task.query().limit().is_some_and(|limit| taken >= limit)
    }

    pub(super) fn meet_unit(&mut self, contact: &Contact, minds_cover: bool) {
        let &Contact { task: id, unit, time, touch, .. } = contact;
        let running = self.tasks[&id].clone();
        if self.is_dropped(&running, contact) || minds_cover && !self.reaches(&running, unit, time)
        {
            return;
        }
        if contact.kind != Kind::Unit {
            self.note("a shot hits a building");
        }
        let blow = self.blow(&running, unit, touch);
        if running.task.is_aura() {
            self.running(id).now.marked.insert(unit);
            if self.running(id).members.insert(unit) {
                self.events.push(Seen::Enter(blow));
            }
            return;
        }
        let is_shield = !self.is_due(&running, running.owner(), unit, self.tick);
        let (decision, dodges) =
            if is_shield { (Decision::Accept, false) } else { self.ask(blow, false, time) };
        if decision == Decision::Decline && !dodges {
            return;
        }
        self.marks.insert((running.tested_owner(), unit), self.tick);
        self.running(id).target.take_if(|target| *target == unit);
        if dodges {
            if running.is_for_one() {
                self.end(id, EndReason::Dodged, time, None);
            }
            return;
        }
        if is_shield {
            self.note("a unit shields");
        } else {
            if matches!(running.owner(), Owner::Group(_)) {
                self.note("a group hits");
            }
            self.marks.insert((running.owner(), unit), self.tick);
            self.events.push(Seen::Hit(blow));
        }
        self.count_hit(id, unit, time);
    }

    fn count_hit(&mut self, id: TaskId, unit: UnitId, time: Fx) {
        let running = self.running(id);
        running.hits += 1;
        running.now.hits += 1;
        let reason = if running.task.max_hits().map(u64::from) == Some(running.hits) {
            EndReason::MaxHits
        } else if let Some((jumps, _)) = running.task.chain() {
            if running.hits <= u64::from(jumps) {
                running.fly(time);
                running.now.link = Some((unit, time));
                return;
            }
            EndReason::ChainEnd
        } else if running.task.is_target_only() {
            EndReason::Arrived
        } else {
            return;
        };
        self.end(id, reason, time, None);
    }
}
