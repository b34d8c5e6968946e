//! A spinning shape skips most of its parts. That must change no result, and make a near miss cheap.

use hitlock::narrow::{self, Sweep};
use hitlock::{
    Angle, Command, Contact, Faction, Fx, Pose, Query, Shape, Sim, Task, Unit, Vec2, World, fx,
    vec2,
};
use test_support::dice::cases;

/// A shape at `arm` from a caster that starts at the origin, and a unit.
#[derive(Clone, Debug)]
struct Case {
    shape: Shape,
    arm: Vec2,
    spin: Fx,
    motion: Vec2,
    unit: Unit,
}

impl Case {
    fn start(&self) -> (Sim, [Command; 1]) {
        let mut world = World::new();
        world.insert(0.into(), Unit::point().with_velocity(self.motion)).unwrap();
        world.insert(1.into(), self.unit.clone().with_faction(Faction::new(1))).unwrap();
        let query = Query::overlap(self.shape.clone()).cast_by(0.into()).with_offset(self.arm);
        (Sim::new(world), [Command::start(0.into(), Task::new(query).with_spin(self.spin))])
    }

    /// As docs/rules.md has it: each part in turn, until one touches.
    fn part_by_part(&self, tolerance: Fx) -> Option<(Fx, Vec2)> {
        let parts =
            ((self.spin.abs() * Fx::from(18)).ceil().to_int() as u32).next_power_of_two() as i32;
        (0..parts).find_map(|part| {
            let [from, middle, to] =
                [0, 1, 2].map(|half| Fx::from_ratio(2 * part + half, 2 * parts));
            let spun = Angle::from_degrees(self.spin * middle);
            let shape = self
                .shape
                .place(Pose::new(self.motion * from + self.arm.rotate(spun), spun))
                .unwrap();
            let (unit, velocity) = (&self.unit, self.unit.velocity());
            let body = unit
                .shape()
                .place_body(Pose::new(unit.position() + velocity * from, unit.facing()))
                .unwrap();
            let sweep = Sweep::new(self.motion * to - self.motion * from)
                .with_body_motion(velocity * to - velocity * from);
            let contact = narrow::sweep(&shape, &body, &sweep, tolerance).unwrap()?;
            Some((
                from + Fx::from_bits(contact.time().to_bits() / i64::from(parts)),
                contact.normal(),
            ))
        })
    }

    fn played(&self) -> Option<(Fx, Vec2)> {
        let ((mut sim, commands), mut events) = (self.start(), Vec::new());
        sim.step(&commands, &mut events);
        events[0].contact().map(|contact: Contact| (contact.time(), contact.normal()))
    }
}

#[test]
fn skipping_parts_changes_no_contact_at_the_edge_of_a_hit() {
    let edges = std::cell::Cell::new(0);
    cases(80, |dice| {
        let sometimes = |dice: &mut test_support::dice::Dice| {
            if dice.one_in(2) { Vec2::ZERO } else { dice.vector(33) }
        };
        let (arm, motion, velocity) = (sometimes(dice), sometimes(dice), sometimes(dice));
        let (shape, spin) = (dice.shape(34), dice.pick(&[fx!(3), fx!(-7), fx!(14), fx!(-28)]));
        let unit =
            Unit::new(dice.body(32)).unwrap().with_facing(dice.angle()).with_velocity(velocity);
        let (near, far) = (arm + dice.vector(32), dice.angle().direction() * fx!(24));
        let at = |share: Fx| Case {
            shape: shape.clone(),
            arm,
            spin,
            motion,
            unit: unit.clone().at(near.lerp(far, share)),
        };
        let (mut hit, mut miss) = (Fx::ZERO, Fx::ONE);
        let is_disc =
            matches!(shape.kind(), hitlock::ShapeKind::Point | hitlock::ShapeKind::Circle { .. });
        if is_disc && arm == Vec2::ZERO || at(hit).played().is_none() {
            return;
        }
        for _ in 0..dice.int(8, 32) {
            let middle = hit.lerp(miss, fx!(0.5));
            *(if at(middle).played().is_some() { &mut hit } else { &mut miss }) = middle;
        }
        edges.set(edges.get() + 1);
        for case in [at(hit), at(miss)] {
            assert_eq!(
                case.played(),
                case.part_by_part(World::new().settings().tolerance()),
                "{case:?}"
            );
        }
    });
    assert!(edges.get() > 25);
}

/// Each of these misses by 0.0001 for all or half of a turn.
#[cfg(feature = "replay")]
#[test]
fn a_long_near_miss_takes_few_tests() {
    use hitlock::replay::{Budget, Options, Recorder, verify_within};

    let (ball, ring) = (
        Unit::circle(fx!(1)).unwrap(),
        Shape::ring_sector(fx!(10), fx!(359), fx!(1.0001)).unwrap(),
    );
    let corners: Vec<_> =
        (0..16).map(|at| Angle::from_degrees(Fx::from_ratio(45 * at, 2)).direction()).collect();
    let wheel = Unit::new(Shape::polygon(&corners).unwrap()).unwrap();
    let fan = Shape::polygon(&[Vec2::ZERO, vec2!(9, 0), vec2!(9, 1)]).unwrap();
    let (still, below) = (Vec2::ZERO, vec2!(0, -1.0001));
    let near_misses = [
        (ring.clone(), still, 360, ball.clone()),
        (ring.clone(), still, 360, wheel),
        (ring, still, 360, ball.clone().at(vec2!(11.0001, 0))),
        (Shape::circle(fx!(1)).unwrap(), vec2!(2.0001, 0), 360, ball.clone()),
        (Shape::sector(fx!(3), fx!(40)).unwrap(), vec2!(1.0001, 0), 360, ball.clone()),
        (
            Shape::capsule(still, vec2!(9, 0), fx!(0.5)).unwrap(),
            still,
            170,
            ball.clone().at(vec2!(0, -1.5001)),
        ),
        (fan, still, 170, ball.at(below)),
    ];
    for (shape, arm, spin, unit) in near_misses {
        let case = Case { shape, arm, spin: Fx::from(spin), motion: still, unit };
        assert_eq!(case.played(), None);
        let (mut sim, commands) = case.start();
        let mut recorder = Recorder::new(Vec::new(), &sim, Options::new()).unwrap();
        recorder.step(&mut sim, &commands, &mut Vec::new()).unwrap();
        // Testing each of 4,096 parts would be at least 32,768.
        let verification =
            verify_within(&recorder.finish().unwrap()[..], Budget::new().with_tick_work(3000));
        assert!(verification.is_ok(), "{case:?}: {verification:?}");
    }
}
