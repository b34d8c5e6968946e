//! A value arrives as it was sent, or is refused, wherever a game's own types put it.

use hitlock::{Command, Exact, Fx, Height, Unit, UnitChange, UnitId, fx};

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
/// by themselves.
#[test]
fn a_refusal_says_what_to_do() {
    for (name, case) in all() {
        for format in [Format::MessagePack, Format::MessagePackNamed, Format::Cbor] {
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
    let reset = UnitChange::new().with_height(Height::ANY).with_velocity(hitlock::vec2!(0.25, 9));
    let wrapped: Cases = cases! {
        "number": Exact(fx!(0.25)),
        "commands": Exact(vec![
            Command::set(UnitId::new(1), reset),
            Command::spawn(UnitId::new(u64::MAX), Unit::circle(Fx::ULP)?),
        ]),
    };
    for (name, case) in wrapped {
        for (format, place) in everywhere() {
            if place == Place::Plain || !matches!(format, Format::Bincode | Format::Postcard) {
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
