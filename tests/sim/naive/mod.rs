//! A brute-force simulation: plain maps, and every task against every unit. It shares only the
//! maths and the narrow phase with the real one.

mod commands;
mod geometry;
mod tick;

use std::collections::{BTreeMap, BTreeSet};

use hitlock::{
    EndReason, ExitReason, Faction, Fx, Pose, Space, Targets, Task, TaskId, Unit, UnitId,
};

use crate::seen::{Blow, Seen, Touch};

#[derive(Default)]
pub struct Naive {
    pub tolerance: Fx,
    pub tick: u64,
    pub units: BTreeMap<UnitId, Unit>,
    pub tasks: BTreeMap<TaskId, Running>,
    alliances: BTreeSet<(Faction, Faction)>,
    /// The tick of each last hit. Nothing is forgotten for being old.
    last_hits: BTreeMap<(Owner, UnitId), u64>,
    events: Vec<Seen>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Task(TaskId),
    Group(u64),
}

#[derive(Clone)]
pub struct Running {
    id: TaskId,
    task: Task,
    first_tick: u64,
    pub hits: u64,
    pub target: Option<UnitId>,
    caster: Option<UnitId>,
    /// The caster's, when the task last stood on it.
    faction: Option<Faction>,
    /// A launched projectile's.
    pose: Option<Pose>,
    flown: Fx,
    members: BTreeSet<UnitId>,
    /// Members despawned in this tick, with their user values.
    departed: BTreeMap<UnitId, u64>,
}

impl Running {
    fn name(&self) -> (TaskId, u64) {
        (self.id, self.task.user())
    }

    fn owner(&self) -> Owner {
        self.task.group().map_or(Owner::Task(self.id), Owner::Group)
    }

    fn is_for_one(&self) -> bool {
        self.task.is_target_only() || self.task.chain().is_some() && self.hits > 0
    }

    fn is_wall(&self, unit: &Unit) -> bool {
        unit.is_alive()
            && unit.tags().intersects(self.task.blocked_by())
            && unit.height().overlaps(self.task.query().filter().height())
    }
}

impl Naive {
    pub fn new(tolerance: Fx) -> Self {
        Self { tolerance, ..Self::default() }
    }

    fn passes_filter(&self, running: &Running, id: UnitId) -> bool {
        let (filter, unit) = (running.task.query().filter(), &self.units[&id]);
        let allied = filter
            .faction()
            .or(running.faction)
            .map(|own| own == unit.faction() || self.alliances.contains(&(own, unit.faction())));
        let is_caster = running.caster == Some(id);
        let is_meant = match filter.targets() {
            None | Some(Targets::Enemies) => allied != Some(true),
            Some(Targets::Allies) => allied == Some(true) && !is_caster,
            Some(Targets::Caster) => is_caster,
            Some(Targets::Others) => !is_caster,
            Some(_) => true,
        };
        is_meant
            && (unit.is_alive() || filter.includes_dead())
            && (!unit.is_invulnerable() || filter.includes_invulnerable())
            && unit.tags().contains(filter.required_tags())
            && !unit.tags().intersects(filter.excluded_tags())
            && !filter.excluded_units().contains(&id)
            && unit.height().overlaps(filter.height())
    }

    fn may_hit(&self, running: &Running, id: UnitId, tick: u64) -> bool {
        let is_due =
            match (self.last_hits.get(&(running.owner(), id)), running.task.interval_ticks()) {
                (None, _) => true,
                (Some(_), None) => false,
                (Some(last), Some(interval)) => tick >= last + interval,
            };
        is_due && self.passes_filter(running, id) && !running.is_wall(&self.units[&id])
    }

    /// The unit whose pose a task's own is relative to.
    fn followed(running: &Running) -> Option<UnitId> {
        running.caster.filter(|_| running.task.query().space() == Space::Caster)
    }

    fn resolved_pose(&self, running: &Running) -> Pose {
        let query = running.task.query();
        let base = Self::followed(running).map_or(Pose::default(), |id| self.units[&id].pose());
        Pose::new(
            base.position() + query.offset().rotate(base.facing()),
            base.facing() + query.rotation(),
        )
    }

    fn blow(&self, running: &Running, unit: UnitId, touch: Option<Touch>) -> Blow {
        let unit = (unit, self.units[&unit].user());
        Blow { task: running.name(), caster: running.caster, unit, touch }
    }

    fn report_departed(&mut self, id: TaskId) {
        let running = self.tasks.get_mut(&id).unwrap();
        for unit in std::mem::take(&mut running.departed) {
            self.events.push(Seen::Exit(running.name(), unit, Fx::ZERO, ExitReason::Despawned));
        }
    }

    fn end(&mut self, id: TaskId, reason: EndReason, time: Fx, blocker: Option<Blow>) {
        self.report_departed(id);
        let running = self.tasks.remove(&id).unwrap();
        for &member in &running.members {
            let unit = (member, self.units[&member].user());
            self.events.push(Seen::Exit(running.name(), unit, time, ExitReason::Ended));
        }
        let position = running.pose.map(Pose::position);
        self.events.push(Seen::End(running.name(), time, reason, position, blocker));
        let owners: BTreeSet<Owner> = self.tasks.values().map(Running::owner).collect();
        self.last_hits.retain(|(owner, _), _| owners.contains(owner));
    }
}
