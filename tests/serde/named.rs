//! Tags by name.

use std::collections::BTreeMap;

use hitlock::{Command, Filter, Named, Query, Shape, Tags, Task, Unit, UnitId};
use serde::Deserialize;

use crate::formats::Format;
use crate::pinned::{from_toml, refused};
use crate::samples::later_task;

const TAGS: &[&str] = &["air", "wall"];

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Ability {
    Shot {
        task: Named<Task>,
    },
    Flat {
        #[serde(flatten)]
        task: Named<Task>,
    },
}

#[test]
fn names_are_read_from_any_text_within_a_games_own_types() {
    let point = || Query::overlap(Shape::point());
    let burst = point().with_filter(Filter::new().with_any_tags(Tags::from_bits(3)));
    let expected = Task::new(point()).with_blocked_by(Tags::bit(1)).with_burst(burst);
    let toml = "[hook]\ntype = 'Flat'\nshape.kind = 'point'\nblocked_by = 'Wall'\n\
        burst = { shape.kind = 'point', any_tags = ['wall', 'air'] }";
    let json = r#"{"hook": {"type": "Shot", "task": {"shape": {"kind": "point"}, "blocked_by": 2,
        "burst": {"shape": {"kind": "point"}, "any_tags": ["air", "wall"]}}}}"#;
    let ron = r#"{"hook": (type: "Shot", task: (shape: Some((kind: "point")), blocked_by: ["wall"],
        burst: Some((shape: Some((kind: "point")), any_tags: ["air", "wall"]))))}"#;
    let files: [BTreeMap<String, Ability>; 3] = [
        toml::from_str(toml).unwrap(),
        serde_json::from_str(json).unwrap(),
        ron::from_str(ron).unwrap(),
    ];
    for file in files {
        let (Ability::Shot { task } | Ability::Flat { task }) = &file["hook"];
        assert_eq!(task.resolve(TAGS).as_ref(), Ok(&expected));
    }
}

#[test]
fn commands_and_bare_tags_have_names_too() {
    let spawn: Named<Command> = from_toml("{ spawn = { id = 1, tags = 'air' } }").unwrap();
    let unit = Unit::point().with_tags(Tags::bit(0));
    assert_eq!(spawn.resolve(TAGS), Ok(Command::spawn(UnitId::new(1), unit)));
    assert_eq!(
        ron::from_str::<Named<Tags>>(r#"["wall"]"#).unwrap().resolve(TAGS),
        Ok(Tags::bit(1))
    );
}

#[test]
fn bits_are_read_from_any_format() {
    let task = later_task().unwrap();
    for format in Format::ALL {
        let named: Named<Task> = format.read(&format.write(&task).unwrap()).unwrap();
        assert_eq!(named.resolve(&[]).as_ref(), Ok(&task));
    }
}

#[test]
fn a_slip_is_named() {
    let unit: Named<Unit> = from_toml("{ blocked_by = ['air', 'wal'] }").unwrap();
    let error = unit.resolve(TAGS).unwrap_err();
    assert_eq!(error.to_string(), "blocked_by: unknown tag \"wal\": the tags are [air, wall]");
    assert!(unit.resolve(&[&["air"; 64][..], &["wal"]].concat()).is_err());
    refused::<Unit>("{ tags = 'air' }", "hitlock::Named");
    refused::<Unit>("{ tags = -1 }", "bits");
    refused::<Named<Task>>("{ blocked_by = 'wall' }", "give a shape");
}

#[test]
fn spaces_around_a_name_do_not_count() {
    let tags: Named<Tags> = from_toml("['air ', ' Wall']").unwrap();
    assert_eq!(tags.resolve(&["air", "wall\t"]), Ok(Tags::from_bits(3)));
}

#[test]
fn a_number_is_bits_and_a_string_is_a_name() {
    let tags = |text| from_toml::<Named<Tags>>(text).unwrap().resolve(&["air", "5"]);
    assert_eq!(tags("5"), Ok(Tags::from_bits(5)));
    assert_eq!(tags("'5'"), Ok(Tags::bit(1)));
    refused::<Unit>("{ tags = '5' }", "hitlock::Named");
}
