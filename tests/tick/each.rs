//! One query for many casters gives the hits of a loop.

use hitlock::{
    Angle, Error, Faction, Filter, Fx, Height, Hit, HitLists, Hits, Order, Query, RangeFrom,
    Settings, Shape, Tags, TargetRadius, Targets, Unit, UnitId, Vec2, World, fx, vec2,
};
use test_support::dice::{Dice, cases};

const WALL: Tags = Tags::bit(0);
const SOLDIER: Tags = Tags::bit(1);

fn assert_as_a_loop(world: &World, query: &Query, casters: &[UnitId], lists: &mut HitLists) {
    world.query_each(query, casters, lists).unwrap();
    assert_eq!(lists.iter().len(), casters.len());
    let mut hits = Hits::new();
    for (index, &caster) in casters.iter().enumerate() {
        world.query(&query.clone().cast_by(caster), &mut hits).unwrap();
        let together: Vec<Hit> = lists.get(index).collect();
        assert_eq!(together, Vec::from_iter(&hits), "caster {caster} of {query:?}");
    }
}

/// Armies among walls. On a lattice, much ties and grazes. `tile` is the size of all.
fn battle(dice: &mut Dice, tile: Fx, soldiers: u64) -> (World, Vec<UnitId>) {
    let tolerance = dice.pick(&[Fx::ZERO, Settings::new().tolerance(), tile * fx!(0.01)]);
    let mut world = World::with_settings(Settings::new().with_tolerance(tolerance)).unwrap();
    let (parts, side) =
        (dice.pick(&[1, 2, 10, 100_000]), dice.pick(&[1, 2, 6]) * soldiers.isqrt() as i64);
    let corner = if dice.one_in(3) { dice.vector(52) } else { Vec2::ZERO };
    let spot = |dice: &mut Dice| {
        let [x, y] =
            [(); 2].map(|()| Fx::from_ratio(dice.int(0, side * parts) as i32, parts as i32));
        corner + Vec2::new(x, y) * tile
    };
    let mixed = dice.one_in(2);
    let body = |dice: &mut Dice, shapes: &[Shape]| {
        let unit = Unit::new(if mixed { dice.pick(shapes) } else { shapes[0].clone() }).unwrap();
        let height =
            if dice.one_in(9) { Height::new(fx!(2), fx!(3)).unwrap() } else { Height::ANY };
        let facing = if mixed && dice.one_in(4) { dice.angle() } else { Angle::ZERO };
        let faction = Faction::new(dice.int(0, 2) as u8);
        unit.at(spot(dice))
            .with_facing(facing)
            .with_height(height)
            .with_faction(faction)
            .with_alive(!dice.one_in(20))
    };
    let (disc, rect) =
        (|r| Shape::circle(tile * r).unwrap(), |half| Shape::rect(half * tile).unwrap());
    let aside = Shape::capsule(vec2!(0.5, 0) * tile, vec2!(1, 0) * tile, tile * fx!(0.1)).unwrap();
    let men = [
        disc(fx!(0.375)),
        disc(fx!(0.5)),
        disc(fx!(0.9)),
        Shape::point(),
        rect(vec2!(0.4, 0.2)),
        aside.clone(),
    ];
    let walls =
        [rect(vec2!(0.5, 0.5)), rect(vec2!(0.5, 4)), rect(vec2!(30, 0)), disc(fx!(1)), aside];
    let ids: Vec<UnitId> = (0..soldiers).map(|id| (id * 7919 % 100_003).into()).collect();
    for &id in &ids {
        let tags = if dice.one_in(30) { SOLDIER | WALL } else { SOLDIER };
        world.insert(id, body(dice, &men).with_tags(tags)).unwrap();
    }
    for id in 0..soldiers / dice.pick(&[2, 6, 30]) {
        world.insert((200_000 + id).into(), body(dice, &walls).with_tags(WALL)).unwrap();
    }
    (world, ids)
}

fn query(dice: &mut Dice, tile: Fx) -> Query {
    let range = tile * dice.pick(&[fx!(0), fx!(1), fx!(5), fx!(9), fx!(200)]);
    let targets = [
        Targets::Enemies,
        Targets::Enemies,
        Targets::Allies,
        Targets::Others,
        Targets::All,
        Targets::Caster,
    ];
    let mut filter = Filter::new().with_targets(dice.pick(&targets));
    filter = filter.with_required_tags(dice.pick(&[SOLDIER, SOLDIER, Tags::NONE]));
    filter = filter.with_height(dice.pick(&[Height::ANY, Height::new(fx!(0), fx!(1)).unwrap()]));
    let sizes = [
        TargetRadius::Body,
        TargetRadius::Body,
        TargetRadius::Center,
        TargetRadius::AtLeast(tile * fx!(0.45)),
    ];
    let sight = dice.pick(&[WALL, WALL, Tags::NONE]);
    let query = match dice.int(0, 11) {
        0 => Query::overlap(Shape::circle(tile * fx!(3)).unwrap()).with_occluded_by(sight),
        1 => Query::ray(vec2!(5, 1) * tile).with_limit(3),
        2 => Query::nearest(range).with_limit(2).with_order(Order::Id),
        3 => Query::nearest(range).with_offset(vec2!(1, 0) * tile),
        4..=6 => Query::nearest(range).with_occluded_by(sight).with_range_from(RangeFrom::Body),
        _ => Query::nearest(range).with_occluded_by(sight),
    };
    query.with_filter(filter).with_target_radius(dice.pick(&sizes))
}

#[test]
fn it_gives_the_hits_of_a_loop() {
    cases(60, |dice| {
        let (tile, mut lists) = (dice.pick(&[fx!(1), fx!(1), fx!(0.1), fx!(64)]), HitLists::new());
        let (world, mut casters) = battle(dice, tile, 250);
        casters.push(casters[3]);
        for _ in 0..6 {
            assert_as_a_loop(&world, &query(dice, tile), &casters, &mut lists);
        }
    });
}

/// So many that threads share them, if there are any.
#[test]
fn so_it_does_for_a_large_army() {
    cases(2, |dice| {
        let (world, casters) = battle(dice, fx!(1), 3000);
        let aim = Query::nearest(fx!(9)).with_occluded_by(WALL);
        for query in
            [aim.with_filter(Filter::new().with_required_tags(SOLDIER)), Query::ray(vec2!(2, 1))]
        {
            assert_as_a_loop(&world, &query, &casters, &mut HitLists::new());
        }
    });
}

#[test]
fn a_missing_caster_or_a_bad_query_leaves_no_lists() {
    let (mut world, mut lists, ids) = (World::new(), HitLists::new(), [1, 2].map(UnitId::new));
    world.insert(ids[0], Unit::point()).unwrap();
    let own = Query::nearest(fx!(1)).with_filter(Filter::new().with_targets(Targets::All));
    world.query_each(&own, &ids[..1], &mut lists).unwrap();
    assert_eq!((lists.first(0).map(|hit| hit.id()), lists.first(1)), (Some(ids[0]), None));
    let missing = world.query_each(&own, &ids, &mut lists);
    assert!(matches!(missing, Err(Error::MissingCaster { id, .. }) if id == ids[1]));
    assert_eq!(lists.iter().len(), 0);
    assert!(world.query_each(&Query::nearest(fx!(-1)), &[], &mut lists).is_err());
}

/// Its centre can be so far away that the offset wraps in the 16 bits of a shared search.
#[test]
fn a_giant_is_the_nearest_from_any_distance() {
    let (casters, mut lists) = ([1, 2, 3, 4].map(UnitId::new), HitLists::new());
    for far in (0..20).flat_map(|bit| [1 << bit, -1 << bit]).map(Fx::from_int) {
        let mut world = World::new();
        for id in casters {
            world.insert(id, Unit::circle(fx!(0.5)).unwrap().at(vec2!(1, 1))).unwrap();
        }
        let small = Unit::circle(fx!(0.5)).unwrap().at(vec2!(1, 4));
        let giant = Unit::circle(far.abs()).unwrap().at(Vec2::new(far + fx!(1), fx!(2)));
        world.insert(UnitId::new(5), small.with_faction(Faction::new(1))).unwrap();
        world.insert(UnitId::new(6), giant.with_faction(Faction::new(2))).unwrap();
        assert_as_a_loop(&world, &Query::nearest(fx!(5)), &casters, &mut lists);
        assert_eq!(lists.first(0).map(|hit| hit.id()), Some(UnitId::new(6)));
    }
}

/// The lanes cannot tell the caster from one who stands almost on its centre.
#[test]
fn a_caster_is_no_rival_to_its_allies() {
    let units = [(1, fx!(1), fx!(4.5)), (2, fx!(0.01), fx!(4.7)), (3, fx!(1), fx!(3.35))];
    let query = Query::nearest(fx!(5)).with_filter(Filter::new().with_targets(Targets::Allies));
    for (cell_size, first) in [1, 2, 4, 8].into_iter().flat_map(|size| [(size, 0), (size, 1)]) {
        let settings = Settings::new().with_cell_size(cell_size.into());
        let (mut world, mut lists) = (World::with_settings(settings).unwrap(), HitLists::new());
        for &(id, radius, x) in units.iter().cycle().skip(first).take(3) {
            let unit = Unit::circle(radius).unwrap().at(Vec2::new(x, fx!(1)));
            world.insert(UnitId::new(id), unit).unwrap();
        }
        assert_as_a_loop(&world, &query, &[UnitId::new(1); 4], &mut lists);
        assert_eq!(lists.first(0).map(|hit| hit.id()), Some(UnitId::new(3)));
    }
}

/// The lanes round centres and radii, and their roots are rougher still.
#[test]
fn edges_that_almost_tie_keep_their_order() {
    cases(1000, |dice| {
        let settings = Settings::new().with_cell_size(dice.pick(&[fx!(1), fx!(4), fx!(16)]));
        let (mut world, casters) =
            (World::with_settings(settings).unwrap(), [1, 2, 3, 4].map(UnitId::new));
        // The roots are roughest near the end of what a zone of the smallest cells can list.
        let least = dice.pick(&[-300, 4800]);
        let (origin, gap) = (dice.vector(36), Fx::from_ratio(dice.int(least, 5200) as i32, 1000));
        for id in casters {
            world.insert(id, Unit::circle(fx!(0.5)).unwrap().at(origin)).unwrap();
        }
        let spread = 1 << dice.pick(&[1, 12, 21, 23, 25]);
        for id in 5..8 {
            let radius = dice.pick(&[fx!(0.375), fx!(0.5), fx!(0.9)]);
            let apart = gap + radius + Fx::from_bits(dice.int(-spread, spread));
            let place = origin + Vec2::new(apart, Fx::ZERO).rotate(dice.angle());
            let enemy = Unit::circle(radius).unwrap().with_faction(Faction::new(1));
            world.insert(UnitId::new(id), enemy.at(place)).unwrap();
        }
        assert_as_a_loop(&world, &Query::nearest(fx!(5.25)), &casters, &mut HitLists::new());
    });
}
