//! The tick as docs/rules.md gives it, by brute force: plain maps, and every task against every
//! unit. It shares the maths, the narrow phase and the checks of values with the real one. Where
//! units walk among walls and crowds, which tests/movement and tests/crowd judge, it is told their way.

mod commands;
mod contacts;
mod deliver;
mod ending;
mod flight;
mod geometry;
mod motion;
mod sight;
mod walls;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use hitlock::{
    Angle, Blockers, Command, EndReason, Faction, Filter, Fx, Height, Pose, Query, Stops, Targets,
    Task, TaskId, Unit, UnitId, Vec2, World,
};
use test_support::handler::Answer;

use self::contacts::{Contact, Path};
use crate::seen::{Blow, Seen, Touch};

pub type Handler = fn(tick: u64, Blow, is_blocker: bool) -> Option<Answer>;

/// A call of the handler, and what it could see.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub blow: Blow,
    pub is_blocker: bool,
    /// Where the unit was at that time.
    pub position: Vec2,
    pub living: usize,
    /// For each task that it asked to end, whether that was there.
    pub could_end: Vec<bool>,
}

pub struct Naive {
    tolerance: Fx,
    /// `None` accepts without a call.
    handler: Handler,
    tick: u64,
    /// During a step, where they are after the commands.
    pub units: BTreeMap<UnitId, Unit>,
    motions: BTreeMap<UnitId, Vec2>,
    pub tasks: BTreeMap<TaskId, Running>,
    alliances: BTreeSet<(Faction, Faction)>,
    /// The tick of each last hit. Nothing is forgotten for being old.
    marks: BTreeMap<(Owner, UnitId), u64>,
    /// The contacts of this tick that have not been delivered, in no order.
    contacts: Vec<Contact>,
    /// The tasks that the handler has asked to end.
    to_end: Vec<TaskId>,
    events: Vec<Seen>,
    pub calls: Vec<Call>,
    /// How often each of the rarer rules has applied.
    pub cases: BTreeMap<&'static str, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Task(TaskId),
    Group(u64),
}

#[derive(Clone)]
pub struct Running {
    id: TaskId,
    pub task: Rc<Task>,
    pub first_tick: u64,
    pub hits: u64,
    pub target: Option<UnitId>,
    lost_position: Option<Vec2>,
    caster: Option<UnitId>,
    /// The caster's, when the task last stood on it or lost it.
    faction: Option<Faction>,
    keeps_faction: bool,
    /// The same for its height.
    height: Height,
    /// A launched projectile's.
    pub pose: Option<Pose>,
    range_left: Option<Fx>,
    speed: Option<Fx>,
    steered_heading: Option<Angle>,
    pub bounces: u32,
    turned_tick: Option<u64>,
    /// An aura's units.
    members: BTreeSet<UnitId>,
    /// Members despawned in this tick, with their user values.
    departed: BTreeMap<UnitId, u64>,
    now: ThisTick,
}

/// What a task has done in this tick.
#[derive(Clone, Default)]
struct ThisTick {
    /// `None` unless it acts.
    path: Option<Path>,
    hits: u32,
    bounces: u32,
    /// The units that an aura has marked.
    marked: BTreeSet<UnitId>,
    /// The unit and time of a chain's hit.
    link: Option<(UnitId, Fx)>,
    is_held: bool,
    /// Where the way to its muzzle began, if a wall stopped it on that.
    muzzle_from: Option<Vec2>,
    muzzle_ray: [Vec2; 2],
}

/// The ticks that a task acts for, unless that is until something ends it.
fn duration(task: &Task) -> Option<u64> {
    let lasts = task.is_aura() || task.interval_ticks().is_some() || task.pulse_ticks().is_some();
    let is_brief = task.velocity().is_none() && !lasts && task.growth() == Fx::ZERO;
    task.duration_ticks().or(is_brief.then_some(1))
}

fn is_swept(task: &Task) -> bool {
    let is_sampled =
        task.is_aura() || task.pulse_ticks().is_some() || task.query().min_depth().is_some();
    let moves = task.velocity().is_some() || task.spin() != Fx::ZERO;
    task.swept().unwrap_or(moves || duration(task) != Some(1) && !is_sampled)
}

impl Running {
    fn name(&self) -> (TaskId, u64) {
        (self.id, self.task.user())
    }

    fn owner(&self) -> Owner {
        self.task.group().map_or(Owner::Task(self.id), Owner::Group)
    }

    /// Whose marks say whom it may hit.
    fn tested_owner(&self) -> Owner {
        if self.task.is_shielding() { Owner::Task(self.id) } else { self.owner() }
    }

    fn side(&self) -> Option<Faction> {
        self.task.query().filter().faction().or(self.faction)
    }

    fn is_for_one(&self) -> bool {
        self.task.is_target_only() || self.task.chain().is_some() && self.hits > 0
    }

    fn has_stopped(&self) -> bool {
        self.now.link.is_some() || self.now.is_held
    }

    fn can_turn_back(&self) -> bool {
        self.task.returns() && self.turned_tick.is_none()
    }

    fn turn_back(&mut self, tick: u64) {
        (self.target, self.lost_position, self.range_left) = (None, None, None);
        self.turned_tick = Some(tick);
    }
}

impl Naive {
    pub fn new(tolerance: Fx, handler: Handler) -> Self {
        Self {
            tolerance,
            handler,
            tick: 0,
            units: BTreeMap::new(),
            motions: BTreeMap::new(),
            tasks: BTreeMap::new(),
            alliances: BTreeSet::new(),
            marks: BTreeMap::new(),
            contacts: Vec::new(),
            to_end: Vec::new(),
            events: Vec::new(),
            calls: Vec::new(),
            cases: BTreeMap::new(),
        }
    }

    /// `planned` has the units where they start, with their motions for velocities.
    pub fn step(&mut self, commands: &[Command], planned: &World) -> Vec<Seen> {
        self.tick += 1;
        self.calls.clear();
        let wishes = self.apply(commands);
        self.find_motions(&wishes, planned);
        for id in self.task_ids() {
            if self.tasks[&id].first_tick <= self.tick
                && let Err(reason) = self.begin(id)
            {
                self.end(id, reason, Fx::ZERO, None);
            }
        }
        self.deliver_all();
        for id in self.task_ids() {
            if self.tasks.get(&id).is_some_and(|running| running.now.path.is_some()) {
                self.finish(id);
            }
        }
        for id in self.task_ids() {
            if self.tasks[&id].first_tick > self.tick && self.has_dead_caster(&self.tasks[&id]) {
                self.note("a waiting task ends with its caster");
                self.end(id, EndReason::CasterDead, Fx::ONE, None);
            }
        }
        self.tasks.values_mut().for_each(|running| running.now = ThisTick::default());
        self.units = self.units.keys().map(|&id| (id, self.unit_at(id, Fx::ONE))).collect();
        std::mem::take(&mut self.events)
    }

    fn begin(&mut self, id: TaskId) -> Result<(), EndReason> {
        let path = self.stand(id)?;
        if self.tasks[&id].task.velocity().is_some() {
            let is_launch = self.tasks[&id].pose.is_none();
            self.plan_flight(id, path.pose)?;
            if is_launch {
                self.find_muzzle_contacts(id, path.arm);
            }
        } else {
            self.running(id).now.path = Some(path);
        }
        self.find_contacts(id);
        Ok(())
    }

    fn note(&mut self, case: &'static str) {
        *self.cases.entry(case).or_default() += 1;
    }

    fn task_ids(&self) -> Vec<TaskId> {
        self.tasks.keys().copied().collect()
    }

    fn running(&mut self, id: TaskId) -> &mut Running {
        self.tasks.get_mut(&id).unwrap()
    }

    fn age(&self, running: &Running) -> u64 {
        self.tick - running.first_tick
    }

    fn position_at(&self, id: UnitId, time: Fx) -> Vec2 {
        self.units[&id].position() + self.motions[&id] * time
    }

    fn unit_at(&self, id: UnitId, time: Fx) -> Unit {
        self.units[&id].clone().at(self.position_at(id, time))
    }

    fn is_ally(&self, side: Option<Faction>, unit: &Unit) -> bool {
        side.filter(|&own| own != Faction::NONE).is_some_and(|own| {
            own == unit.faction() || self.alliances.contains(&(own, unit.faction()))
        })
    }

    fn passes(
        &self,
        filter: &Filter,
        caster: Option<UnitId>,
        side: Option<Faction>,
        id: UnitId,
    ) -> bool {
        let unit = &self.units[&id];
        let (is_ally, is_caster) = (self.is_ally(side, unit), caster == Some(id));
        let is_meant = match filter.targets() {
            None | Some(Targets::Enemies) => !is_ally,
            Some(Targets::Allies) => is_ally && !is_caster,
            Some(Targets::Caster) => is_caster,
            Some(Targets::Others) => !is_caster,
            Some(_) => true,
        };
        let is_allowed = match filter.targets() {
            Some(Targets::Caster | Targets::Others) => is_meant,
            Some(Targets::Allies) => !is_caster,
            _ => true,
        };
        (if unit.faction() == Faction::NONE {
            filter.includes_walls() && is_allowed
        } else {
            is_meant
        }) && (unit.is_alive() || filter.includes_dead())
            && (!unit.is_invulnerable() || filter.includes_invulnerable())
            && unit.tags().contains(filter.required_tags())
            && !unit.tags().intersects(filter.excluded_tags())
            && (filter.any_tags().to_bits() == 0 || unit.tags().intersects(filter.any_tags()))
            && !filter.excluded_units().contains(&id)
            && unit.height().overlaps(filter.height())
    }

    fn passes_filter(&self, running: &Running, id: UnitId) -> bool {
        self.passes(running.task.query().filter(), running.caster, running.side(), id)
    }

    fn has_dead_caster(&self, running: &Running) -> bool {
        let caster = running.caster.and_then(|id| self.units.get(&id));
        running.pose.is_none()
            && running.task.query().space() == hitlock::Space::Caster
            && caster.is_some_and(|caster| !caster.is_alive())
    }

    /// Whether a unit could be in the way of a task's query or burst.
    fn is_solid(&self, running: &Running, height: Height, id: UnitId) -> bool {
        let (unit, height) =
            (&self.units[&id], if height == Height::ANY { running.height } else { height });
        unit.is_alive() && running.caster != Some(id) && unit.height().overlaps(height)
    }

    fn stops(&self, query: &Query, what: Stops, id: UnitId) -> bool {
        let (unit, through) = (&self.units[&id], query.through_walls());
        unit.wall().intersects(what)
            && through != hitlock::Tags::ALL
            && !unit.tags().intersects(through)
    }

    fn is_wall(&self, running: &Running, id: UnitId) -> bool {
        let (unit, query) = (&self.units[&id], running.task.query());
        self.is_solid(running, query.filter().height(), id)
            && (unit.tags().intersects(running.task.blocked_by())
                || self.stops(query, Stops::SHOTS, id))
            && match running.task.blockers() {
                _ if unit.faction() == Faction::NONE => true,
                Blockers::Enemies => !self.is_ally(running.side(), unit),
                Blockers::Allies => self.is_ally(running.side(), unit),
                _ => true,
            }
    }

    /// A wall by its tag, which is never a hit.
    fn is_tagged_wall(&self, running: &Running, id: UnitId) -> bool {
        self.is_wall(running, id) && self.units[&id].tags().intersects(running.task.blocked_by())
    }

    fn wall_tolerance(&self, id: UnitId) -> Fx {
        let (least, (corners, radius)) = (
            Fx::from_bits(1 << 12),
            geometry::core_of(&self.units[&id], self.units[&id].position()),
        );
        if corners.len() <= 2 && radius < least {
            self.tolerance.max(least)
        } else {
            self.tolerance
        }
    }

    fn walls(&self, running: &Running) -> Vec<UnitId> {
        self.units.keys().copied().filter(|&id| self.is_wall(running, id)).collect()
    }

    fn is_due(&self, running: &Running, owner: Owner, id: UnitId, tick: u64) -> bool {
        let Some(&mark) = self.marks.get(&(owner, id)) else { return true };
        let interval = running.task.interval_ticks().or(running.task.pulse_ticks().map(|_| 1));
        interval.is_some_and(|interval| tick - mark >= interval)
            || running.turned_tick.is_some_and(|turned| mark <= turned && turned < tick)
    }

    fn blow(&self, running: &Running, unit: UnitId, touch: Option<Touch>) -> Blow {
        let unit = (unit, self.units[&unit].user());
        Blow { task: running.name(), caster: running.caster, unit, touch, burst: None }
    }
}
