//! What holds of any crowd, on random scenes with orders of every kind.

use hitlock::{
    Command, Event, Faction, Fx, Shape, Sim, Stops, Tags, Unit, UnitChange, UnitId, Vec2, World,
    fx, narrow, vec2,
};
use test_support::crowd::check_motions;
use test_support::dice::{Dice, cases, in_range, vector};

use crate::field::{distance, float, id, xy};

const CART: Tags = Tags::bit(0);

#[derive(Clone)]
enum Order {
    Walk(Vec2, Fx, Vec2),
    Velocity(Vec2),
    Move(Vec2),
    Knock(Vec2),
    Hold,
    Halt,
}

/// Units that start apart, on a lattice with walls in some of its places.
struct Scene {
    units: Vec<Unit>,
    /// For each tick.
    orders: Vec<Vec<(usize, Order)>>,
}

/// A way to look at a scene.
#[derive(Clone, Copy)]
struct View {
    is_turned: bool,
    is_renumbered: bool,
}

const PLAIN: View = View { is_turned: false, is_renumbered: false };

impl Scene {
    /// A tile is 2^`scale` ULP wide, and speeds are up to 2^`speed`.
    fn new(dice: &mut Dice, scale: i64, speed: i64, has_carts: bool) -> Self {
        let (side, tile) = (dice.int(2, 6), 1 << scale);
        let unit = |place: i64| {
            let at = vector((place % side - side / 2) * tile, (place / side - side / 2) * tile);
            let half = Fx::from_bits(tile / 20 * dice.pick(&[10, 10, 9, 9, 5, 2]));
            if dice.one_in(7) {
                return Unit::new(Shape::rect(Vec2::new(half, half)).unwrap())
                    .unwrap()
                    .at(at)
                    .with_wall(Stops::ALL);
            }
            let unit = Unit::circle(half)
                .unwrap()
                .at(at)
                .with_faction(Faction::new(dice.pick(&[0, 0, 0, 1, 2])));
            if has_carts && dice.one_in(2) {
                let shape = Shape::rect(Vec2::new(half, half / 2)).unwrap();
                let cart =
                    unit.with_shape(dice.pick(&[shape, Shape::circle(half).unwrap()])).unwrap();
                return cart.with_tags(CART).with_blocked_by(CART);
            }
            unit.with_mass(dice.pick(&[
                fx!(1),
                fx!(1),
                fx!(3),
                fx!(1000),
                Fx::from_bits(1),
                Fx::LIMIT,
            ]))
        };
        let units: Vec<_> = (0..side * side).map(unit).collect();
        let mut order = |index: usize| {
            let (point, motion) = (dice.vector(scale + 1), dice.vector(speed));
            let order = match dice.int(0, 39) {
                0..=3 => Order::Walk(point, dice.size(speed), dice.vector(scale + 1)),
                4..=5 => Order::Velocity(motion),
                6 => Order::Move(motion),
                7 => Order::Knock(motion),
                8 => dice.pick(&[Order::Hold, Order::Halt]),
                _ => return None,
            };
            (units[index].wall() == Stops::NONE).then_some((index, order))
        };
        let orders = (0..25).map(|_| (0..units.len()).filter_map(&mut order).collect()).collect();
        Self { units, orders }
    }

    fn id(&self, view: View, index: usize) -> UnitId {
        id(if view.is_renumbered { 7 * (self.units.len() - index) } else { index })
    }

    /// Shows `watch` the simulation and its commands before each step, and gives all positions.
    fn play(&self, view: View, mut watch: impl FnMut(&Sim, &[Command])) -> Vec<Vec<Vec2>> {
        let seen = |vector: Vec2| if view.is_turned { -vector } else { vector };
        let (mut world, mut indexes) = (World::new(), Vec::from_iter(0..self.units.len()));
        indexes.sort_by_key(|&index| self.id(view, index));
        for index in indexes {
            let unit = self.units[index].clone();
            world.insert(self.id(view, index), unit.clone().at(seen(unit.position()))).unwrap();
        }
        let (mut sim, mut events) = (Sim::new(world), Vec::new());
        let step = |orders: &Vec<(usize, Order)>| {
            let command = |(index, order): &(usize, Order)| {
                let id = self.id(view, *index);
                let by = |motion| in_range(sim.world().position(id).unwrap() + seen(motion));
                match *order {
                    Order::Walk(goal, speed, via) => {
                        Command::walk_to(id, seen(goal), speed, &[seen(via)])
                    }
                    Order::Velocity(motion) => {
                        Command::set(id, UnitChange::new().with_velocity(seen(motion)))
                    }
                    Order::Move(motion) => Command::move_to(id, by(motion)),
                    Order::Knock(motion) => Command::knock_back_to(id, by(motion)),
                    Order::Hold => Command::set(
                        id,
                        UnitChange::new().with_holds(true).with_velocity(Vec2::ZERO),
                    ),
                    Order::Halt => Command::halt(id),
                }
            };
            let commands: Vec<_> = orders.iter().map(command).collect();
            watch(&sim, &commands);
            sim.step(&commands, &mut events);
            assert!(!events.iter().any(|event| matches!(event, Event::Refused { .. })));
            (0..self.units.len())
                .map(|index| seen(sim.world().position(self.id(view, index)).unwrap()))
                .collect()
        };
        self.orders.iter().map(step).collect()
    }
}

fn any_scene(dice: &mut Dice, has_carts: bool) -> Scene {
    let scale = dice.pick(&[32, 32, 32, 28, 38, 52]);
    let speed = scale + dice.pick(&[-6, -3, -3, -1, 1, 4]);
    Scene::new(dice, scale, speed, has_carts)
}

/// The gap of two bodies at some eighths of a tick, in ULP.
fn gap(a: &Unit, b: &Unit, eighths: i32) -> i64 {
    let pose = |unit: &Unit| {
        unit.clone().at(unit.position() + unit.velocity() * Fx::from_ratio(eighths, 8)).pose()
    };
    let (shape, body) = (a.shape().place(pose(a)).unwrap(), b.shape().place_body(pose(b)).unwrap());
    narrow::separation(&shape, &body).unwrap().gap().to_bits()
}

#[test]
fn walls_win_and_no_two_sink_into_each_other() {
    cases(150, |dice| {
        any_scene(dice, false).play(PLAIN, |sim, commands| {
            let preview = sim.preview(commands);
            check_motions(preview.world());
            let (walls, units): (Vec<_>, Vec<_>) = preview
                .world()
                .units()
                .map(|(_, unit)| unit)
                .partition(|unit| unit.wall() != Stops::NONE);
            for (wall, unit) in
                walls.iter().flat_map(|wall| units.iter().map(move |unit| (wall, unit)))
            {
                assert!(gap(unit, wall, 8) >= -(1 << 21));
            }
        });
    });
}

#[test]
fn those_who_start_apart_never_end_in_a_pile() {
    cases(300, |dice| {
        let scene = any_scene(dice, false);
        let radius =
            |unit: &Unit| float(unit.shape().place(Default::default()).unwrap().bounds().max().x);
        let members = Vec::from_iter(
            scene
                .units
                .iter()
                .enumerate()
                .filter(|it| it.1.mass() > Fx::ZERO)
                .map(|(index, unit)| (index, radius(unit), unit.faction())),
        );
        for positions in scene.play(PLAIN, |_, _| ()) {
            for (count, a) in members.iter().enumerate() {
                for b in &members[..count] {
                    let depth = a.1 + b.1 - distance(xy(positions[a.0]), xy(positions[b.0]));
                    let most = if a.2 == b.2 { 0.4 * a.1.min(b.1) } else { 1e-6 * (a.1 + b.1) };
                    assert!(depth <= most, "{} and {} overlap by {depth}", a.0, b.0);
                }
            }
        }
    });
}

#[test]
fn bodies_that_block_each_other_never_overlap_or_swap() {
    cases(80, |dice| {
        any_scene(dice, true).play(PLAIN, |sim, commands| {
            let preview = sim.preview(commands);
            let carts =
                Vec::from_iter(preview.world().units().filter(|(_, unit)| unit.tags() == CART));
            for (count, (id, a)) in
                carts.iter().enumerate().filter(|it| it.1.1.velocity() != Vec2::ZERO)
            {
                for (other, b) in carts[..count].iter().filter(|it| it.1.velocity() != Vec2::ZERO) {
                    let least = (1..=8).map(|eighths| gap(a, b, eighths)).min().unwrap();
                    let size =
                        a.shape().place(Default::default()).unwrap().bounds().max().x.to_bits();
                    assert!(least >= -(1 << 21) - (size >> 12), "{id} and {other}: {least}");
                }
            }
        });
    });
}

#[test]
fn no_unit_moves_an_enemy_or_a_holder() {
    cases(100, |dice| {
        let mut scene = any_scene(dice, false);
        let last = scene.units.len() - 1;
        for (index, unit) in scene.units.iter_mut().enumerate().filter(|it| it.1.mass() > Fx::ZERO)
        {
            match index {
                0 => *unit = unit.clone().with_faction(Faction::new(9)),
                _ if index == last / 2 => *unit = unit.clone().with_holds(true),
                _ => {}
            }
        }
        scene
            .orders
            .iter_mut()
            .for_each(|orders| orders.retain(|it| it.0 != 0 && it.0 != last / 2));
        for positions in scene.play(PLAIN, |_, _| ()) {
            assert!(
                [0, last / 2]
                    .iter()
                    .all(|&index| positions[index] == scene.units[index].position())
            );
        }
    });
}

#[test]
fn pushes_take_no_unit_far_past_the_speed_of_those_who_push() {
    cases(100, |dice| {
        let scene = any_scene(dice, false);
        scene.play(PLAIN, |sim, commands| {
            let (preview, length) =
                (sim.preview(commands), |vector| distance(xy(vector), [0.0; 2]));
            let wish = |(id, _)| length(preview.course(id).unwrap().wish());
            if sim.tick() % 8 == 3 {
                let pace = 1.1 * preview.world().units().map(wish).fold(0.0, f64::max);
                for (id, unit) in preview.world().units() {
                    let parting = 0.3
                        * float(unit.shape().place(Default::default()).unwrap().bounds().max().x);
                    assert!(length(unit.velocity()) <= pace.max(parting) * 1.000001 + 1e-8, "{id}");
                }
            }
        });
    });
}

#[test]
fn a_slow_walker_pushes_slowly() {
    let mut world = World::new();
    for k in 0..10 {
        let at = vec2!(0.9, 0.05) * Fx::from_int(k);
        world
            .insert(id(k as usize), Unit::circle(fx!(0.45)).unwrap().at(at).with_mass(fx!(1)))
            .unwrap();
    }
    let mut sim = Sim::new(world);
    let mut commands = vec![Command::walk_to(id(0), vec2!(20, 0), fx!(0.01), &[])];
    for _ in 0..300 {
        let preview = sim.preview(&commands);
        let fastest =
            preview.world().units().map(|(_, unit)| unit.velocity().length()).max().unwrap();
        // Those far down the line part by themselves, by the 1.5% that they put up with on each side.
        assert!(fastest <= fx!(0.027), "{fastest} in tick {}", sim.tick());
        sim.step(&std::mem::take(&mut commands), &mut Vec::new());
    }
    assert!(sim.world().position(id(0)).unwrap().x > fx!(2));
}

#[test]
fn neither_ids_nor_a_half_turn_change_a_bit() {
    cases(150, |dice| {
        let has_carts = dice.one_in(2);
        let scene = any_scene(dice, has_carts);
        let plain = scene.play(PLAIN, |_, _| ());
        for view in [View { is_turned: true, ..PLAIN }, View { is_renumbered: true, ..PLAIN }] {
            let other = scene.play(view, |_, _| ());
            assert_eq!(
                plain.iter().zip(&other).position(|(a, b)| a != b),
                None,
                "{}",
                view.is_turned
            );
        }
    });
}

#[test]
fn what_stands_comes_to_rest() {
    cases(60, |dice| {
        let mut scene = any_scene(dice, false);
        let squeeze = dice.pick(&[1, 2, 5]);
        for unit in scene.units.iter_mut().filter(|unit| unit.mass() > Fx::ZERO) {
            *unit = unit
                .clone()
                .at(Vec2::new(unit.position().x / squeeze, unit.position().y / squeeze));
        }
        scene.orders.push((0..scene.units.len()).map(|index| (index, Order::Halt)).collect());
        scene.orders.resize(400, Vec::new());
        let positions = scene.play(PLAIN, |_, _| ());
        assert!(positions[380..].iter().all(|now| *now == positions[399]));
    });
}

/// Enough units for threads to share, with a pile, a giant and a knockback.
#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_bit() {
    let checksum = |threads: usize| {
        let mut commands = Vec::new();
        for k in 0..3000 {
            let at = if k < 30 {
                vec2!(-9, 0)
            } else {
                Vec2::new(Fx::from_int(k % 60), Fx::from_int(k / 60))
            };
            let unit = Unit::circle(if k == 99 { fx!(6) } else { fx!(0.45) })
                .unwrap()
                .at(at)
                .with_mass(fx!(1));
            commands.push(Command::spawn(
                id(k as usize),
                unit.with_faction(Faction::new((k / 1500) as u8)),
            ));
            commands.extend(
                (k % 3 == 0)
                    .then(|| Command::walk_to(id(k as usize), vec2!(30, 25), fx!(0.125), &[])),
            );
        }
        commands.push(Command::knock_back_to(id(500), vec2!(25, 12)));
        let mut sim = Sim::new(World::new());
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            (0..24).for_each(|_| sim.step(&std::mem::take(&mut commands), &mut Vec::new()));
        });
        sim.checksum()
    };
    assert_eq!(checksum(1), checksum(3));
}
