//! A unit's move in one tick, in words and as JSON.

use hitlock::debug::Moment;
use hitlock::{Course, Event, Fx, Meeting, Stops, UnitId, Vec2};
use serde_json::{Value, json};

use crate::json;
use crate::names::Names;
use crate::output::{brief, brief_point, count, listed};

/// A sentence names so many of the units that were met.
const MOST_NAMED: usize = 6;

pub fn is_hindered(course: &Course) -> bool {
    course.motion() != course.wish()
}

/// As `moved (4, 0) in place of (4, 3): it met wall 9 at (2, 1)`.
pub fn sentence(unit: UnitId, course: &Course, moment: &Moment) -> String {
    let motion = motion(unit, course, moment);
    match moment.teleport_of(unit) {
        Some(start) => format!("was put at {}, and then {motion}", brief_point(start)),
        None => motion,
    }
}

fn motion(unit: UnitId, course: &Course, moment: &Moment) -> String {
    let (moved, wish) = (brief_point(course.motion()), brief_point(course.wish()));
    if !is_hindered(course) {
        let is_still = course.wish() == Vec2::ZERO;
        return match (is_still, is_at_bounds(unit, moment)) {
            (true, false) => "stood still".into(),
            (true, true) => "stood still, at the world's bounds".into(),
            (false, false) => format!("moved {wish} freely"),
            (false, true) => format!("moved {wish}, as far as the world's bounds"),
        };
    }
    let of_kind = |kind| course.meetings().iter().filter(move |it| kind_of(it, moment) == kind);
    let name = |it: &Meeting| moment.unit_label(it.unit());
    let place = |it: &Meeting| format!("{} at {}", name(it), brief_point(it.contact().point()));
    let causes = [
        ("met", listed(of_kind("wall").map(place), MOST_NAMED, ", ")),
        ("reached", is_at_bounds(unit, moment).then(|| "the world's bounds".into())),
        ("was held back by", listed(of_kind("block").map(name), MOST_NAMED, ", ")),
        ("was pushed by", listed(of_kind("push").map(name), MOST_NAMED, ", ")),
    ];
    let causes: Vec<_> =
        causes.into_iter().filter_map(|(verb, whom)| Some(format!("{verb} {}", whom?))).collect();
    let cause = if causes.is_empty() { "was turned aside".into() } else { causes.join(", and ") };
    format!("moved {moved} in place of {wish}: it {cause}")
}

fn is_at_bounds(unit: UnitId, moment: &Moment) -> bool {
    let world = moment.after().world();
    world.settings().bounds().zip(world.position(unit)).is_some_and(|(bounds, at)| {
        [bounds.min(), bounds.max()].iter().any(|corner| corner.x == at.x || corner.y == at.y)
    })
}

/// `push`; `block` for another unit of the crowd, such as an enemy; or else `wall`.
fn kind_of(meeting: &Meeting, moment: &Moment) -> &'static str {
    match moment.after().world().unit(meeting.unit()) {
        _ if meeting.is_push() => "push",
        Some(unit) if unit.mass() > Fx::ZERO && unit.wall() == Stops::NONE => "block",
        _ => "wall",
    }
}

/// What a unit has been told to do, as `walks to (9, 0) at a speed of 0.5`, or what has befallen it.
pub fn order(unit: UnitId, moment: &Moment) -> Option<String> {
    let is_crushed =
        |event: &Event| matches!(*event, Event::Crushed { unit: own, .. } if own == unit);
    if moment.events().iter().any(is_crushed) {
        return Some("is crushed: it is inside a wall, with no room to go to".into());
    }
    let Some(order) = moment.after().walk_order(unit) else {
        return moment.after().world().unit(unit)?.holds().then(|| "holds its ground".into());
    };
    let (goal, speed) = (brief_point(order.position()), brief(order.speed()));
    Some(match order.via().len() as u64 {
        _ if order.has_arrived() => format!("has arrived at {goal}"),
        0 => format!("walks to {goal} at a speed of {speed}"),
        left => format!("walks to {goal} at a speed of {speed}, by {}", count(left, "waypoint")),
    })
}

pub fn json(moment: &Moment, unit: UnitId, start: Vec2, course: &Course) -> Value {
    let met = course.meetings().iter().map(|meeting| {
        let met = json!({ "unit": meeting.unit(), "push": meeting.is_push(), "kind": kind_of(meeting, moment) });
        json::joined(met, json!(meeting.contact()))
    });
    let order = moment.after().walk_order(unit).map(|it| {
        json!({ "position": it.position(), "speed": it.speed(), "via": it.via(), "arrived": it.has_arrived() })
    });
    json!({
        "tick": moment.tick(),
        "unit": unit.get(),
        "start": start,
        "wish": course.wish(),
        "end": start + course.motion(),
        "met": met.collect::<Value>(),
        "order": order,
    })
}
