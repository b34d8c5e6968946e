//! The model's commands, each applied in full before the next.

use std::collections::BTreeMap;

use hitlock::{EndReason, Fx, Refusal, Task, TaskId, Unit, UnitId, Vec2};

use super::geometry::is_in_range;
use super::{Naive, Running};
use crate::seen::{Order, Seen};

fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

impl Naive {
    /// Gives each unit's motion in this tick.
    pub(super) fn apply(&mut self, orders: &[Order]) -> BTreeMap<UnitId, Vec2> {
        let mut goals = BTreeMap::new();
        for (place, order) in orders.iter().enumerate() {
            if let Err(refusal) = self.apply_one(order.clone(), &mut goals) {
                self.events.push(Seen::Refused(place, refusal));
            }
        }
        for id in self.task_ids() {
            self.report_departed(id);
        }
        let motion = |(&id, unit): (&UnitId, &Unit)| {
            let to = goals.get(&id).copied().unwrap_or(unit.position() + unit.velocity());
            let [x, y] = [to.x, to.y].map(|part| part.clamp(-Fx::LIMIT, Fx::LIMIT));
            (id, Vec2::new(x, y) - unit.position())
        };
        self.units.iter().map(motion).collect()
    }

    pub(super) fn task_ids(&self) -> Vec<TaskId> {
        self.tasks.keys().copied().collect()
    }

    fn apply_one(
        &mut self,
        order: Order,
        goals: &mut BTreeMap<UnitId, Vec2>,
    ) -> Result<(), Refusal> {
        match order {
            Order::Spawn(id, unit) => {
                require(!self.units.contains_key(&id), Refusal::DuplicateId)?;
                self.put(id, unit)?;
            }
            Order::Despawn(id) => {
                self.despawn(id)?;
                goals.remove(&id);
            }
            Order::Set(id, change) => self.put(id, change.applied_to(self.unit(id)?))?,
            Order::Teleport(id, to) => {
                self.put(id, self.unit(id)?.at(to))?;
                goals.remove(&id);
            }
            Order::MoveTo(id, to) => {
                let by = to - self.unit(id)?.position();
                require(is_in_range(to) && is_in_range(by), Refusal::BadValue)?;
                goals.insert(id, to);
            }
            Order::Start(id, task) => self.start(id, *task)?,
            Order::Stop(id) => {
                require(self.tasks.contains_key(&id), Refusal::UnknownId)?;
                self.end(id, EndReason::Stopped, Fx::ZERO, None);
            }
            Order::Ally(a, b, true) => self.alliances.extend([(a, b), (b, a)]),
            Order::Ally(a, b, false) => {
                require(a != b, Refusal::BadValue)?;
                self.alliances.retain(|&pair| pair != (a, b) && pair != (b, a));
            }
        }
        Ok(())
    }

    fn unit(&self, id: UnitId) -> Result<Unit, Refusal> {
        self.units.get(&id).cloned().ok_or(Refusal::UnknownId)
    }

    fn put(&mut self, id: UnitId, unit: Unit) -> Result<(), Refusal> {
        require(is_in_range(unit.position()) && is_in_range(unit.velocity()), Refusal::BadValue)?;
        self.units.insert(id, unit);
        Ok(())
    }

    fn despawn(&mut self, id: UnitId) -> Result<(), Refusal> {
        let unit = self.units.remove(&id).ok_or(Refusal::UnknownId)?;
        self.last_hits.retain(|&(_, hit), _| hit != id);
        for running in self.tasks.values_mut() {
            running.caster.take_if(|caster| *caster == id);
            running.target.take_if(|target| *target == id);
            if running.members.remove(&id) {
                running.departed.insert(id, unit.user());
            }
        }
        Ok(())
    }

    fn start(&mut self, id: TaskId, task: Task) -> Result<(), Refusal> {
        require(!self.tasks.contains_key(&id), Refusal::DuplicateId)?;
        require(task.check().is_ok(), Refusal::BadValue)?;
        let running = Running {
            id,
            first_tick: self.tick + task.delay_ticks(),
            hits: 0,
            target: task.homing(),
            caster: task.query().caster(),
            faction: None,
            pose: None,
            flown: Fx::ZERO,
            members: Default::default(),
            departed: Default::default(),
            task,
        };
        self.tasks.insert(id, running);
        Ok(())
    }
}
