//! Queries, with their filters.

use hitlock as rs;
use rs::{Filter, Query, Tags, UnitId};

use super::{Height, Shape, check_reserved, check_whole, faction, first, too_many};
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

/// A question for a world: who is hit? By default, all whom its shape overlaps.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QueryDef {
    /// What hits. A nearest query has none.
    pub shape: Shape,
    /// Moves the shape by this, in its own frame, which turns with a caster. With a point, that is
    /// a ray. To shoot at a point of the world, start from a ray between two points.
    pub sweep: Opt<Vec2>,
    /// Looks for the nearest units within this range, in place of a shape.
    pub nearest: Opt<Fx>,
    /// A nearest query leaves out what is nearer than this.
    pub min_range: Opt<Fx>,
    /// The unit that gives it its pose and faction.
    pub caster: Opt<u64>,
    /// The frame of the offset and rotation: by default the caster's, if there is one.
    pub space: QuerySpace,
    /// Where a nearest query measures from.
    pub range_from: RangeFrom,
    /// Its origin, in that frame.
    pub offset: Vec2,
    /// Its facing, in that frame.
    pub rotation: Angle,
    /// A point of the world to face, in place of the frame's facing.
    pub aim: Opt<Vec2>,
    /// By default enemies, if it has a caster or a faction, and otherwise all.
    pub targets: Targets,
    /// Selects the enemies of this faction, in place of the caster's. Other targets, such as allies,
    /// are seen from it too.
    pub faction: Opt<u32>,
    /// How many units are left out by id.
    pub exclude_count: u32,
    /// Up to 32 units to leave out.
    pub exclude: [u64; 32],
    /// A unit needs all of these tags.
    pub require_tags: u64,
    /// A unit needs one of these tags, if any is given.
    pub any_tags: u64,
    /// A unit needs none of these tags.
    pub exclude_tags: u64,
    /// Only units that share a height with this.
    pub height: Height,
    /// What a unit counts as.
    pub target_radius: TargetRadius,
    /// The order of hits.
    pub order: Order,
    /// The radius that a fixed or least target radius gives.
    pub target_size: Fx,
    /// The most hits: by default all, or one for a nearest query. For a task, in each tick.
    pub limit: Opt<u32>,
    /// The tags of bodies that hide a unit from the origin.
    pub occluded_by: u64,
    /// An overlap hits only units that it overlaps at least so deeply.
    pub min_depth: Opt<Fx>,
    /// Whether dead units count.
    pub include_dead: Bool,
    /// Whether invulnerable units count.
    pub include_invulnerable: Bool,
    /// In a sweep, units move by their velocity too.
    pub moving_targets: Bool,
    /// A sweep ignores a unit that it starts on and does not move into.
    pub skip_separating: Bool,
    /// Whether each hit of a query gets its edge distance, for falloff.
    pub edge_distances: Bool,
    /// For later versions: leave it zero.
    pub reserved: [u64; 16],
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

    pub(crate) fn of(query: &Query) -> Result<Self> {
        let (filter, mut exclude) = (query.filter(), [0; 32]);
        let excluded = filter.excluded_units();
        if excluded.len() > exclude.len() {
            return Err(too_many("exclude", excluded.len(), exclude.len()));
        }
        exclude.iter_mut().zip(excluded).for_each(|(own, id)| *own = id.get());
        let (sweep, nearest) = match *query.kind() {
            rs::QueryKind::Sweep { motion, .. } => (Some(motion), None),
            rs::QueryKind::Nearest { range, .. } => (None, Some(range)),
            _ => (None, None),
        };
        let (target_radius, target_size) = match query.target_radius() {
            rs::TargetRadius::Center => (HL_TARGET_RADIUS_CENTER, rs::Fx::ZERO),
            rs::TargetRadius::Fixed(size) => (HL_TARGET_RADIUS_FIXED, size),
            rs::TargetRadius::AtLeast(size) => (HL_TARGET_RADIUS_AT_LEAST, size),
            _ => (HL_TARGET_RADIUS_BODY, rs::Fx::ZERO),
        };
        // A space that was left out must stay so, since a caster that comes later changes it.
        let space = Some(query.space()).filter(|&space| query.clone().with_space(space) == *query);
        let def = Self {
            shape: query.shape().map(Into::into).unwrap_or_default(),
            sweep: sweep.into(),
            nearest: nearest.into(),
            min_range: query.min_range().into(),
            caster: query.caster().map(UnitId::get).into(),
            space: optional_number(space, rs::Space::code),
            range_from: query.range_from().code().into(),
            offset: query.offset().into(),
            rotation: query.rotation().into(),
            aim: query.aim().into(),
            targets: optional_number(filter.targets(), rs::Targets::code),
            faction: filter.faction().map(rs::Faction::get).into(),
            exclude_count: excluded.len() as u32,
            exclude,
            require_tags: filter.required_tags().to_bits(),
            any_tags: filter.any_tags().to_bits(),
            exclude_tags: filter.excluded_tags().to_bits(),
            height: filter.height().into(),
            target_radius,
            order: query.order().code().into(),
            target_size: target_size.into(),
            limit: query.limit().into(),
            occluded_by: query.occluded_by().to_bits(),
            min_depth: query.min_depth().into(),
            include_dead: filter.includes_dead().into(),
            include_invulnerable: filter.includes_invulnerable().into(),
            moving_targets: query.has_moving_targets().into(),
            skip_separating: query.skips_separating().into(),
            edge_distances: 0,
            reserved: Default::default(),
        };
        check_whole(query, def.build()).map(|()| def)
    }
}
