//! No call of a builder undoes an earlier one, and each does what its name says.

use hitlock::{
    Angle, Faction, Filter, Fx, Hits, Query, Shape, Task, Unit, UnitId, Vec2, World, fx, vec2,
};

const HERO: UnitId = UnitId::new(1);

/// The hero faces +y from (1, 1). Unit 2 is an enemy to its right, 3 one ahead, and 4 an ally.
fn field() -> World {
    let mut world = World::new();
    world
        .insert(HERO, Unit::point().at(vec2!(1, 1)).with_facing(Angle::from_degrees(fx!(90))))
        .unwrap();
    for (id, position, faction) in [(2, vec2!(6, 1), 1), (3, vec2!(1, 6), 1), (4, vec2!(-4, 1), 0)]
    {
        let unit = Unit::circle(fx!(0.5)).unwrap().at(position);
        world.insert(id.into(), unit.with_faction(Faction::new(faction))).unwrap();
    }
    world
}

fn found(query: &Query) -> Vec<u64> {
    let mut hits = Hits::new();
    field().query(query, &mut hits).unwrap();
    hits.ids().map(UnitId::get).collect()
}

#[test]
fn a_point_and_an_offset_add_up_in_any_order() {
    let (query, p, o) = (Query::overlap(Shape::point()).cast_by(HERO), vec2!(10, 20), vec2!(1, 2));
    let origin = |query: Query| field().pose_of(&query).unwrap().position();
    assert_eq!(origin(query.clone().at(p).with_offset(o)), vec2!(11, 22));
    assert_eq!(origin(query.clone().with_offset(o).at(p)), vec2!(11, 22));
    // Each replaces only its own part.
    assert_eq!(origin(query.clone().at(p).with_offset(o).at(-p)), vec2!(-9, -18));
    assert_eq!(origin(query.clone().at(p).with_offset(o).with_offset(-o)), vec2!(9, 18));
    assert_eq!(origin(query.clone().with_offset(p).with_offset(o)), vec2!(-1, 2));
    assert_eq!(query.clone().at(p).with_offset(o), query.clone().at(p + o));
    let far = Vec2::new(Fx::MAX, Fx::MIN);
    assert_eq!(query.at(far).with_offset(far).check().unwrap_err().what(), "offset");
}

#[test]
fn a_task_keeps_its_caster_and_aim_under_a_new_query() {
    let task = Task::new(Query::overlap(Shape::point())).cast_by(HERO).aimed_at(vec2!(3, 4));
    let wider = Query::overlap(Shape::circle(fx!(2)).unwrap());
    let kept = wider.clone().cast_by(HERO).aimed_at(vec2!(3, 4));
    assert_eq!(task.clone().with_query(wider.clone()).query(), &kept);
    let own = wider.cast_by(2.into()).aimed_at(Vec2::ZERO);
    assert_eq!(task.with_query(own.clone()).query(), &own);
}

#[test]
fn a_ray_between_two_points_ignores_the_casters_facing() {
    let (me, target) = (vec2!(1, 1), vec2!(6, 1));
    assert_eq!(found(&Query::ray_between(me, target).cast_by(HERO)), [2]);
    assert_eq!(found(&Query::ray(target - me).cast_by(HERO)), [3]);
    let across = Query::ray_between(Vec2::new(Fx::MIN, Fx::ZERO), Vec2::new(Fx::MAX, Fx::ZERO));
    assert!(across.check().is_err());
}

#[test]
fn a_filter_says_whether_it_is_for_a_factions_enemies_or_allies() {
    let all = Query::overlap(Shape::circle(fx!(20)).unwrap());
    assert_eq!(found(&all.clone().with_filter(Filter::enemies_of(Faction::new(1)))), [1, 4]);
    assert_eq!(found(&all.with_filter(Filter::allies_of(Faction::new(1)))), [2, 3]);
}

#[test]
fn whole_numbers_scale_from_either_side() {
    let (mut speed, way, turn) = (fx!(1.5), vec2!(1, -0.25), Angle::from_degrees(fx!(100)));
    assert_eq!([speed * 2, 2 * speed, speed / 4], [fx!(3), fx!(3), fx!(0.375)]);
    assert_eq!(
        [way * 2, 2 * way, way / -4],
        [vec2!(2, -0.5), vec2!(2, -0.5), vec2!(-0.25, 0.0625)]
    );
    assert_eq!([turn * 2, turn / 8].map(Angle::degrees), [fx!(-160), fx!(12.5)]);
    speed *= 4;
    speed /= 3;
    assert_eq!(speed, fx!(2));
}
