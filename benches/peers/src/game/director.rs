//! The rules of the match: who marches where, shoots at whom, and dies.

use super::{Blow, Effect, Orders, Outcome, Recruit, SHOT_SPEED, Shot, TOP_SPEED};
use crate::scene::{Block, Dice, Tiles, Xy, distance, on_lattice};

/// Each front is a square of this side, on which two armies meet along the middle.
const FRONT_SIDE: usize = 56;
const SOLDIERS_A_FRONT: usize = 500;
const WALL_SHARE: f64 = 0.08;
/// A soldier on the march sets its course once in so many ticks.
const THINK_TICKS: u32 = 4;

#[derive(Clone, Copy)]
enum Weapon {
    Gun { burst: Option<f64> },
    Blade { radius: f64 },
}

/// Speeds are per tick, at 16 ticks a second.
#[derive(Clone, Copy)]
struct Class {
    radius: f64,
    speed: f64,
    /// Between the edges of the two bodies.
    range: f64,
    weapon: Weapon,
    reload_ticks: u32,
    health: i32,
    has_aura: bool,
}

const RIFLE: Class = Class {
    radius: 0.375,
    speed: 2.25 / 16.0,
    range: 5.0,
    weapon: Weapon::Gun { burst: None },
    reload_ticks: 10,
    health: 20,
    has_aura: false,
};
const SWARMER: Class =
    Class { speed: TOP_SPEED, range: 0.25, weapon: Weapon::Blade { radius: 0.375 }, ..RIFLE };
const WALKER: Class = Class {
    radius: 0.625,
    speed: TOP_SPEED,
    range: 6.0,
    weapon: Weapon::Gun { burst: Some(1.25) },
    reload_ticks: 20,
    health: 60,
    has_aura: false,
};
const BRUTE: Class =
    Class { radius: 1.0, range: 1.0, weapon: Weapon::Blade { radius: 1.5 }, health: 200, ..WALKER };
const CAPTAIN: Class = Class { has_aura: true, ..WALKER };

/// Out of a hundred.
const MIX: [(usize, Class); 5] =
    [(66, RIFLE), (15, SWARMER), (15, WALKER), (2, BRUTE), (2, CAPTAIN)];

struct Soldier {
    class: Class,
    /// The middle of its front.
    front: Xy,
    /// Where it marches while it sees no one.
    goal: Xy,
    velocity: Xy,
    health: i32,
    ready_tick: u32,
}

/// The game around the engines. Two that are given the same outcomes give the same orders.
pub struct Director {
    dice: Dice,
    tiles: Tiles,
    soldiers: Vec<Soldier>,
    tick: u32,
    last_id: u64,
}

impl Director {
    /// A match on so many columns and rows of fronts, of 500 soldiers each.
    pub fn new(fronts: [usize; 2]) -> Self {
        let mut dice = Dice::new(1);
        let tiles = Tiles::new(fronts.map(|count| count * FRONT_SIDE), WALL_SHARE, &mut dice);
        let classes: Vec<_> = MIX.iter().flat_map(|&(count, class)| vec![class; count]).collect();
        let count = fronts[0] * fronts[1];
        // Armies and fronts take turns, so that a seat says nothing of where a soldier is.
        let soldier = |seat: usize| {
            let place = [seat / 2 % count % fronts[0], seat / 2 % count / fronts[0]];
            let front = place.map(|place| (place as f64 + 0.5) * FRONT_SIDE as f64);
            let class = dice.pick(&classes);
            Soldier { class, front, goal: front, velocity: [0.0; 2], health: 0, ready_tick: 0 }
        };
        let soldiers = (0..count * SOLDIERS_A_FRONT).map(soldier).collect();
        // The walls have the first ids.
        let last_id = tiles.merged().len() as u64;
        Self { dice, tiles, soldiers, tick: 0, last_id }
    }

    pub fn walls(&self) -> Vec<Block> {
        self.tiles.merged()
    }

    fn radius(&self, seat: usize) -> f64 {
        self.soldiers[seat].class.radius
    }

    /// The orders for the next tick, given the last. Before the first, that is the default.
    pub fn orders(&mut self, last: &Outcome) -> Orders {
        for touch in &last.touches {
            let is_harm = matches!(touch.effect, Effect::Hit | Effect::Burst);
            self.soldiers[touch.seat as usize].health -= i32::from(is_harm);
        }
        let mut orders = Orders::default();
        for seat in 0..self.soldiers.len() as u32 {
            if self.soldiers[seat as usize].health <= 0 {
                orders.recruits.push(self.recruit(seat));
            } else {
                self.command(seat, last, &mut orders);
            }
        }
        self.tick += 1;
        orders
    }

    /// Units and tasks are numbered by one counter.
    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// The first soldiers stand face to face, many of them wounded. The later ones come from the rear.
    fn recruit(&mut self, seat: u32) -> Recruit {
        let (is_first, faction) = (self.tick == 0, (seat % 2) as u8);
        let Soldier { class, front, .. } = self.soldiers[seat as usize];
        let side = if faction == 0 { -1.0 } else { 1.0 };
        let [a, b] = if is_first { [0.5, 13.0] } else { [8.0, 20.0] }.map(|x| front[0] + side * x);
        let (low, high) = ([a.min(b), front[1] - 26.0], [a.max(b), front[1] + 26.0]);
        let position = self.tiles.open_spot_within(low, high, class.radius, &mut self.dice);
        let share = if is_first { self.dice.between(0.1, 1.0) } else { 1.0 };
        self.soldiers[seat as usize] = Soldier {
            class,
            front,
            goal: position,
            velocity: [0.0; 2],
            health: (share * f64::from(class.health)) as i32,
            ready_tick: self.tick + self.dice.between(0.0, class.reload_ticks.into()) as u32,
        };
        let (id, aura) = (self.next_id(), class.has_aura.then(|| self.next_id()));
        let (radius, mass) = (class.radius, class.radius * class.radius);
        Recruit { seat, id, faction, position, radius, mass, aura }
    }

    /// A soldier stands and fights if its target is in range, and otherwise heads for it or its goal.
    fn command(&mut self, seat: u32, last: &Outcome, orders: &mut Orders) {
        let (here, class) = (last.positions[seat as usize], self.soldiers[seat as usize].class);
        let target = last.targets[seat as usize].map(|target| target as usize);
        let in_range = target.filter(|&target| {
            distance(here, last.positions[target])
                <= class.radius + class.range + self.radius(target)
        });
        let velocity = if let Some(target) = in_range {
            self.attack(seat, here, last.positions[target], orders);
            [0.0; 2]
        } else if (self.tick + seat / 2).is_multiple_of(THINK_TICKS) {
            let goal = target.map_or_else(|| self.goal(seat, here), |at| last.positions[at]);
            towards(here, goal, class.speed)
        } else {
            return;
        };
        if velocity != std::mem::replace(&mut self.soldiers[seat as usize].velocity, velocity) {
            orders.courses.push((seat, velocity));
        }
    }

    /// There is no pathfinding: a new goal now and then gets a soldier round a rock.
    fn goal(&mut self, seat: u32, here: Xy) -> Xy {
        let soldier = &mut self.soldiers[seat as usize];
        if distance(here, soldier.goal) < 4.0 || self.dice.between(0.0, 1.0) < 0.125 {
            let [x, y] = soldier.front;
            soldier.goal = [x + self.dice.between(-4.0, 4.0), y + self.dice.between(-26.0, 26.0)];
        }
        soldier.goal
    }

    fn attack(&mut self, seat: u32, here: Xy, there: Xy, orders: &mut Orders) {
        let Soldier { class, ready_tick, .. } = self.soldiers[seat as usize];
        if self.tick < ready_tick {
            return;
        }
        self.soldiers[seat as usize].ready_tick = self.tick + class.reload_ticks;
        let task = self.next_id();
        match class.weapon {
            Weapon::Gun { burst } => {
                let velocity = towards(here, self.dice.around(there, 0.5), SHOT_SPEED);
                orders.shots.push(Shot { task, seat, velocity, range: class.range + 3.125, burst });
            }
            Weapon::Blade { radius } => {
                let ahead = towards(here, there, class.radius * 0.75);
                let centre = [0, 1].map(|axis| on_lattice(here[axis] + ahead[axis]));
                orders.blows.push(Blow { task, seat, centre, radius });
            }
        }
    }
}

/// A vector of some length from one point towards another.
fn towards(from: Xy, to: Xy, length: f64) -> Xy {
    match distance(from, to) {
        0.0 => [length, 0.0],
        apart => [0, 1].map(|axis| on_lattice((to[axis] - from[axis]) / apart * length)),
    }
}
