//! Values of every type that can be sent.

use hitlock::{
    Angle, Blockers, Command, Error, Faction, Filter, Fx, Height, OnLost, Order, Pose, Query,
    RangeFrom, Rng, Shape, Space, Tags, TargetRadius, Targets, Task, TaskId, Unit, UnitChange,
    UnitId, Vec2, fx, vec2,
};

use crate::formats::Case;
use crate::pinned::{full_task, full_unit};

pub type Cases = Vec<(&'static str, Box<dyn Case>)>;

macro_rules! cases {
    ($($name:literal: $value:expr,)*) => {
        vec![$(($name, Box::new($value) as Box<dyn crate::formats::Case>)),*]
    };
}
pub(crate) use cases;

/// The names are those of released.txt.
pub fn released() -> Result<Cases, Error> {
    let (unit, task) = (UnitId::new(7), TaskId::new(9));
    let circle = Shape::circle(fx!(0.25))?;
    let aura = Task::new(Query::overlap(circle.clone())).with_duration_ticks(Task::FOREVER);
    let reset = UnitChange::new().with_height(Height::ANY).with_tags(Tags::NONE).with_alive(true);
    let words = (Space::World, Order::Id, Targets::Caster);
    Ok(cases! {
        "zero": Fx::ZERO,
        "ulp": Fx::ULP,
        "quarter": fx!(0.25),
        "large": fx!(-4194304.75),
        "vector": vec2!(0.25, -0.125),
        "angle": Angle::from_degrees(fx!(0.25)),
        "pose": Pose::new(vec2!(0.25, 0), Angle::ZERO),
        "wholes": (Rng::from_bits(u64::MAX), Tags::bit(63), Faction::new(63), unit, task),
        "words": words,
        "any-height": Height::ANY,
        "height": Height::new(fx!(0), fx!(0.25))?,
        "center": TargetRadius::Center,
        "at-least": TargetRadius::AtLeast(fx!(0.25)),
        "point": Shape::point(),
        "circle": circle,
        "sector": Shape::ring_sector(fx!(2), fx!(90), fx!(1))?,
        "box": Shape::rect(vec2!(0.25, 0.125))?,
        "capsule": Shape::tapered_capsule(vec2!(0, 0), vec2!(3, 0), fx!(1), fx!(2))?,
        "polygon": Shape::polygon(&[vec2!(0, 0), vec2!(1, 0), vec2!(0, 2)])?,
        "plain-unit": Unit::point(),
        "user-unit": Unit::point().with_user(3),
        "box-unit": Unit::new(Shape::rect(vec2!(1, 2))?)?.with_tags(Tags::bit(1)),
        "full-unit": full_unit()?,
        "reset": reset.clone(),
        "change": UnitChange::new().with_alive(false).with_height(Height::new(fx!(1), fx!(2))?),
        "plain-filter": Filter::new(),
        "full-filter": full_task()?.query().filter().clone().with_include_invulnerable(true),
        "nearest": Query::nearest(fx!(9)).with_min_range(fx!(0.25)),
        "sweep": Query::ray(vec2!(0.25, 0)).with_skip_separating(true),
        "full-query": full_task()?.query().clone(),
        "aura": aura.clone().with_aura(true).with_target_only(true),
        "full-task": full_task()?,
        "spawn": Command::spawn(unit, full_unit()?),
        "despawn": Command::despawn(unit),
        "set": Command::set(unit, reset),
        "move-to": Command::move_to(unit, vec2!(0.25, 0)),
        "start": Command::start(task, aura),
        "stop": Command::stop(task),
        "alliance": Command::set_allied(Faction::new(3), Faction::new(4), false),
    })
}

/// It has every option of rules 2, which no step would accept.
pub fn later_task() -> Result<Task, Error> {
    let burst = Query::overlap(Shape::circle(fx!(0.25))?).with_occluded_by(Tags::bit(1));
    let query = Query::nearest(fx!(2))
        .with_range_from(RangeFrom::Body)
        .with_filter(Filter::new().with_any_tags(Tags::bit(0)))
        .with_min_depth(fx!(0.125))
        .aimed_at(vec2!(0.25, 3));
    // `with_query` would keep the caster.
    let mut keys = serde_json::to_value(full_task()?).unwrap();
    keys["caster"].take();
    Ok(serde_json::from_value::<Task>(keys)
        .unwrap()
        .with_query(query)
        .with_on_lost(OnLost::LastPosition)
        .with_bounces(2)
        .with_returns(true)
        .with_acceleration(fx!(-0.25))
        .with_max_speed(fx!(4))
        .with_curve(fx!(5))
        .with_spin(fx!(6))
        .with_pulse_ticks(7)
        .with_shielding(true)
        .with_blockers(Blockers::Allies)
        .with_burst(burst))
}

pub fn later() -> Result<Cases, Error> {
    let (unit, task) = (UnitId::new(7), TaskId::new(9));
    let walker = full_unit()?.with_blocked_by(Tags::bit(2)).with_mass(fx!(0.25));
    let reset = UnitChange::new().with_height(Height::ANY).with_blocked_by(Tags::NONE);
    let point = || Task::new(Query::overlap(Shape::point()));
    Ok(cases! {
        "walker": walker.clone(),
        "later-reset": reset.clone(),
        "any-tags": Filter::new().with_any_tags(Tags::bit(63)),
        "from-body": Query::nearest(fx!(0)).with_range_from(RangeFrom::Body),
        "later-query": later_task()?.query().clone(),
        "later-task": later_task()?,
        "plain-burst": point().with_burst(Query::overlap(Shape::point())),
        "on-lost": point().with_on_lost(OnLost::End),
        "later-spawn": Command::spawn(unit, walker),
        "later-set": Command::set(unit, reset),
        "later-start": Command::start(task, later_task()?),
        "knock-back": Command::knock_back_to(unit, Vec2::ZERO),
        "place": Command::place(unit, vec2!(0.25, 0), fx!(3)),
        "steer": Command::steer(task, Some(vec2!(0.25, 0)), None),
        "steer-at": Command::steer(task, None, Some(unit)),
    })
}
