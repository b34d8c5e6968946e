//! The funnels that `hitlock run` prints: the library's numbers, for work that follows the job.

use hitlock::debug::tools::Funnels;
use hitlock::{
    Faction, Filter, Funnel, Fx, Height, Hits, Query, Shape, Unit, UnitId, Vec2, World, fx,
};
use test_support::random::Dice;

fn numbers(funnel: Funnel) -> [usize; 4] {
    [funnel.scene(), funnel.broad(), funnel.filtered(), funnel.hit()]
}

fn assert_agrees(world: &World, funnels: &mut Funnels<'_>, query: &Query) {
    let (mut own, mut traced) = (Hits::new(), Hits::new());
    let expected = world.query_traced(query, &mut traced).map(numbers);
    assert_eq!(funnels.query(query, &mut own).map(numbers), expected, "{query:?}");
    assert!(expected.is_err() || own == traced);
}

#[test]
fn they_are_those_of_query_traced() {
    for seed in 0..36 {
        let mut dice = Dice::new(seed);
        let mut sim = dice.empty_sim();
        (1..=20).for_each(|tick| sim.step(&dice.commands(tick), &mut Vec::new()));
        // Many more of each kind, so that trees have branches.
        let mut world = sim.world().clone();
        let models = sim.world().units().flat_map(|(_, unit)| vec![unit; 12]);
        for (id, unit) in (100..).zip(models) {
            let place = test_support::dice::in_range(dice.place());
            world.insert(UnitId::new(id), unit.at(place)).unwrap();
        }
        let mut funnels = Funnels::new(&world);
        (0..60).for_each(|_| assert_agrees(&world, &mut funnels, &dice.query()));
    }
}

/// A square of units of two factions, one apart.
fn field(side: i32, height: impl Fn(i32) -> Height) -> World {
    let mut world = World::new();
    for id in 0..side * side {
        let unit =
            Unit::circle(fx!(0.3)).unwrap().at(Vec2::new((id % side).into(), (id / side).into()));
        let unit = unit.with_faction(Faction::new((id % 2) as u8)).with_height(height(id));
        world.insert(UnitId::new(id as u64), unit).unwrap();
    }
    world
}

fn work(world: &World, query: impl Fn(UnitId) -> Query) -> usize {
    let mut funnels = Funnels::new(world);
    for id in (0..100).map(|step| UnitId::new(step * world.len() as u64 / 100 + step % 7)) {
        funnels.query(&query(id), &mut Hits::new()).unwrap();
    }
    let work = funnels.work;
    assert_agrees(world, &mut funnels, &query(UnitId::new(5)));
    work
}

#[test]
fn a_query_across_the_map_costs_the_same_among_any_number_of_units() {
    let filter = |id: UnitId| Filter::new().with_excluded_units([UnitId::new(id.get() + 1)]);
    let nearest = |id| Query::nearest(fx!(9999)).cast_by(id).with_filter(filter(id));
    let [few, many] = [25, 200].map(|side| work(&field(side, |_| Height::ANY), nearest));
    // The root of each faction's tree.
    assert_eq!([few, many], [200, 200]);
}

#[test]
fn one_across_a_part_of_it_costs_about_its_border() {
    let [few, many] = [25, 200].map(|side| {
        let blast = Query::overlap(Shape::circle(Fx::from(side) / fx!(3)).unwrap()).with_limit(1);
        work(&field(side, |_| Height::ANY), |id| blast.clone().cast_by(id))
    });
    // 64 times the units, and 8 times the border.
    assert!(many < 12 * few, "{few} and {many}");
}

#[test]
fn units_that_all_differ_cost_a_small_query_nothing() {
    let world = field(50, |id| Height::new(id.into(), id.into()).unwrap());
    assert!(work(&world, |id| Query::nearest(fx!(1)).cast_by(id)) <= 900);
}
