//! A unit's move in one tick, in words and as JSON.

use hitlock::{Course, Meeting, UnitId, Vec2};
use serde_json::{Value, json};

use crate::json;
use crate::names::Names;
use crate::output::{brief_point, listed};

/// A sentence names so many of the units that were met.
const MOST_NAMED: usize = 6;

pub fn is_hindered(course: &Course) -> bool {
    course.motion() != course.wish()
}

/// As `moved (4, 0) of (4, 3): it met wall 9 at (2, 1)`.
pub fn sentence(course: &Course, names: &dyn Names) -> String {
    let (moved, wish) = (brief_point(course.motion()), brief_point(course.wish()));
    if !is_hindered(course) {
        return if course.wish() == Vec2::ZERO {
            "stood still".into()
        } else {
            format!("moved {wish} freely")
        };
    }
    let (pushers, walls): (Vec<&Meeting>, _) =
        course.meetings().iter().partition(|it| it.is_push());
    let place = |it: &Meeting| {
        format!("{} at {}", names.unit_label(it.unit()), brief_point(it.contact().point()))
    };
    let walls = listed(walls.into_iter().map(place), MOST_NAMED, ", ");
    let pushers = listed(pushers.iter().map(|it| names.unit_label(it.unit())), MOST_NAMED, ", ");
    let causes = [("met", walls), ("was pushed by", pushers)];
    let causes: Vec<_> =
        causes.into_iter().filter_map(|(verb, whom)| Some(format!("{verb} {}", whom?))).collect();
    let cause = if causes.is_empty() { "was held back".into() } else { causes.join(", and ") };
    format!("moved {moved} in place of {wish}: it {cause}")
}

pub fn json(tick: u64, unit: UnitId, start: Vec2, course: &Course) -> Value {
    let met = course.meetings().iter().map(|meeting| {
        let met = json!({ "unit": meeting.unit(), "push": meeting.is_push() });
        json::joined(met, json!(meeting.contact()))
    });
    json!({
        "tick": tick,
        "unit": unit.get(),
        "start": start,
        "wish": course.wish(),
        "end": start + course.motion(),
        "met": met.collect::<Value>(),
    })
}
