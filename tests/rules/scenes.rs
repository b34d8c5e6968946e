//! Random maps, units and commands.

use hitlock::{
    Angle, Command, Faction, Fx, Height, Rng, Settings, Shape, Stops, Tags, Unit, UnitChange,
    UnitId, Vec2, World, fx, vec2,
};
use test_support::dice::in_range;

/// What a scene is made of. Each share is in percent.
#[derive(Clone, Copy)]
pub struct Mix {
    pub ticks: u64,
    /// Half the side of the square that it is played in.
    pub half: i64,
    /// The most groups of walls.
    pub walls: i64,
    pub units: i64,
    pub round: i64,
    pub with_mass: i64,
    /// Units with tags, `blocked_by`, heights and the like.
    pub odd: i64,
    /// Units that start on one point, or nearly.
    pub piled: i64,
    pub moving_walls: i64,
    /// Whether units and walls may be put into each other.
    pub intrudes: bool,
    /// Units that get a command in a tick.
    pub ordered: i64,
    /// Commands that are a `walk_to`.
    pub walks: i64,
}

pub struct Scene {
    rng: Rng,
    mix: Mix,
    /// Lengths are whole numbers over this.
    grain: i64,
    /// What all lengths are then multiplied by.
    scale: Fx,
    origin: Vec2,
    /// Places that many units head for, or start on.
    spots: Vec<Vec2>,
    /// Where a unit of the usual size touches a row of tiles, or nearly.
    gates: Vec<Vec2>,
}

impl Scene {
    pub fn new(seed: u64, mix: Mix) -> Self {
        let (rng, origin) = (Rng::new(seed), Vec2::ZERO);
        let mut scene = Self {
            rng,
            mix,
            grain: 1,
            scale: Fx::ONE,
            origin,
            spots: Vec::new(),
            gates: Vec::new(),
        };
        scene.grain = scene.pick(&[2, 4, 10, 10, 10_000, 1 << 32]);
        if scene.percent(25) {
            scene.scale = scene.pick(&[fx!(0.002), fx!(0.03), fx!(100), fx!(10_000)]);
        } else if scene.percent(30) {
            scene.origin = scene.pick(&[vec2!(-70.3, 16_000_000), vec2!(16_777_213, -16_777_213)]);
        }
        scene.spots = (0..3).map(|_| scene.point()).collect();
        scene
    }

    fn int(&mut self, low: i64, high: i64) -> i64 {
        self.rng.int(low..=high)
    }

    fn percent(&mut self, share: i64) -> bool {
        self.int(0, 99) < share
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.int(0, choices.len() as i64 - 1) as usize].clone()
    }

    /// From `low` to `high` tenths, or the least that the grain allows.
    fn number(&mut self, low: i64, high: i64) -> Fx {
        let low = (low * self.grain + 9).div_euclid(10);
        let count = self.int(low, low.max(high * self.grain / 10));
        Fx::from_bits(((i128::from(count) << 33) / i128::from(self.grain) + 1) as i64 >> 1)
    }

    pub fn length(&mut self, low: i64, high: i64) -> Fx {
        self.number(low, high) * self.scale
    }

    /// Up to so many tenths, and often along an axis or a diagonal.
    pub fn vector(&mut self, most: i64) -> Vec2 {
        let (x, y) = (self.length(-most, most), self.length(-most, most));
        let (x, y) =
            self.pick(&[(x, y), (x, y), (x, y), (x, Fx::ZERO), (Fx::ZERO, y), (x, x), (x, -x)]);
        Vec2::new(x, y)
    }

    fn point(&mut self) -> Vec2 {
        let most = self.mix.half * 10;
        self.origin + Vec2::new(self.length(-most, most), self.length(-most, most))
    }

    /// A few ULP, or about as much as counts as a graze.
    fn hair(&mut self) -> Vec2 {
        let most = self.pick(&[2, 300, 1 << 20, 1 << 21]);
        Vec2::new(Fx::from_bits(self.int(-most, most)), Fx::from_bits(self.int(-most, most)))
    }

    fn angle(&mut self) -> Angle {
        let (step, any) = (self.pick(&[0, 0, 90, 45, 15]), self.number(0, 3600));
        let degrees = Fx::from_bits((step * self.int(0, 23)) << 32);
        Angle::from_degrees(if self.percent(20) { any } else { degrees })
    }

    fn shape(&mut self, most: i64) -> Shape {
        let (a, b) = (self.length(2, most), self.length(2, most));
        let thin = self.pick(&[Fx::ZERO, fx!(0.0003)]);
        let (from, to) = (self.vector(most), self.vector(most));
        let shape = match self.int(0, 11) {
            0 => Shape::circle(thin),
            1 | 2 => Shape::circle(a),
            3 => Shape::rect(Vec2::new(a, thin)),
            4..=6 => Shape::rect(Vec2::new(a, b)),
            7 => Shape::capsule(from, to, thin),
            8 => Shape::capsule(from, to, self.length(1, 5)),
            9 => Shape::polygon(&[from, to, self.vector(most)]),
            _ => Shape::polygon(&[
                Vec2::new(a, thin),
                Vec2::new(thin, b),
                Vec2::new(-b, a / 2),
                Vec2::new(-a, -b),
                Vec2::new(a / 2, -b),
            ]),
        };
        shape.unwrap_or_else(|_| self.shape(most))
    }

    fn tags(&mut self) -> Tags {
        Tags::from_bits(self.pick(&[0, 1, 1, 2, 3]))
    }

    fn height(&mut self) -> Height {
        let (low, high) = self.pick(&[(0, 1), (1, 2), (2, 3)]);
        Height::new(Fx::from_int(low), Fx::from_int(high)).unwrap()
    }

    fn faction(&mut self) -> Faction {
        Faction::new(self.pick(&[0, 0, 0, 1, 1, 2]))
    }

    /// One of the fields that most units leave alone.
    fn oddity(&mut self) -> UnitChange {
        let change = UnitChange::new();
        match self.int(0, if self.mix.intrudes { 13 } else { 7 }) {
            0 | 1 => change.with_blocked_by(self.tags()),
            2 => change.with_holds(self.percent(70)),
            3 => change.with_mass(self.number(0, 20) * i32::from(self.mix.with_mass > 0)),
            4 => change.with_alive(false),
            5..=7 => change.with_faction(self.faction()),
            8 => change.with_tags(self.tags()),
            9 => change.with_height(self.height()),
            10 => change.with_alive(true).with_facing(self.angle()),
            11 => change.with_shape(self.shape(8)).unwrap(),
            12 => change.with_wall(self.pick(&[Stops::NONE, Stops::UNITS, Stops::SIGHT])),
            _ => change.with_through_walls(self.pick(&[Tags::NONE, Tags::bit(0), Tags::ALL])),
        }
    }

    fn unit(&mut self) -> Unit {
        let radius = if self.percent(60) { self.scale / 2 } else { self.length(2, 9) };
        let is_round = self.percent(self.mix.round);
        let shape = if is_round { Shape::circle(radius).unwrap() } else { self.shape(8) };
        let mut unit = Unit::new(shape).unwrap().at(self.point()).with_facing(self.angle());
        if self.percent(self.mix.piled) {
            let near = if self.percent(70) { Vec2::ZERO } else { self.vector(5) };
            unit = unit.at(self.spots[0] + near);
        }
        if !self.gates.is_empty() && self.percent(30) {
            unit = unit.at(self.pick(&self.gates.clone()));
        }
        if self.percent(self.mix.with_mass) {
            unit = unit.with_mass(self.pick(&[fx!(1), fx!(1), fx!(0.3), fx!(2.5), fx!(4000)]));
        }
        if self.mix.walks > 0 && self.percent(4) {
            unit = unit.at(self.pick(&self.spots.clone())).with_holds(true);
        }
        if self.percent(self.mix.odd) {
            unit =
                self.oddity().applied_to(unit.with_tags(self.tags()).with_blocked_by(self.tags()));
            unit = if self.percent(20) { unit.with_height(self.height()) } else { unit };
            unit = if self.percent(10) { unit.with_through_walls(self.tags()) } else { unit };
        }
        if self.percent(50) { unit.with_faction(self.faction()) } else { unit }
    }

    /// A lone body, or flush tiles in a row, or in two rows with a lane between.
    fn walls(&mut self) -> Vec<Unit> {
        let (at, facing, side) = (self.point(), self.angle(), self.length(5, 15));
        let tile = Unit::new(Shape::rect(Vec2::new(side / 2, side / 2)).unwrap()).unwrap();
        let (count, is_rough) = (self.int(2, 5) as i32, self.percent(30));
        let lane = self.scale + self.pick(&[fx!(0), fx!(0), fx!(-0.0002), fx!(-0.0005)]);
        let mut row = |y: Fx| {
            let tiles = (0..count).map(|x| {
                let hair = if is_rough { self.hair() } else { Vec2::ZERO };
                tile.clone()
                    .at(at + hair + Vec2::new(side * x, y).rotate(facing))
                    .with_facing(facing)
            });
            tiles.collect::<Vec<_>>()
        };
        let rows = [row(Fx::ZERO), row(side + lane)];
        let gate = Vec2::new(side * self.int(-1, 2) as i32 / 2, (side + self.scale) / 2);
        let hair = if self.percent(50) { self.hair() } else { Vec2::ZERO };
        self.gates.push(at + gate.rotate(facing) + hair);
        let walls = match self.int(0, 9) {
            0..=2 => rows[0].clone(),
            3 | 4 => rows.concat(),
            _ => vec![Unit::new(self.shape(25)).unwrap().at(at).with_facing(facing)],
        };
        let mut change = UnitChange::new().with_wall(Stops::ALL);
        if self.percent(self.mix.odd) {
            let stops = self.pick(&[Stops::NONE, Stops::UNITS, Stops::UNITS, Stops::SHOTS]);
            change = self.oddity().with_wall(stops).with_tags(self.tags());
        }
        if self.percent(self.mix.moving_walls) {
            change = change.with_velocity(self.vector(8));
        }
        walls.into_iter().map(|wall| change.applied_to(wall)).collect()
    }

    pub fn world(&mut self) -> World {
        let corner = Vec2::new(self.scale, self.scale) * Fx::from_int(self.mix.half as i32);
        let bounded = Settings::new()
            .with_bounds(in_range(self.origin - corner), in_range(self.origin + corner));
        let mut world = World::with_settings(self.pick(&[Settings::new(), bounded])).unwrap();
        let groups = self.int(self.mix.walls / 3, self.mix.walls);
        let walls: Vec<Unit> = (0..groups).flat_map(|_| self.walls()).collect();
        let count = self.int(self.mix.units / 2, self.mix.units);
        let units: Vec<Unit> = (0..count).map(|_| self.unit()).collect();
        for unit in walls.into_iter().chain(units) {
            let id = UnitId::new(self.int(0, 9999) as u64);
            if !world.contains(id) && in_range(unit.position()) == unit.position() {
                world.insert(id, unit).unwrap();
            }
        }
        world
    }

    fn walk(&mut self, id: UnitId) -> Command {
        let (spots, any) = (self.spots.clone(), self.point());
        let goal = if self.percent(80) { self.pick(&spots) } else { any };
        let count = self.pick(&[0, 0, 0, 1, 2, 10]);
        let via: Vec<Vec2> = (0..count).map(|_| self.point()).collect();
        let speeds = [self.scale / 10, self.scale / 4, self.scale / 4, self.length(-1, 15)];
        Command::walk_to(id, goal, self.pick(&speeds), &via)
    }

    fn command(&mut self, id: UnitId, unit: &Unit) -> Command {
        if self.percent(self.mix.walks) {
            return self.walk(id);
        }
        let most = self.pick(&[3, 10, 10, 60]);
        let motion = if self.percent(5) { self.hair() } else { self.vector(most) };
        let (to, change) = (unit.position() + motion, UnitChange::new());
        match self.int(0, if self.mix.intrudes { 24 } else { 14 }) {
            0..=3 => Command::set(id, change.with_velocity(motion)),
            4..=6 => Command::move_to(id, to),
            7..=10 => Command::knock_back_to(id, to),
            11 => Command::halt(id),
            12 => Command::set(id, self.oddity()),
            13 => Command::set_allied(Faction::new(0), Faction::new(1), self.percent(60)),
            14 => Command::set(id, change.at(unit.position() + self.hair())),
            15..=19 => Command::place(id, self.point(), self.length(0, 40)),
            20 | 21 => Command::set(id, change.at(self.point())),
            22 => Command::despawn(id),
            23 => Command::spawn(UnitId::new(id.get() + self.int(0, 3) as u64), self.unit()),
            _ => Command::spawn(UnitId::new(id.get() + 1), self.walls().swap_remove(0)),
        }
    }

    pub fn commands(&mut self, world: &World, tick: u64) -> Vec<Command> {
        let mut commands = Vec::new();
        for (id, unit) in world.units() {
            let ordered =
                if tick == 1 { (self.mix.ordered * 20).min(70) } else { self.mix.ordered };
            let is_fixed = unit.wall() != Stops::NONE && !self.percent(self.mix.moving_walls / 4);
            if !is_fixed && self.percent(ordered) {
                commands.extend((0..self.pick(&[1, 1, 1, 2, 3])).map(|_| self.command(id, &unit)));
            }
        }
        commands
    }
}
