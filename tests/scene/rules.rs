//! Which rules a scene plays by.

use hitlock::scene::Scene;
use hitlock::{Rules, World};

fn rules_of(scene: Scene) -> Rules {
    scene.world().settings().rules()
}

#[test]
fn a_scene_that_names_nothing_gets_the_newest() {
    for (text, rules, if_pinned_to_1) in [
        ("ticks = 1", Rules::LATEST, Rules::V1),
        ("version = 1", Rules::V1, Rules::V1),
        ("rules = 1", Rules::V1, Rules::V1),
        ("version = 1\nrules = 2", Rules::V2, Rules::V2),
    ] {
        assert_eq!(Scene::parse(text).map(rules_of), Ok(rules), "{text}");
        let pinned = Scene::parse_with_default_rules(text, Rules::V1);
        assert_eq!(pinned.map(rules_of), Ok(if_pinned_to_1), "{text}");
    }
}

#[test]
fn the_writer_always_names_them() {
    for rules in [Rules::V1, Rules::LATEST] {
        let scene = Scene::new(World::with_rules(rules));
        assert_eq!(scene.to_toml(), format!("version = 1\nrules = {}\n", rules.get()));
        assert!(scene.to_json().contains(&format!("\"rules\": {}", rules.get())));
    }
}
