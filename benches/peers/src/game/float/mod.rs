//! The match as a studio would write it over a float library: the same rules as hitlock's, in
//! arrays by seat, with closed forms between circles.

pub mod box2d;
mod crowd;
mod fences;
mod link;
pub mod parry;
mod tasks;

use twox_hash::XxHash3_64;

use super::{Orders, Outcome, Player, SIGHT, TOP_SPEED};
use crate::clock::Clock;
use crate::engine::single::{Vec2, body_gap_squared, vec2, xy};
use crate::scene::Block;
use crowd::Crowd;
use tasks::Tasks;

/// An error that does not matter.
const SLOP: f32 = 0.001;
/// Each leaf is at least this much wider than its soldier, so that two who can meet in a tick are
/// a pair. Searches take it off again.
const PADDING: f32 = crowd::DRIVE * TOP_SPEED as f32;

/// What a library gives the game: a tree for each army and one for the walls, and tests on boxes.
pub trait Library {
    fn new(walls: &[Block]) -> Self;

    /// Puts a soldier, new or not, at any place. Queries see it at once.
    fn place(&mut self, seat: u32, centre: Vec2, radius: f32);

    /// Notes a soldier's step, which ended at `centre`. Queries see it after `tidy`.
    fn shift(&mut self, seat: u32, centre: Vec2, radius: f32, motion: Vec2);

    fn tidy(&mut self);

    /// Visits each two soldiers whose bounds overlap, once.
    fn each_pair(&mut self, visit: impl FnMut(u32, u32));

    /// Visits the soldiers of an army whose bounds come within `reach` of `centre` on each axis.
    fn each_soldier(&self, army: usize, centre: Vec2, reach: Vec2, visit: impl FnMut(u32));

    /// The same for walls.
    fn each_wall(&self, centre: Vec2, reach: Vec2, visit: impl FnMut(u32));

    /// The soldier of the least `cost` below `limit`. A cost is at least the signed square of the gap.
    fn nearest(
        &self,
        army: usize,
        from: Vec2,
        limit: f32,
        cost: impl Fn(u32) -> f32,
    ) -> Option<u32>;

    /// Whether no wall lies on a segment.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool;

    /// How deep a circle is in a wall, and the way out.
    fn depth(&self, wall: u32, centre: Vec2, radius: f32) -> Option<(f32, Vec2)>;

    /// When a moving circle meets a wall.
    fn cast(&self, wall: u32, centre: Vec2, radius: f32, motion: Vec2) -> Option<f32>;
}

fn army_of(seat: u32) -> usize {
    seat as usize % 2
}

#[derive(Clone, Copy, Default)]
struct Soldier {
    position: Vec2,
    radius: f32,
    mass: f32,
    /// That of the last tick.
    motion: Vec2,
    velocity: Vec2,
    /// Its last motion, if it stood.
    coast: Vec2,
    /// Whether it has set off or turned back in a squeeze.
    is_restless: bool,
}

impl Soldier {
    fn leaf_radius(&self) -> f32 {
        self.radius + PADDING.max(crowd::PARTING * self.radius)
    }
}

/// The soldiers and walls, for the tasks to search.
struct Field<L> {
    library: L,
    soldiers: Vec<Soldier>,
    ids: Vec<u64>,
    /// The longest motion of the last tick, on each axis.
    greatest_motion: Vec2,
}

pub struct Game<L> {
    field: Field<L>,
    tasks: Tasks,
    targets: Vec<Option<u32>>,
    crowd: Crowd,
    state: Vec<u8>,
}

impl<L: Library> Game<L> {
    pub fn new(walls: &[Block]) -> Self {
        let (library, greatest_motion) = (L::new(walls), Vec2::ZERO);
        Self {
            field: Field { library, soldiers: Vec::new(), ids: Vec::new(), greatest_motion },
            tasks: Tasks::default(),
            targets: Vec::new(),
            crowd: Crowd::default(),
            state: Vec::new(),
        }
    }

    fn step(&mut self, orders: &Orders) {
        let Field { library, soldiers, ids, .. } = &mut self.field;
        for recruit in &orders.recruits {
            let (seat, position) = (recruit.seat as usize, vec2(recruit.position));
            let (radius, mass) = (recruit.radius as f32, recruit.mass as f32);
            soldiers.resize(soldiers.len().max(seat + 1), Soldier::default());
            ids.resize(soldiers.len(), 0);
            soldiers[seat] = Soldier { position, radius, mass, ..Soldier::default() };
            ids[seat] = recruit.id;
            library.place(recruit.seat, position, soldiers[seat].leaf_radius());
        }
        for &(seat, velocity) in &orders.courses {
            soldiers[seat as usize].velocity = vec2(velocity);
        }
        self.tasks.start(orders, &self.field);
        self.crowd.solve(&mut self.field);
        self.advance();
        self.tasks.run(orders, &self.field);
    }

    fn advance(&mut self) {
        let Field { library, soldiers, greatest_motion, .. } = &mut self.field;
        *greatest_motion = Vec2::ZERO;
        for (soldier, seat) in soldiers.iter_mut().zip(0..).filter(|it| it.0.motion != Vec2::ZERO) {
            soldier.position += soldier.motion;
            *greatest_motion = greatest_motion.max(soldier.motion.abs());
            library.shift(seat, soldier.position, soldier.leaf_radius(), soldier.motion);
        }
        library.tidy();
    }

    /// The nearest enemy is mostly in sight, so that one ray settles it.
    fn find_targets(&mut self) {
        let Field { library, soldiers, .. } = &self.field;
        let limit = (SIGHT * SIGHT) as f32;
        self.targets.clear();
        self.targets.extend(soldiers.iter().zip(0..).map(|(&Soldier { position, .. }, seat)| {
            let (enemy, of) = (1 - army_of(seat), |seat: u32| &soldiers[seat as usize]);
            let gap = |seat| body_gap_squared(of(seat).position - position, of(seat).radius);
            let is_seen = |seat| library.is_clear(position, of(seat).position);
            let nearest = library.nearest(enemy, position, limit, gap)?;
            if is_seen(nearest) {
                return Some(nearest);
            }
            let gap_if_seen =
                |seat| if seat != nearest && is_seen(seat) { gap(seat) } else { limit };
            library.nearest(enemy, position, limit, gap_if_seen)
        }));
    }

    fn checksum(&mut self) -> u64 {
        self.state.clear();
        for (soldier, id) in self.field.soldiers.iter().zip(&self.field.ids) {
            let Soldier { position, velocity, radius, mass, .. } = *soldier;
            self.state.extend_from_slice(&id.to_le_bytes());
            write(&mut self.state, [position.x, position.y, velocity.x, velocity.y, radius, mass]);
        }
        self.tasks.write(&mut self.state);
        XxHash3_64::oneshot(&self.state)
    }
}

fn write<const N: usize>(state: &mut Vec<u8>, numbers: [f32; N]) {
    state.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened());
}

impl<L: Library> Player for Game<L> {
    fn play(&mut self, orders: &Orders, clock: &mut Clock) -> Outcome {
        let mut checksum = 0;
        clock.time("step", || self.step(orders));
        clock.time("target", || self.find_targets());
        clock.time("checksum", || checksum = self.checksum());
        Outcome {
            positions: self.field.soldiers.iter().map(|soldier| xy(soldier.position)).collect(),
            targets: self.targets.clone(),
            touches: self.tasks.touches.clone(),
            tasks: self.tasks.count(),
            checksum,
        }
    }

    fn follow(&mut self, leader: &Outcome) {
        let Field { library, soldiers, .. } = &mut self.field;
        for ((soldier, &position), seat) in soldiers.iter_mut().zip(&leader.positions).zip(0..) {
            let own = std::mem::replace(&mut soldier.position, vec2(position));
            if own.distance(soldier.position) > SLOP {
                library.place(seat, soldier.position, soldier.leaf_radius());
            }
        }
    }
}
