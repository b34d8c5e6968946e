//! The text about the selected unit, and about the hits that a query expects.

use std::collections::BTreeSet;

use hitlock::debug::Look;
use hitlock::debug::tools::Timeline;
use hitlock::scene::SceneQuery;
use hitlock::{
    EndReason, Event, Explanation, Fx, Hits, Outline, Query, Reason, ShapeKind, Stage, Unit,
    UnitId, Vec2, Verdict,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::Error;
use super::document::Shown;
use super::request::Id;
use crate::moves;
use crate::names::Names;
use crate::output::{brief, brief_point, listed};

/// Of the units that a sentence names.
const MOST_NAMED: usize = 5;

#[derive(Serialize)]
pub struct Card {
    id: Id,
    name: Option<String>,
    sentence: String,
    course: Option<String>,
    order: Option<String>,
    facts: Vec<Fact>,
    /// `None` if the unit is not there.
    table: Option<Value>,
}

/// A label, a short value and the exact one.
type Fact = (&'static str, String, String);

impl Card {
    pub fn new(shown: &Shown, timeline: &Timeline, id: UnitId) -> Result<Self, Error> {
        let Shown { moment, look, scene_keys, .. } = shown;
        let (names, name) = (&**moment, moment.of_unit(id).map(String::from));
        let mut card = Self {
            id: id.into(),
            name,
            sentence: String::new(),
            course: None,
            order: moves::order(id, moment).map(|order| format!("It {order}.")),
            facts: Vec::new(),
            table: None,
        };
        if shown.is_whole {
            return Self { order: None, ..card }.of_whole_path(shown, timeline);
        }
        let Some(seen) = look.world().unit(id) else {
            card.sentence =
                format!("{} {}.", names.unit_label(id), timeline.why_absent(moment, id));
            return Ok(card);
        };
        card.facts.push(point("World", seen.position()));
        let course = moment.course(id);
        if let Some(course) = &course {
            let motion = course.motion();
            card.facts.extend((motion != Vec2::ZERO).then(|| point("Motion", motion)));
            card.course = moves::is_hindered(course)
                .then(|| format!("It {}.", moves::sentence(id, course, names)));
        }
        if let Some((verdict, all)) = look.verdict(id).zip(look.explanation()) {
            let of_burst = look.burst().filter(|_| look.is_by_burst(id));
            card.sentence = names.sentence(verdict, look);
            card.facts.extend(measures(verdict, gap(verdict, of_burst.unwrap_or(all), &seen)));
        }
        let task = shown.subject.as_ref().and_then(|subject| subject.task);
        let own = moment.events().iter().filter(|it| it.task().map(Id::from) == task);
        let met = own.filter(|event| event.unit() == Some(id)).find_map(|event| match event {
            Event::Bounce(_) => Some("The shot bounced off it."),
            Event::End { reason: EndReason::Blocked, .. } => Some("It stopped the shot."),
            _ => None,
        });
        card.course = met.map(String::from).or(card.course);
        // Its own velocity, and not the motion that a task sees in place of that.
        let mut table = scene_keys
            .unit(id, moment.unit(id).filter(|_| course.is_some()).unwrap_or(seen.clone()))?;
        table["position"] = json!([seen.position().x.to_string(), seen.position().y.to_string()]);
        Ok(Self { table: Some(table), ..card })
    }

    /// In a scene, the unit's keys are those that it begins with.
    fn of_whole_path(mut self, shown: &Shown, timeline: &Timeline) -> Result<Self, Error> {
        let id = UnitId::new(self.id.0);
        let unit = timeline.scene().and_then(|scene| scene.world().unit(id));
        self.table = unit.map(|unit| shown.scene_keys.unit(id, unit)).transpose()?;
        let Some(whole) = &shown.whole else { return Ok(self) };
        self.name = whole.names.unit(id).map(String::from);
        let Some(verdict) = whole.inquest.verdict(id) else {
            self.sentence = format!("{} is not there while it acts.", whole.names.unit_label(id));
            return Ok(self);
        };
        self.sentence = whole.names.whole_sentence(&verdict);
        self.facts.extend(verdict.cause().map(|cause| word("Cause", cause.as_str())));
        self.facts.extend(
            verdict.gap().filter(|_| !verdict.is_hit()).map(|gap| number("Nearest", gap, "")),
        );
        let tick = word("Tick", &verdict.tick().to_string());
        self.facts.extend([
            tick,
            number("Time", verdict.time(), ""),
            point("World", verdict.position()),
        ]);
        Ok(self)
    }
}

/// The engine finds no depth for a sector and a body that is not round, nor for most sweeps.
fn gap(verdict: &Verdict, all: &Explanation, unit: &Unit) -> Fact {
    let Some(gap) = verdict.gap() else { return word("Gap", "none") };
    let is_round = matches!(unit.shape().kind(), ShapeKind::Point | ShapeKind::Circle { .. });
    let is_exact = match (all.shape().map(|shape| shape.outline()), all.motion()) {
        (Some(Outline::Rounded { points: [_], .. }), _) | (None, _) => true,
        (Some(Outline::Sector { .. }), None) => is_round,
        (_, motion) => motion.is_none(),
    };
    if gap > Fx::ZERO || is_exact {
        return number("Gap", gap, "");
    }
    (
        "Gap",
        format!("{} or less: they overlap", brief(gap)),
        format!("at most {gap}; the depth is not measured"),
    )
}

fn measures(verdict: &Verdict, gap: Fact) -> Vec<Fact> {
    let mut facts = vec![
        point("Local", verdict.local()),
        number("Distance", verdict.distance(), ""),
        number("Angle", verdict.angle().degrees(), "°"),
        gap,
        word("Stage", verdict.stage().as_str()),
        word("Reason", verdict.reason().map_or("none", Reason::as_str)),
    ];
    if let Some(contact) = verdict.contact().filter(|_| verdict.stage() > Stage::Narrow) {
        facts.extend([number("Time", contact.time(), ""), point("Contact", contact.point())]);
    }
    facts
}

fn word(label: &'static str, text: &str) -> Fact {
    (label, text.into(), text.into())
}

fn number(label: &'static str, value: Fx, unit: &str) -> Fact {
    (label, brief(value) + unit, value.to_string())
}

fn point(label: &'static str, value: Vec2) -> Fact {
    (label, brief_point(value), format!("{}, {}", value.x, value.y))
}

/// In order. None if the query is refused.
pub fn hits(look: &Look, query: &Query) -> Vec<UnitId> {
    let mut hits = Hits::new();
    look.world().query(query, &mut hits).map_or(Vec::new(), |()| hits.ids().collect())
}

/// How a query's hits compare with those that its scene expects, or its replay recorded.
pub fn expectation(shown: &Shown, entry: &SceneQuery) -> Option<String> {
    let (expected, got) = (entry.expect()?, hits(&shown.look, entry.query()));
    let word = if shown.moment.record().is_some() { "recorded" } else { "expected" };
    let Some(place) =
        (0..expected.len().max(got.len())).find(|&at| expected.get(at) != got.get(at))
    else {
        return Some(format!("The units hit are those {word}."));
    };
    let label = |id: &UnitId| shown.moment.unit_label(*id);
    let only = |title: &str, own: &[UnitId], other: &[UnitId]| {
        let other = BTreeSet::from_iter(other);
        let ids = own.iter().filter(|id| !other.contains(id));
        listed(ids.map(label), MOST_NAMED, ", ").map(|named| format!(" {title}: {named}."))
    };
    let how: String = [only("No longer hit", expected, &got), only("Also hit", &got, expected)]
        .into_iter()
        .flatten()
        .collect();
    let [expected, got] =
        [expected, &got].map(|ids| ids.get(place).map_or("nothing".into(), label));
    let how = if how.is_empty() {
        format!(" Only in their order: hit {} is {got}, not {expected}.", place + 1)
    } else {
        how
    };
    Some(format!("The hits differ from those {word}.{how}"))
}
