//! A scene that is played tick by tick, and held to the promises that every scene keeps.

use hitlock::{Command, Event, Faction, Fx, Rng, Shape, Sim, Stops, Unit, UnitId, Vec2, World};

pub const RADIUS: f64 = 0.45;
pub const SPEED: f64 = 0.125;

pub type Xy = [f64; 2];

pub fn fx(value: f64) -> Fx {
    Fx::from_bits((value * 2_f64.powi(32)).round() as i64)
}

pub fn vector([x, y]: Xy) -> Vec2 {
    Vec2::new(fx(x), fx(y))
}

pub fn float(value: Fx) -> f64 {
    value.to_bits() as f64 / 2_f64.powi(32)
}

pub fn xy(vector: Vec2) -> Xy {
    [float(vector.x), float(vector.y)]
}

pub fn distance(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn id(index: usize) -> UnitId {
    UnitId::new(index as u64)
}

/// Plays a scene on the exact lattice, and on some jittered ones. `HITLOCK_SOAK=5` plays 5 times as many.
pub fn seeds(count: u64, scene: impl Fn(Field)) {
    let soak: u64 = std::env::var("HITLOCK_SOAK").map_or(1, |factor| factor.parse().unwrap());
    (0..count * soak).for_each(|seed| scene(Field::new(seed)));
}

#[derive(Clone, Copy)]
pub struct Soldier {
    pub at: Xy,
    pub radius: f64,
    pub faction: u8,
    pub last: Xy,
    pub is_walking: bool,
}

pub struct Field {
    pub seed: u64,
    pub sim: Sim,
    /// By id.
    pub soldiers: Vec<Soldier>,
    /// For the next tick.
    pub commands: Vec<Command>,
    /// Whether the soldiers start in each other, which frees them from the promises on overlaps.
    pub is_pile: bool,
    /// The least and greatest corner of each.
    walls: Vec<[Xy; 2]>,
    top_speed: f64,
    rng: Rng,
    /// How many motions there have been, and how many turned back on the one before.
    motions: [u32; 2],
}

impl Field {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            sim: Sim::new(World::new()),
            soldiers: Vec::new(),
            commands: Vec::new(),
            is_pile: false,
            walls: Vec::new(),
            top_speed: 0.0,
            rng: Rng::new(seed),
            motions: [0; 2],
        }
    }

    /// From -1 to 1.
    pub fn random(&mut self) -> f64 {
        self.rng.int(-1_000_000..=1_000_000) as f64 / 1e6
    }

    pub fn wall(&mut self, min: Xy, max: Xy) {
        let half = [0, 1].map(|axis| (max[axis] - min[axis]) / 2.0);
        let wall = Unit::new(Shape::rect(vector(half)).unwrap()).unwrap().with_wall(Stops::ALL);
        let wall = wall.at(vector([min[0] + half[0], min[1] + half[1]]));
        self.commands.push(Command::spawn(id(1_000_000 + self.walls.len()), wall));
        self.walls.push([min, max]);
    }

    pub fn corridor(&mut self, width: f64) {
        self.wall([-200.0, width / 2.0], [200.0, width]);
        self.wall([-200.0, -width], [200.0, -width / 2.0]);
    }

    /// Adds a soldier exactly there.
    pub fn put(&mut self, at: Xy, faction: u8, radius: f64, mass: f64) -> usize {
        let unit = Unit::circle(fx(radius)).unwrap().at(vector(at)).with_mass(fx(mass));
        let index = self.soldiers.len();
        self.commands.push(Command::spawn(id(index), unit.with_faction(Faction::new(faction))));
        self.soldiers.push(Soldier {
            at: xy(vector(at)),
            radius,
            faction,
            last: [0.0; 2],
            is_walking: false,
        });
        index
    }

    pub fn jittered(&mut self, at: Xy) -> Xy {
        at.map(|part| if self.seed == 0 { part } else { part + 0.04 * self.random() })
    }

    pub fn add(&mut self, at: Xy, faction: u8) -> usize {
        let at = self.jittered(at);
        self.put(at, faction, RADIUS, 1.0)
    }

    /// Adds columns of `rows` soldiers, the first at `x` and the others farther from 0.
    pub fn block(&mut self, count: usize, rows: usize, x: f64, faction: u8) -> Vec<usize> {
        let at = |k: usize| {
            [x + x.signum() * (k / rows) as f64, (k % rows) as f64 - (rows - 1) as f64 / 2.0]
        };
        (0..count).map(|k| self.add(at(k), faction)).collect()
    }

    pub fn walk(&mut self, index: usize, goal: Xy, speed: f64, via: &[Xy]) {
        let via: Vec<_> = via.iter().copied().map(vector).collect();
        self.commands.push(Command::walk_to(id(index), vector(goal), fx(speed), &via));
        self.soldiers[index].is_walking = true;
        self.top_speed = self.top_speed.max(speed);
    }

    pub fn send(&mut self, soldiers: &[usize], goal: Xy) {
        soldiers.iter().for_each(|&index| self.walk(index, goal, SPEED, &[]));
    }

    pub fn ticks(&self) -> f64 {
        self.sim.tick() as f64
    }

    /// The longest time that a walker would take alone, to within `rim` of a goal.
    pub fn free_ticks(&self, soldiers: &[usize], goal: Xy, rim: f64) -> f64 {
        let ticks =
            soldiers.iter().map(|&index| (distance(self.soldiers[index].at, goal) - rim) / SPEED);
        ticks.fold(0.0, f64::max)
    }

    pub fn have_arrived(&self) -> bool {
        self.soldiers.iter().all(|soldier| !soldier.is_walking)
    }

    pub fn is_still(&self) -> bool {
        self.have_arrived() && self.soldiers.iter().all(|soldier| soldier.last == [0.0; 2])
    }

    /// Steps until something holds, which it must by a tick. Gives the tick.
    #[track_caller]
    pub fn until(&mut self, limit: f64, mut is_done: impl FnMut(&mut Self) -> bool) -> f64 {
        loop {
            self.step();
            if is_done(self) {
                return self.ticks();
            }
            assert!(self.ticks() < limit, "seed {}: not done by tick {limit}", self.seed);
        }
    }

    pub fn step(&mut self) {
        let mut events = Vec::new();
        self.sim.step(&std::mem::take(&mut self.commands), &mut events);
        for event in events {
            let Event::Arrived { unit, .. } = event else { panic!("{event}") };
            let was_walking = std::mem::take(&mut self.soldiers[unit.get() as usize].is_walking);
            assert!(was_walking, "{unit} arrives twice");
        }
        for (index, soldier) in self.soldiers.iter_mut().enumerate() {
            let at = xy(self.sim.world().position(id(index)).unwrap());
            let (now, before) = ([at[0] - soldier.at[0], at[1] - soldier.at[1]], soldier.last);
            let lengths = [now[0].hypot(now[1]), before[0].hypot(before[1])];
            let pace = (1.1 * self.top_speed).max(0.3 * soldier.radius);
            assert!(lengths[0] <= pace + 1e-8, "{index} moves by {}", lengths[0]);
            let turns_back =
                now[0] * before[0] + now[1] * before[1] < -0.5 * lengths[0] * lengths[1];
            self.motions[0] += u32::from(lengths[0] > 0.0);
            self.motions[1] += u32::from(turns_back && lengths[0].min(lengths[1]) > 0.3 * SPEED);
            (soldier.at, soldier.last) = (at, now);
            for [min, max] in &self.walls {
                let nearest = [at[0].clamp(min[0], max[0]), at[1].clamp(min[1], max[1])];
                assert!(distance(at, nearest) > soldier.radius - 0.0005, "{index} is in a wall");
            }
        }
        if !self.is_pile {
            let [allies, enemies] = self.overlaps();
            assert!(allies <= 0.2 && enemies <= 1e-6, "overlaps of {allies} and {enemies}");
        }
    }

    /// The deepest overlaps of allies and of enemies, in smaller diameters.
    pub fn overlaps(&self) -> [f64; 2] {
        let (mut by_x, mut deepest) = (self.soldiers.clone(), [0.0_f64; 2]);
        by_x.sort_by(|a, b| (a.at[0] - a.radius).total_cmp(&(b.at[0] - b.radius)));
        for (first, a) in by_x.iter().enumerate() {
            for b in &by_x[first + 1..] {
                let reach = a.radius + b.radius;
                if b.at[0] - a.at[0] > reach {
                    break;
                } else if b.at[1] - a.at[1] < reach && a.at[1] - b.at[1] < reach {
                    let deepest = &mut deepest[usize::from(a.faction != b.faction)];
                    *deepest = deepest
                        .max((reach - distance(a.at, b.at)) / (2.0 * a.radius.min(b.radius)));
                }
            }
        }
        deepest
    }

    /// Prints a figure, for `--nocapture`, and holds it to a range.
    #[track_caller]
    pub fn expect(&self, name: &str, figure: f64, range: impl std::ops::RangeBounds<f64>) {
        println!("{name}: {figure:.3}");
        assert!(range.contains(&figure), "seed {}: {name} is {figure}", self.seed);
    }

    #[track_caller]
    pub fn expect_no_shivering(&self) {
        let [all, back] = self.motions.map(f64::from);
        self.expect("% of motions that turn back", 100.0 * back / all, ..1.0);
    }
}
