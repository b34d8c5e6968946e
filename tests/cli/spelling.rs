//! However a scene is saved or typed, it reads like a clean one.

use hitlock::scene::Scene;
use hitlock::{Fx, Rng, UnitId};

use crate::support::{EVERYTHING, assert_same};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let texts = [text.into(), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
    let texts = texts.into_iter().flat_map(|text| [format!("\u{feff}{text}"), text]);
    let encode = |text: String| {
        [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into()]
    };
    texts.flat_map(encode).collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let clean = Scene::parse(EVERYTHING).unwrap();
    for bytes in [encodings(EVERYTHING), encodings(&clean.to_json())].concat() {
        assert_same(&clean, &Scene::parse(bytes).unwrap());
    }
}

#[test]
fn nor_do_they_move_an_error() {
    for bytes in encodings("# é\n\nticks = -1\n") {
        assert_eq!(Scene::parse(bytes).unwrap_err().line(), Some(3));
    }
}

#[test]
fn keys_words_and_tags_match_in_any_case() {
    let loud =
        Scene::parse(EVERYTHING.to_ascii_uppercase().replace("[\"WALL\"]", "[\"Wall\"]")).unwrap();
    let clean = Scene::parse(EVERYTHING).unwrap();
    assert_eq!(loud.to_toml().to_ascii_lowercase(), clean.to_toml());
}

#[test]
fn all_of_tomls_ways_to_write_a_table_agree() {
    let forms = [
        r#"unit = [{ id = 1, position = [1, 2], shape = { kind = "circle", radius = 3 } }]"#,
        "[[unit]]\nid = 1\nposition = [\n  1, # x\n  2,\n]\n[unit.shape]\nkind = 'circle'\nradius = 3",
        "[[ \"unit\" ]] # one\n'id'=0x1\nposition=[+1,2.0]\nshape.kind=\"\"\"\ncir\\u0063le\"\"\"\nshape . radius=3",
        "[unit]\nid = 1\nposition = [1, 2]\nshape = {\n  kind = 'circle',\n  radius = 3,\n}",
        r#"{"UNIT": [{"\u0069d": "1", "position": [1e0, " 2 "], "radius": 3, "name": null}]}"#,
    ];
    for form in forms {
        assert_same(&Scene::parse(forms[0]).unwrap(), &Scene::parse(form).unwrap());
    }
}

/// A number as the x of a unit and as its id, bare and quoted, in TOML and JSON.
fn scenes(id: &str, x: &str) -> [Scene; 4] {
    [
        format!("[[unit]]\nid = {id}\nposition = [{x}, 0]"),
        format!("[[unit]]\nid = '{id}'\nposition = [\"{x}\", 0]"),
        format!(r#"{{"unit": [{{"id": {id}, "position": [{x}, 0]}}]}}"#),
        format!(r#"{{"unit": [{{"id": "{id}", "position": ["{x}", 0]}}]}}"#),
    ]
    .map(|text| Scene::parse(text).unwrap())
}

#[test]
fn numbers_are_rounded_from_their_text() {
    for (text, bits) in [
        // A float has no room for the last bit of these.
        ("16777215.0000000002", (16_777_215 << 32) + 1),
        ("-4.1943040000000002e6", -(4_194_304 << 32) - 1),
        ("0.1", 429_496_730),
        ("15E-1", 3 << 31),
        ("1e-999999999", 0),
        ("-0.0", 0),
    ] {
        for scene in scenes("1", text) {
            assert_eq!(
                scene.world().position(UnitId::new(1)).unwrap().x,
                Fx::from_bits(bits),
                "{text}"
            );
        }
    }
}

#[test]
fn whole_numbers_come_in_any_exact_form() {
    for (text, id) in [
        ("18446744073709551615", u64::MAX),
        ("1.8446744073709551615e19", u64::MAX),
        ("9223372036854775809", (1 << 63) + 1),
        ("1200.00", 1200),
        ("12E+2", 1200),
        ("1200e-2", 12),
        ("0.012e3", 12),
        ("-0", 0),
    ] {
        assert!(
            scenes(text, "0").iter().all(|scene| scene.world().contains(UnitId::new(id))),
            "{text}"
        );
    }
    assert_eq!(Scene::parse("ticks = 1_000").unwrap().ticks(), 1000);
}

#[test]
fn damaged_text_is_read_or_refused_but_never_panics() {
    const PIECES: [&str; 14] =
        ["[", "]", "{", "}", "\"", "'", "=", ",", ".", "\\", "\n", "-", "é", "e99999999999"];
    let (mut rng, mut refused) = (Rng::new(7), 0);
    for clean in [EVERYTHING.into(), Scene::parse(EVERYTHING).unwrap().to_json()] {
        for _ in 0..1000 {
            let mut bytes = Vec::from(clean.as_str());
            let start = rng.int(0..=bytes.len() as i64 - 4) as usize;
            let end =
                if rng.int(0..=9) == 0 { bytes.len() } else { start + rng.int(0..=3) as usize };
            bytes.splice(start..end, PIECES[rng.int(0..=13) as usize].bytes());
            match Scene::parse(bytes) {
                Ok(scene) => {
                    assert_eq!(Scene::parse(scene.to_json()).unwrap().to_toml(), scene.to_toml())
                }
                Err(error) => refused += usize::from(error.line().is_some()),
            }
        }
    }
    assert!(refused > 1500, "{refused}");
}
