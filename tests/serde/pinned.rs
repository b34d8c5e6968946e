//! The forms of the release, spelled out, and what is refused.

use std::fmt::Debug;

use bincode::config::{legacy, standard};
use bincode::serde::{decode_from_slice, encode_to_vec};
use hitlock::{
    Angle, Command, Faction, Filter, Fx, Height, Order, Pose, Query, Rng, Shape, Space, Tags,
    TargetRadius, Targets, Task, TaskId, Unit, UnitChange, UnitId, Vec2, fx, vec2,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

type Outcome = Result<(), Box<dyn std::error::Error>>;

const HERO: UnitId = UnitId::new(7);

/// A TOML document must be a table.
#[derive(Serialize, Deserialize)]
struct Document<T> {
    value: T,
}

pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    toml::from_str(&format!("value = {text}")).map(|document: Document<T>| document.value)
}

#[track_caller]
pub fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value, "{json}");
    let toml = toml::to_string(&Document { value }).unwrap();
    assert_eq!(&toml::from_str::<Document<T>>(&toml).unwrap().value, value, "{toml}");
    let bytes = encode_to_vec(value, standard()).unwrap();
    let (read, len) = decode_from_slice::<T, _>(&bytes, standard()).unwrap();
    assert_eq!((&read, len), (value, bytes.len()));
}

/// Pins the JSON, and bincode's bytes with variable-width integers. Spaces in those are for the eye.
#[track_caller]
pub fn pin<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, json: &str, hex: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(serde_json::to_string(&value).unwrap(), squeezed(json));
    let bytes = encode_to_vec(&value, standard()).unwrap();
    assert_eq!(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), squeezed(hex));
    round_trip(&value);
}

#[track_caller]
pub fn refused<T: DeserializeOwned + Debug>(text: &str, cause: &str) {
    let error = from_toml::<T>(text).expect_err(text);
    assert!(error.message().contains(cause), "{text}: {}", error.message());
}

/// So many ULP, which bincode writes as the one byte `2 * count`.
fn ulp(count: i64) -> Fx {
    Fx::from_bits(count)
}

fn ulps(x: i64, y: i64) -> Vec2 {
    Vec2::new(ulp(x), ulp(y))
}

#[test]
fn numbers_keep_their_bits() {
    let mut rng = Rng::new(1);
    let drawn = (0..2000).map(|turn| ulp(rng.next_u64() as i64 >> (turn % 64)));
    for value in drawn.chain([Fx::MIN, Fx::MAX, Fx::ULP, Fx::ZERO]) {
        round_trip(&value);
        assert_eq!(encode_to_vec(value, legacy()).unwrap(), value.to_bits().to_le_bytes());
    }
}

#[test]
fn a_number_without_quotes_keeps_its_bits_or_is_refused() {
    let mut rng = Rng::new(2);
    for turn in 0..20_000 {
        let value = ulp(rng.next_u64() as i64 >> (9 + turn % 6));
        let expected = (value.abs() < fx!(524288)).then_some(value);
        assert_eq!(serde_json::from_str(&value.to_string()).ok(), expected);
        assert_eq!(from_toml(&value.to_string()).ok(), expected);
    }
    assert_eq!(from_toml("[0.1, -2147483648]"), Ok(Vec2::new(ulp(429_496_730), Fx::MIN)));
    assert_eq!(from_toml("[1.5e3, '16000000.5']"), Ok(vec2!(1500, 16000000.5)));
}

#[test]
fn small_values_are_pinned() -> Outcome {
    pin(vec2!(1.5, 0), r#"["1.5","0"]"#, "fd0000000003000000 00");
    pin(Angle::from_degrees(ulp(-1)), r#""-0.0000000002""#, "01");
    pin(Pose::at(ulps(0, 1)), r#"{"position":["0","0.0000000002"],"facing":"0"}"#, "0002 00");
    pin(Rng::from_bits(u64::MAX), "18446744073709551615", "fdffffffffffffffff");
    pin((Faction::new(63), Tags::bit(2), HERO, TaskId::new(9)), "[63,4,7,9]", "3f 04 07 09");
    pin([Height::ANY, Height::new(fx!(0), fx!(0))?], r#"["any",["0","0"]]"#, "00 010000");
    pin([Space::Caster, Space::World], r#"["caster","world"]"#, "00 01");
    pin([Order::Distance, Order::Id], r#"["distance","id"]"#, "00 01");
    let targets =
        [Targets::Enemies, Targets::Allies, Targets::Caster, Targets::Others, Targets::All];
    pin(targets, r#"["enemies","allies","self","others","all"]"#, "00 01 02 03 04");
    pin([TargetRadius::Body, TargetRadius::Center], r#"["body","center"]"#, "00 01");
    let radii = [TargetRadius::Fixed(fx!(0)), TargetRadius::AtLeast(fx!(0))];
    pin(radii, r#"[{"fixed":"0"},{"at_least":"0"}]"#, "0200 0300");
    Ok(())
}

#[test]
fn shapes_are_pinned() -> Outcome {
    let [one, two, three] = ["fd0000000002000000", "fd0000000004000000", "fd0000000006000000"];
    pin(Shape::point(), r#"{"kind":"point"}"#, "00");
    pin(Shape::circle(fx!(1))?, r#"{"kind":"circle","radius":"1"}"#, &format!("01 {one}"));
    pin(
        Shape::ring_sector(fx!(2), fx!(3), fx!(1))?,
        r#"{"kind":"sector","radius":"2","arc":"3","inner_radius":"1"}"#,
        &format!("02 {two} {three} 01{one}"),
    );
    let json = r#"{"kind":"box","half_extents":["1","2"]}"#;
    pin(Shape::rect(vec2!(1, 2))?, json, &format!("03 {one}{two}"));
    pin(
        Shape::tapered_capsule(vec2!(0, 0), vec2!(3, 0), fx!(1), fx!(2))?,
        r#"{"kind":"capsule","from":["0","0"],"to":["3","0"],"radius":"1","end_radius":"2"}"#,
        &format!("04 0000 {three}00 {one} 01{two}"),
    );
    pin(
        Shape::polygon(&[vec2!(0, 0), vec2!(1, 0), vec2!(0, 2)])?,
        r#"{"kind":"polygon","points":[["0","0"],["1","0"],["0","2"]]}"#,
        &format!("05 03 0000 {one}00 00{two}"),
    );
    Ok(())
}

pub fn full_unit() -> Result<Unit, hitlock::Error> {
    Ok(Unit::circle(ulp(1))?
        .at(ulps(2, 0))
        .with_facing(Angle::from_degrees(ulp(3)))
        .with_velocity(ulps(0, 4))
        .with_faction(Faction::new(5))
        .with_tags(Tags::from_bits(6))
        .with_alive(false)
        .with_invulnerable(true)
        .with_height(Height::new(ulp(0), ulp(1))?)
        .with_user(8))
}

#[test]
fn a_unit_is_pinned() -> Outcome {
    pin(Unit::point(), "{}", "00 0000000000000000000000");
    pin(
        full_unit()?,
        r#"{"radius":"0.0000000002","position":["0.0000000005","0"],"facing":"0.0000000007",
            "velocity":["0","0.000000001"],"faction":5,"tags":6,"alive":false,"invulnerable":true,
            "height":["0","0.0000000002"],"user":8}"#,
        "00 0102 00 010400 0106 010008 0105 0106 0100 0101 01010002 0108",
    );
    round_trip(&Unit::new(Shape::rect(vec2!(1, 2))?)?.with_tags(Tags::bit(63)));
    // A change to a default is still a change.
    let reset = UnitChange::new().with_shape(Shape::point())?.with_height(Height::ANY);
    pin(reset, r#"{"radius":"0","height":"any"}"#, "00 0100 0000000000000000 0100 00");
    Ok(())
}

/// It has every option, which no step would accept.
pub fn full_task() -> Result<Task, hitlock::Error> {
    let filter = Filter::enemies_of(Faction::new(9))
        .with_targets(Targets::Others)
        .with_required_tags(Tags::from_bits(10))
        .with_excluded_tags(Tags::from_bits(11))
        .with_excluded_units([13, 12].map(UnitId::new))
        .with_include_dead(true)
        .with_height(Height::new(ulp(0), ulp(1))?);
    let query = Query::ray(ulps(1, 0))
        .with_min_range(ulp(2))
        .cast_by(HERO)
        .at(ulps(0, 3))
        .with_rotation(Angle::from_degrees(ulp(4)))
        .with_target_radius(TargetRadius::Center)
        .with_order(Order::Id)
        .with_limit(14)
        .with_moving_targets(true)
        .with_filter(filter);
    Ok(Task::new(query)
        .with_user(1)
        .with_delay_ticks(2)
        .with_duration_ticks(3)
        .with_interval_ticks(4)
        .with_group(5)
        .with_max_hits(6)
        .with_aura(true)
        .with_swept(false)
        .with_velocity(ulps(1, 0))
        .with_range(ulp(2))
        .with_blocked_by(Tags::from_bits(8))
        .with_homing(HERO)
        .with_turn_rate(ulp(3))
        .with_chain(9, ulp(4))
        .with_growth(ulp(1))
        .with_max_growth(ulp(2)))
}

#[test]
fn filters_queries_and_tasks_are_pinned() -> Outcome {
    let task = full_task()?;
    let json = r#""targets":"others","faction":9,"require_tags":10,"exclude_tags":11,
        "exclude":[12,13],"include_dead":true,"height":["0","0.0000000002"]"#;
    let hex = "0103 0109 0a 0b 020c0d 01 00 010002";
    pin(task.query().filter().clone(), &format!("{{{json}}}"), &format!("00 {hex}"));
    let json = format!(
        r#""shape":{{"kind":"point"}},"sweep":["0.0000000002","0"],
        "nearest":{{"range":null,"min_range":"0.0000000005"}},"caster":7,"space":"world",
        "offset":["0","0.0000000007"],"rotation":"0.000000001","target_radius":"center",
        "order":"id","limit":14,"moving_targets":true,{json}"#
    );
    let hex = format!("0100 010200 01000104 0107 0101 0006 08 01 01 010e 01 00 {hex}");
    pin(task.query().clone(), &format!("{{{json}}}"), &format!("00 {hex}"));
    let json = format!(
        r#""user":1,"delay":2,"duration":3,"interval":4,"group":5,"max_hits":6,"aura":true,
        "swept":false,"velocity":["0.0000000002","0"],"range":"0.0000000005","blocked_by":8,
        "homing":7,"turn_rate":"0.0000000007","chain":{{"jumps":9,"range":"0.000000001"}},
        "growth":"0.0000000002","max_growth":"0.0000000005",{json}"#
    );
    let hex = format!(
        "01 02 0103 0104 0105 0106 01 0100 010200 0104 08 0107 0106 00 010908 02 0104 {hex}"
    );
    pin(task.clone(), &format!("{{{json}}}"), &format!("00 {hex}"));
    let start = Command::start(TaskId::new(15), task);
    pin(start, &format!(r#"{{"start":{{"id":15,{json}}}}}"#), &format!("04 010f {hex}"));

    let nearest = Query::nearest(fx!(9)).with_min_range(fx!(1)).with_skip_separating(true);
    let task = Task::new(nearest.with_filter(Filter::new().with_include_invulnerable(true)));
    round_trip(&task.with_target_only(true).with_duration_ticks(Task::FOREVER));
    Ok(())
}

#[test]
fn commands_are_pinned() -> Outcome {
    let spawn = Command::spawn(HERO, Unit::point().with_user(3));
    pin(spawn, r#"{"spawn":{"id":7,"user":3}}"#, "00 0107 00000000000000000000 0103");
    round_trip(&Command::spawn(HERO, full_unit()?));
    pin(Command::despawn(HERO), r#"{"despawn":7}"#, "01 07");
    let set = Command::set(HERO, UnitChange::new().with_user(0));
    pin(set, r#"{"set":{"id":7,"user":0}}"#, "02 0107 00000000000000000000 0100");
    let json = r#"{"move_to":{"id":7,"position":["0","0"]}}"#;
    pin(Command::move_to(HERO, Vec2::ZERO), json, "03 07 0000");
    pin(Command::stop(TaskId::new(2)), r#"{"stop":2}"#, "05 02");
    let alliance = Command::set_allied(Faction::new(3), Faction::new(4), true);
    assert_eq!(alliance, from_toml("{ alliance = { factions = [3, 4] } }")?);
    round_trip(&Command::set_allied(Faction::new(3), Faction::new(4), false));
    pin(alliance, r#"{"alliance":{"factions":[3,4],"allied":true}}"#, "06 0304 0101");
    Ok(())
}

#[cfg(feature = "scene")]
#[test]
fn text_reads_as_the_scene_reader_reads_it() -> Outcome {
    let nearest = "{ nearest = { range = 8.1 }, faction = 2, height = 'any' }";
    let sweep = "{ shape = { kind = 'capsule', from = [0, 0], to = [1, 0], radius = 0.3 }, \
        sweep = [2, 0], rotation = 270, target_radius = { at_least = 1 }, exclude = [3, 1, 3] }";
    let task = "{ shape = { kind = 'sector', radius = 2, arc = 60 }, velocity = [4, 0], \
        duration = 'forever', chain = { jumps = 2, range = 5 } }";
    let scene =
        hitlock::scene::Scene::parse(format!("query = [{nearest}, {sweep}]\ntask = [{task}]"))?;
    assert_eq!(scene.queries()[0].query(), &from_toml(nearest)?);
    assert_eq!(scene.queries()[1].query(), &from_toml(sweep)?);
    assert_eq!(scene.tasks().next().unwrap().1.task(), &from_toml(task)?);
    Ok(())
}

#[test]
fn bad_text_is_refused_with_its_cause() {
    refused::<Fx>("524288.5", "put it in quotes");
    refused::<Fx>("nan", "not a number");
    refused::<Fx>("'1,5'", "not a number");
    refused::<Fx>("2147483648", "out of range");
    refused::<Fx>("true", "a decimal number");
    refused::<Vec2>("[1, 2, 3]", "a list of two");
    refused::<Faction>("300", "over the limit of 63");
    refused::<Height>("[2, 1]", "above its upper end");
    refused::<Height>("'all'", "\"any\" or two numbers");
    refused::<Pose>("{ position = [0, 0], angle = 1 }", "unknown field `angle`");
    refused::<Shape>("{ kind = 'circle', radius = -1 }", "radius -1 is negative");
    refused::<Shape>("{ kind = 'point', radius = 1 }", "unknown field `radius`");
    refused::<Shape>("{ kind = 'polygon', points = [[0, 0], [1, 1]] }", "no area");
    refused::<Unit>("{ shape = { kind = 'sector', radius = 1, arc = 9 } }", "cannot be a body");
    refused::<Unit>("{ radius = 1, shape = { kind = 'point' } }", "not both");
    refused::<Unit>("{ radus = 1 }", "unknown field `radus`");
    refused::<Filter>("{ targets = 'foes' }", "unknown variant `foes`");
    refused::<Query>("{ limit = 1 }", "give a shape");
    refused::<Query>("{ nearest = { range = 1 }, sweep = [1, 0] }", "takes the place");
    refused::<Query>("{ nearest = { range = 1, min = 0 } }", "unknown field `min`");
    refused::<Task>("{ shape = { kind = 'point' }, duration = -1 }", "or \"forever\"");
    refused::<Command>("{ set = { alive = true } }", "id: the command needs one");
    refused::<Command>("{ move_to = { id = 1, position = [0, 0], speed = 1 } }", "speed");
    refused::<Command>("{ alliance = { factions = [1, 2, 3], allied = true } }", "a list of two");
}

#[test]
fn bad_bytes_are_refused() -> Outcome {
    fn error<T: DeserializeOwned + Debug>(bytes: &[u8]) -> String {
        decode_from_slice::<T, _>(bytes, standard()).unwrap_err().to_string()
    }
    assert!(error::<Faction>(&[64]).contains("over the limit of 63"));
    assert!(error::<Shape>(&[1, 1]).contains("is negative"));
    assert!(error::<Height>(&[1, 2, 0]).contains("above its upper end"));
    assert!(error::<Unit>(&[2; 40]).contains("variant index"), "a later layout");
    let endless_polygon = [5, 0xfd, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];
    assert!(error::<Shape>(&endless_polygon).contains("UnexpectedEnd"));
    let bytes = encode_to_vec(Command::start(TaskId::new(1), full_task()?), standard())?;
    for len in 0..bytes.len() {
        assert!(error::<Command>(&bytes[..len]).contains("UnexpectedEnd"));
    }
    Ok(())
}

#[cfg(feature = "mint")]
#[test]
fn vectors_convert_to_mint() {
    let vector = Vec2::new(fx!(-1.5), fx!(1) + Fx::ULP);
    let fine = 1.0 + 0.5_f64.powi(32);
    assert_eq!(mint::Vector2::<f32>::from(vector), mint::Vector2 { x: -1.5, y: 1.0 });
    assert_eq!(mint::Point2::<f32>::from(vector), mint::Point2 { x: -1.5, y: 1.0 });
    assert_eq!(mint::Vector2::<f64>::from(vector), mint::Vector2 { x: -1.5, y: fine });
    assert_eq!(mint::Point2::<f64>::from(vector), mint::Point2 { x: -1.5, y: fine });
}
