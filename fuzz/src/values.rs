//! Shapes, units, queries, tasks and commands from the fuzzer's bytes.

use hitlock::{
    Command, Faction, Filter, Fx, Height, Order, Query, Settings, Shape, Space, Tags, TargetRadius,
    Targets, Task, TaskId, Unit, UnitChange, UnitId, Vec2,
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

    fn tags(&mut self) -> Tags {
        Tags::from_bits(u64::from(self.below(8)).rotate_right(1))
    }

    fn height(&mut self) -> Height {
        Height::new(self.coordinate(), self.coordinate()).unwrap_or(Height::ANY)
    }

    pub fn settings(&mut self) -> Settings {
        let settings = Settings::new().with_tolerance(self.tolerance());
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
    fn options<T>(&mut self, value: T, most: u8, option: fn(&mut Self, T) -> T) -> T {
        (0..self.below(most)).fold(value, |value, _| option(self, value))
    }

    pub fn change(&mut self) -> UnitChange {
        self.options(UnitChange::new(), 4, |input, change| match input.below(10) {
            0 => change.with_velocity(input.wild_vector()),
            1 => change.with_faction(input.faction()),
            2 => change.with_facing(input.angle()),
            3 => change.at(input.wild_vector()),
            4 => change.with_shape(input.body()).expect("a body"),
            5 => change.with_tags(input.tags()),
            6 => change.with_alive(input.flag()),
            7 => change.with_invulnerable(input.flag()),
            8 => change.with_height(input.height()),
            _ => change.with_user(input.count()),
        })
    }

    pub fn unit(&mut self) -> Unit {
        let unit = Unit::new(self.body()).expect("a body");
        let unit = unit.at(self.vector()).with_faction(self.faction());
        self.change().applied_to(unit)
    }

    fn filter(&mut self) -> Filter {
        use Targets::{All, Allies, Caster, Enemies, Others};
        self.options(Filter::new(), 4, |input, filter| match input.below(8) {
            0 => filter.with_targets(input.pick(&[All, Others, Enemies, Allies, Caster])),
            1 => filter.with_faction(input.faction()),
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

    fn aimed(&mut self, query: Query) -> Query {
        self.options(query, 6, |input, query| match input.below(8) {
            0 => query.with_offset(input.wild_vector()),
            1 => query.cast_by(input.unit_id()),
            2 => query.with_rotation(input.angle()),
            3 => query.with_limit(input.count() as u32),
            4 => query.with_filter(input.filter()),
            5 => query.with_target_radius(input.target_radius()),
            6 => query.with_order(Order::Id),
            _ => query.with_space(input.pick(&[Space::World, Space::Caster])),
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
        self.aimed(query)
    }

    fn projectile(&mut self, task: Task) -> Task {
        let task = task.with_velocity(self.wild_vector());
        let task = if self.flag() {
            task.with_duration_ticks(self.count())
        } else {
            task.with_range(self.size())
        };
        self.options(task, 4, |input, task| match input.below(5) {
            0 => task.with_homing(input.unit_id()),
            1 => task.with_chain(input.count() as u32, input.size()),
            2 => task.with_blocked_by(input.tags()),
            3 => task.with_turn_rate(input.degrees()),
            _ => task.with_homing(input.unit_id()).with_target_only(true),
        })
    }

    fn task(&mut self) -> Task {
        let query = Query::overlap(self.shape());
        let task = Task::new(self.aimed(query));
        let task = if self.flag() { self.projectile(task) } else { task };
        self.options(task, 5, |input, task| match input.below(10) {
            0 => task.with_duration_ticks(input.count()),
            1 => task.with_interval_ticks(input.count()),
            2 => task.with_group(input.count() % 2),
            3 => task.with_max_hits(input.count() as u32),
            4 => task.with_aura(true),
            5 => task.with_swept(input.flag()),
            6 => task.with_delay_ticks(input.count()),
            7 => task.with_growth(input.size()),
            8 => task.with_max_growth(input.size()),
            _ => task.with_user(input.count()),
        })
    }

    /// One tick's commands, some of which will be refused.
    pub fn commands(&mut self) -> Vec<Command> {
        let command = |input: &mut Self| match input.below(10) {
            0 | 1 => Command::spawn(input.unit_id(), input.unit()),
            2..=4 => Command::start(TaskId::new(input.count()), input.task()),
            5 => Command::set(input.unit_id(), input.change()),
            6 => Command::move_to(input.unit_id(), input.wild_vector()),
            7 => Command::despawn(input.unit_id()),
            8 => Command::stop(TaskId::new(input.count())),
            _ => Command::set_allied(input.faction(), input.faction(), input.flag()),
        };
        (0..self.below(6)).map(|_| command(self)).collect()
    }
}
