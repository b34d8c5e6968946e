//! A unit's move in one tick, in words and as JSON.

use hitlock::{Course, Meeting, UnitId, Vec2};
use serde_json::{Value, json};

use crate::json;
use crate::names::Names;
use crate::output::brief_point;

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
    let walls = listed("met", walls.into_iter().map(place));
    let pushers =
        listed("was pushed by", pushers.into_iter().map(|it| names.unit_label(it.unit())));
    let causes: Vec<_> = walls.into_iter().chain(pushers).collect();
    let cause = if causes.is_empty() { "was held back".into() } else { causes.join(", and ") };
    format!("moved {moved} in place of {wish}: it {cause}")
}

fn listed(verb: &str, items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let rest = items.len().saturating_sub(MOST_NAMED);
    let named: Vec<_> =
        items.take(MOST_NAMED).chain((rest > 0).then(|| format!("{rest} more"))).collect();
    (!named.is_empty()).then(|| format!("{verb} {}", named.join(", ")))
}

pub fn json(tick: u64, unit: UnitId, start: Vec2, course: &Course) -> Value {
    let met = course.meetings().iter().map(|meeting| {
        let contact = meeting.contact();
        json!({
            "unit": meeting.unit().get(),
            "push": meeting.is_push(),
            "time": json::fx(contact.time()),
            "point": json::vec2(contact.point()),
            "normal": json::vec2(contact.normal()),
        })
    });
    json!({
        "tick": tick,
        "unit": unit.get(),
        "start": json::vec2(start),
        "wish": json::vec2(course.wish()),
        "end": json::vec2(start + course.motion()),
        "met": met.collect::<Value>(),
    })
}
