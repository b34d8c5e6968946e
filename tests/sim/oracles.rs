//! Spins and bursts, against many small steps in floats that share no code with the tick.

use hitlock::{Angle, Event, Fx, Query, Rng, Shape, Task, Unit, Vec2, fx};

use crate::arena::*;

const STEPS: u32 = 6000;

fn spot(rng: &mut Rng, most: i32) -> Vec2 {
    let mut number = || rng.fx(Fx::from_int(-most)..Fx::from_int(most));
    Vec2::new(number(), number())
}

fn crowd(rng: &mut Rng) -> Vec<Unit> {
    let unit = |_| {
        let unit = Unit::circle(rng.fx(fx!(0)..fx!(0.5))).unwrap().with_faction(RED);
        unit.at(spot(rng, 7)).with_velocity(spot(rng, 2))
    };
    (0..14).map(unit).collect()
}

fn at(unit: &Unit, time: f64) -> [f64; 2] {
    let (position, velocity) = (float(unit.position()), float(unit.velocity()));
    [position[0] + velocity[0] * time, position[1] + velocity[1] * time]
}

fn radius(unit: &Unit) -> f64 {
    unit.shape().place_body(hitlock::Pose::default()).unwrap().bounds().max().x.to_f64()
}

#[test]
fn a_spinning_blade_meets_units_when_small_steps_do() {
    let (mut rng, mut hits, mut misses) = (Rng::new(5), 0, 0);
    for case in 0..45 {
        let (offset, tip, velocity) = (spot(&mut rng, 2), spot(&mut rng, 4), spot(&mut rng, 3));
        let [spin, rotation, facing] =
            [360, 180, 180].map(|most| rng.fx(Fx::from_int(-most)..most.into()));
        let (spin, flies) = (if case < 4 { fx!(360) } else { spin }, case % 3 == 0);
        let caster = Unit::point().with_facing(Angle::from_degrees(facing));
        let caster = if flies { caster } else { caster.with_velocity(velocity) };
        let blade = Query::overlap(Shape::capsule(Vec2::ZERO, tip, fx!(0.05)).unwrap());
        let blade = blade
            .cast_by(1.into())
            .with_offset(offset)
            .with_rotation(Angle::from_degrees(rotation));
        let task = Task::new(blade).with_spin(spin).with_duration_ticks(2);
        let task = if flies { task.with_velocity(velocity) } else { task };
        let units = crowd(&mut rng);
        let log = events_of(&mut arena([caster].into_iter().chain(units.clone())), task);

        let turn = |vector: Vec2, degrees: f64| {
            let ([x, y], (sin, cos)) = (float(vector), degrees.to_radians().sin_cos());
            [x * cos - y * sin, x * sin + y * cos]
        };
        let gap = |unit: &Unit, size: f64, time: f64| {
            let (facing, aim, spun) = (facing.to_f64(), rotation.to_f64(), spin.to_f64() * time);
            let arm = turn(offset, if flies { facing } else { facing + spun });
            let motion = turn(velocity, if flies { facing + aim } else { 0.0 });
            let hilt = [0, 1].map(|axis| arm[axis] + motion[axis] * time);
            let edge = turn(tip, facing + aim + spun);
            distance_to_segment(at(unit, time), hilt, [hilt[0] + edge[0], hilt[1] + edge[1]])
                - size
                - 0.05
        };
        // The reach is at least this.
        let reach = if flies {
            tip.length()
        } else {
            (offset + tip.rotate(Angle::from_degrees(rotation))).length().max(offset.length())
        };
        let allowed = (reach.to_f64() + 0.05) / 1024.0;
        for (id, unit) in (2..).zip(&units) {
            let size = radius(unit);
            let hit = log.iter().find(|(_, event)| event.unit() == Some(id.into()));
            let time = hit.map(|(tick, event)| *tick as f64 - 1.0 + event.time().to_f64());
            assert!(
                time.is_none_or(|time| gap(unit, size, time) <= allowed),
                "case {case}: a hit across a gap"
            );
            let before = (0..=STEPS).map(|step| 2.0 * f64::from(step) / f64::from(STEPS));
            let before = before.take_while(|&step| time.is_none_or(|time| step < time));
            let deepest = before.map(|step| gap(unit, size, step)).fold(f64::MAX, f64::min);
            assert!(
                deepest >= -allowed,
                "case {case}: unit {id} was {deepest} deep before {time:?}"
            );
            *(if hit.is_some() { &mut hits } else { &mut misses }) += 1;
        }
        assert!(log.is_sorted_by_key(|(tick, event)| (*tick, event.time())));
    }
    assert!(hits > 60 && misses > 200, "{hits} {misses}");
}

#[test]
fn a_burst_hits_whoever_is_near_at_its_time() {
    let (mut rng, mut hits) = (Rng::new(6), 0);
    for _ in 0..200 {
        let (units, velocity) = (crowd(&mut rng), spot(&mut rng, 3) + point(4, 0));
        let bolt =
            Task::new(Query::overlap(Shape::point()).at(point(-6, 0))).with_velocity(velocity);
        let task = bolt.with_range(fx!(9)).with_max_hits(1).with_burst(circle(3));
        let log = events_of(&mut arena(units.clone()), task);

        let shot = Unit::point().at(point(-6, 0)).with_velocity(velocity);
        let gap = |unit: &Unit, radius: f64, time: f64| {
            let (a, b) = (at(unit, time), at(&shot, time));
            (a[0] - b[0]).hypot(a[1] - b[1]) - radius
        };
        let radii: Vec<f64> = units.iter().map(radius).collect();
        let touches =
            |time: f64| units.iter().zip(&radii).any(|(unit, &r)| gap(unit, r, time) <= 0.0);
        let step = 9.0 / velocity.length().to_f64() / 1000.0;
        let (tick, end) = log.last().unwrap();
        let time = *tick as f64 - 1.0 + end.time().to_f64();
        assert!(
            !(0..1000)
                .map(|n| step * f64::from(n))
                .any(|early| early < time - 1e-6 && touches(early))
        );
        assert!(touches(time + 1e-6) || (time - 1000.0 * step).abs() < 1e-6, "{time}");
        let burst = log.iter().filter_map(|(_, event)| match event {
            Event::Hit(hit) => Some((hit.unit().get(), hit.edge_distance()?.to_f64())),
            _ => None,
        });
        let mut near: Vec<_> = (1..).zip(&units).zip(&radii).collect();
        near.retain(|&((_, unit), &r)| gap(unit, r, time) <= 3.0);
        near.sort_by(|a, b| gap(a.0.1, 0.0, time).total_cmp(&gap(b.0.1, 0.0, time)));
        assert_eq!(burst.clone().count(), near.len());
        for ((id, edge), ((expected, unit), &r)) in burst.zip(near) {
            assert!(id == expected && (edge - gap(unit, r, time)).abs() < 1e-6);
            hits += 1;
        }
    }
    assert!(hits > 250, "{hits}");
}
