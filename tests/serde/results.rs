//! Hits, verdicts and events.

use hitlock::{
    Command, Error, Hits, Query, Settings, Shape, Sim, Task, TaskId, Unit, UnitId, World, fx, vec2,
};
use serde_json::{Value, json, to_value};

use crate::formats::Format;

fn world() -> Result<World, Error> {
    let mut world = World::with_settings(Settings::new().with_tolerance(fx!(0)))?;
    world.insert(UnitId::new(7), Unit::circle(fx!(1))?.at(vec2!(3, 0)).with_user(5))?;
    Ok(world)
}

/// Without the fields that do not apply.
fn brief(value: impl serde::Serialize) -> Value {
    assert!(Format::ALL.iter().all(|format| format.write(&value).is_ok()));
    let mut value = to_value(value).unwrap();
    value.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    value
}

#[test]
fn hits_and_verdicts_have_the_words_of_the_command() -> Result<(), Error> {
    let (world, mut hits) = (world()?, Hits::new());
    world.query(&Query::ray(vec2!(4, 0)), &mut hits)?;
    let hit = json!({"id": 7, "distance": "3", "time": "0.5", "point": ["2", "0"], "normal": ["-1", "0"]});
    assert_eq!(brief(hits.first()), hit);
    assert_eq!(to_value(&hits).unwrap(), json!([hits.first()]));
    assert!(Format::Postcard.write(&hits).is_ok());
    let verdict = world.explain(&Query::overlap(Shape::circle(fx!(1.5))?), UnitId::new(7))?;
    let expected = json!({
        "unit": 7, "stage": "broad", "reason": "too_far", "gap": "0.5", "local": ["3", "0"],
        "distance": "3", "angle": "0", "bounds": {"min": ["2", "-1"], "max": ["4", "1"]},
    });
    assert_eq!(brief(verdict), expected);
    Ok(())
}

#[test]
fn events_have_them_too() -> Result<(), Error> {
    let shot = Task::new(Query::overlap(Shape::point())).with_velocity(vec2!(4, 0));
    let shot = shot.with_range(fx!(4)).with_user(6);
    let (mut sim, mut events) = (Sim::new(world()?), Vec::new());
    sim.step(
        &[Command::start(TaskId::new(1), shot), Command::despawn(UnitId::new(8))],
        &mut events,
    );
    let expected = [
        json!({
            "kind": "refused", "unit": 8, "time": "0", "reason": "unknown_id", "burst": false,
            "message": "there is no unit 8", "command": 1, "code": 6,
        }),
        json!({
            "kind": "hit", "task_id": 1, "unit": 7, "time": "0.5", "point": ["2", "0"],
            "normal": ["-1", "0"], "burst": false, "task_user": 6, "unit_user": 5,
        }),
        json!({
            "kind": "end", "task_id": 1, "time": "1", "reason": "range", "position": ["4", "0"],
            "burst": false, "task_user": 6,
        }),
    ];
    assert_eq!(Vec::from_iter(events.iter().map(brief)), expected);
    Ok(())
}
