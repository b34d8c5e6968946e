//! Edits, the rim map and saving.

use serde_json::{Value, json};

use crate::client::{Viewer, hits};
use crate::{CLEAVE, Folder};

#[test]
fn the_built_in_scenes_give_what_they_expect() {
    let folder = Folder::new();
    for scene in ["normal", "boundary", "failure", "walls"] {
        let path =
            format!("{}/src/bin/hitlock/view/scenes/{scene}.toml", env!("CARGO_MANIFEST_DIR"));
        folder.passes(&["run", &path]);
    }
    let catalog = Viewer::start(&folder, &[]).ask("catalog", &json!({}));
    assert_eq!(catalog["documents"], json!(["normal", "boundary", "failure", "walls"]));
}

#[test]
fn a_bad_edit_gives_the_engines_error_and_changes_nothing() {
    let folder = Folder::with_scene(CLEAVE);
    let viewer = Viewer::start(&folder, &["scene.toml"]);
    let before = viewer.ask("frame", &json!({}));
    let bad = [
        (
            json!({ "queries": { "0": { "shape": { "kind": "circle", "radius": "-1" } } } }),
            "radius",
        ),
        (json!({ "units": { "2": { "position": ["1e9", "0"] } } }), "position"),
        (json!({ "units": { "9": { "facing": "0" } } }), "no unit 9"),
        (json!({ "top": { "tolerance": "wide" } }), "tolerance"),
    ];
    for (edits, cause) in bad {
        let reply = viewer.post("frame", &json!({ "edits": edits }).to_string());
        assert!(reply.status == 422 && reply.body.contains(cause), "{}", reply.body);
        assert_eq!(viewer.ask("frame", &json!({})), before);
    }
}

#[test]
fn edits_keep_alliances_and_tags() {
    let folder = Folder::with_scene(&format!("allies = [[0, 2]]\n{CLEAVE}"));
    let viewer = Viewer::start(&folder, &["scene.toml"]);
    let view = json!({ "edits": {
        "top": { "tolerance": "2" },
        "units": { "3": { "faction": "2" }, "1": { "tags": ["new"] } },
        "queries": { "0": { "limit": null, "exclude_tags": ["new", "ground"] } },
    } });
    assert_eq!(hits(&viewer.ask("frame", &view)), ["4"]);
    let saved = viewer.save(&view);
    assert!(saved.contains("expect = [4]") && saved.contains("name = \"hero\""), "{saved}");
    folder.passes_scene(&saved);
}

#[test]
fn an_edit_loses_no_bit_of_what_it_leaves_alone() {
    let (id, position) = (u64::MAX.to_string(), ["16777215.9999999998", "0.0000000002"]);
    let scene =
        json!({ "unit": [{ "id": id, "position": position, "radius": "123456.789012345" }] });
    let folder = Folder::with_scene(&scene.to_string());
    let viewer = Viewer::start(&folder, &["scene.toml"]);
    let view = json!({ "selected": id, "edits": { "units": { &id: { "facing": "0" } } } });
    assert_eq!(viewer.ask("frame", &view)["detail"]["id"], id);
    assert_eq!(viewer.save(&view), viewer.save(&json!({})));
}

#[test]
fn the_rim_map_of_a_box_has_round_corners() {
    let scene = r#"query = [{ name = "q", offset = [10, 0], rotation = 90, shape = { kind = "box", half_extents = [2, 1] } }]"#;
    let folder = Folder::with_scene(scene);
    let question = json!({ "view": {}, "radius": "1.5", "window": [-100, -100, 100, 100] });
    let rim = Viewer::start(&folder, &["scene.toml"]).ask("rim", &question);
    let number = |value: &Value| value.as_f64().unwrap();
    let runs: Vec<[i32; 3]> = serde_json::from_value(rim["runs"].clone()).unwrap();
    assert!(runs.len() > 150);
    for [row, first, length] in runs {
        let gap = |column: i32| {
            let along = |axis: usize, steps| {
                number(&rim["origin"][axis]) + number(&rim["cell"]) * f64::from(steps)
            };
            let (x, y) = ((along(0, column) - 10.0).abs() - 1.0, along(1, row).abs() - 2.0);
            x.max(0.0).hypot(y.max(0.0)) - 1.5
        };
        assert!(gap(first) < 2e-6 && gap(first + length - 1) < 2e-6, "row {row}");
        assert!(gap(first - 1) > 0.0 && gap(first + length) > 0.0, "row {row}");
    }
}
