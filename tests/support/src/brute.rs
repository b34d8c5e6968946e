//! What a query should find: every unit, put through the free functions of `narrow`.

use std::collections::BTreeMap;

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Contact, Faction, Fx, Hits, Order, Outline, PlacedBody, PlacedShape, Pose, Query, QueryKind,
    Shape, Space, TargetRadius, Targets, Unit, UnitId, Vec2, World,
};

use crate::dice::{Dice, in_range};

/// A hit's id, distance and contact.
pub type Row = (UnitId, Fx, Option<Contact>);

pub fn rows(hits: &Hits) -> Vec<Row> {
    hits.iter().map(|hit| (hit.id(), hit.distance(), hit.contact())).collect()
}

pub fn ask(world: &World, query: &Query) -> Vec<Row> {
    let mut hits = Hits::new();
    world.query(query, &mut hits).unwrap();
    rows(&hits)
}

pub struct Model {
    pub units: BTreeMap<UnitId, Unit>,
    /// By the lower faction and the higher.
    pub allied: BTreeMap<(Faction, Faction), bool>,
    tolerance: Fx,
}

impl Model {
    pub fn new(tolerance: Fx) -> Self {
        Self { units: BTreeMap::new(), allied: BTreeMap::new(), tolerance }
    }

    pub fn any_id(&self, dice: &mut Dice) -> Option<UnitId> {
        let last = self.units.len().checked_sub(1)?;
        self.units.keys().nth(dice.int(0, last as i64) as usize).copied()
    }

    pub fn passes(&self, query: &Query, id: UnitId) -> bool {
        let (filter, unit, is_caster) =
            (query.filter(), &self.units[&id], query.caster() == Some(id));
        let side = filter.faction().or(query.caster().map(|caster| self.units[&caster].faction()));
        let is_ally = side.is_some_and(|side| {
            let pair = (side.min(unit.faction()), side.max(unit.faction()));
            pair.0 == pair.1 || self.allied.get(&pair) == Some(&true)
        });
        let is_target = match filter.targets() {
            None | Some(Targets::Enemies) => !is_ally,
            Some(Targets::Allies) => is_ally && !is_caster,
            Some(Targets::Caster) => is_caster,
            Some(Targets::Others) => !is_caster,
            Some(_) => true,
        };
        let heights = unit.height().ends().zip(filter.height().ends());
        is_target
            && (unit.is_alive() || filter.includes_dead())
            && (!unit.is_invulnerable() || filter.includes_invulnerable())
            && filter.required_tags().to_bits() & !unit.tags().to_bits() == 0
            && filter.excluded_tags().to_bits() & unit.tags().to_bits() == 0
            && (filter.any_tags().to_bits() == 0 || filter.any_tags().intersects(unit.tags()))
            && !filter.excluded_units().contains(&id)
            && heights.is_none_or(|(a, b)| a.0.max(b.0) <= a.1.min(b.1))
    }

    fn pose(&self, query: &Query) -> Pose {
        match query.caster().filter(|_| query.space() == Space::Caster) {
            Some(caster) => {
                let caster = &self.units[&caster];
                let origin = caster.position() + query.offset().rotate(caster.facing());
                Pose::new(origin, caster.facing() + query.rotation())
            }
            None => Pose::new(query.offset(), query.rotation()),
        }
    }

    /// `None` if the resolved origin or motion is beyond what the free functions take.
    pub fn answer(&self, query: &Query) -> Option<Vec<Row>> {
        let pose = self.pose(query);
        let shape = query.shape().unwrap_or(&Shape::point()).place(pose).ok()?;
        let motion = match query.kind() {
            QueryKind::Sweep { motion, .. } => motion.rotate(pose.facing()),
            _ => Vec2::ZERO,
        };
        let considered = self.units.iter().filter(|(id, _)| self.passes(query, **id));
        let considered = (in_range(motion) == motion).then_some(considered)?;
        let mut found: Vec<(i128, Row)> = considered
            .filter_map(|(&id, unit)| {
                let (square, contact) = self.test(query, &shape, motion, unit)?;
                let key = contact.map_or(square, |contact| contact.time().to_bits().into());
                Some((
                    if query.order() == Order::Id { 0 } else { key },
                    (id, root(square), contact),
                ))
            })
            .collect();
        found.sort_by_key(|(key, row)| (*key, row.0));
        let limit = query.limit().unwrap_or(u32::MAX) as usize;
        Some(found.into_iter().take(limit).map(|(_, row)| row).collect())
    }

    /// For a hit, the signed square of its distance, and its contact.
    fn test(
        &self,
        query: &Query,
        shape: &PlacedShape,
        motion: Vec2,
        unit: &Unit,
    ) -> Option<(i128, Option<Contact>)> {
        let (parts, tolerance) = (parts(unit, query.target_radius()), self.tolerance);
        let touches = |part: &&PlacedBody| narrow::overlaps(shape, part, tolerance).unwrap();
        let apart = square(unit.position() - shape.pose().position());
        match query.kind() {
            QueryKind::Overlap { .. } => parts.iter().find(touches).map(|_| (apart, None)),
            QueryKind::Nearest { range, .. } => {
                let least = parts.iter().map(|part| distance_squared(shape, part)).min()?;
                let near =
                    query.min_range().map_or(i128::MIN, |min| signed_square(min - tolerance));
                (near..=signed_square(*range + tolerance)).contains(&least).then_some((least, None))
            }
            _ => {
                let sweep = Sweep::new(motion)
                    .with_body_motion(if query.has_moving_targets() && unit.is_alive() {
                        unit.velocity()
                    } else {
                        Vec2::ZERO
                    })
                    .with_skip_separating(query.skips_separating());
                let contact = |part| narrow::sweep(shape, part, &sweep, tolerance).unwrap();
                let gap = |part: &&PlacedBody| narrow::separation(shape, part).unwrap().gap();
                let first = match parts.iter().filter(touches).min_by_key(gap) {
                    Some(deepest) => contact(deepest),
                    None => parts.iter().filter_map(contact).min_by_key(Contact::time),
                };
                first.map(|contact| (apart, Some(contact)))
            }
        }
    }
}

/// The unit as a target-radius rule sees it.
fn parts(unit: &Unit, rule: TargetRadius) -> Vec<PlacedBody> {
    let circle = |radius| Shape::circle(radius).unwrap();
    let shapes = match rule {
        TargetRadius::Body => vec![unit.shape()],
        TargetRadius::Fixed(radius) => vec![circle(radius)],
        TargetRadius::AtLeast(least) => match unit.shape().kind() {
            hitlock::ShapeKind::Point => vec![circle(least)],
            hitlock::ShapeKind::Circle { radius, .. } => vec![circle(radius.max(least))],
            _ => vec![unit.shape(), circle(least)],
        },
        _ => vec![Shape::point()],
    };
    shapes.iter().map(|shape| shape.place_body(unit.pose()).unwrap()).collect()
}

/// Exact between two points, and otherwise of the rounded gap.
fn distance_squared(origin: &PlacedShape, body: &PlacedBody) -> i128 {
    match body.outline() {
        Outline::Rounded { points: &[point], radius, .. } if radius == Fx::ZERO => {
            square(body.pose().position() + point - origin.pose().position())
        }
        _ => signed_square(narrow::separation(origin, body).unwrap().gap()),
    }
}

fn square(vector: Vec2) -> i128 {
    signed_square(vector.x.abs()) + signed_square(vector.y.abs())
}

fn signed_square(value: Fx) -> i128 {
    i128::from(value.to_bits()) * i128::from(value.to_bits().abs())
}

fn root(square: i128) -> Fx {
    let down = square.abs().isqrt();
    Fx::from_bits((square.signum() * (down + i128::from(down * down < square.abs()))) as i64)
}
