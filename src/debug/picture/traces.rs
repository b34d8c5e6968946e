//! The marks of walls and of abilities: sight lines, slides and bumps, bounces, spins and bursts.

use super::path::{Figure, Path, Point};
use super::{Rect, Role, rect};
use crate::debug::Look;
use crate::debug::detours::Detour;
use crate::debug::prelude::*;
use crate::{
    Bounds, Event, Explanation, PlacedShape, Reason, Tags, Unit, UnitId, Vec2, Verdict, WalkOrder,
    World,
};

/// Of sight lines, and of the units that two worlds differ in.
pub(super) const MOST_DRAWN: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trace {
    pub(super) role: Role,
    pub(super) at: Point,
    pub(super) path: Path,
    /// If it is a part of the subject, and so must be in the frame.
    pub(super) bounds: Option<Rect>,
    /// The unit whose move it is, or that the line of sight goes to.
    pub(super) unit: Option<UnitId>,
}

impl Trace {
    pub(super) const fn of_path(role: Role, at: Point, path: Path) -> Self {
        Self { role, at, path, bounds: None, unit: None }
    }

    fn sign(role: Role, at: Vec2) -> Self {
        Self::of_path(role, at.to_f64(), Path::default())
    }

    fn line(role: Role, from: Vec2, to: Vec2) -> Self {
        Self { path: Path::through([(to - from).to_f64()]), ..Self::sign(role, from) }
    }

    fn body(role: Role, unit: &Unit) -> Option<Self> {
        let path = Figure::from(unit.shape().place_body(unit.pose()).ok()?.outline()).path();
        Some(Self { path, ..Self::sign(role, unit.position()) })
    }

    pub(super) fn shape(role: Role, shape: &PlacedShape) -> Self {
        let (path, bounds) = (Figure::from(shape.outline()).path(), Some(rect(shape.bounds())));
        Self { path, bounds, ..Self::sign(role, shape.pose().position()) }
    }
}

pub(super) fn of(look: &Look) -> Vec<Trace> {
    let mut traces: Vec<_> = look.detours.iter().flat_map(of_detour).collect();
    traces.extend(look.world.settings().bounds().map(of_edge));
    traces.extend(look.orders.iter().flat_map(|(id, order)| of_order(look, *id, order)));
    traces.extend(look.path.stop.map(|point| Trace::sign(Role::Bump, point)));
    if let Some((query, explanation)) = &look.seen {
        let is_hidden = |verdict: &Verdict| verdict.reason() == Some(Reason::Occluded);
        let hides = look.burst().is_none() && explanation.verdicts().iter().any(is_hidden);
        traces.extend(of_sight(
            look,
            explanation,
            hides || query.occluded_by() != Tags::NONE,
            false,
        ));
        traces.extend(look.path.turn.iter().map(|shape| Trace::shape(Role::Spin, shape)));
        for (shape, motion) in look.path.legs.iter().skip(1) {
            let (start, end) = (shape.pose().position(), shape.pose().position() + *motion);
            traces.push(Trace::line(Role::Rebound, start, end));
            let bounds = Some(rect(shape.bounds().swept(*motion)));
            traces.push(Trace { at: end.to_f64(), bounds, ..Trace::shape(Role::Rebound, shape) });
        }
        if let Some(burst) = look.burst() {
            traces.extend(burst.shape().map(|shape| Trace::shape(Role::Burst, shape)));
            traces.extend(of_sight(look, burst, false, true));
        }
    }
    traces.extend(look.events.iter().filter_map(|event| {
        let role = match event {
            &Event::Crushed { unit, .. } => {
                return Some(Trace {
                    unit: Some(unit),
                    ..Trace::sign(Role::Crushed, look.world.position(unit)?)
                });
            }
            Event::Bounce(_) => Role::Bounce,
            Event::Bump(_) | Event::End { .. } => Role::Bump,
            _ => return None,
        };
        let unit = event.unit().filter(|_| event.task().is_none());
        Some(Trace { unit, ..Trace::sign(role, event.contact()?.point()) })
    }));
    traces
}

fn of_edge(bounds: Bounds) -> Trace {
    Trace::of_path(Role::Edge, bounds.min().to_f64(), Path::rectangle(rect(bounds)))
}

/// The way that is left of a walk, and its goal.
fn of_order(look: &Look, unit: UnitId, order: &WalkOrder) -> impl Iterator<Item = Trace> {
    let way = look.world.position(unit).filter(|_| !order.has_arrived()).map(|start| {
        let points = order.via().iter().copied().chain([order.position()]);
        let path = Path::through(points.map(|point| (point - start).to_f64()));
        Trace::of_path(Role::Order, start.to_f64(), path)
    });
    let both = way.into_iter().chain([Trace::sign(Role::Goal, order.position())]);
    both.map(move |trace| Trace { unit: Some(unit), ..trace })
}

fn of_detour(Detour { unit, start, wish, end, touches }: &Detour) -> impl Iterator<Item = Trace> {
    [Trace::line(Role::Wish, *start, *start + *wish), Trace::line(Role::Slide, *start, *end)]
        .into_iter()
        .chain(touches.iter().map(|&point| Trace::sign(Role::Touch, point)))
        .map(|trace| Trace { unit: Some(*unit), ..trace })
}

/// A line to each unit that is hidden, with its wall; with `clear`, to each that is hit too.
fn of_sight(look: &Look, explanation: &Explanation, clear: bool, of_burst: bool) -> Vec<Trace> {
    let (pose, mut walls) = (explanation.pose(), Vec::<UnitId>::new());
    let lines = explanation
        .verdicts()
        .iter()
        .filter(|it| look.is_by_burst(it.unit()) == of_burst)
        .filter_map(|verdict| {
            let role = match verdict.reason() {
                Some(Reason::Occluded) => Role::Hidden,
                None if clear => Role::Sight,
                _ => return None,
            };
            walls.extend(verdict.blocker());
            // A burst meets the units where they are at its own time.
            let unit = if of_burst {
                pose.to_world(verdict.local())
            } else {
                look.world.position(verdict.unit())?
            };
            Some(Trace { unit: Some(verdict.unit()), ..Trace::line(role, pose.position(), unit) })
        });
    let mut traces: Vec<_> = lines.take(MOST_DRAWN).collect();
    walls.sort_unstable();
    walls.dedup();
    traces
        .extend(walls.into_iter().filter_map(|id| Trace::body(Role::Wall, &look.world.unit(id)?)));
    traces
}

pub(super) fn of_differences(own: &World, other: &World) -> impl Iterator<Item = Trace> {
    let differing = other.units().filter(|(id, unit)| own.unit(*id).as_ref() != Some(unit));
    differing.take(MOST_DRAWN).filter_map(|(_, unit)| Trace::body(Role::Other, &unit))
}
