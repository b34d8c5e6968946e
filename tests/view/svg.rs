//! The SVG writer.

use std::fs;

use serde_json::{Value, json};

use crate::{CLEAVE, Folder};

/// The id and stage of each unit that is drawn, by id.
pub fn stages(svg: &str) -> Vec<(u64, &str)> {
    let groups = svg.lines().filter_map(|line| line.strip_prefix("<g data-unit=\""));
    let parts = groups.map(|group| group.split('"').collect::<Vec<_>>());
    let mut stages: Vec<_> = parts.map(|parts| (parts[0].parse().unwrap(), parts[2])).collect();
    stages.sort_unstable();
    stages
}

#[test]
fn each_unit_has_the_stage_that_explain_gives() {
    let folder = Folder::with_scene(CLEAVE);
    let first = folder.passes(&["view", "scene.toml", "--svg", "-"]);
    let expected = [(1, "filter"), (2, "hit"), (3, "limit"), (4, "narrow"), (5, "broad")];
    assert_eq!(stages(&first), expected);
    for text in ["5</tspan> in the scene", "1</tspan> hit", "Filtered out", ">1 unit<"] {
        assert!(first.contains(text), "{text}");
    }

    let svg = folder.passes(&["view", "scene.toml", "--svg", "-", "--query", "back"]);
    let json = folder.passes(&["explain", "scene.toml", "--json", "--query", "back"]);
    let explained: Value = serde_json::from_str(&json).unwrap();
    let verdicts = explained["verdicts"].as_array().unwrap().iter();
    let expected = verdicts.map(|it| (it["unit"].as_u64().unwrap(), it["stage"].as_str().unwrap()));
    let on_the_way = expected.filter(|&(_, stage)| stage != "broad");
    assert_eq!(stages(&svg), on_the_way.collect::<Vec<_>>());
    assert!(svg.contains(">3 outside the picture<"));
}

#[test]
fn a_whole_path_has_a_unit_where_it_was_hit_and_needs_a_subject_that_exists() {
    let folder = Folder::with_scene(include_str!("../cases/ability-burst.toml"));
    let svg = folder.passes(&["view", "scene.toml", "--svg", "-", "--task", "fireball"]);
    // Unit 3 crosses the line of fire as the shot bursts.
    let height = |id: u64| {
        let group = svg.split(&format!("<g data-unit=\"{id}\"")).nth(1)?;
        group.split("translate(").nth(1)?.split([' ', ')']).nth(1)
    };
    assert!(height(2).is_some() && height(2) == height(3), "{svg}");
    let fails =
        |args: &[&str]| folder.fails(&[&["view", "scene.toml", "--svg", "-"], args].concat());
    assert!(fails(&["--task", "firebal"]).contains("try fireball"));
    assert!(fails(&["--unit", "9"]).contains("there is never a unit 9"));
}

#[test]
fn a_picture_is_cropped_to_its_subject_and_to_a_unit_that_is_asked_for() {
    let folder = Folder::with_scene(
        r#"unit = [
          { id = 1, position = [1, 0], radius = 0.5 },
          { id = 2, position = [14, 0], radius = 0.5 },
          { id = 3, position = [-2, 0], wall = true, shape = { kind = "box", half_extents = [0.5, 40] } },
        ]
        query = [{ name = "nova", shape = { kind = "circle", radius = 2 } }]"#,
    );
    let drawn = |args: &[&str]| {
        let svg = folder
            .passes(&[&["view", "scene.toml", "--svg", "-", "--query", "nova"], args].concat());
        let width: f64 =
            svg.split("width=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
        (Vec::from_iter(stages(&svg).into_iter().map(|(id, _)| id)), width < 600.0)
    };
    assert_eq!(drawn(&[]), (vec![1, 3], true));
    assert_eq!(drawn(&["--unit", "2"]), (vec![1, 2, 3], false));
}

#[test]
fn stages_differ_by_more_than_colour() {
    let svg = Folder::with_scene(CLEAVE).passes(&["view", "scene.toml", "--svg", "-"]);
    let glyph = |group: &str| {
        let last = group.split("</g>").next()?.lines().last()?;
        last.split('"').nth(1).map(String::from)
    };
    let glyphs: std::collections::BTreeSet<_> = svg.split("<g ").skip(1).map(glyph).collect();
    assert_eq!(glyphs.len(), 5);
}

#[test]
fn hostile_names_stay_text() {
    let name = "</text><script>x()</script>&]]>\u{0}\u{1b}\u{ffff}";
    let scene = |name: &str| {
        let query = json!({ "name": name, "shape": { "kind": "circle", "radius": 1 } });
        json!({ "unit": [{ "id": 1, "name": name, "position": [0, 0] }], "query": [query] })
    };
    let [hostile, plain] = [name, "plain"].map(|name| {
        Folder::with_scene(&scene(name).to_string()).passes(&["view", "scene.toml", "--svg", "-"])
    });
    assert!(hostile.contains("&lt;/text&gt;&lt;script&gt;x()&lt;/script&gt;&amp;]]&gt;"));
    assert!(!hostile.contains(['\u{0}', '\u{1b}', '\u{ffff}']));
    for mark in ['<', '>', '"'] {
        assert_eq!(hostile.matches(mark).count(), plain.matches(mark).count());
    }
}

#[test]
fn extreme_scenes_give_finite_numbers() {
    let scenes = [
        "ticks = 0",
        "unit = [{ id = 1, position = [0, 0] }]",
        r#"query = [{ name = "q", shape = { kind = "circle", radius = 0 } }]"#,
        r#"query = [{ name = "q", shape = { kind = "point" }, sweep = [0, 0] }]"#,
        r#"unit = [{ id = 1, position = [16777216, -16777216], radius = 3e-10 }]
           query = [{ name = "q", caster = 1, shape = { kind = "sector", radius = 16777216, arc = 1e-9 }, sweep = [16777216, 1] }]"#,
    ];
    for scene in scenes {
        let svg = Folder::with_scene(scene).passes(&["view", "scene.toml", "--svg", "-"]);
        assert!(
            svg.ends_with("</svg>\n") && !svg.contains("NaN") && !svg.contains("inf"),
            "{scene}"
        );
    }
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = Folder::with_scene(CLEAVE);
    let read = |name| fs::read_to_string(folder.path(name)).unwrap();
    let fails = |args: &[&str]| folder.fails(&[&["view", "scene.toml", "--svg"], args].concat());
    fs::write(folder.path("old.svg"), "<svg/>").unwrap();
    assert!(fails(&["old.svg", "--query", "cleve"]).contains("try cleave"));
    assert!(fails(&["old.svg", "--tick", "3"]).contains("there is no tick 3"));
    assert!(fails(&["nowhere/new.svg"]).contains("cannot write nowhere/new.svg"));
    assert!(fails(&["./scene.toml"]).contains("is a scene"));
    assert_eq!([read("old.svg"), read("scene.toml")], ["<svg/>", CLEAVE]);

    folder.passes(&["view", "scene.toml", "--svg", "old.svg"]);
    assert!(read("old.svg").starts_with("<svg xmlns"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = Folder::with_scene(CLEAVE);
    fs::write(folder.path("old.svg"), "<svg/>").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" view scene.toml --svg old.svg"#;
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(folder.path("")).args(["-c", script, env!("CARGO_BIN_EXE_hitlock")]);
    assert_eq!(shell.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(folder.path("old.svg")).unwrap(), "<svg/>");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}
