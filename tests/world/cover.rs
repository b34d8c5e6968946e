//! Sight and cover against plain geometry in floats, on random maps and on typed ones.

use std::cell::Cell;

use hitlock::{
    Angle, Faction, Filter, Fx, Height, HitLists, Hits, Outline, Query, Reason, Shape, Stops, Tags,
    TargetRadius, Unit, UnitId, Vec2, World, fx, vec2,
};

use crate::dice::{Dice, cases};

type Point = [f64; 2];

/// The oracle does not judge a line that passes a wall's outline more closely.
const DOUBT: f64 = 0.01;

fn float(vector: Vec2) -> Point {
    [vector.x.to_f64(), vector.y.to_f64()]
}

fn cross(origin: Point, a: Point, b: Point) -> f64 {
    (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// A body as a polygon, with a corner for every degree of its arcs.
fn outline(unit: &Unit) -> Vec<Point> {
    let body = unit.shape().place_body(unit.pose()).unwrap();
    let Outline::Rounded { points, radius, .. } = body.outline() else { panic!("not a body") };
    let corners = Vec::from_iter(points.iter().map(|&point| float(point + unit.position())));
    let farthest = |degrees: u32| {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        let along = |corner: &&Point| corner[0] * cosine + corner[1] * sine;
        let [x, y] = corners.iter().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap();
        [x + radius.to_f64() * cosine, y + radius.to_f64() * sine]
    };
    if radius == Fx::ZERO { corners.clone() } else { (0..360).map(farthest).collect() }
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Whether a segment meets a polygon whose edges have each moved out by so much.
fn meets(polygon: &[Point], by: f64, from: Point, to: Point) -> bool {
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    for (a, b) in edges(polygon) {
        let [start, end] = [from, to].map(|point| cross(a, b, point) / distance(a, b) + by);
        match (start < 0.0, end < 0.0) {
            (true, true) => return false,
            (true, false) => first = first.max(start / (start - end)),
            (false, true) => last = last.min(start / (start - end)),
            (false, false) => (),
        }
    }
    first <= last
}

/// `None` if it is in doubt whether any of the lines is clear.
fn any_is_clear(walls: &[Vec<Point>], from: Point, ends: &[Point]) -> Option<bool> {
    let is_met = |by: f64, to: &Point| walls.iter().any(|wall| meets(wall, by, from, *to));
    let is_clear = ends.iter().any(|to| !is_met(DOUBT, to));
    (is_clear || ends.iter().all(|to| is_met(-DOUBT, to))).then_some(is_clear)
}

/// Walks the line in small steps. Smoke hides if the line goes into any from the open.
fn is_in_sight(rocks: &[Vec<Point>], smoke: &[Vec<Point>], from: Point, to: Point) -> Option<bool> {
    let at = |step: i32| {
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 2000.0)
    };
    let smoke = Vec::from_iter(smoke.iter().filter(|cloud| meets(cloud, DOUBT, from, to)));
    let enters = |by: f64| {
        let is_in = |step| smoke.iter().any(|cloud| meets(cloud, by, at(step), at(step)));
        (0..=2000).skip_while(|&step| is_in(step)).any(is_in)
    };
    match (enters(DOUBT), enters(-DOUBT)) {
        (true, true) => Some(false),
        (false, false) => any_is_clear(rocks, from, &[to]),
        _ => None,
    }
}

/// A body's centre, its nearest point and its two edges.
fn samples(unit: &Unit, from: Point) -> [Point; 4] {
    let body = outline(unit);
    let foot = |(a, b): (Point, Point)| {
        let along = ((from[0] - a[0]) * (b[0] - a[0]) + (from[1] - a[1]) * (b[1] - a[1]))
            / distance(a, b).powi(2);
        [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * along.clamp(0.0, 1.0))
    };
    let nearest =
        edges(&body).map(foot).min_by(|a, b| distance(from, *a).total_cmp(&distance(from, *b)));
    let turn = |a: &&Point, b: &&Point| cross(from, **a, **b).total_cmp(&0.0);
    [
        float(unit.position()),
        nearest.unwrap(),
        *body.iter().min_by(turn).unwrap(),
        *body.iter().max_by(turn).unwrap(),
    ]
}

/// Tenths, as people type them, or any numbers.
fn number(dice: &mut Dice, is_typed: bool, tenths: [i64; 2]) -> Fx {
    let typed = Fx::from_ratio(dice.int(tenths[0], tenths[1]) as _, 10);
    if is_typed { typed } else { typed + Fx::from_bits(dice.int(0, 1 << 28)) }
}

fn body(dice: &mut Dice, is_typed: bool, most: i64) -> Unit {
    let size = Vec2::new(number(dice, is_typed, [2, most]), number(dice, is_typed, [2, 9]));
    let shape = match dice.int(0, 3) {
        0 => Shape::circle(size.y),
        1 => Shape::capsule(-Vec2::X * size.x, Vec2::X * size.x, size.y),
        _ => Shape::rect(size),
    };
    let at = Vec2::new(number(dice, is_typed, [-90, 90]), number(dice, is_typed, [-90, 90]));
    Unit::new(shape.unwrap()).unwrap().at(at).with_facing(if is_typed {
        Angle::ZERO
    } else {
        dice.angle()
    })
}

#[test]
fn areas_and_sight_agree_with_the_lines_that_the_docs_name() {
    // Seen whole, seen in part, hidden, in doubt.
    let counts = [(); 4].map(|()| Cell::new(0));
    cases(120, |dice| {
        let (is_typed, mut world) = (dice.one_in(2), World::new());
        let stops =
            [Stops::ALL, Stops::ALL, Stops::SHOTS, Stops::SIGHT, Stops::SIGHT, Stops::UNITS];
        let walls =
            Vec::from_iter((0..6).map(|_| body(dice, is_typed, 30).with_wall(dice.pick(&stops))));
        let units = Vec::from_iter((0..12).map(|_| body(dice, is_typed, 15)));
        (0..)
            .zip(units.iter().chain(&walls))
            .for_each(|(id, unit)| world.insert(UnitId::new(id), unit.clone()).unwrap());
        let origin = body(dice, is_typed, 9).position();
        let stopping = |is_wanted: &dyn Fn(Stops) -> bool| {
            Vec::from_iter(walls.iter().filter(|wall| is_wanted(wall.wall())).map(outline))
        };
        let (from, shots) = (float(origin), stopping(&|stops| stops.intersects(Stops::SHOTS)));
        let [rocks, smoke] =
            [Stops::ALL, Stops::SIGHT].map(|kind| stopping(&|stops| stops == kind));
        let blast = Query::overlap(Shape::circle(fx!(99)).unwrap()).at(origin);
        let by_centre = blast.clone().with_target_radius(TargetRadius::Center);
        let nearest = Query::nearest(fx!(99)).at(origin).with_limit(99);
        for (id, unit) in
            (0..).zip(&units).filter(|(_, unit)| !meets(&outline(unit), DOUBT, from, from))
        {
            let ends = samples(unit, from);
            let [whole, centre] = [4, 1].map(|count| any_is_clear(&shots, from, &ends[..count]));
            for (query, expected) in [
                (&blast, whole),
                (&by_centre, centre),
                (&nearest, is_in_sight(&rocks, &smoke, from, ends[0])),
            ] {
                let (mut hits, verdict) =
                    (Hits::new(), world.explain(query, UnitId::new(id)).unwrap());
                world.query(query, &mut hits).unwrap();
                assert_eq!(hits.ids().any(|hit| hit.get() == id), verdict.is_hit());
                assert_eq!(
                    verdict.is_hit(),
                    expected.unwrap_or(verdict.is_hit()),
                    "{query:?} on {unit:?}"
                );
                assert_eq!(
                    verdict.blocker().is_some_and(|wall| wall.get() >= 12),
                    !verdict.is_hit()
                );
            }
            let kind = match (whole, centre) {
                (Some(true), Some(true)) => 0,
                (Some(true), _) => 1,
                (Some(false), _) => 2,
                (None, _) => 3,
            };
            counts[kind].set(counts[kind].get() + 1);
        }
    });
    let [whole, part, hidden, doubted] = counts.map(Cell::into_inner);
    assert!(
        whole > 400 && part > 60 && hidden > 200 && doubted < 40,
        "{whole}, {part}, {hidden}, {doubted}"
    );
}

fn found(world: &World, query: &Query) -> Vec<u64> {
    crate::brute::ask(world, query).iter().map(|row| row.0.get()).collect()
}

#[test]
fn a_wall_without_a_faction_is_found_only_on_request_and_the_last_faction_is_not_mistaken_for_it() {
    let (mut world, tile) = (World::new(), Unit::new(Shape::rect(vec2!(1, 1)).unwrap()).unwrap());
    let last = Faction::new(63);
    for (id, unit) in (1..).zip([
        tile.clone().with_wall(Stops::UNITS),
        Unit::point().with_wall(Stops::NONE),
        tile.with_faction(last),
        Unit::point().with_faction(last),
    ]) {
        world.insert(UnitId::new(id), unit).unwrap();
    }
    let area = |filter| Query::overlap(Shape::circle(fx!(3)).unwrap()).with_filter(filter);
    assert_eq!(found(&world, &area(Filter::new())), [3, 4]);
    assert_eq!(found(&world, &area(Filter::new().with_include_walls(true))), [1, 2, 3, 4]);
    assert_eq!(found(&world, &area(Filter::enemies_of(last).with_include_walls(true))), [1, 2]);
    assert_eq!(found(&world, &area(Filter::new()).cast_by(UnitId::new(1))), [3, 4]);
    let verdict = world.explain(&area(Filter::new()), UnitId::new(1)).unwrap();
    assert_eq!(verdict.reason(), Some(Reason::Wall));
    assert_eq!(world.set_allied(last, Faction::NONE, true).unwrap_err().what(), "factions");
}

#[test]
fn many_casters_at_many_heights_see_what_each_would_alone() {
    cases(60, |dice| {
        let (mut world, last_building) = (World::new(), dice.pick(&[0, 78]));
        let height = |dice: &mut Dice| {
            let low = Fx::from_int(dice.int(0, 3) as i32);
            if dice.one_in(3) { Height::ANY } else { Height::new(low, low + Fx::ONE).unwrap() }
        };
        for id in 0..90 {
            let unit = match id {
                ..70 => Unit::circle(fx!(0.3))
                    .unwrap()
                    .at(body(dice, true, 9).position())
                    .with_faction(Faction::new(id as u8 % 2)),
                _ if id <= last_building => body(dice, true, 20)
                    .with_faction(Faction::new(id as u8 % 2))
                    .with_wall(dice.pick(&[Stops::ALL, Stops::UNITS])),
                _ => body(dice, true, 20)
                    .with_wall(dice.pick(&[Stops::ALL, Stops::ALL, Stops::SIGHT]))
                    .with_tags(Tags::from_bits(id % 2)),
            };
            world.insert(UnitId::new(id), unit.with_height(height(dice))).unwrap();
        }
        let (casters, mut lists, mut hits) =
            (Vec::from_iter((0..72).map(UnitId::new)), HitLists::new(), Hits::new());
        for query in [
            Query::nearest(fx!(8)),
            Query::nearest(fx!(8)).with_through_walls(Tags::bit(0)),
            Query::ray(vec2!(9, 1)),
        ] {
            world.query_each(&query, &casters, &mut lists).unwrap();
            for (index, &caster) in casters.iter().enumerate() {
                world.query(&query.clone().cast_by(caster), &mut hits).unwrap();
                assert!(lists.get(index).eq(&hits), "{query:?} by {caster}");
                assert_eq!(lists.blocker(index), hits.blocker());
            }
        }
    });
}

#[test]
fn many_casters_see_out_of_their_own_building_but_not_through_it() {
    let (mut world, mut lists, enemy) = (World::new(), HitLists::new(), UnitId::new(99));
    let keep = Unit::new(Shape::rect(vec2!(0.5, 2)).unwrap()).unwrap().at(vec2!(4, 4));
    world
        .insert(UnitId::new(98), keep.with_faction(Faction::new(0)).with_wall(Stops::ALL))
        .unwrap();
    world.insert(enemy, Unit::point().at(vec2!(5, 4)).with_faction(Faction::new(1))).unwrap();
    // A row at each half from 2.75 to 6.25: behind the keep, in it, and in front of it.
    let casters = Vec::from_iter((0..40).map(UnitId::new));
    for (&id, at) in casters.iter().zip(0..) {
        let at = vec2!(2.75, 3) + Vec2::new((at / 5).into(), (at % 5).into()) / 2;
        world.insert(id, Unit::point().at(at)).unwrap();
    }
    world.query_each(&Query::nearest(fx!(2.5)), &casters, &mut lists).unwrap();
    for (index, mut hits) in lists.iter().enumerate() {
        assert_eq!(hits.next().map(|hit| hit.id()), (index >= 10).then_some(enemy), "{index}");
    }
}
