//! Step 1: the commands, each applied in full before the next.

use std::rc::Rc;

use hitlock::{
    Command, CommandKind, EndReason, Fx, Refusal, Space, Task, TaskId, Unit, UnitId, Vec2, Walk,
    World,
};

use super::geometry::is_in_range;
use super::motion::Wishes;
use super::{Naive, Running};
use crate::seen::Seen;

fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

impl Naive {
    pub(super) fn apply(&mut self, commands: &[Command]) -> Wishes {
        let mut wishes = Wishes::new();
        for (place, command) in commands.iter().enumerate() {
            if let Err(refusal) = self.apply_one(command, &mut wishes) {
                self.events.push(Seen::Refused(place, refusal));
            }
        }
        for id in self.task_ids() {
            self.report_departed(id);
        }
        wishes
    }

    fn apply_one(&mut self, command: &Command, wishes: &mut Wishes) -> Result<(), Refusal> {
        match command.kind() {
            CommandKind::Spawn { id, unit, .. } => {
                require(!self.units.contains_key(&id), Refusal::DuplicateId)?;
                self.put(id, unit.clone())?;
            }
            CommandKind::Despawn { id, .. } => {
                self.despawn(id)?;
                wishes.remove(&id);
            }
            CommandKind::Set { id, change, .. } => {
                self.put(id, change.applied_to(self.unit(id)?))?;
                if change.position().is_some() {
                    wishes.remove(&id);
                }
            }
            CommandKind::Place { id, position, range, .. } => {
                self.place(id, position, range)?;
                wishes.remove(&id);
            }
            CommandKind::MoveTo { id, position, .. }
            | CommandKind::KnockBack { id, position, .. } => {
                let by = position - self.unit(id)?.position();
                require(is_in_range(position) && is_in_range(by), Refusal::BadValue)?;
                wishes.insert(id, position);
            }
            CommandKind::Start { id, task, .. } => self.start(id, task)?,
            CommandKind::Stop { id, .. } => {
                let running = self.tasks.get(&id).ok_or(Refusal::UnknownId)?;
                if running.first_tick > self.tick {
                    self.note("a waiting task is stopped");
                }
                self.end(id, EndReason::Stopped, Fx::ZERO, None);
            }
            CommandKind::Steer { id, velocity, homing, .. } => self.steer(id, velocity, homing)?,
            CommandKind::SetAllied { factions: [a, b], allied: true, .. } => {
                self.alliances.extend([(a, b), (b, a)]);
            }
            CommandKind::SetAllied { factions: [a, b], .. } => {
                require(a != b, Refusal::BadValue)?;
                self.alliances.retain(|&pair| pair != (a, b) && pair != (b, a));
            }
            kind => panic!("the model does not know {kind:?}"),
        }
        Ok(())
    }

    fn unit(&self, id: UnitId) -> Result<Unit, Refusal> {
        self.units.get(&id).cloned().ok_or(Refusal::UnknownId)
    }

    fn put(&mut self, id: UnitId, unit: Unit) -> Result<(), Refusal> {
        require(World::new().insert(id, unit.clone()).is_ok(), Refusal::BadValue)?;
        self.units.insert(id, unit);
        Ok(())
    }

    fn place(&mut self, id: UnitId, position: Vec2, range: Fx) -> Result<(), Refusal> {
        let (unit, world) = (self.unit(id)?, self.world());
        let found = world.find_room(&world.walker(id).unwrap(), position, range, &mut Walk::new());
        let spot = found.map_err(|_| Refusal::BadValue)?.ok_or(Refusal::NoRoom)?;
        self.put(id, unit.at(spot))
    }

    fn despawn(&mut self, id: UnitId) -> Result<(), Refusal> {
        let unit = self.units.remove(&id).ok_or(Refusal::UnknownId)?;
        self.marks.retain(|&(_, marked), _| marked != id);
        let mut were_waiting = 0;
        for running in self.tasks.values_mut() {
            if running.caster.take_if(|caster| *caster == id).is_some() {
                were_waiting += u32::from(running.first_tick > self.tick);
                if running.task.query().space() == Space::World && running.pose.is_none() {
                    (running.faction, running.keeps_faction) = (Some(unit.faction()), true);
                    running.height = unit.height();
                }
            }
            if running.target.take_if(|target| *target == id).is_some() {
                running.lost_position = running.task.on_lost().map(|_| unit.position());
            }
            if running.members.remove(&id) {
                running.departed.insert(id, unit.user());
            }
        }
        (0..were_waiting).for_each(|_| self.note("a waiting task loses its caster"));
        Ok(())
    }

    fn start(&mut self, id: TaskId, task: &Task) -> Result<(), Refusal> {
        require(!self.tasks.contains_key(&id), Refusal::DuplicateId)?;
        require(task.check().is_ok(), Refusal::BadValue)?;
        let running = Running {
            id,
            task: Rc::new(task.clone()),
            first_tick: self.tick + task.delay_ticks(),
            hits: 0,
            target: task.homing(),
            lost_position: None,
            caster: task.query().caster(),
            faction: None,
            keeps_faction: false,
            height: hitlock::Height::ANY,
            pose: None,
            range_left: task.range(),
            speed: None,
            steered_heading: None,
            bounces: 0,
            turned_tick: None,
            members: Default::default(),
            departed: Default::default(),
            now: Default::default(),
        };
        self.tasks.insert(id, running);
        Ok(())
    }

    fn steer(
        &mut self,
        id: TaskId,
        velocity: Option<Vec2>,
        homing: Option<UnitId>,
    ) -> Result<(), Refusal> {
        let running = self.tasks.get_mut(&id).ok_or(Refusal::UnknownId)?;
        let task = &running.task;
        require(task.velocity().is_some(), Refusal::BadValue)?;
        require(velocity.is_some() || homing.is_some(), Refusal::BadValue)?;
        let can_rest = task.duration_ticks().is_some() || task.acceleration() != Fx::ZERO;
        require(velocity != Some(Vec2::ZERO) || can_rest, Refusal::BadValue)?;
        if let Some(target) = homing {
            require(running.turned_tick.is_none(), Refusal::BadValue)?;
            require(self.units.contains_key(&target), Refusal::UnknownId)?;
            (running.target, running.lost_position) = (Some(target), None);
        }
        if let Some(velocity) = velocity {
            running.speed = Some(velocity.length());
            running.steered_heading = (velocity != Vec2::ZERO).then(|| velocity.angle());
        }
        let is_waiting = running.first_tick > self.tick;
        self.note(if is_waiting { "a waiting task is steered" } else { "a shot is steered" });
        Ok(())
    }
}
