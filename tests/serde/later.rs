//! What came with rules 2, and the binary layout that has room for it.

use hitlock::{
    Blockers, Command, EndReason, Error, Filter, Fx, OnLost, Query, RangeFrom, Reason, Shape, Tags,
    Task, TaskId, Unit, UnitChange, UnitId, Vec2, fx,
};

use crate::formats::Format;
use crate::pinned::{pin, round_trip};
use crate::samples::later_task;

/// A key of the second layout: its length and its letters.
fn key(name: &str) -> String {
    [name.len() as u8].into_iter().chain(name.bytes()).map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_second_layout_is_pinned() {
    let (id, wall) = (UnitId::new(7), Tags::bit(1));
    let unit = Unit::point().with_user(3).with_blocked_by(wall);
    let keys = format!("{} 03 {} 02", key("user"), key("blocked_by"));
    pin(unit.clone(), r#"{"user":3,"blocked_by":2}"#, &format!("01 02 {keys}"));
    let json = r#"{"spawn":{"id":7,"user":3,"blocked_by":2}}"#;
    pin(Command::spawn(id, unit), json, &format!("07 03 {} 07 {keys}", key("id")));
    let hex = format!("08 02 {} 07 {} 00", key("id"), key("mass"));
    pin(
        Command::set(id, UnitChange::new().with_mass(Fx::ZERO)),
        r#"{"set":{"id":7,"mass":"0"}}"#,
        &hex,
    );
    let hex = format!("01 01 {} 02", key("any_tags"));
    pin(Filter::new().with_any_tags(wall), r#"{"any_tags":2}"#, &hex);
    pin(
        Query::nearest(Fx::ZERO).with_range_from(RangeFrom::Body),
        r#"{"nearest":{"range":"0","min_range":null,"from":"body"},"limit":1}"#,
        &format!("01 02 {} 0100 00 01 {} 01", key("nearest"), key("limit")),
    );
    let (point, shape) = (Query::overlap(Shape::point()), key("shape"));
    let task = Task::new(point.clone()).with_on_lost(OnLost::FlyOn).with_burst(point);
    pin(
        Command::start(TaskId::new(9), task),
        r#"{"start":{"id":9,"shape":{"kind":"point"},"on_lost":"fly_on","burst":{"shape":{"kind":"point"}}}}"#,
        &format!(
            "09 04 {} 09 {shape} 00 {} 01 {} 01 {shape} 00",
            key("id"),
            key("on_lost"),
            key("burst")
        ),
    );
}

#[test]
fn commands_and_words_are_pinned() {
    let id = UnitId::new(7);
    let json = r#"{"move_to":{"id":7,"position":["0","0"],"slide":false}}"#;
    pin(Command::knock_back_to(id, Vec2::ZERO), json, "0a 07 0000");
    let json = r#"{"place":{"id":7,"position":["0","0"],"range":"0"}}"#;
    pin(Command::place(id, Vec2::ZERO, fx!(0)), json, "0b 07 0000 00");
    let json = r#"{"steer":{"task":9,"velocity":null,"homing":7}}"#;
    pin(Command::steer(TaskId::new(9), None, Some(id)), json, "0c 09 00 0107");
    pin((OnLost::LastPosition, Blockers::Enemies), r#"["last_position","enemies"]"#, "02 01");
    for &reason in Reason::ALL {
        pin(reason, &format!("\"{reason}\""), &format!("{:02x}", reason.code()));
    }
    EndReason::ALL.iter().for_each(round_trip);
}

#[test]
fn a_key_of_a_newer_version_is_named() -> Result<(), Error> {
    round_trip(&later_task()?);
    let mut bytes = Format::Bincode.write(&later_task()?).unwrap();
    for len in 0..bytes.len() {
        assert!(Format::Bincode.read::<Task>(&bytes[..len]).is_err());
    }
    let at = bytes.windows(4).position(|key| key == b"spin").unwrap();
    bytes[at..at + 4].copy_from_slice(b"warp");
    let error = Format::Bincode.read::<Task>(&bytes).unwrap_err();
    assert!(error.contains("`warp`") && error.contains("newer"), "{error}");
    Ok(())
}
