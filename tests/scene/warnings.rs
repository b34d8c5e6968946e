//! Slips that a scene allows.

use hitlock::scene::Scene;

fn warnings(text: &str) -> Vec<String> {
    let start = "[[unit]]\nid = 1\nposition = 0\ntags = 'wall'\n";
    Scene::parse(format!("{start}{text}")).unwrap().warnings()
}

const SHOT: &str = "[[task]]\nname = 'hook'\nshape.kind = 'point'\nvelocity = [1, 0]\nrange = 9\n";

#[test]
fn a_tag_that_no_unit_has_is_reported_once() {
    for (text, owner) in [
        ("blocked_by = 'wal'", "unit 1: blocked_by"),
        (
            "[[query]]\nshape.kind = 'point'\nany_tags = ['wall', 'wal']",
            "query \"query-1\": any_tags",
        ),
        (&format!("{SHOT}exclude_tags = 'wal'\nblocked_by = 'wal'"), "task \"hook\": exclude_tags"),
        (
            &format!("{SHOT}burst = {{ shape.kind = 'point', occluded_by = 'wal' }}"),
            "the burst of task \"hook\": occluded_by",
        ),
        (
            "[[command]]\ntick = 2\nset = { id = 1, blocked_by = 'wal' }",
            "a command of tick 2: blocked_by",
        ),
    ] {
        let expected = format!("{owner}: no unit ever has the tag \"wal\": did you mean `wall`?");
        assert_eq!(warnings(text), [expected]);
    }
}

#[test]
fn homing_on_nobody_is_reported() {
    let text =
        format!("{SHOT}homing = 7\n[[command]]\ntick = 2\nsteer = {{ task = 'hook', homing = 8 }}");
    let expected = [
        "task \"hook\": homing: there is never a unit 7",
        "a command of tick 2: homing: there is never a unit 8",
    ];
    assert_eq!(warnings(&text), expected);
}

#[test]
fn what_comes_later_counts() {
    let text = format!(
        "{SHOT}homing = 7\nblocked_by = ['ice', 'fog']\n\
         [[command]]\ntick = 5\nspawn = {{ id = 7, position = 0, tags = 'ice' }}\n\
         [[command]]\ntick = 6\nset = {{ id = 1, tags = 'fog' }}"
    );
    assert_eq!(warnings(&text), [""; 0]);
}

#[test]
fn a_name_cannot_steer_a_terminal() {
    assert!(warnings("blocked_by = \"\\u001b[2J\"")[0].contains("\\u{1b}[2J"));
}

#[test]
fn a_stray_comma_in_a_tag_is_reported() {
    let text = "[[unit]]\nid = 2\nposition = 0\ntags = 'Wall,'";
    assert_eq!(warnings(text), ["\"wall\" and \"Wall,\" are two different tags"]);
}
