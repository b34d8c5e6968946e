//! The edge of the valid range: nothing wraps and nothing panics.

use hitlock::{
    Angle, Command, Filter, Fx, Query, Rng, Settings, Shape, Sim, Tags, TargetRadius, Targets,
    Task, Unit, UnitId, Vec2, World, fx,
};
use test_support::tasks::{Source, any_task};

use crate::arena::{arena, foe, play, point, shot, start, step};

const EDGE: i32 = 1 << 24;

#[test]
fn a_unit_stops_at_the_edge_and_slides_along_it() {
    let walker = foe(EDGE - 3, 0).with_velocity(point(2, 1));
    let mut sim = arena([walker.clone()]);
    for (x, y) in [(EDGE - 1, 1), (EDGE, 2), (EDGE, 3)] {
        step(&mut sim, &[]);
        assert_eq!(sim.world().unit(1.into()), Some(walker.clone().at(point(x, y))));
    }
}

#[test]
fn a_projectile_ends_after_the_tick_in_which_it_leaves() {
    let bolt = Task::new(Query::overlap(Shape::point())).with_velocity(point(EDGE / 2, 0));
    assert_eq!(
        play(&mut arena([]), &[start(1, bolt.with_duration_ticks(Task::FOREVER))]),
        ["3: end t1 out_of_bounds (25165824, 0)"]
    );
}

#[test]
fn the_longest_delays_and_intervals_do_not_overflow() {
    let mut sim = arena([foe(0, 0)]);
    let never = start(1, shot(1, 9).with_delay_ticks(u64::MAX));
    let once = start(2, shot(0, 9).with_duration_ticks(u64::MAX).with_interval_ticks(u64::MAX));
    assert_eq!(step(&mut sim, &[never, once]), ["hit t2 u1 at 0"]);
    assert!(step(&mut sim, &[]).is_empty());
    assert!(sim.task_shape(1.into()).is_some());
}

/// Draws only the least and the greatest of values.
struct Extremes(Rng);

impl Extremes {
    fn pick<T: Clone>(&mut self, values: &[T]) -> T {
        values[self.0.int(0..=values.len() as i64 - 1) as usize].clone()
    }

    fn size(&mut self) -> Fx {
        self.pick(&[Fx::ZERO, Fx::ULP, Fx::ONE, Fx::LIMIT - Fx::ULP, Fx::LIMIT])
    }

    fn vector(&mut self) -> Vec2 {
        let [x, y] = [(); 2].map(|()| self.size() * self.pick(&[fx!(-1), fx!(1)]));
        Vec2::new(x, y)
    }

    fn angle(&mut self) -> Angle {
        Angle::from_degrees(self.pick(&[fx!(0), fx!(45), fx!(-135), fx!(180), Fx::ULP]))
    }

    fn shape(&mut self, kinds: usize) -> Shape {
        let shapes = [
            Shape::circle(self.size()),
            Shape::rect(Vec2::new(self.size(), self.size())),
            Shape::capsule(self.vector(), self.vector(), self.size()),
            Shape::tapered_capsule(self.vector(), self.vector(), self.size(), self.size()),
            Shape::ring_sector(Fx::LIMIT, fx!(200), self.size()),
        ];
        self.pick(&shapes[..kinds]).unwrap()
    }

    fn unit(&mut self) -> Unit {
        let unit = Unit::new(self.shape(3)).unwrap().at(self.vector()).with_facing(self.angle());
        unit.with_velocity(self.vector()).with_tags(self.pick(&[Tags::NONE, Tags::bit(0)]))
    }

    /// One that passes its check, and ends within four ticks.
    fn task(&mut self) -> Task {
        loop {
            let task = any_task(self).with_delay_ticks(0).with_duration_ticks(4);
            if task.check().is_ok() {
                return task;
            }
        }
    }
}

impl Source for Extremes {
    fn choice(&mut self, count: u8) -> u8 {
        self.0.int(0..=i64::from(count) - 1) as u8
    }

    fn count(&mut self, _: u64) -> u64 {
        self.pick(&[0, 1, u64::MAX])
    }

    fn length(&mut self, _: i32) -> Fx {
        self.size()
    }

    fn degrees(&mut self, _: i32) -> Fx {
        self.pick(&[Fx::ZERO, Fx::ULP, fx!(180), fx!(360), Fx::LIMIT])
    }

    fn velocity(&mut self) -> Vec2 {
        self.vector()
    }

    fn unit_id(&mut self) -> UnitId {
        self.pick(&[2, 3]).into()
    }

    fn wall_tags(&mut self) -> Tags {
        Tags::bit(0)
    }

    fn overlap(&mut self, _: i32) -> Query {
        let sizes = [TargetRadius::Body, TargetRadius::AtLeast(self.size())];
        let query = Query::overlap(self.shape(5)).with_target_radius(self.pick(&sizes));
        query.with_filter(Filter::new().with_targets(Targets::All))
    }

    fn posed(&mut self, query: Query) -> Query {
        query.cast_by(1.into()).with_offset(self.vector()).with_rotation(self.angle())
    }
}

#[test]
fn extreme_values_are_accepted_and_stay_in_range() {
    let mut hits = 0;
    for seed in crate::model::seeds(60) {
        let mut draw = Extremes(Rng::new(seed));
        let settings = Settings::new().with_tolerance(draw.size());
        let (mut sim, mut events) = (Sim::new(World::with_settings(settings).unwrap()), Vec::new());
        let mut commands: Vec<_> =
            (1..=4).map(|id| Command::spawn(id.into(), draw.unit())).collect();
        commands.extend((1..=4).map(|id| start(id, draw.task())));
        for tick in 1..=4 {
            let accept = |_: &_, _: &_| hitlock::Decision::Accept;
            sim.step_explained(&std::mem::take(&mut commands), &mut events, accept, tick.into());
            assert!(events.iter().all(|event| event.kind() != "refused"), "{events:?}");
            assert!(events.iter().all(|event| (Fx::ZERO..=Fx::ONE).contains(&event.time())));
            hits += events.iter().filter(|event| event.kind() == "hit").count();
        }
        assert_eq!(sim.tasks().len(), 0);
        let mut copy = World::new();
        sim.world().units().for_each(|(id, unit)| copy.insert(id, unit).unwrap());
    }
    assert!(hits > 100, "{hits}");
}
