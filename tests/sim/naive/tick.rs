//! One tick of the model.

use std::collections::{BTreeMap, BTreeSet};

use hitlock::{
    Decision, EndReason, ExitReason, Fx, Pose, TargetRadius, TaskId, Unit, UnitId, Vec2,
};

use super::geometry::{Probe, Way, distance_square, grown, is_in_range, square, steered};
use super::{Naive, Running};
use crate::seen::{Blow, Order, Seen, Touch};

type Motions = BTreeMap<UnitId, Vec2>;

/// What one task does in this tick.
struct Act {
    start: Pose,
    way: Option<Way>,
    /// The units that it has hit or holds in its aura.
    taken: BTreeSet<UnitId>,
    /// The unit and time of a chain's hit.
    link: Option<(UnitId, Fx)>,
}

struct Meeting {
    time: Fx,
    task: TaskId,
    blocks: bool,
    rank: i128,
    unit: UnitId,
    touch: Option<Touch>,
}

impl Naive {
    pub fn step(
        &mut self,
        orders: &[Order],
        mut handler: impl FnMut(Blow) -> Decision,
    ) -> Vec<Seen> {
        self.tick += 1;
        let motions = self.apply(orders);
        let mut acts = BTreeMap::new();
        for id in self.task_ids() {
            if self.tasks[&id].first_tick <= self.tick {
                match self.begin(id, &motions) {
                    Ok(act) => acts.extend([(id, act)]),
                    Err(reason) => self.end(id, reason, Fx::ZERO, None),
                }
            }
        }
        let before = self.units.clone();
        for (id, unit) in &mut self.units {
            *unit = unit.clone().at(unit.position() + motions[id]);
        }
        let mut meetings = Vec::new();
        for (id, act) in &acts {
            meetings.extend(self.meetings(&self.tasks[id], act, &before, &motions));
        }
        meetings.sort_by_key(|it| (it.time, it.task, it.blocks, it.rank, it.unit));
        for meeting in meetings {
            self.deliver(&meeting, acts.get_mut(&meeting.task).unwrap(), &mut handler);
        }
        for (id, act) in acts {
            if self.tasks.contains_key(&id) {
                self.finish(id, &act);
            }
        }
        std::mem::take(&mut self.events)
    }

    fn begin(&mut self, id: TaskId, motions: &Motions) -> Result<Act, EndReason> {
        let mut running = self.tasks[&id].clone();
        if running.pose.is_none() && running.task.query().caster().is_some() {
            let caster = running.caster.and_then(|caster| self.units.get(&caster));
            running.faction = Some(caster.ok_or(EndReason::CasterMissing)?.faction());
        }
        let mut start = running.pose.unwrap_or_else(|| self.resolved_pose(&running));
        let mut way = None;
        if running.task.velocity().is_some() {
            let wants_dead = running.task.query().filter().includes_dead();
            running.target = running.target.filter(|target| {
                self.units.get(target).is_some_and(|unit| unit.is_alive() || wants_dead)
            });
            if let Some(target) = running.target {
                let offset = self.units[&target].position() - start.position();
                let facing = steered(&running.task, start.facing(), offset, motions[&target]);
                start = Pose::new(start.position(), facing);
            }
            running.pose = Some(start);
            way = Some(Way::new(&running.task, start.facing(), running.flown));
        }
        let is_lost = running.is_for_one() && running.target.is_none();
        self.tasks.insert(id, running);
        if is_lost {
            return Err(EndReason::TargetLost);
        }
        Ok(Act { start, way, taken: BTreeSet::new(), link: None })
    }

    /// Every unit that a task touches, whatever the filter says, and every wall.
    fn meetings(
        &self,
        running: &Running,
        act: &Act,
        before: &BTreeMap<UnitId, Unit>,
        motions: &Motions,
    ) -> Vec<Meeting> {
        let (query, is_swept) = (running.task.query(), running.task.is_swept());
        let pose = match act.way {
            _ if is_swept => act.start,
            Some(way) => Pose::new(act.start.position() + way.travel, act.start.facing()),
            None => self.resolved_pose(running),
        };
        let shape = grown(&running.task, self.tick - running.first_tick);
        let probe = Probe::new(&shape, pose, self.tolerance);
        let of_caster = || Self::followed(running).map_or(Vec2::ZERO, |caster| motions[&caster]);
        let motion = act.way.map_or_else(of_caster, |way| way.velocity);
        let meet = |id: UnitId, blocks: bool| {
            let rule = if blocks { TargetRadius::Body } else { query.target_radius() };
            let (mut touch, mut rank) = (None, 0);
            if is_swept {
                if let Some(way) = act.way
                    && let Some(cut) = way.cut(motions[&id])
                {
                    probe.sweep(&before[&id], rule, [way.travel, cut])?;
                }
                touch = Some(probe.sweep(&before[&id], rule, [motion, motions[&id]])?);
            } else if !probe.overlaps(&self.units[&id], rule) {
                return None;
            } else if blocks {
                let resting = probe.sweep(&self.units[&id], rule, [Vec2::ZERO; 2])?;
                touch = Some(Touch { time: Fx::ONE, ..resting });
            }
            if !is_swept && (blocks || query.order() == hitlock::Order::Distance) {
                rank = square(self.units[&id].position() - pose.position());
            }
            let time = touch.map_or(Fx::ONE, |touch| touch.time);
            Some(Meeting { time, task: running.id, blocks, rank, unit: id, touch })
        };
        let walls = self.units.iter().filter(|(_, unit)| running.is_wall(unit));
        let walls = walls.filter_map(|(&id, _)| meet(id, true));
        self.units.keys().filter_map(|&id| meet(id, false)).chain(walls).collect()
    }

    fn deliver(
        &mut self,
        &Meeting { time, task: id, blocks, unit, touch, .. }: &Meeting,
        act: &mut Act,
        handler: &mut impl FnMut(Blow) -> Decision,
    ) {
        let Some(running) = self.tasks.get(&id).filter(|_| act.link.is_none()) else { return };
        let blow = self.blow(running, unit, touch);
        if blocks {
            if running.is_wall(&self.units[&unit]) {
                self.fly(id, act, time);
                self.end(id, EndReason::Blocked, time, Some(blow));
            }
            return;
        }
        let has_room =
            running.task.query().limit().is_none_or(|most| act.taken.len() < most as usize);
        let is_meant = !running.is_for_one() || running.target == Some(unit);
        if !(has_room && is_meant && self.may_hit(running, unit, self.tick)) {
            return;
        }
        if running.task.is_aura() {
            act.taken.insert(unit);
            if self.tasks.get_mut(&id).unwrap().members.insert(unit) {
                self.events.push(Seen::Enter(blow));
            }
            return;
        }
        match handler(blow) {
            Decision::Decline => return,
            Decision::Kill => {
                self.units.extend([(unit, self.units[&unit].clone().with_alive(false))])
            }
            _ => {}
        }
        self.events.push(Seen::Hit(blow));
        self.land(id, unit, time, act);
    }

    fn land(&mut self, id: TaskId, unit: UnitId, time: Fx, act: &mut Act) {
        let running = self.tasks.get_mut(&id).unwrap();
        self.last_hits.insert((running.owner(), unit), self.tick);
        act.taken.insert(unit);
        running.hits += 1;
        running.target.take_if(|target| *target == unit);
        let reason = if running.task.max_hits().map(u64::from) == Some(running.hits) {
            EndReason::MaxHits
        } else if let Some((jumps, _)) = running.task.chain() {
            if running.hits <= u64::from(jumps) {
                act.link = Some((unit, time));
                return;
            }
            EndReason::ChainEnd
        } else if running.task.is_target_only() {
            EndReason::Arrived
        } else {
            return;
        };
        self.fly(id, act, time);
        self.end(id, reason, time, None);
    }

    fn fly(&mut self, id: TaskId, act: &Act, time: Fx) {
        let Some((by, length)) = act.way.map(|way| way.until(time)) else { return };
        let running = self.tasks.get_mut(&id).unwrap();
        running.pose = Some(Pose::new(act.start.position() + by, act.start.facing()));
        running.flown += length;
    }

    fn finish(&mut self, id: TaskId, act: &Act) {
        let time = match (act.link, act.way) {
            (Some((_, time)), _) => time,
            (None, Some(way)) if self.tasks[&id].task.is_swept() => way.time(),
            _ => Fx::ONE,
        };
        self.fly(id, act, time);
        self.release(id, act);
        if let Some((from, _)) = act.link {
            self.tasks.get_mut(&id).unwrap().target = self.next_link(&self.tasks[&id], from);
        }
        let Running { task, first_tick, target, pose, flown, .. } = &self.tasks[&id];
        let duration = task.duration_ticks().or(task.velocity().is_none().then_some(1));
        if act.link.is_some() && target.is_none() {
            self.end(id, EndReason::ChainEnd, time, None);
        } else if task.range() == Some(*flown) {
            self.end(id, EndReason::Range, time, None);
        } else if duration == Some(self.tick - first_tick + 1) {
            self.end(id, EndReason::Duration, Fx::ONE, None);
        } else if pose.is_some_and(|pose| !is_in_range(pose.position())) {
            self.end(id, EndReason::OutOfBounds, Fx::ONE, None);
        }
    }

    fn release(&mut self, id: TaskId, act: &Act) {
        for member in self.tasks[&id].members.clone() {
            let (running, unit) = (&self.tasks[&id], &self.units[&member]);
            let reason = if !unit.is_alive() && !running.task.query().filter().includes_dead() {
                ExitReason::Dead
            } else if !act.taken.contains(&member) {
                ExitReason::Left
            } else {
                continue;
            };
            self.events.push(Seen::Exit(running.name(), (member, unit.user()), Fx::ONE, reason));
            self.tasks.get_mut(&id).unwrap().members.remove(&member);
        }
    }

    fn next_link(&self, running: &Running, from: UnitId) -> Option<UnitId> {
        let (origin, rule) = (self.units[&from].position(), running.task.query().target_radius());
        let reach = i128::from((running.task.chain()?.1 + self.tolerance).to_bits()).pow(2);
        self.units
            .iter()
            .filter(|&(&id, _)| id != from && self.may_hit(running, id, self.tick + 1))
            .map(|(&id, unit)| (distance_square(origin, unit, rule), id))
            .min()
            .filter(|&(square, _)| square <= reach)
            .map(|(_, id)| id)
    }
}
