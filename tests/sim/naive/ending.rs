//! Step 5, and what happens when a task ends.

use std::collections::BTreeSet;

use hitlock::{
    Decision, EndReason, ExitReason, Filter, Fx, Height, Order, Pose, Query, Shape, Stops, Tags,
    TargetRadius, Task, TaskId,
};

use super::geometry::{Probe, is_in_range, square};
use super::{Naive, Owner, Running};
use crate::seen::{Blow, Seen};

/// The filter of a task's burst.
fn inherited(task: &Task) -> Filter {
    fn or<T: PartialEq>(own: T, unset: T, inherited: T) -> T {
        if own == unset { inherited } else { own }
    }
    let (burst, from) = (task.burst().unwrap(), task.query().filter());
    let own = burst.filter();
    // Of the keys that are at their default, the generator sets only the height.
    let with_height = burst.clone().with_filter(own.clone().with_height(own.height()));
    let has_height = task.clone().with_burst(with_height) == *task;
    let filter = own.faction().or(from.faction()).map_or(Filter::new(), Filter::enemies_of);
    own.targets()
        .or(from.targets())
        .into_iter()
        .fold(filter, Filter::with_targets)
        .with_required_tags(or(own.required_tags(), Tags::NONE, from.required_tags()))
        .with_excluded_tags(or(own.excluded_tags(), Tags::NONE, from.excluded_tags()))
        .with_any_tags(or(own.any_tags(), Tags::NONE, from.any_tags()))
        .with_excluded_units(or(own.excluded_units(), &[], from.excluded_units()).to_vec())
        .with_include_dead(own.includes_dead() || from.includes_dead())
        .with_include_invulnerable(own.includes_invulnerable() || from.includes_invulnerable())
        .with_include_walls(own.includes_walls() || from.includes_walls())
        .with_height(if has_height {
            own.height()
        } else {
            or(own.height(), Height::ANY, from.height())
        })
}

impl Naive {
    pub(super) fn finish(&mut self, id: TaskId) {
        let tick = self.tick;
        let running = self.running(id);
        running.fly(Fx::ONE);
        let stop = running.now.link.map_or(running.stop_time(), |(_, time)| time);
        let ending = running.now.path.unwrap().leg.and_then(|leg| leg.ending);
        let has_arrived = ending == Some(EndReason::Arrived) && !running.has_stopped();
        let is_spent = running.range_left == Some(Fx::ZERO);
        if running.can_turn_back() && (has_arrived || is_spent) {
            running.turn_back(tick);
            self.note("a shot turns back by itself");
        }
        self.release_members(id);
        if let Some((struck, _)) = self.tasks[&id].now.link {
            let from = match self.units[&struck].wall() {
                Stops::NONE => self.position_at(struck, Fx::ONE),
                _ => self.tasks[&id].pose.unwrap().position(),
            };
            let next = self.next_link(&self.tasks[&id], from, Some(struck));
            (self.running(id).target, self.running(id).lost_position) = (next, None);
        }
        let running = &self.tasks[&id];
        let (task, has_turned) = (&running.task, running.turned_tick == Some(tick));
        let duration = super::duration(task);
        let (reason, time) = if running.now.link.is_some() && running.target.is_none() {
            (EndReason::ChainEnd, stop)
        } else if has_arrived && !has_turned {
            (EndReason::Arrived, stop)
        } else if is_spent && !has_turned {
            (EndReason::Range, stop)
        } else if duration == Some(self.age(running) + 1) {
            (EndReason::Duration, Fx::ONE)
        } else if self.has_dead_caster(running) {
            (EndReason::CasterDead, Fx::ONE)
        } else if running.pose.is_some_and(|pose| !is_in_range(pose.position())) {
            (EndReason::OutOfBounds, Fx::ONE)
        } else {
            return;
        };
        self.end(id, reason, time, None);
        self.end_as_asked(time);
    }

    fn release_members(&mut self, id: TaskId) {
        for member in self.tasks[&id].members.clone() {
            let (running, unit) = (&self.tasks[&id], &self.units[&member]);
            let reason = if !unit.is_alive() && !running.task.query().filter().includes_dead() {
                ExitReason::Dead
            } else if !running.now.marked.contains(&member) {
                ExitReason::Left
            } else {
                continue;
            };
            self.events.push(Seen::Exit(running.name(), (member, unit.user()), Fx::ONE, reason));
            self.running(id).members.remove(&member);
        }
    }

    pub(super) fn report_departed(&mut self, id: TaskId) {
        let running = self.tasks.get_mut(&id).unwrap();
        for unit in std::mem::take(&mut running.departed) {
            self.events.push(Seen::Exit(running.name(), unit, Fx::ZERO, ExitReason::Despawned));
        }
    }

    pub(super) fn end(&mut self, id: TaskId, reason: EndReason, time: Fx, blocker: Option<Blow>) {
        use EndReason::{Arrived, Blocked, MaxHits, Range};
        self.report_departed(id);
        let mut running = self.tasks.remove(&id).unwrap();
        running.fly(time);
        let is_fuse = reason == EndReason::Duration && running.task.acceleration() < Fx::ZERO;
        let goes_off = is_fuse || matches!(reason, MaxHits | Blocked | Range | Arrived);
        if let Some(burst) = running.task.burst().filter(|_| goes_off) {
            self.burst(&running, burst, time);
        }
        for &member in &running.members {
            let unit = (member, self.units[&member].user());
            self.events.push(Seen::Exit(running.name(), unit, time, ExitReason::Ended));
        }
        let position = running.pose.map(Pose::position);
        self.events.push(Seen::End(running.name(), time, reason, position, blocker));
        let owners = self.tasks.values().flat_map(|other| [other.owner(), Owner::Task(other.id)]);
        let owners: BTreeSet<Owner> = owners.collect();
        self.marks.retain(|(owner, _), _| owners.contains(owner));
    }

    fn burst(&mut self, running: &Running, burst: &Query, time: Fx) {
        let pose = self.pose_at(running, time);
        let origin = pose.position();
        if !is_in_range(origin) {
            return;
        }
        let probe = Probe::new(burst.shape().unwrap(), pose, self.tolerance);
        let (filter, caster) = (&inherited(&running.task), running.caster);
        if filter.targets() == Some(hitlock::Targets::Caster) && caster.is_none() {
            return;
        }
        let side = filter.faction().or(running.side());
        let mut found: Vec<_> = self.units.keys().copied().collect();
        found.retain(|&id| {
            self.passes(filter, caster, side, id)
                && probe.overlaps(&self.unit_at(id, time), burst.target_radius(), burst.min_depth())
                && self.burst_reaches(running, filter.height(), origin, id, time)
        });
        if burst.order() == Order::Distance {
            found.sort_by_key(|&id| square(self.position_at(id, time) - origin));
        }
        let (centre, mut accepted) = (Probe::new(&Shape::point(), pose, self.tolerance), 0);
        for id in found {
            if burst.limit() == Some(accepted) || !self.passes(filter, caster, side, id) {
                continue;
            }
            let edge_distance = centre.gap(&self.unit_at(id, time), TargetRadius::Body).unwrap();
            let blow = Blow { burst: Some((time, edge_distance)), ..self.blow(running, id, None) };
            if self.ask(blow, false, time).0 != Decision::Decline {
                accepted += 1;
                self.note("a burst hits");
                self.events.push(Seen::Hit(blow));
            }
        }
    }
}
