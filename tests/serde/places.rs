//! A value arrives as it was sent, or is refused, wherever a game's own types put it.

use hitlock::{Command, Exact, Fx, Height, Shape, TaskId, Unit, UnitChange, UnitId, fx, vec2};

use crate::formats::{Format, Place, everywhere};
use crate::samples::{self, Cases, cases};

fn all() -> Cases {
    samples::released().unwrap().into_iter().chain(samples::later().unwrap()).collect()
}

#[test]
fn no_value_changes_on_the_way() {
    for (name, case) in all() {
        for (format, place) in everywhere() {
            let Ok(bytes) = case.write(format, place) else { continue };
            let outcome = case.is_in(format, place, &bytes);
            assert_ne!(outcome, Ok(false), "{name} {format:?} {place:?}");
            if place == Place::Plain || format.is_text() {
                assert_eq!(outcome, Ok(true), "{name} {format:?} {place:?}");
            }
        }
    }
}

/// Serde drops the errors within an untagged enum, and bincode and postcard refuse these places
/// by themselves, as pot does any enum in them.
#[test]
fn a_refusal_says_what_to_do() {
    for (name, case) in all() {
        for format in
            Format::ALL.into_iter().filter(|it| it.describes_itself() && *it != Format::Pot)
        {
            for place in [Place::Tagged, Place::Flattened] {
                let bytes = case.write(format, place).unwrap();
                if let Err(error) = case.is_in(format, place, &bytes) {
                    assert_eq!(error.matches("hitlock::Exact").count(), 1, "{name}: {error}");
                }
            }
        }
    }
}

#[test]
fn the_wrapper_is_safe_everywhere() -> Result<(), hitlock::Error> {
    let reset = UnitChange::new().with_height(Height::ANY).with_velocity(vec2!(0.25, 9));
    let wrapped: Cases = cases! {
        "number": Exact(fx!(0.25)),
        "commands": Exact(vec![
            Command::set(UnitId::new(1), reset),
            Command::spawn(UnitId::new(u64::MAX), Unit::circle(Fx::ULP)?),
        ]),
    };
    for (name, case) in wrapped {
        for (format, place) in everywhere() {
            if place == Place::Plain || format.describes_itself() {
                let bytes = case.write(format, place).unwrap();
                assert_eq!(
                    case.is_in(format, place, &bytes),
                    Ok(true),
                    "{name} {format:?} {place:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn the_wrapper_refuses_another_type() {
    let bytes = Format::Cbor.write(&Exact((Fx::ONE, Fx::ONE))).unwrap();
    assert!(Format::Cbor.read::<Exact<Fx>>(&bytes).unwrap_err().contains("left over"));
}

#[test]
fn whole_numbers_in_text_are_still_read_in_any_place() {
    let json = br#"{"type": "Field", "value": 1073741824}"#;
    assert_eq!(Place::Tagged.read(Format::Json, json), Ok(fx!(1073741824)));
    assert_eq!(Place::Flattened.read(Format::Ron, br#"{"value": 2}"#), Ok(fx!(2)));
}

#[test]
fn bits_are_no_whole_number_in_a_format_that_is_not_known_for_text() {
    for format in [Format::Pot, Format::Flexbuffers, Format::Erased] {
        let bytes = Place::Tagged.write(format, &fx!(0.25)).unwrap();
        let error = Place::Tagged.read::<Fx>(format, &bytes).unwrap_err();
        assert!(error.contains("1073741824 may be a whole number, or its bits"), "{error}");
    }
}

/// The adaptor hides the buffer as well as the format, as a game's plug-ins do.
#[test]
fn nor_through_an_adaptor_inside_the_tagged_type() {
    fn erased<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Fx, D::Error> {
        erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(input))
            .map_err(serde::de::Error::custom)
    }
    #[derive(Debug, serde::Deserialize)]
    struct Hidden(#[serde(deserialize_with = "erased")] Fx);

    let read = |format| {
        let bytes = Place::Tagged.write(format, &fx!(0.25)).unwrap();
        Place::Tagged.read(format, &bytes).map(|Hidden(number)| number)
    };
    assert!(read(Format::Cbor).unwrap_err().contains("or its bits"));
    assert_eq!(read(Format::Json), Ok(fx!(0.25)));
}

#[test]
fn a_shape_in_ron_needs_no_some_and_no_brackets() -> Result<(), hitlock::Error> {
    let capsule = Shape::tapered_capsule(vec2!(0, 0), vec2!(3, 0), fx!(1), fx!(2))?;
    for end in ["2", "Some(2)"] {
        let text =
            format!(r#"(radius: 1, kind: "capsule", from: (0, 0), to: [3, 0], end_radius: {end})"#);
        assert_eq!(ron::from_str(&text), Ok(capsule.clone()));
    }
    assert_eq!(ron::from_str(r#"{"kind": "circle", "radius": 1}"#), Ok(Shape::circle(fx!(1))?));
    Ok(())
}

#[test]
fn ron_may_name_its_structs() -> Result<(), hitlock::Error> {
    let commands = vec![
        Command::start(TaskId::new(1), samples::later_task()?),
        Command::spawn(UnitId::new(1), Unit::new(Shape::rect(vec2!(1, 2))?)?),
    ];
    let config = ron::ser::PrettyConfig::new().struct_names(true);
    let text = ron::ser::to_string_pretty(&commands, config).unwrap();
    assert!(
        ["Start(", "Set(", "Query(", "Shape(", "Nearest(", "Chain("]
            .iter()
            .all(|it| text.contains(it))
    );
    assert_eq!(ron::from_str(&text), Ok(commands));
    Ok(())
}
