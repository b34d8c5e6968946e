//! An RTS battle for a gate, at 16 ticks a second. The game says where each unit heads and whom it
//! shoots, and the `pathfinding` crate finds the way. The simulation does the rest: walking, walls,
//! crowds, sight, shots and blasts.

use std::collections::BTreeMap;

use hitlock::{
    Command, Decision, Error, Event, Faction, Fx, HitLists, Query, RangeFrom, Shape, SharedTask,
    Sim, Task, TaskId, Unit, UnitChange, UnitId, Vec2, World, fx, vec2,
};
use pathfinding::prelude::{Grid, bfs};

/// Blue is in lower case, and red in upper. Each letter is a unit, and `#` is a wall.
const MAP: [&str; 15] = [
    "###############################################",
    "#.a..rrrr..ss..........#..........SS..RRRR....#",
    "#....rrrr..ss..........#..........SS..RRRR....#",
    "#....rrrr..ss..........#....##....SS..RRRR....#",
    "#....rrrr..ss....##....#....##....SS..RRRR....#",
    "#.a..rrrr..ss....##....#....##....SS..RRRR..A.#",
    "#....rrrr..ss....##...............SS..RRRR....#",
    "#....rrrr..ss....##...............SS..RRRR....#",
    "#....rrrr..ss....##...............SS..RRRR....#",
    "#.a..rrrr..ss....##....#....##....SS..RRRR..A.#",
    "#....rrrr..ss....##....#....##....SS..RRRR....#",
    "#....rrrr..ss..........#....##....SS..RRRR....#",
    "#....rrrr..ss..........#..........SS..RRRR....#",
    "#.a..rrrr..ss..........#..........SS..RRRR....#",
    "###############################################",
];
/// Where each army marches while it sees no one.
const CAMPS: [Vec2; 2] = [vec2!(42.5, 7.5), vec2!(4.5, 7.5)];
const SIGHT: Fx = fx!(14);
/// Each unit decides what to do once in so many ticks, which is also its rate of fire.
const THINKING_TICKS: u64 = 12;

/// A column and a row of the map. Rows count down, and the world's y counts up.
type Tile = (usize, usize);

fn tiles() -> impl Iterator<Item = (Tile, char)> {
    let rows = MAP.into_iter().enumerate();
    rows.flat_map(|(y, row)| row.char_indices().map(move |(x, letter)| ((x, y), letter)))
}

fn tile(at: Vec2) -> Tile {
    (at.x.to_int() as usize, MAP.len() - 1 - at.y.to_int() as usize)
}

fn middle((x, y): Tile) -> Vec2 {
    Vec2::new(Fx::from_int(x as i32), Fx::from_int((MAP.len() - y) as i32)) + vec2!(0.5, -0.5)
}

#[derive(Clone)]
struct Soldier {
    body: Unit,
    health: u64,
    /// Per tick.
    speed: Fx,
    /// From its own edge to the target's.
    range: Fx,
    /// One for all of its kind, so that no shot is built or stored anew.
    shot: SharedTask,
}

/// The soldier of each letter of the map. A shot's user value is its damage.
fn roster() -> Result<BTreeMap<char, Soldier>, Error> {
    let bullet = Task::new(Query::overlap(Shape::point())).with_velocity(vec2!(2, 0));
    let shot = |range, damage| bullet.clone().with_max_hits(1).with_range(range).with_user(damage);
    let splash = Query::overlap(Shape::circle(fx!(1.25))?);
    let rifleman = Soldier {
        body: Unit::circle(fx!(0.375))?.with_mass(fx!(1)),
        health: 45,
        speed: fx!(0.14),
        range: fx!(5),
        shot: SharedTask::new(shot(fx!(6), 6)),
    };
    let swarmer = Soldier {
        health: 35,
        speed: fx!(0.18),
        range: fx!(0.1),
        shot: SharedTask::new(shot(fx!(1.1), 6)),
        ..rifleman.clone()
    };
    let artillery = Soldier {
        body: Unit::circle(fx!(0.5))?.with_mass(fx!(8)),
        health: 175,
        range: fx!(13),
        shot: SharedTask::new(shot(fx!(14), 10).with_burst(splash)),
        ..rifleman
    };
    Ok([('r', rifleman), ('s', swarmer), ('a', artillery)].into())
}

struct Battle {
    sim: Sim,
    /// The tiles that can be walked on.
    ground: Grid,
    /// The living.
    soldiers: BTreeMap<UnitId, Soldier>,
    enemies: HitLists,
}

impl Battle {
    fn new() -> Result<Self, Error> {
        let (mut world, mut soldiers, roster) = (World::new(), BTreeMap::new(), roster()?);
        for (id, wall) in (1000..).zip(Unit::walls_from_rows(Vec2::ZERO, fx!(1), &MAP)?) {
            world.insert(UnitId::new(id), wall)?;
        }
        for (tile, letter) in tiles() {
            let Some(soldier) = roster.get(&letter.to_ascii_lowercase()) else { continue };
            let side = Faction::new(letter.is_uppercase().into());
            let id = UnitId::new(soldiers.len() as u64);
            world.insert(id, soldier.body.clone().at(middle(tile)).with_faction(side))?;
            soldiers.insert(id, soldier.clone());
        }
        let ground = tiles().filter(|&(_, letter)| letter != '#').map(|(tile, _)| tile).collect();
        Ok(Self { sim: Sim::new(world), ground, soldiers, enemies: HitLists::new() })
    }

    /// Each unit shoots at an enemy in range, walks towards one in sight, or marches on the other camp.
    fn orders(&mut self) -> Result<Vec<Command>, Error> {
        let (world, tick, mut commands) = (self.sim.world(), self.sim.tick(), Vec::new());
        let thinks = |id: &UnitId| (tick + id.get()).is_multiple_of(THINKING_TICKS);
        let thinkers: Vec<UnitId> = self.soldiers.keys().copied().filter(thinks).collect();
        let look = Query::nearest(SIGHT).with_range_from(RangeFrom::Body);
        world.query_each(&look, &thinkers, &mut self.enemies)?;
        for (id, mut enemies) in thinkers.into_iter().zip(self.enemies.iter()) {
            let (Soldier { speed, range, shot, .. }, enemy) = (&self.soldiers[&id], enemies.next());
            let Some(unit) = world.unit(id) else { continue };
            let camp = CAMPS[usize::from(unit.faction().get())];
            let goal = enemy.and_then(|enemy| world.position(enemy.id())).unwrap_or(camp);
            if enemy.is_some_and(|enemy| enemy.distance() <= *range) {
                let shot = shot.clone().cast_by(id).aimed_at(goal);
                commands.push(Command::start_shared(TaskId::new(tick * 1000 + id.get()), shot));
                // Melee units keep their places. Shooters give way, or they would plug the gate.
                commands.push(match *range < fx!(1) {
                    true => Command::set(id, UnitChange::new().with_holds(true)),
                    false => Command::halt(id),
                });
            } else if self.sim.walk_order(id).is_none_or(|order| order.position() != goal) {
                let path = self.path(unit.position(), goal);
                commands.push(Command::walk_to(id, goal, *speed, &path));
            }
        }
        Ok(commands)
    }

    /// Tile by tile. The walker cuts the corners itself.
    fn path(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let tiles = bfs(&tile(from), |&at| self.ground.neighbours(at), |&at| at == tile(to));
        tiles.unwrap_or_default().into_iter().map(middle).collect()
    }

    fn tick(&mut self) -> Result<Vec<Event>, Error> {
        let (mut commands, mut events) = (self.orders()?, Vec::new());
        let fallen = self.sim.world().units().filter(|(_, unit)| !unit.is_alive());
        commands.extend(fallen.map(|(id, _)| Command::despawn(id)));
        self.sim.step_with(&commands, &mut events, |strike, _| {
            let soldier = self.soldiers.get_mut(&strike.unit()).expect("a wall is no one's target");
            soldier.health = soldier.health.saturating_sub(strike.task_user());
            if soldier.health > 0 { Decision::Accept } else { Decision::Kill }
        });
        self.soldiers.retain(|_, soldier| soldier.health > 0);
        Ok(events)
    }

    /// The living of each side.
    fn armies(&self) -> [usize; 2] {
        let units = || self.soldiers.keys().filter_map(|&id| self.sim.world().unit(id));
        [0, 1].map(|side| units().filter(|unit| unit.faction().get() == side).count())
    }

    fn draw(&self) {
        let bare = |cell| if cell == '#' { '#' } else { ' ' };
        let mut rows = MAP.map(|row| row.chars().map(bare).collect::<Vec<_>>());
        for unit in self.soldiers.keys().filter_map(|&id| self.sim.world().unit(id)) {
            let (x, y) = tile(unit.position());
            assert_ne!(rows[y][x], '#', "no crowd pushes a unit into a wall");
            rows[y][x] = ['b', 'R'][usize::from(unit.faction().get())];
        }
        let [blue, red] = self.armies();
        println!("tick {}: {blue} blue and {red} red", self.sim.tick());
        rows.iter().for_each(|row| println!("{}", String::from_iter(row)));
    }
}

fn main() -> Result<(), Error> {
    let (mut battle, mut hits, mut splashes) = (Battle::new()?, 0, 0);
    while !battle.armies().contains(&0) {
        assert!(battle.sim.tick() < 2000, "one side wins");
        for event in battle.tick()? {
            match event {
                Event::Hit(hit) if hit.is_burst() => splashes += 1,
                Event::Hit(_) => hits += 1,
                Event::Refused { error, .. } => return Err(error),
                _ => {}
            }
        }
        if battle.sim.tick().is_multiple_of(80) {
            battle.draw();
        }
    }
    battle.draw();
    println!("{hits} hits and {splashes} by splash; checksum {:016x}", battle.sim.checksum());
    assert!(hits > 0 && splashes > 0);
    Ok(())
}
