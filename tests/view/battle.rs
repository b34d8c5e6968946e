//! The README's animation: a small game is played and recorded, and the command draws its replay.
//! After a change that is meant, `HITLOCK_REDRAW=1` writes the picture again.

use std::collections::BTreeMap;
use std::{env, fs};

use hitlock::replay::{Options, Recorder};
use hitlock::scene::Scene;
use hitlock::{
    Command, Decision, Faction, Fx, Hits, Query, Sim, Step, Task, TaskId, Unit, UnitId, Vec2, fx,
    vec2,
};

use crate::Folder;

/// A river with two fords and some ruins, and the abilities, whose `user` is their damage.
const FIELD: &str = r#"
bounds = [[-19, -8.5], [19, 8.5]]
unit = [
  { id = 100, position = [0, 0], wall = ["units"], shape = { kind = "box", half_extents = [1, 2] } },
  { id = 101, position = [0, 7.75], wall = ["units"], shape = { kind = "box", half_extents = [1, 1.25] } },
  { id = 102, position = [0, -7.75], wall = ["units"], shape = { kind = "box", half_extents = [1, 1.25] } },
  { id = 103, position = [-6, 0.2], facing = 15, wall = true, shape = { kind = "box", half_extents = [0.4, 1.3] } },
  { id = 104, position = [5.5, -0.4], facing = -20, wall = true, shape = { kind = "box", half_extents = [0.4, 1.3] } },
  { id = 105, position = [-9, 7], wall = true, radius = 0.9 },
  { id = 106, position = [9.5, -7], wall = true, radius = 0.9 },
]
task = [
  { user = 5, shape = { kind = "sector", radius = 1.3, arc = 120 } },
  { user = 5, shape = { kind = "capsule", from = [-0.5, 0], to = [0, 0], radius = 0.02 }, velocity = [0.6, 0], range = 12, max_hits = 1 },
  { user = 6, shape = { kind = "circle", radius = 0.2 }, velocity = [0.35, 0], range = 12, max_hits = 1, burst = { shape = { kind = "circle", radius = 1.7 } } },
]"#;
const TICKS: u64 = 270;
/// Of swordsmen, archers and mages: the reach, and the ticks between two attacks.
const KINDS: [(Fx, u64); 3] = [(fx!(1.5), 36), (fx!(10), 54), (fx!(9), 72)];
const THINK_TICKS: u64 = 18;

fn kind_of(id: u64) -> usize {
    match id % 30 {
        0..21 => 0,
        21..28 => 1,
        _ => 2,
    }
}

/// Thirty a side, in ranks of seven.
fn soldier(id: u64) -> Unit {
    let (side, rank, file) = ((id / 30) as u8, (id % 30 / 7) as i32, (id % 30 % 7) as i32);
    let file = if rank == 4 { 1 + 4 * file } else { file };
    let place = Vec2::new(fx!(11.5) + fx!(1.4) * Fx::from(rank), fx!(1.5) * Fx::from(file - 3));
    let unit =
        Unit::circle([fx!(0.42), fx!(0.32), fx!(0.52)][kind_of(id)]).unwrap().with_mass(fx!(1));
    unit.with_faction(Faction::new(side)).at(if side == 0 { -place } else { place + vec2!(0, 0.9) })
}

/// It attacks the nearest enemy that it sees, or else walks there, over a ford if need be.
fn think(sim: &Sim, id: UnitId, abilities: &[Task], ready: &mut u64) -> Vec<Command> {
    let (world, mut hits) = (sim.world(), Hits::new());
    world.query(&Query::nearest(fx!(50)).cast_by(id), &mut hits).unwrap();
    let (own, kind) = (world.position(id).unwrap(), kind_of(id.get()));
    let prey = hits.ids().next().and_then(|prey| world.position(prey));
    let goal = prey.unwrap_or(Vec2::new(-own.x, own.y));
    if prey.is_none() || (goal - own).length() > KINDS[kind].0 {
        let ford = Vec2::new(fx!(0), if own.y > fx!(0) { fx!(4.2) } else { fx!(-4.2) });
        let via = Vec::from_iter((own.x * goal.x < fx!(-1)).then_some(ford));
        return vec![Command::walk_to(id, goal, fx!(0.13), &via)];
    }
    if sim.tick() < *ready {
        return vec![Command::halt(id)];
    }
    *ready = sim.tick() + KINDS[kind].1;
    let query = abilities[kind].query().clone().cast_by(id).aimed_at(goal);
    let attack = abilities[kind].clone().with_query(query);
    vec![Command::halt(id), Command::start(TaskId::new(100 * sim.tick() + id.get()), attack)]
}

/// Gives the replay, and how many fell.
fn fight() -> (Vec<u8>, usize) {
    let scene = Scene::parse(FIELD).unwrap();
    let abilities: Vec<_> = scene.tasks().map(|(_, entry)| entry.task().clone()).collect();
    let mut world = scene.world().clone();
    (0..60).for_each(|id| world.insert(UnitId::new(id), soldier(id)).unwrap());
    let mut health: BTreeMap<_, _> = (0..60).map(|id| (UnitId::new(id), 32_u64)).collect();
    let (mut sim, mut ready) = (Sim::new(world), [0; 60]);
    let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
    for tick in 0..TICKS {
        let thinks =
            |id: &UnitId| health[id] > 0 && (id.get() * 7 + tick).is_multiple_of(THINK_TICKS);
        let commands: Vec<_> = (0..60)
            .map(UnitId::new)
            .filter(thinks)
            .flat_map(|id| think(&sim, id, &abilities, &mut ready[id.get() as usize]))
            .collect();
        let mut wound = |context: &mut hitlock::Context<'_>| {
            let Some(left) = health.get_mut(&context.strike().unit()) else {
                return Decision::Accept;
            };
            *left = left.saturating_sub(context.strike().task_user());
            if *left == 0 { Decision::Kill } else { Decision::Accept }
        };
        recorder
            .run(&mut sim, Step::new(&commands).with_handler(&mut wound), &mut Vec::new())
            .unwrap();
    }
    (recorder.finish().unwrap(), health.values().filter(|&&left| left == 0).count())
}

#[test]
fn the_readmes_battle_is_what_the_engine_plays_today() {
    let (folder, (replay, fallen)) = (Folder::new(), fight());
    fs::write(folder.path("battle.hlr"), replay).unwrap();
    let svg = folder.passes(&["view", "battle.hlr", "--svg", "-", "--animate", "24"]);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/pictures/battle.svg");
    if env::var_os("HITLOCK_REDRAW").is_some() {
        fs::write(path, &svg).unwrap();
    }
    assert!(fallen >= 20 && svg.len() < 150_000, "{fallen} fell, in {} bytes", svg.len());
    assert!(fs::read_to_string(path).unwrap() == svg, "run this test with HITLOCK_REDRAW=1");
}
