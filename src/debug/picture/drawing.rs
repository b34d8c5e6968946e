//! The one description of how a picture looks, from which the page, the SVG and the lines all draw.
//!
//! It knows nothing of units, shapes or verdicts but what a legend and a tooltip need. A renderer
//! paints each item's strokes in turn, and adds only what depends on its camera, such as labels.

use std::collections::HashMap;

use serde::Serialize;

use super::path::{Figure, Path, Point};
use super::style::{self, BOUNDS, CONTACT, DOT, PALETTE, SHAPE, Style};
use super::traces::{MOST_DRAWN, Trace};
use super::{DrawnShape, DrawnUnit, Picture, Rect, Role};
use crate::debug::prelude::*;
use crate::{Stage, UnitId};

/// It serialises for the viewer's page, in a form that may change.
#[derive(Debug, Default, Serialize)]
pub struct Drawing {
    pub(super) pens: Vec<Style>,
    pub(super) sprites: Vec<Sprite>,
    /// From the bottom up.
    pub(super) items: Vec<Item>,
    legend: Vec<Style>,
}

/// How one thing looks, wherever it stands. Units that look alike share one.
#[derive(Debug, Default, Serialize)]
pub(super) struct Sprite {
    pub(super) strokes: Vec<Stroke>,
    /// How far it reaches from its place, if that is known.
    pub(super) reach: Option<f64>,
    /// Whether its first stroke is enough in a crowd.
    is_plain: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct Stroke {
    pub(super) pen: usize,
    #[serde(flatten)]
    pub(super) ink: Ink,
    /// From the sprite's place, in the world.
    pub(super) offset: Point,
    #[serde(skip)]
    pub(super) role: Role,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ink {
    /// In the world's units.
    Path(Path),
    /// In pixels, with y down.
    Glyph(&'static str),
}

/// A sprite, its place, the unit that it is about, and the place in the picture of the unit that it is.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Item(
    pub(super) usize,
    pub(super) Point,
    #[serde(skip)] pub(super) Option<UnitId>,
    #[serde(skip)] pub(super) Option<usize>,
);

const HERE: Point = [0.0; 2];

impl Picture {
    /// With a step of the funnel, the units that are still in the running there have no verdict
    /// yet, and the others are faint.
    #[doc(hidden)]
    pub fn drawing(&self, step: Option<usize>) -> Drawing {
        let least = step.and_then(|step| self.funnel.get(step)).map(|step| step.stage);
        let shows_bounds = least == Some(style::rank(Stage::Filter));
        let mut drawing = Drawing::default();
        let mut order: Vec<_> = (0..self.units.len()).collect();
        order.sort_by_key(|&place| (!self.units[place].is_scenery, self.units[place].stage));
        self.others.iter().for_each(|cast| drawing.cast(cast, Role::OtherShape, false));
        self.cast.iter().for_each(|cast| drawing.cast(cast, Role::Shape, shows_bounds));
        let mut shared = HashMap::new();
        for (place, mark) in order.into_iter().map(|place| (place, &self.units[place])) {
            let is_candidate = mark.stage > Some(style::rank(Stage::Broad));
            let motion = mark.motion.filter(|_| is_candidate || self.units.len() <= MOST_DRAWN);
            let bounds = mark.bounds.filter(|_| shows_bounds);
            let mut new = || drawing.unit(self, mark, least, motion, bounds);
            let sprite = match (motion, bounds, mark.contact) {
                (None, None, None) => *shared.entry(mark.look()).or_insert_with(new),
                _ => new(),
            };
            drawing.items.push(Item(sprite, mark.at, Some(mark.id), Some(place)));
        }
        self.traces.iter().for_each(|trace| drawing.trace(trace));
        Drawing { legend: drawing.legend(|_| true), ..drawing }
    }
}

impl Drawing {
    /// The entries that the items which are shown call for.
    pub(super) fn legend(&self, is_shown: impl Fn(&Item) -> bool) -> Vec<Style> {
        let mut is_used = vec![false; self.pens.len()];
        for item in self.items.iter().filter(|item| is_shown(item)) {
            self.sprites[item.0].strokes.iter().for_each(|stroke| is_used[stroke.pen] = true);
        }
        let used = self.pens.iter().zip(is_used).filter(|&(_, is_used)| is_used);
        let labels: Vec<_> = used.map(|(pen, _)| pen.label).collect();
        style::legend().filter(|entry| labels.contains(&entry.label)).collect()
    }

    fn begin(&mut self, sprite: Sprite) -> usize {
        self.sprites.push(sprite);
        self.sprites.len() - 1
    }

    /// Adds to the last sprite.
    fn stroke(&mut self, role: Role, pen: Style, ink: Ink, offset: Point) {
        let known = self.pens.iter().position(|own| *own == pen);
        self.pens.extend(known.is_none().then_some(pen));
        let pen = known.unwrap_or(self.pens.len() - 1);
        if let Some(sprite) = self.sprites.last_mut() {
            sprite.strokes.push(Stroke { pen, ink, offset, role });
        }
    }

    fn path(&mut self, role: Role, pen: Style, path: &Path) {
        self.stroke(role, pen, Ink::Path(path.clone()), HERE);
    }

    fn bounds(&mut self, pen: Style, bounds: Rect, at: Point) {
        let (path, corner) = (Path::rectangle(bounds), [bounds[0] - at[0], bounds[1] - at[1]]);
        self.stroke(Role::Bounds, pen, Ink::Path(path), corner);
    }

    fn cast(&mut self, cast: &DrawnShape, role: Role, fills_bounds: bool) {
        let opacity = if role == Role::Shape { 1.0 } else { 0.45 };
        let pen = Style { opacity, ..Style::of(PALETTE.shape) };
        let sprite = self.begin(Sprite::default());
        // Those of a thin shot would look like its way, going on through the wall that stopped it.
        if let Some(bounds) = cast.bounds.filter(|_| fills_bounds || !cast.is_cut_short) {
            let fill = if fills_bounds { 0.07 } else { 0.0 };
            self.bounds(Style { fill, ..BOUNDS }, bounds, cast.at);
        }
        let label = if role == Role::Shape { SHAPE.label } else { "" };
        self.path(role, Style { label, width: 1.6, fill: 0.14, ..pen }, &cast.path);
        if let (Some(motion), Some(swept)) = (cast.motion, &cast.swept) {
            self.path(Role::Motion, Style { width: 0.0, fill: 0.12, ..pen }, swept);
            self.path(Role::Motion, pen, &Path::through([motion]));
            let dashed = Style { dash: &[4.0, 3.0], ..pen };
            self.stroke(role, dashed, Ink::Path(cast.path.clone()), motion);
        }
        self.stroke(Role::Sign, Style { fill: 1.0, ..pen }, Ink::Glyph(DOT), HERE);
        self.items.push(Item(sprite, cast.at, None, None));
    }

    /// Gives its sprite. `least` is the stage that the funnel's step keeps.
    fn unit(
        &mut self,
        picture: &Picture,
        mark: &DrawnUnit,
        least: Option<usize>,
        motion: Option<Point>,
        bounds: Option<Rect>,
    ) -> usize {
        let (body, stage) = (&picture.bodies[mark.body], mark.stage.unwrap_or(0));
        let is_out = least.is_some_and(|least| stage < least);
        let is_open = !is_out && least.is_some_and(|least| least < style::rank(Stage::Hit));
        let style = *style::of_stage(mark.stage.filter(|_| !is_open));
        let opacity = if is_out { 0.3 } else { 1.0 };
        let pen = Style { opacity, ..Style::of(style.colour) };
        let reach = body.reach.max(mark.circle.unwrap_or(0.0));
        let sprite = self.begin(Sprite {
            reach: Some(reach + motion.map_or(0.0, |[x, y]| x.hypot(y))),
            is_plain: stage == 0 && !mark.is_scenery,
            ..Sprite::default()
        });
        style::of_wall(mark.wall)
            .into_iter()
            .for_each(|wall| self.path(Role::Body, wall, &body.path));
        if mark.is_scenery && mark.stage < Some(style::rank(Stage::Hit)) {
            return sprite;
        }
        self.path(Role::Body, Style { opacity, ..style }, &body.path);
        if let Some(radius) = mark.circle {
            self.path(
                Role::Body,
                Style { dash: &[1.0, 3.0], ..pen },
                &Figure::ring(radius, 0.0).path(),
            );
        }
        if mark.holds {
            self.path(Role::Holds, *style::of_trace(Role::Holds), &body.path);
        }
        bounds
            .into_iter()
            .for_each(|bounds| self.bounds(Style { opacity: 0.4, ..pen }, bounds, mark.at));
        if let Some(motion) = motion {
            self.path(
                Role::Motion,
                Style { opacity: 0.5 * opacity, ..pen },
                &Path::through([motion]),
            );
            let faint = Style { opacity: 0.3 * opacity, ..pen };
            self.stroke(Role::Later, faint, Ink::Path(body.path.clone()), motion);
        }
        self.stroke(Role::Sign, Style { width: 1.7, ..pen }, Ink::Glyph(style.glyph), HERE);
        if let Some([x, y]) = mark.contact {
            self.stroke(Role::Contact, CONTACT, Ink::Glyph(DOT), [x - mark.at[0], y - mark.at[1]]);
        }
        sprite
    }

    fn trace(&mut self, trace: &Trace) {
        let (pen, sprite) = (*style::of_trace(trace.role), self.begin(Sprite::default()));
        match pen.glyph {
            "" => self.path(trace.role, pen, &trace.path),
            sign => self.stroke(trace.role, Style { width: 1.7, ..pen }, Ink::Glyph(sign), HERE),
        }
        self.items.push(Item(sprite, trace.at, trace.unit, None));
    }
}
