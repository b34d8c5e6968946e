//! Seeded matches of random commands. Ids are few, so that they collide and are used again.

use hitlock::{
    Angle, Command, CommandKind, Decision, Faction, Filter, Fx, Height, Query, Rng, Settings,
    Shape, ShapeKind, Sim, Stops, Tags, TargetRadius, Targets, Task, TaskId, Unit, UnitChange,
    UnitId, Vec2, World, fx, vec2,
};

use crate::handler::Answer;
pub use crate::handler::meddle;
use crate::seen::Blow;
use crate::tasks::{Source, any_task};

pub const UNIT_IDS: u64 = 16;
pub const TASK_IDS: u64 = 14;
pub const WALL: Tags = Tags::bit(63);

#[derive(Clone)]
pub struct Dice {
    rng: Rng,
    centre: Vec2,
    /// Whether numbers are halves and angles right, which makes for ties and exact touches.
    is_coarse: bool,
    has_tiles: bool,
    /// Bodies with a tag, walls, or buildings.
    tile_kind: u64,
    pub tolerance: Fx,
    /// The least of the ids that it gives to units.
    pub first_unit: u64,
    /// The options that most of its tasks have, where they can.
    pub favoured: &'static [&'static str],
    /// Whether its commands include `walk_to` and `halt`.
    pub gives_orders: bool,
}

/// A handler of hits alone, with no state, so that it decides alike after a rollback.
pub fn decide(tick: u64, blow: Blow) -> Decision {
    Answer::to(tick, blow.task.0, blow.unit.0).decision
}

impl Dice {
    /// One seed in three plays in a corner of the valid range.
    pub fn new(seed: u64) -> Self {
        let edge = Fx::LIMIT - fx!(7);
        Self {
            rng: Rng::new(seed),
            centre: if seed % 3 == 2 { Vec2::new(edge, -edge) } else { Vec2::ZERO },
            is_coarse: seed % 2 == 1,
            has_tiles: seed % 5 < 2,
            tile_kind: seed / 5 % 3,
            first_unit: 1,
            favoured: &[],
            gives_orders: true,
            tolerance: [Settings::new().tolerance(), Fx::ZERO, fx!(0.25)][(seed / 6 % 3) as usize],
        }
    }

    pub fn empty_sim(&self) -> Sim {
        Sim::new(World::with_settings(Settings::new().with_tolerance(self.tolerance)).unwrap())
    }

    /// The commands of a tick, of every kind. Some will be refused.
    pub fn commands(&mut self, tick: u64) -> Vec<Command> {
        if tick == 1 {
            let tiles = (UNIT_IDS + 1..).zip(self.tiles());
            let tiles = tiles.map(|(id, tile)| Command::spawn(UnitId::new(id), tile));
            let units = (0..2 * UNIT_IDS).map(|_| Command::spawn(self.unit_id(), self.unit()));
            return units.chain(tiles).collect();
        }
        let mut commands = Vec::new();
        for _ in 0..self.up_to(10) {
            let command = self.command();
            // The same id again within one tick.
            let again = self.one_in(3).then(|| match command.kind() {
                CommandKind::Despawn { id, .. } => Some(Command::spawn(id, self.unit())),
                CommandKind::Stop { id, .. } => Some(Command::start(id, self.task())),
                CommandKind::Start { id, task, .. } if task.delay_ticks() > 0 => {
                    Some(self.steer(id))
                }
                CommandKind::MoveTo { id, .. } => Some(self.displace(id)),
                _ => None,
            });
            commands.push(command);
            commands.extend(again.flatten());
        }
        // A copy draws the orders, so that the other commands are the same without them.
        let mut copy = self.clone();
        for _ in 0..if self.gives_orders { copy.up_to(2) } else { 0 } {
            commands.insert(copy.up_to(commands.len() as u64) as usize, copy.order());
        }
        commands
    }

    fn order(&mut self) -> Command {
        let (id, via) = (self.unit_id(), Vec::from_iter((0..self.up_to(2)).map(|_| self.place())));
        let walk = Command::walk_to(id, self.place(), self.number(0, 2), &via);
        if self.one_in(5) { Command::halt(id) } else { walk }
    }

    /// Two flush rows of walls that meet in a corner, for seams.
    fn tiles(&self) -> Vec<Unit> {
        let tile = Unit::new(Shape::rect(vec2!(1, 1)).unwrap()).unwrap().with_tags(WALL);
        let tile = match self.tile_kind {
            0 => tile,
            1 => tile.with_wall(Stops::ALL),
            _ => tile.with_tags(Tags::NONE).with_wall(Stops::ALL).with_faction(Faction::new(1)),
        };
        let cells = [(-3, 4), (-1, 4), (1, 4), (3, 4), (3, 2), (3, 0), (3, -2)];
        let at = |(x, y): (i32, i32)| tile.clone().at(self.centre + Vec2::new(x.into(), y.into()));
        cells.into_iter().filter(|_| self.has_tiles).map(at).collect()
    }

    fn command(&mut self) -> Command {
        let (unit, task) = (self.unit_id(), self.task_id());
        match self.up_to(27) {
            0..=2 => Command::spawn(unit, self.unit()),
            3 => Command::despawn(unit),
            4..=8 => Command::set(unit, self.change()),
            9..=13 => self.displace(unit),
            14 => Command::stop(task),
            15 => Command::set_allied(self.faction(), self.faction(), self.one_in(3)),
            16 | 17 => self.steer(task),
            _ => Command::start(task, self.task()),
        }
    }

    fn displace(&mut self, id: UnitId) -> Command {
        let to = self.place();
        match self.up_to(7) {
            0 => Command::set(id, UnitChange::new().at(to)),
            1 => Command::place(id, to, self.number(0, 1)),
            2 | 3 => Command::knock_back_to(id, to),
            _ => Command::move_to(id, to),
        }
    }

    fn steer(&mut self, id: TaskId) -> Command {
        let velocity = if self.one_in(6) { Vec2::ZERO } else { self.vector(4) };
        let target = self.unit_id();
        Command::steer(id, self.one_in(2).then_some(velocity), self.one_in(2).then_some(target))
    }

    pub fn up_to(&mut self, most: u64) -> u64 {
        self.rng.int(0..=most as i64) as u64
    }

    pub fn one_in(&mut self, times: u64) -> bool {
        self.up_to(times - 1) == 0
    }

    /// Applies `change` one time in `times`.
    fn maybe<T>(&mut self, times: u64, value: T, change: impl FnOnce(T, &mut Self) -> T) -> T {
        if self.one_in(times) { change(value, self) } else { value }
    }

    fn number(&mut self, low: i32, high: i32) -> Fx {
        let value = self.rng.fx(Fx::from_int(low)..Fx::from_int(high));
        if self.is_coarse { (value + value).round() * fx!(0.5) } else { value }
    }

    fn size(&mut self, most: i32) -> Fx {
        self.number(0, most) + fx!(0.5)
    }

    fn vector(&mut self, most: i32) -> Vec2 {
        Vec2::new(self.number(-most, most), self.number(-most, most))
    }

    pub fn place(&mut self) -> Vec2 {
        self.centre + self.vector(8)
    }

    fn angle(&mut self) -> Angle {
        let quarters = self.number(0, 4);
        Angle::from_degrees(fx!(90) * if self.is_coarse { quarters.floor() } else { quarters })
    }

    fn task_id(&mut self) -> TaskId {
        TaskId::new(1 + self.up_to(TASK_IDS - 1))
    }

    fn faction(&mut self) -> Faction {
        Faction::new([0, 1, 2, 63][self.up_to(3) as usize])
    }

    fn tags(&mut self) -> Tags {
        let tags = Tags::from_bits(self.up_to(3));
        self.maybe(4, tags, |tags, _| tags | WALL)
    }

    fn stops(&mut self) -> Stops {
        self.maybe(2, Stops::ALL, |_, dice| Stops::from_bits(dice.up_to(7) as u8).unwrap())
    }

    fn through(&mut self) -> Tags {
        self.maybe(2, Tags::ALL, |_, dice| dice.tags())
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

    fn shape(&mut self, most: i32) -> Shape {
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
        let is_round = matches!(unit.shape().kind(), ShapeKind::Circle { .. });
        let mass = if is_round && self.one_in(3) { self.size(3) } else { Fx::ZERO };
        let unit = self.maybe(3, unit, |unit, _| unit.with_blocked_by(WALL)).with_mass(mass);
        let unit = self.maybe(4, unit, |unit, dice| unit.with_through_walls(dice.through()));
        let unit =
            self.maybe(6, unit, |unit, dice| unit.with_wall(dice.stops()).with_mass(Fx::ZERO));
        let is_neutral = unit.faction() == Faction::NONE && self.one_in(2);
        let unit = if is_neutral { unit } else { unit.with_faction(self.faction()) };
        self.maybe(2, unit, |unit, dice| unit.with_velocity(dice.vector(1)))
            .with_tags(self.tags())
            .with_height(self.height())
            .with_user(self.up_to(999))
    }

    fn change(&mut self) -> UnitChange {
        let change = UnitChange::new();
        match self.up_to(19) {
            0 => change.with_shape(self.body()).unwrap(),
            1 | 2 => change.with_facing(self.angle()),
            3 => change.with_velocity(self.vector(2)),
            4 => change.with_velocity(Vec2::ZERO),
            5 => change.with_faction(self.faction()),
            6 => change.with_tags(self.tags()).with_height(self.height()),
            7 => change.with_invulnerable(self.one_in(3)).with_user(self.up_to(999)),
            8 => change.with_alive(false).with_faction(self.faction()),
            9 => change.with_alive(false).with_velocity(Vec2::new(Fx::LIMIT + Fx::ULP, Fx::ZERO)),
            10 => change.with_mass(self.number(0, 3)),
            11 => change.with_blocked_by(self.tags()),
            12 => change.with_wall(if self.one_in(2) { Stops::NONE } else { self.stops() }),
            _ => change.with_alive(true),
        }
    }

    fn filter(&mut self) -> Filter {
        use Targets::{All, Allies, Caster, Enemies, Others};
        let filter = self.maybe(8, Filter::new(), |_, dice| Filter::enemies_of(dice.faction()));
        let filter = self.maybe(3, filter, |filter, dice| {
            filter.with_targets([Enemies, Allies, Caster, Others, All][dice.up_to(4) as usize])
        });
        let filter = self.maybe(10, filter, |it, _| it.with_required_tags(Tags::bit(0)));
        let filter = self.maybe(10, filter, |it, _| it.with_excluded_tags(Tags::bit(1)));
        let filter = self.maybe(10, filter, |it, _| it.with_any_tags(Tags::from_bits(3)));
        let filter = self.maybe(6, filter, |it, _| it.with_include_dead(true));
        let filter = self.maybe(6, filter, |it, _| it.with_include_invulnerable(true));
        let filter = self.maybe(8, filter, |it, _| it.with_include_walls(true));
        // A burst then does not inherit its task's, even if this is any height.
        let filter = self.maybe(2, filter, |it, dice| it.with_height(dice.height()));
        self.maybe(10, filter, |it, dice| it.with_excluded_units([dice.unit_id(), dice.unit_id()]))
    }

    /// The query with any filter, limit, order and target radius.
    fn selective(&mut self, query: Query) -> Query {
        let query = self.maybe(4, query, |query, dice| query.with_limit(dice.up_to(3) as u32));
        let query = self.maybe(4, query, |query, _| query.with_order(hitlock::Order::Id));
        let query = self.maybe(6, query, |query, dice| query.with_through_walls(dice.through()));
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
        let query = self.selective(query);
        self.posed(query)
    }

    /// Any task. A few fail their check.
    pub fn task(&mut self) -> Task {
        any_task(self)
    }

    /// The next task that passes its check and is wanted.
    pub fn task_with(&mut self, is_wanted: impl Fn(&Task) -> bool) -> Task {
        let mut tasks = (0..100_000).map(|_| self.task());
        tasks.find(|task| task.check().is_ok() && is_wanted(task)).expect("no task is like that")
    }
}

impl Source for Dice {
    fn choice(&mut self, count: u8) -> u8 {
        self.up_to(u64::from(count) - 1) as u8
    }

    fn count(&mut self, most: u64) -> u64 {
        self.up_to(most)
    }

    fn length(&mut self, most: i32) -> Fx {
        self.number(0, most)
    }

    fn degrees(&mut self, most: i32) -> Fx {
        fx!(15) * self.number(0, most / 15)
    }

    fn velocity(&mut self) -> Vec2 {
        if self.one_in(3) { self.vector(4) } else { Vec2::new(self.number(0, 6), Fx::ZERO) }
    }

    fn unit_id(&mut self) -> UnitId {
        UnitId::new(self.first_unit + self.up_to(UNIT_IDS - 1))
    }

    fn favours(&mut self, option: &str) -> bool {
        self.favoured.contains(&option) && !self.one_in(4)
    }

    fn wall_tags(&mut self) -> Tags {
        WALL | Tags::bit(5)
    }

    fn overlap(&mut self, size: i32) -> Query {
        let query = Query::overlap(self.shape(size));
        self.selective(query)
    }

    fn posed(&mut self, query: Query) -> Query {
        let query = match self.up_to(5) {
            0 => query.at(self.place()),
            1 => query.cast_by(self.unit_id()).at(self.place()),
            2 | 3 => query.cast_by(self.unit_id()).with_offset(self.vector(2)),
            _ => query.cast_by(self.unit_id()),
        };
        let query = self.maybe(5, query, |query, dice| query.aimed_at(dice.place()));
        self.maybe(2, query, |query, dice| query.with_rotation(dice.angle()))
    }
}
