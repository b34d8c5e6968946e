//! A bad scene is refused with its file, line, key and cause.

use std::fs;

use hitlock::scene::Scene;

use crate::support::hitlock;

const UNIT: &str = "[[unit]]\nid = 1\nposition = [0, 0]\n";
const QUERY: &str = "[[query]]\nshape = { kind = 'point' }\n";
const TASK: &str = "[[task]]\nshape = { kind = 'point' }\n";

/// Each text, after `start`, is at fault in its last line.
#[track_caller]
fn refused(start: &str, cases: &[(&str, &str, &str)]) {
    for &(text, key, cause) in cases {
        let text = format!("{start}{text}");
        let error = Scene::parse(&text).expect_err(&text);
        let place = (error.line(), error.key().unwrap_or_default());
        assert_eq!(place, (Some(text.lines().count()), key), "{text}\n{error}");
        assert!(error.cause().contains(cause), "{text}\n{error}");
    }
}

#[test]
fn top_level() {
    refused(
        "# A scene.\n",
        &[
            ("tick = 3", "tick", "did you mean `ticks`?"),
            ("[[units]]", "units", "did you mean `unit`?"),
            ("weather = 1\nversion = 2", "version", "version 2 is newer"),
            ("version = 0", "version", "out of range"),
            ("rules = 9", "rules", "rules version 9"),
            ("ticks = 1.5", "ticks", "whole number"),
            ("ticks = 10000001", "ticks", "limit of 10000000"),
            ("ticks = 1e999999999", "ticks", "out of range"),
            ("ticks = 1\nTicks = 1", "Ticks", "duplicate key"),
            ("tolerance = -1", "tolerance", "negative"),
            ("cell_size = 0", "cell_size", "above 0"),
            ("allies = [0, 2]", "allies", "expected a list"),
            ("allies = [[0, 64]]", "allies", "limit of 63"),
            ("unit = 3", "unit", "expected a list"),
            ("query = [3]", "query", "expected a table"),
        ],
    );
}

#[test]
fn units() {
    refused(
        UNIT,
        &[
            ("radus = 1", "unit.radus", "did you mean `radius`?"),
            ("[[unit]]\nposition = [1, 1]\nid = 1", "unit.id", "duplicate id"),
            ("[[unit]]", "unit", "`id` is missing"),
            ("[[unit]]\nid = -1", "unit.id", "out of range"),
            ("[[unit]]\nid = 18446744073709551616", "unit.id", "out of range"),
            ("[[unit]]\nid = 2\nposition = [0, 16777217]", "unit.position", "out of range"),
            ("radius = -1", "unit.radius", "negative"),
            ("radius = nan", "unit.radius", "finite number"),
            ("radius = '-inf'", "unit.radius", "finite number"),
            ("radius = '1,5'", "unit.radius", "finite number"),
            ("radius = true", "unit.radius", "finite number"),
            ("radius = ''", "unit.radius", "finite number"),
            ("radius = 1e400", "unit.radius", "out of range"),
            ("radius = 1\nshape.kind = 'point'", "unit.shape", "not both"),
            ("velocity = [1, 2, 3]", "unit.velocity", "[x, y]"),
            ("velocity = 2", "unit.velocity", "[x, y]"),
            ("height = [3, 2]", "unit.height", "above"),
            ("alive = 'maybe'", "unit.alive", "true or false"),
            ("name = creep", "unit.name", "in quotes"),
            ("shape = { kind = 'sector', radius = 1, arc = 9 }", "unit.shape", "cannot be a body"),
        ],
    );
    refused("", &[("unit = [{ id = 1 }]", "unit", "`position` is missing")]);
}

#[test]
fn shapes() {
    refused(
        "[[query]]\nshape = ",
        &[
            ("'circle'", "query.shape", "expected a shape"),
            ("{ kind = 'circel' }", "query.shape.kind", "did you mean `circle`?"),
            ("{ kidn = 'point' }", "query.shape.kidn", "did you mean `kind`?"),
            ("{ kind = 'circle' }", "query.shape", "`radius` is missing"),
            ("{ kind = 'circle', radius = 1, arc = 9 }", "query.shape.arc", "unknown key"),
            ("{ kind = 'sector', radius = 1, arc = 361 }", "query.shape.arc", "above"),
            (
                "{ kind = 'sector', radius = 1, arc = 9, inner_radius = 2 }",
                "query.shape.inner_radius",
                "above",
            ),
            ("{ kind = 'box', half_extents = [1, -1] }", "query.shape.half_extents", "negative"),
            (
                "{ kind = 'polygon', points = [[0, 0], [4, 0], [1, 1], [0, 4]] }",
                "query.shape.points",
                "convex",
            ),
            (
                "{ kind = 'polygon', points = [[0, 0], [1, 1], [2, 2]] }",
                "query.shape.points",
                "area",
            ),
        ],
    );
}

#[test]
fn queries() {
    refused(
        QUERY,
        &[
            ("caster = 5", "query.caster", "no unit 5"),
            ("targets = 'enemy'", "query.targets", "`enemies`"),
            ("targets = 'enemies'", "query.targets", "need a caster"),
            ("nearest = { range = 1 }", "query.nearest", "not both"),
            ("moving_targets = true", "query.moving_targets", "needs a sweep"),
            ("sweep = [2e7, 0]", "query.sweep", "out of range"),
            ("target_radius = { fixed = -1 }", "query.target_radius", "negative"),
            ("limit = -1", "query.limit", "out of range"),
            ("name = 'a'\n[[query]]\nname = 'a'", "query.name", "duplicate name"),
            ("[[query]]", "query", "`shape` or `nearest`"),
            (
                "[[query]]\n[query.nearest]\nrange = 1\nmin_range = 2",
                "query.nearest.min_range",
                "above",
            ),
        ],
    );
}

#[test]
fn tasks() {
    refused(
        TASK,
        &[
            ("caster = 5", "task.caster", "no unit 5"),
            ("start = 0", "task.start", "from 1"),
            ("duration = 0", "task.duration", "at least 1"),
            ("duration = 'always'", "task.duration", "forever"),
            ("velocity = [1, 0]", "task.velocity", "needs a duration"),
            ("range = 5", "task.range", "give it a velocity"),
            (
                "velocity = [1, 0]\nrange = 9\nchain = { jumps = 1, range = -1 }",
                "task.chain",
                "negative",
            ),
            ("aura = true\ninterval = 2", "task.interval", "aura"),
            ("group = 1.5", "task.group", "whole number"),
            ("sweep = [1, 0]", "task.sweep", "unknown key"),
            ("expect = [1]", "task.expect", "[tick, unit]"),
        ],
    );
}

#[test]
fn commands() {
    refused(
        &format!("{TASK}name = 'bolt'\n[[command]]\ntick = 1\n"),
        &[
            ("despawn = 1\nstop = 'bolt'", "command.stop", "not both"),
            ("stop = 'blot'", "command.stop", "did you mean `bolt`?"),
            ("spawn = { id = 1, position = [2e7, 0] }", "command.spawn.position", "out of range"),
            ("set = { id = 1, velocity = [2e7, 0] }", "command.set.velocity", "out of range"),
            (
                "move_to = { id = 1, position = [2e7, 0] }",
                "command.move_to.position",
                "out of range",
            ),
            (
                "alliance = { factions = [1, 1], allied = false }",
                "command.alliance.factions",
                "own enemy",
            ),
            ("despawn = 1\n[[command]]\ntick = 0", "command.tick", "from 1"),
        ],
    );
    refused("", &[("command = [{ tick = 1 }]", "command", "needs one of")]);
}

#[test]
fn syntax() {
    refused(
        UNIT,
        &[
            ("radius 1", "unit", "expected `=`"),
            ("radius =", "unit.radius", "expected a value"),
            ("radius = 1 2", "unit", "end of the line"),
            ("radius = 1,5", "unit", "end of the line"),
            ("velocity = [1 2]", "unit.velocity", "`,` or `]`"),
            ("velocity = [1, 2", "unit.velocity", "end of the file"),
            ("name = \"open", "unit.name", "invalid TOML"),
            ("id.x = 1", "unit.id", "another kind"),
            ("[[unit]", "", "`]]`"),
        ],
    );
    refused(
        "{\n\"ticks\": 1,\n",
        &[
            ("}", "", "remove the comma"),
            ("// no\"content\": 1}", "", "no comments"),
            ("\"tolerance\": NaN}", "", "NaN"),
            ("\"unit\": [", "", "invalid JSON"),
            ("\"ticks\": 2}", "ticks", "duplicate key"),
            ("\"tags\": [\"\\ud800\"]}", "", "invalid JSON"),
            ("\"unit\": [{\"id\": 1, \"radius\": -1}]}", "unit.radius", "negative"),
        ],
    );
}

#[test]
fn limits() {
    let (deep, tags) =
        ("[".repeat(100_000), (0..65).map(|n| format!("'t{n}',")).collect::<String>());
    refused(
        "",
        &[
            (&format!("allies = {deep}"), "allies", "limit of 16 levels"),
            (
                &format!("{{\"allies\": {deep}{}}}", "]".repeat(100_000)),
                "allies",
                "limit of 16 levels",
            ),
            (&format!("tags = [{tags}]"), "tags", "limit of 64"),
            (&"a = 1\n".repeat(129), "", "limit of 128"),
            (
                &format!("unit = [{}]", "{},".repeat(Scene::MAX_UNITS + 1)),
                "unit",
                "limit of 2000000",
            ),
        ],
    );
    assert!(Scene::parse("a.".repeat(100_000)).unwrap_err().cause().contains("16 levels"));
}

#[test]
fn the_command_exits_with_2_and_names_the_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.toml");
    let file = path.to_str().unwrap();
    hitlock(&["run", file]).exits(2).says("bad.toml: cannot read the file");
    hitlock(&["run", folder.path().to_str().unwrap()]).exits(2).says("cannot read the file");
    for (bytes, message) in [
        (
            format!("{UNIT}  radus = 1").as_bytes(),
            "bad.toml:4:3: unit.radus: unknown key: did you mean",
        ),
        (b"", "bad.toml: the scene is empty"),
        (b"ticks = 1\n# caf\xe9", "bad.toml:2:6: this is not UTF-8"),
        (b"\xff\xfet\0i", "UTF-16 text is damaged"),
        (b"[{}]", "one object"),
    ] {
        fs::write(&path, bytes).unwrap();
        for command in ["run", "explain"] {
            assert_eq!(hitlock(&[command, file, "--json"]).exits(2).says(message).stdout, "");
        }
    }
    fs::File::create(&path).unwrap().set_len(Scene::MAX_BYTES as u64 + 1).unwrap();
    hitlock(&["run", file]).exits(2).says("limit of 256 MiB");
}
