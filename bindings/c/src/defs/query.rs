//! Queries, with their filters.

use std::array::from_fn;

use hitlock as rs;
use rs::{Filter, Query, QueryKind, Tags, UnitId};

use super::{Height, Shape, check_reserved, faction, first};
use crate::status::{Failure, Result};
use crate::values::{Angle, Bool, Fx, Opt, Vec2, With};
use crate::words::{
    Order, QuerySpace, RangeFrom, Targets, optional_number, optional_word, unknown, word,
};

/// What a query takes each unit to be.
pub type TargetRadius = u32;
/// Its body.
pub const HL_TARGET_RADIUS_BODY: TargetRadius = 0;
/// Its position alone.
pub const HL_TARGET_RADIUS_CENTER: TargetRadius = 1;
/// A circle of the query's target size at its position, whatever its body.
pub const HL_TARGET_RADIUS_FIXED: TargetRadius = 2;
/// Its body together with such a circle.
pub const HL_TARGET_RADIUS_AT_LEAST: TargetRadius = 3;

records! {
    /// A question for a world: who is hit? By default, all whom its shape overlaps.
    #[derive(Default, PartialEq)]
    QueryDef(query: &Query) {
        /// What hits. A nearest query has none.
        shape: Shape = query.shape().map(Shape::from).unwrap_or_default(),
        /// Moves the shape by this, in its own frame, which turns with a caster. With a point, that is
        /// a ray. To shoot at a point of the world, start from a ray between two points.
        sweep: Opt<Vec2> =
            if let QueryKind::Sweep { motion, .. } = *query.kind() { Some(motion) } else { None },
        /// Looks for the nearest units within this range, in place of a shape.
        nearest: Opt<Fx> =
            if let QueryKind::Nearest { range, .. } = *query.kind() { Some(range) } else { None },
        /// A nearest query leaves out what is nearer than this.
        min_range: Opt<Fx> = query.min_range(),
        /// The unit that gives it its pose and faction.
        caster: Opt<u64> = query.caster().map(UnitId::get),
        /// The frame of the offset and rotation: by default the caster's, if there is one.
        space: QuerySpace = optional_number(given_space(query), rs::Space::code),
        /// Where a nearest query measures from.
        range_from: RangeFrom = query.range_from().code(),
        /// Its origin, in that frame.
        offset: Vec2 = query.offset(),
        /// Its facing, in that frame.
        rotation: Angle = query.rotation(),
        /// A point of the world to face, in place of the frame's facing.
        aim: Opt<Vec2> = query.aim(),
        /// By default enemies, if it has a caster or a faction, and otherwise all.
        targets: Targets = optional_number(query.filter().targets(), rs::Targets::code),
        /// Selects the enemies of this faction, in place of the caster's. Other targets, such as allies,
        /// are seen from it too.
        faction: Opt<u32> = query.filter().faction().map(rs::Faction::get),
        /// How many units are left out by id.
        exclude_count: u32 = query.filter().excluded_units().len() as u32,
        /// Up to 32 units to leave out.
        exclude: [u64; 32] =
            from_fn(|place| query.filter().excluded_units().get(place).map_or(0, |id| id.get())),
        /// A unit needs all of these tags.
        require_tags: u64 = query.filter().required_tags().to_bits(),
        /// A unit needs one of these tags, if any is given.
        any_tags: u64 = query.filter().any_tags().to_bits(),
        /// A unit needs none of these tags.
        exclude_tags: u64 = query.filter().excluded_tags().to_bits(),
        /// Only units that share a height with this.
        height: Height = query.filter().height(),
        /// What a unit counts as.
        target_radius: TargetRadius = target_radius_of(query).0,
        /// The order of hits.
        order: Order = query.order().code(),
        /// The radius that a fixed or least target radius gives.
        target_size: Fx = target_radius_of(query).1,
        /// The most hits: by default all, or one for a nearest query. For a task, in each tick.
        limit: Opt<u32> = query.limit(),
        /// The tags of bodies that hide a unit from the origin.
        occluded_by: u64 = query.occluded_by().to_bits(),
        /// An overlap hits only units that it overlaps at least so deeply.
        min_depth: Opt<Fx> = query.min_depth(),
        /// Whether dead units count.
        include_dead: Bool = query.filter().includes_dead(),
        /// Whether invulnerable units count.
        include_invulnerable: Bool = query.filter().includes_invulnerable(),
        /// In a sweep, units move by their velocity too.
        moving_targets: Bool = query.has_moving_targets(),
        /// A sweep ignores a unit that it starts on and does not move into.
        skip_separating: Bool = query.skips_separating(),
        /// Whether each hit of a query gets its edge distance, for falloff.
        edge_distances: Bool,
        /// For later versions: leave it zero.
        reserved: [u64; 16],
    }
}

impl QueryDef {
    pub(crate) fn build(&self) -> Result<Query> {
        check_reserved("query", &self.reserved)?;
        Ok(self
            .kind()?
            .with_filter(self.filter()?)
            .with(self.min_range.to(), Query::with_min_range)
            .with(self.caster.to(), Query::cast_by)
            .with(optional_word("space", self.space, rs::Space::from_code)?, Query::with_space)
            .with_range_from(word("range_from", self.range_from, rs::RangeFrom::from_code)?)
            .with_offset(self.offset.into())
            .with_rotation(self.rotation.into())
            .with(self.aim.to(), Query::aimed_at)
            .with_target_radius(self.target_radius()?)
            .with_order(word("order", self.order, rs::Order::from_code)?)
            .with(self.limit.to(), Query::with_limit)
            .with_occluded_by(Tags::from_bits(self.occluded_by))
            .with(self.min_depth.to(), Query::with_min_depth)
            .with_moving_targets(self.moving_targets != 0)
            .with_skip_separating(self.skip_separating != 0))
    }

    fn kind(&self) -> Result<Query> {
        let shape = self.shape.build()?;
        match (self.nearest.to(), self.sweep.to()) {
            (None, None) => Ok(Query::overlap(shape)),
            (None, Some(motion)) => Ok(Query::sweep(shape, motion)),
            (Some(range), None) if shape == rs::Shape::point() => Ok(Query::nearest(range)),
            _ => Err(Failure::bad_argument("nearest", "it goes with no shape and no sweep")),
        }
    }

    fn filter(&self) -> Result<Filter> {
        let excluded = first("exclude", &self.exclude, self.exclude_count)?;
        let excluded = (!excluded.is_empty()).then(|| excluded.iter().copied().map(UnitId::new));
        let targets = optional_word("targets", self.targets, rs::Targets::from_code)?;
        let faction = self.faction.to().map(faction).transpose()?;
        Ok(faction
            .map_or(Filter::new(), Filter::enemies_of)
            .with(targets, Filter::with_targets)
            .with(excluded, Filter::with_excluded_units)
            .with_required_tags(Tags::from_bits(self.require_tags))
            .with_any_tags(Tags::from_bits(self.any_tags))
            .with_excluded_tags(Tags::from_bits(self.exclude_tags))
            .with_height(self.height.build()?)
            .with_include_dead(self.include_dead != 0)
            .with_include_invulnerable(self.include_invulnerable != 0))
    }

    fn target_radius(&self) -> Result<rs::TargetRadius> {
        Ok(match self.target_radius {
            HL_TARGET_RADIUS_BODY => rs::TargetRadius::Body,
            HL_TARGET_RADIUS_CENTER => rs::TargetRadius::Center,
            HL_TARGET_RADIUS_FIXED => rs::TargetRadius::Fixed(self.target_size.into()),
            HL_TARGET_RADIUS_AT_LEAST => rs::TargetRadius::AtLeast(self.target_size.into()),
            number => return Err(unknown("target_radius", number)),
        })
    }
}

/// A space that was left out must stay so, since a caster that comes later changes it.
fn given_space(query: &Query) -> Option<rs::Space> {
    Some(query.space()).filter(|&space| query.clone().with_space(space) == *query)
}

fn target_radius_of(query: &Query) -> (TargetRadius, rs::Fx) {
    match query.target_radius() {
        rs::TargetRadius::Center => (HL_TARGET_RADIUS_CENTER, rs::Fx::ZERO),
        rs::TargetRadius::Fixed(size) => (HL_TARGET_RADIUS_FIXED, size),
        rs::TargetRadius::AtLeast(size) => (HL_TARGET_RADIUS_AT_LEAST, size),
        _ => (HL_TARGET_RADIUS_BODY, rs::Fx::ZERO),
    }
}
