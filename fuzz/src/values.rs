//! Shapes, units and queries from the fuzzer's bytes.

use hitlock::{
    Faction, Filter, Fx, Height, Order, Query, RangeFrom, Rules, Settings, Shape, Space, Tags,
    TargetRadius, Targets, Unit, UnitChange, UnitId, Vec2,
};

use crate::Input;

impl Input<'_> {
    /// Few ids, so that they collide.
    pub fn unit_id(&mut self) -> UnitId {
        UnitId::new(self.count())
    }

    pub fn faction(&mut self) -> Faction {
        Faction::new(self.pick(&[0, 1, 1, 2, 63]))
    }

    pub(crate) fn tags(&mut self) -> Tags {
        Tags::from_bits(u64::from(self.below(8)).rotate_right(1))
    }

    fn height(&mut self) -> Height {
        Height::new(self.coordinate(), self.coordinate()).unwrap_or(Height::ANY)
    }

    pub fn settings(&mut self) -> Settings {
        let rules = self.pick(&[Rules::LATEST, Rules::V1, Rules::LATEST]);
        let settings = Settings::new().with_rules(rules).with_tolerance(self.tolerance());
        if self.flag() { settings.with_cell_size(self.size().max(Fx::ULP)) } else { settings }
    }

    /// Points on an ellipse, which are nearly always convex, or a few points anywhere.
    fn corners(&mut self) -> Vec<Vec2> {
        if self.flag() {
            return (0..3 + self.below(3)).map(|_| self.vector()).collect();
        }
        let (radii, count) = (self.vector(), 3 + i32::from(self.below(14)));
        let corner = |i| {
            let degrees = Fx::from_int(360 * i) / Fx::from_int(count);
            let on_circle = hitlock::Angle::from_degrees(degrees).direction();
            Vec2::new(on_circle.x * radii.x, on_circle.y * radii.y)
        };
        (0..count).map(corner).collect()
    }

    /// The first `kinds` of eight; the first five can be bodies. A refused shape becomes a point.
    fn shape_of(&mut self, kinds: u8) -> Shape {
        let shape = match self.below(kinds) {
            0 => Shape::circle(self.size()),
            1 => Ok(Shape::point()),
            2 => Shape::rect(Vec2::new(self.size(), self.size())),
            3 => Shape::capsule(self.vector(), self.vector(), self.size()),
            4 => Shape::polygon(&self.corners()),
            5 => Shape::tapered_capsule(self.vector(), self.vector(), self.size(), self.size()),
            6 => Shape::sector(self.size(), self.degrees()),
            _ => {
                let (a, b) = (self.size(), self.size());
                Shape::ring_sector(a.max(b), self.degrees(), a.min(b))
            }
        };
        shape.unwrap_or(Shape::point())
    }

    pub fn shape(&mut self) -> Shape {
        self.shape_of(8)
    }

    pub fn body(&mut self) -> Shape {
        self.shape_of(5)
    }

    /// Applies up to `most - 1` options to a value.
    pub(crate) fn options<T>(&mut self, value: T, most: u8, option: fn(&mut Self, T) -> T) -> T {
        (0..self.below(most)).fold(value, |value, _| option(self, value))
    }

    pub fn change(&mut self) -> UnitChange {
        self.options(UnitChange::new(), 4, |input, change| match input.below(14) {
            0 => change.with_velocity(input.wild_vector()),
            1 => change.with_faction(input.faction()),
            2 => change.with_facing(input.angle()),
            3 => change.at(input.wild_vector()),
            4 => change.with_shape(input.body()).expect("a body"),
            5 => change.with_tags(input.tags()),
            6 => change.with_alive(input.flag()),
            7 => change.with_invulnerable(input.flag()),
            8 => change.with_height(input.height()),
            9 => change.with_user(input.count()),
            10 | 11 => change.with_blocked_by(input.tags()),
            _ => change.with_mass(input.size()),
        })
    }

    pub fn unit(&mut self) -> Unit {
        let unit = Unit::new(self.body()).expect("a body");
        let unit = unit.at(self.vector()).with_faction(self.faction());
        self.change().applied_to(unit)
    }

    pub(crate) fn filter(&mut self) -> Filter {
        use Targets::{All, Allies, Caster, Enemies, Others};
        let filter =
            if self.below(4) == 1 { Filter::enemies_of(self.faction()) } else { Filter::new() };
        self.options(filter, 4, |input, filter| match input.below(8) {
            0 => filter.with_targets(input.pick(&[All, Others, Enemies, Allies, Caster])),
            1 => filter.with_any_tags(input.tags()),
            2 => filter.with_required_tags(input.tags()),
            3 => filter.with_excluded_tags(input.tags()),
            4 => filter.with_excluded_units([input.unit_id(), input.unit_id()]),
            5 => filter.with_include_dead(true),
            6 => filter.with_include_invulnerable(true),
            _ => filter.with_height(input.height()),
        })
    }

    fn target_radius(&mut self) -> TargetRadius {
        match self.below(3) {
            0 => TargetRadius::Center,
            1 => TargetRadius::Fixed(self.size()),
            _ => TargetRadius::AtLeast(self.size()),
        }
    }

    pub(crate) fn selective(&mut self, query: Query) -> Query {
        self.options(query, 4, |input, query| match input.below(4) {
            0 => query.with_limit(input.count() as u32),
            1 => query.with_filter(input.filter()),
            2 => query.with_target_radius(input.target_radius()),
            _ => query.with_order(Order::Id),
        })
    }

    pub(crate) fn aimed(&mut self, query: Query) -> Query {
        self.options(query, 5, |input, query| match input.below(8) {
            0 => query.with_offset(input.wild_vector()),
            1 => query.cast_by(input.unit_id()),
            2 => query.with_rotation(input.angle()),
            3 => query.with_space(input.pick(&[Space::World, Space::Caster])),
            4 => query.with_occluded_by(input.tags()),
            5 => query.aimed_at(input.wild_vector()),
            6 => query.with_min_depth(input.size()),
            _ => query.cast_by(input.unit_id()).with_range_from(RangeFrom::Body),
        })
    }

    pub fn query(&mut self) -> Query {
        let query = match self.below(5) {
            0 => Query::overlap(self.shape()),
            1 | 2 => Query::sweep(self.shape(), self.wild_vector())
                .with_moving_targets(self.flag())
                .with_skip_separating(self.flag()),
            3 => Query::nearest(self.size()),
            _ => Query::nearest(self.size()).with_min_range(self.size()),
        };
        let query = self.selective(query);
        self.aimed(query)
    }
}
