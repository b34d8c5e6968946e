//! Seeded matches of random commands. Ids are few, so that they collide and are used again.

use hitlock::{
    Angle, Decision, Faction, Filter, Fx, Height, Query, Rng, Settings, Shape, Sim, Tags,
    TargetRadius, Targets, Task, TaskId, Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};

use crate::seen::{Blow, Order};

const UNIT_IDS: i64 = 16;
const TASK_IDS: i64 = 14;
pub const WALL: Tags = Tags::bit(63);

pub struct Dice {
    rng: Rng,
    centre: Vec2,
    /// Whether numbers are halves and angles right, which makes for ties and exact touches.
    is_coarse: bool,
    pub tolerance: Fx,
}

/// A handler with no state, so that it decides alike after a rollback.
pub fn decide(tick: u64, blow: Blow) -> Decision {
    match Rng::new(tick << 16 ^ blow.task.0.get() << 8 ^ blow.unit.0.get()).int(0..=9) {
        0 => Decision::Decline,
        1 => Decision::Kill,
        _ => Decision::Accept,
    }
}

impl Dice {
    /// One seed in three plays in a corner of the valid range.
    pub fn new(seed: u64) -> Self {
        let edge = Fx::LIMIT - fx!(7);
        Self {
            rng: Rng::new(seed),
            centre: if seed % 3 == 2 { Vec2::new(edge, -edge) } else { Vec2::ZERO },
            is_coarse: seed % 2 == 1,
            tolerance: [Settings::new().tolerance(), Fx::ZERO, fx!(0.25)][(seed / 6 % 3) as usize],
        }
    }

    pub fn empty_sim(&self) -> Sim {
        Sim::new(World::with_settings(Settings::new().with_tolerance(self.tolerance)).unwrap())
    }

    pub fn orders(&mut self, tick: u64) -> Vec<Order> {
        if tick == 1 {
            return (0..UNIT_IDS).map(|_| Order::Spawn(self.unit_id(), self.unit())).collect();
        }
        let mut orders = Vec::new();
        for _ in 0..self.up_to(9) {
            let order = self.order();
            // The same id again within one tick.
            let again = match order {
                Order::Despawn(id) => Some(Order::Spawn(id, self.unit())),
                Order::Stop(id) => Some(Order::Start(id, self.task().into())),
                Order::MoveTo(id, _) => Some(Order::Teleport(id, self.place())),
                _ => None,
            };
            orders.push(order);
            orders.extend(again.filter(|_| self.one_in(3)));
        }
        orders
    }

    fn order(&mut self) -> Order {
        match self.up_to(23) {
            0..=2 => Order::Spawn(self.unit_id(), self.unit()),
            3 => Order::Despawn(self.unit_id()),
            4..=8 => Order::Set(self.unit_id(), self.change()),
            9 | 10 => Order::Teleport(self.unit_id(), self.place()),
            11..=13 => Order::MoveTo(self.unit_id(), self.place()),
            14 => Order::Stop(self.task_id()),
            15 => Order::Ally(self.faction(), self.faction(), self.one_in(3)),
            _ => Order::Start(self.task_id(), self.task().into()),
        }
    }

    pub fn up_to(&mut self, most: u64) -> u64 {
        self.rng.int(0..=most as i64) as u64
    }

    pub(crate) fn one_in(&mut self, times: u64) -> bool {
        self.up_to(times - 1) == 0
    }

    /// Applies `change` one time in `times`.
    pub(crate) fn maybe<T>(
        &mut self,
        times: u64,
        value: T,
        change: impl FnOnce(T, &mut Self) -> T,
    ) -> T {
        if self.one_in(times) { change(value, self) } else { value }
    }

    pub(crate) fn number(&mut self, low: i32, high: i32) -> Fx {
        let value = self.rng.fx(Fx::from_int(low)..Fx::from_int(high));
        if self.is_coarse { (value + value).round() * fx!(0.5) } else { value }
    }

    pub(crate) fn size(&mut self, most: i32) -> Fx {
        self.number(0, most) + fx!(0.5)
    }

    pub(crate) fn vector(&mut self, most: i32) -> Vec2 {
        Vec2::new(self.number(-most, most), self.number(-most, most))
    }

    pub(crate) fn place(&mut self) -> Vec2 {
        self.centre + self.vector(8)
    }

    fn angle(&mut self) -> Angle {
        let quarters = self.number(0, 4);
        Angle::from_degrees(fx!(90) * if self.is_coarse { quarters.floor() } else { quarters })
    }

    pub(crate) fn unit_id(&mut self) -> UnitId {
        UnitId::new(self.rng.int(1..=UNIT_IDS) as u64)
    }

    pub(crate) fn task_id(&mut self) -> TaskId {
        TaskId::new(self.rng.int(1..=TASK_IDS) as u64)
    }

    fn faction(&mut self) -> Faction {
        Faction::new([0, 1, 2, 63][self.up_to(3) as usize])
    }

    fn tags(&mut self) -> Tags {
        let tags = Tags::from_bits(self.up_to(3));
        self.maybe(4, tags, |tags, _| tags | WALL)
    }

    fn height(&mut self) -> Height {
        let low = self.number(0, 3);
        self.maybe(3, Height::ANY, |_, _| Height::new(low, low + Fx::ONE).unwrap())
    }

    fn body(&mut self) -> Shape {
        match self.up_to(11) {
            0 => Ok(Shape::point()),
            1 => Shape::rect(Vec2::new(self.size(2), self.size(1))),
            2 => Shape::capsule(vec2!(-1, 0), Vec2::new(self.size(3), fx!(1)), self.number(0, 1)),
            3 => Shape::polygon(&[vec2!(-1, -1), Vec2::new(self.size(2), fx!(0)), vec2!(-1, 1)]),
            _ => Shape::circle(self.size(1)),
        }
        .unwrap()
    }

    pub(crate) fn shape(&mut self, most: i32) -> Shape {
        let size = self.size(most);
        match self.up_to(11) {
            0 => Shape::sector(size, fx!(30) * self.size(11)),
            1 => Shape::ring_sector(size + fx!(1), fx!(30) * self.size(11), fx!(1)),
            2 => Shape::tapered_capsule(Vec2::ZERO, Vec2::new(size, fx!(0)), fx!(0), self.size(2)),
            3..=5 => Ok(self.body()),
            _ => Shape::circle(size),
        }
        .unwrap()
    }

    fn unit(&mut self) -> Unit {
        let unit = Unit::new(self.body()).unwrap().at(self.place()).with_facing(self.angle());
        self.maybe(2, unit, |unit, dice| unit.with_velocity(dice.vector(1)))
            .with_faction(self.faction())
            .with_tags(self.tags())
            .with_height(self.height())
            .with_user(self.up_to(999))
    }

    fn change(&mut self) -> UnitChange {
        let change = UnitChange::new();
        match self.up_to(15) {
            0 => change.with_shape(self.body()).unwrap(),
            1 | 2 => change.with_facing(self.angle()),
            3 => change.with_velocity(self.vector(2)),
            4 => change.with_velocity(Vec2::ZERO),
            5 => change.with_faction(self.faction()),
            6 => change.with_tags(self.tags()).with_height(self.height()),
            7 => change.with_invulnerable(self.one_in(3)).with_user(self.up_to(999)),
            8 => change.with_alive(false).with_faction(self.faction()),
            9 => change.with_alive(false).with_velocity(Vec2::new(Fx::LIMIT + Fx::ULP, Fx::ZERO)),
            _ => change.with_alive(true),
        }
    }

    pub(crate) fn filter(&mut self) -> Filter {
        use Targets::{All, Allies, Caster, Enemies, Others};
        let filter = self.maybe(3, Filter::new(), |filter, dice| {
            filter.with_targets([Enemies, Allies, Caster, Others, All][dice.up_to(4) as usize])
        });
        let filter = self.maybe(8, filter, |it, dice| it.with_faction(dice.faction()));
        let filter = self.maybe(10, filter, |it, _| it.with_required_tags(Tags::bit(0)));
        let filter = self.maybe(10, filter, |it, _| it.with_excluded_tags(Tags::bit(1)));
        self.maybe(10, filter, |it, dice| it.with_excluded_units([dice.unit_id(), dice.unit_id()]))
            .with_include_dead(self.one_in(6))
            .with_include_invulnerable(self.one_in(6))
            .with_height(self.height())
    }

    fn posed(&mut self, query: Query) -> Query {
        let query = match self.up_to(5) {
            0 => query.at(self.place()),
            1 => query.cast_by(self.unit_id()).at(self.place()),
            2 => query.cast_by(self.unit_id()).with_offset(self.vector(2)),
            _ => query.cast_by(self.unit_id()),
        };
        let query = self.maybe(2, query, |query, dice| query.with_rotation(dice.angle()));
        let query = self.maybe(4, query, |query, dice| query.with_limit(dice.up_to(3) as u32));
        let query = self.maybe(4, query, |query, _| query.with_order(hitlock::Order::Id));
        let rule = match self.up_to(9) {
            0 => TargetRadius::Center,
            1 => TargetRadius::Fixed(self.size(1)),
            2 => TargetRadius::AtLeast(self.size(1)),
            _ => TargetRadius::Body,
        };
        query.with_filter(self.filter()).with_target_radius(rule)
    }

    /// A query of any kind.
    pub fn query(&mut self) -> Query {
        let query = match self.up_to(2) {
            0 => Query::overlap(self.shape(8)),
            1 => Query::sweep(self.shape(2), self.vector(9)).with_moving_targets(self.one_in(2)),
            _ => Query::nearest(self.size(12)),
        };
        self.posed(query)
    }

    fn task(&mut self) -> Task {
        let flies = self.one_in(2);
        let shape = self.shape(if flies { 2 } else { 6 });
        let task = Task::new(self.posed(Query::overlap(shape))).with_user(self.up_to(999));
        let task = self.maybe(4, task, |task, dice| task.with_delay_ticks(dice.up_to(3)));
        let task = self.maybe(2, task, |task, dice| task.with_duration_ticks(dice.up_to(14)));
        let task = self.maybe(30, task, |task, _| task.with_duration_ticks(Task::FOREVER));
        let task = self.maybe(4, task, |task, _| task.with_swept(!flies));
        let task = self.maybe(5, task, |task, dice| {
            let task = task.with_growth(dice.number(0, 1));
            dice.maybe(2, task, |task, dice| task.with_max_growth(dice.size(2)))
        });
        let is_aura = self.one_in(if flies { 8 } else { 3 });
        let task = if is_aura { task.with_aura(true) } else { self.with_memory(task) };
        if flies { self.with_flight(task) } else { task }
    }

    fn with_memory(&mut self, task: Task) -> Task {
        let task = self.maybe(3, task, |task, dice| task.with_interval_ticks(dice.up_to(4)));
        // Groups and tasks have the same numbers, and must not share memory for that.
        let task = self.maybe(3, task, |task, dice| task.with_group(1 + dice.up_to(2)));
        self.maybe(4, task, |task, dice| task.with_max_hits(1 + dice.up_to(3) as u32))
    }

    fn with_flight(&mut self, task: Task) -> Task {
        let forward = Vec2::new(self.number(0, 6), Fx::ZERO);
        let task = task.with_velocity(self.maybe(3, forward, |_, dice| dice.vector(4)));
        let task = if self.one_in(5) { task } else { task.with_range(self.number(0, 30)) };
        let task = self.maybe(3, task, |task, _| task.with_blocked_by(WALL | Tags::bit(5)));
        let task = self.maybe(3, task, |task, dice| {
            task.with_homing(dice.unit_id()).with_target_only(dice.one_in(2))
        });
        let task =
            self.maybe(3, task, |task, dice| task.with_chain(dice.up_to(4) as u32, dice.size(9)));
        if task.homing().is_none() && task.chain().is_none() {
            return task;
        }
        self.maybe(3, task, |task, dice| task.with_turn_rate(fx!(15) * dice.number(0, 6)))
    }
}
