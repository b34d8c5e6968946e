//! What is drawn of a look: the engine's outlines, bounds and verdicts, in floats.
#![allow(clippy::disallowed_types, clippy::float_arithmetic)] // nothing here feeds a result

mod drawing;
mod exposure;
mod film;
mod film_svg;
mod hit_region;
mod lines;
mod markup;
mod path;
mod style;
mod svg;
mod traces;

use std::collections::HashMap;

pub use drawing::Drawing;
pub use exposure::Exposure;
pub use film::Film;
pub use hit_region::HitRegion;
pub use lines::Line;
use path::{Figure, Path, Point, add};
use serde::Serialize;
pub use style::Role;
use traces::Trace;

use super::Look;
use super::prelude::*;
use crate::{
    Angle, Bounds, Explanation, Faction, Fx, PlacedShape, Pose, Query, QueryKind, Reason, Shape,
    ShapeKind, Space, Stage, Stops, TargetRadius, Unit, UnitId, Vec2, Verdict, World,
};

/// Least x and y, then greatest.
type Rect = [f64; 4];

/// A [`Look`] in floats, to draw as [lines](Self::lines) or as [SVG](Self::to_svg).
///
/// It serialises for the viewer's page, in a form that may change.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Picture {
    bodies: Vec<Body>,
    units: Vec<DrawnUnit>,
    cast: Option<DrawnShape>,
    #[serde(skip)]
    others: Vec<DrawnShape>,
    #[serde(skip)]
    traces: Vec<Trace>,
    funnel: Vec<FunnelStep>,
    /// The subject and the units that it has to do with.
    focus: Rect,
    /// The same, but with all the units if they are few and near.
    opening: Rect,
    extent: Rect,
}

#[derive(Clone, Debug, Serialize)]
struct Body {
    path: Path,
    reach: f64,
    /// How far it reaches below its position, which is where its label goes.
    depth: f64,
}

/// A unit. Ids are text, since JavaScript's numbers cannot hold them all.
#[derive(Clone, Debug, Serialize)]
struct DrawnUnit {
    #[serde(serialize_with = "as_text")]
    id: UnitId,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    at: Point,
    body: usize,
    /// The radius that the target-radius rule gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    circle: Option<f64>,
    #[serde(skip)]
    motion: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    /// Only for a candidate: the others are many, and far away.
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<Rect>,
    #[serde(skip)]
    contact: Option<Point>,
    /// What a label says in place of the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip)]
    wall: Stops,
    /// Whether it is a wall that is no one's target.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_scenery: bool,
    #[serde(skip)]
    holds: bool,
}

#[derive(Clone, Debug, Serialize)]
struct DrawnShape {
    at: Point,
    facing: f64,
    #[serde(skip)]
    path: Path,
    motion: Option<Point>,
    #[serde(skip)]
    swept: Option<Path>,
    bounds: Option<Rect>,
    /// Whether it ended before it had gone the whole way that its bounds cover.
    #[serde(skip)]
    is_cut_short: bool,
    caster: Option<Caster>,
}

/// The unit that a shape follows.
#[derive(Clone, Debug, Serialize)]
struct Caster {
    id: String,
    at: Point,
    facing: f64,
}

/// A step of the funnel, which keeps the units of `stage` and later ones.
#[derive(Clone, Debug, Serialize)]
struct FunnelStep {
    label: &'static str,
    count: usize,
    stage: usize,
}

impl Look {
    /// What to draw of it.
    pub fn picture(&self) -> Picture {
        let (mut picture, subject) = (Picture::default(), self.seen.as_ref());
        let mut places = HashMap::new();
        for (id, unit) in self.world.units() {
            let body = *places.entry(look_of(unit.shape(), unit.facing())).or_insert_with_key(
                |(shape, facing)| {
                    picture.bodies.push(Body::new(shape, *facing));
                    picture.bodies.len() - 1
                },
            );
            let name = self.labels.unit(id).map(String::from);
            picture.units.push(DrawnUnit::new(id, &unit, name, body, self));
        }
        let cast =
            |shape: &PlacedShape| DrawnShape::new(&shape.outline().into(), shape.pose(), None);
        picture.others = self.others.iter().map(cast).collect();
        picture.cast = subject.map(|subject| DrawnShape::of(subject, self));
        picture.traces = traces::of(self);
        if let Some((_, explanation)) = subject {
            picture.funnel = funnel(explanation.verdicts().iter().map(Verdict::stage));
        }
        picture.frame();
        picture
    }
}

impl Picture {
    /// Adds an outline of each unit of `other` that `own` lacks or has differently, as for two
    /// machines' worlds after one tick.
    #[must_use]
    pub fn with_differences(mut self, own: &World, other: &World) -> Self {
        self.traces.extend(traces::of_differences(own, other));
        self
    }

    /// The least x and y, then the greatest, of the subject and the units that it has to do with.
    pub const fn focus(&self) -> [f64; 4] {
        self.focus
    }

    /// The same picture, with a unit in its focus too: alone, if it has no subject.
    #[must_use]
    pub fn with_focus_on(mut self, unit: UnitId) -> Self {
        self.focus = self.focus_on(unit);
        self
    }

    /// The [focus](Self::focus) that [`with_focus_on`](Self::with_focus_on) gives.
    #[doc(hidden)]
    pub fn focus_on(&self, unit: UnitId) -> [f64; 4] {
        let Some(mark) = self.units.iter().find(|mark| mark.id == unit) else { return self.focus };
        let reach = self.bodies[mark.body].reach;
        if self.cast.is_some() {
            return union(self.focus, around(mark.at, (2.0 * reach).max(0.1 * span(self.focus))));
        }
        // A point has no size to go by.
        let room = if reach > 0.0 { 12.0 * reach } else { span(self.extent) / 20.0 };
        around(mark.at, room.min(span(self.extent)).max(1.2 * reach))
    }

    /// A standalone SVG file, cropped to the [focus](Self::focus), with the funnel and a legend.
    pub fn to_svg(&self, title: &str, subtitle: &str) -> String {
        svg::Svg::new(self, [subtitle, title]).to_string()
    }

    /// The colours and signs that a serialised picture refers to, in a form that may change.
    #[doc(hidden)]
    pub fn styles() -> impl Serialize {
        style::STYLES
    }

    fn frame(&mut self) {
        /// So few units are all part of the story, near or not.
        const FEW: usize = 16;
        let of_unit = |mark: &DrawnUnit| around(mark.at, self.bodies[mark.body].reach);
        let of_cast = self.cast.iter().flat_map(|cast| {
            let caster = cast.caster.as_ref().map(|caster| around(caster.at, 0.0));
            [Some(around(cast.at, 0.0)), cast.bounds, caster].into_iter().flatten()
        });
        let of_cast = of_cast.chain(self.traces.iter().filter_map(|trace| trace.bounds));
        let extent = of_cast.clone().chain(self.units.iter().map(of_unit)).reduce(union);
        // A long wall is in the picture without being all in it.
        let focus = of_cast.reduce(union).map(|own| {
            let near = self.units.iter().filter_map(|mark| mark.bounds);
            near.filter(|&near| span(near) <= 2.0 * span(own) || span(own) == 0.0).fold(own, union)
        });
        self.extent = padded(extent.unwrap_or_default(), 0.08);
        self.focus = focus.map_or(self.extent, |focus| padded(focus, 0.15));
        let is_small = self.units.len() <= FEW && span(self.extent) <= 12.0 * span(self.focus);
        self.opening = if is_small { self.extent } else { self.focus };
    }
}

/// What decides how a shape looks. Round ones look the same at any facing, and so share a path.
fn look_of(shape: Shape, facing: Angle) -> (Shape, Angle) {
    let is_round = matches!(shape.kind(), ShapeKind::Point | ShapeKind::Circle { .. });
    (shape, if is_round { Angle::ZERO } else { facing })
}

impl Body {
    fn new(shape: &Shape, facing: Angle) -> Self {
        let placed = shape.place_body(Pose::new(Vec2::ZERO, facing));
        let figure = placed.map_or(Figure::Hull(Vec::new()), |body| body.outline().into());
        Self { path: figure.path(), reach: figure.reach(), depth: figure.depth() }
    }
}

impl DrawnUnit {
    fn new(id: UnitId, unit: &Unit, name: Option<String>, body: usize, look: &Look) -> Self {
        let (subject, verdict) = (look.seen.as_ref(), look.verdict(id));
        let candidate = verdict.filter(|verdict| verdict.stage() > Stage::Broad);
        let moves = subject.is_some_and(|(query, _)| query.has_moving_targets());
        let circle = subject.and_then(|(query, _)| match query.target_radius() {
            TargetRadius::Fixed(radius) | TargetRadius::AtLeast(radius) => Some(radius.to_f64()),
            _ => None,
        });
        Self {
            id,
            name,
            at: unit.position().to_f64(),
            body,
            circle,
            motion: Some(unit.velocity().to_f64()).filter(|&by| moves && by != [0.0; 2]),
            stage: verdict.map(|verdict| style::rank(verdict.stage())),
            reason: verdict.and_then(reason_of).map(Reason::as_str),
            bounds: candidate.map(|verdict| rect(verdict.bounds())),
            contact: candidate
                .filter(|verdict| verdict.stage() > Stage::Narrow)
                .and_then(Verdict::contact)
                .map(|contact| contact.point().to_f64()),
            note: None,
            wall: unit.wall(),
            is_scenery: unit.wall() != Stops::NONE && unit.faction() == Faction::NONE,
            holds: unit.holds(),
        }
    }

    /// Units that agree in this look the same, as long as they are still and untouched.
    const fn look(&self) -> (usize, Option<usize>, Stops, bool, bool) {
        (self.body, self.stage, self.wall, self.is_scenery, self.holds)
    }
}

/// A unit that a shot was stopped short of is too far only because of the wall.
fn reason_of(verdict: &Verdict) -> Option<Reason> {
    match (verdict.reason(), verdict.blocker()) {
        (Some(Reason::TooFar), Some(_)) => Some(Reason::Blocked),
        (reason, _) => reason,
    }
}

impl DrawnShape {
    fn new(figure: &Figure, pose: Pose, motion: Option<Point>) -> Self {
        Self {
            at: pose.position().to_f64(),
            facing: pose.facing().degrees().to_f64(),
            path: figure.path(),
            motion,
            swept: motion.map(|motion| figure.swept(motion)),
            bounds: None,
            is_cut_short: false,
            caster: None,
        }
    }

    fn of((query, explanation): &(Query, Explanation), look: &Look) -> Self {
        let figure = match (explanation.shape(), query.kind()) {
            (Some(shape), _) => shape.outline().into(),
            (None, QueryKind::Nearest { range, .. }) => {
                Figure::ring(range.to_f64(), query.min_range().unwrap_or(Fx::ZERO).to_f64())
            }
            (None, _) => Figure::Hull(Vec::new()),
        };
        let followed = query.caster().filter(|_| query.space() == Space::Caster);
        let caster = followed.and_then(|id| {
            let unit = look.world.unit(id)?;
            let facing = unit.facing().degrees().to_f64();
            Some(Caster { id: id.to_string(), at: unit.position().to_f64(), facing })
        });
        // Up to the first wall. What comes after is among the traces.
        let first = look.path.legs.first();
        let motion = explanation.motion().map(|whole| first.map_or(whole, |leg| leg.1));
        let at = first.map_or(explanation.pose(), |leg| leg.0.pose()).position();
        // The bounds are those of the first piece, which would mislead about the rest.
        let is_plain = look.path.legs.len() <= 1 && look.path.turn.is_empty();
        let bounds = explanation.bounds().filter(|_| is_plain).map(rect);
        let flown = explanation.shape().zip(motion).map(|(shape, by)| shape.bounds().swept(by));
        Self {
            bounds,
            is_cut_short: flown.is_some() && flown != explanation.bounds(),
            caster,
            ..Self::new(
                &figure,
                Pose::new(at, explanation.pose().facing()),
                motion.map(Vec2::to_f64),
            )
        }
    }
}

fn funnel(stages: impl Iterator<Item = Stage> + Clone) -> Vec<FunnelStep> {
    let step = |(label, least)| {
        let count = stages.clone().filter(|&stage| stage >= least).count();
        FunnelStep { label, count, stage: style::rank(least) }
    };
    let mut steps = Vec::from(
        [
            ("in the scene", Stage::Broad),
            ("in the bounds", Stage::Filter),
            ("pass the filter", Stage::Narrow),
            ("touched", Stage::Task),
            ("hit", Stage::Hit),
        ]
        .map(step),
    );
    if steps[3].count == steps[4].count {
        steps.remove(3);
    }
    steps
}

fn as_text<S: serde::Serializer>(id: &UnitId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

fn rect(bounds: Bounds) -> Rect {
    let ([left, bottom], [right, top]) = (bounds.min().to_f64(), bounds.max().to_f64());
    [left, bottom, right, top]
}

fn around(centre: Point, reach: f64) -> Rect {
    let ([left, bottom], [right, top]) = (add(centre, [-reach; 2]), add(centre, [reach; 2]));
    [left, bottom, right, top]
}

fn union(a: Rect, b: Rect) -> Rect {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

fn span([left, bottom, right, top]: Rect) -> f64 {
    (right - left).max(top - bottom)
}

/// With a margin of a part of its longer side, or of one unit around a mere point.
fn padded(rect: Rect, part: f64) -> Rect {
    let margin = if span(rect) > 1e-5 { span(rect) * part } else { 1.0 };
    [rect[0] - margin, rect[1] - margin, rect[2] + margin, rect[3] + margin]
}
