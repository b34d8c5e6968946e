//! How tags are named.

use hitlock::scene::{Scene, parse_task, parse_unit};
use hitlock::{Tags, Unit, World};

use crate::is_refused;

fn unit(tags: &str) -> String {
    format!("[[unit]]\nid = 1\nposition = 0\ntags = {tags}\n")
}

#[test]
fn spaces_around_a_name_do_not_count() {
    let text = unit("'ground '") + "[[query]]\nshape.kind = 'point'\nrequire_tags = [' Ground']";
    let scene = Scene::parse(text).unwrap();
    assert!(scene.tag_names().eq(["ground"]));
    assert_eq!(scene.queries()[0].query().filter().required_tags(), Tags::bit(0));
    assert_eq!(scene.warnings(), [""; 0]);

    let ground = Unit::point().with_tags(Tags::bit(1));
    assert_eq!(parse_unit("tags = 'ground '", &["air", " ground"]), Ok(ground));
    assert!(parse_unit("", &["air", "air "]).unwrap_err().cause().contains("twice"));

    let mut built = Scene::new(World::new());
    built.set_tag_name(0, "ground ").unwrap();
    assert!(built.set_tag_name(1, " ground").is_err());
    assert!(built.tag_names().eq(["ground"]));
}

#[test]
fn nor_around_that_of_a_group() {
    let text = "task = [{ shape.kind = 'point', group = 'fan' }, { shape.kind = 'point', group = 'Fan ' }]";
    assert!(Scene::parse(text).unwrap().tasks().all(|(_, entry)| entry.task().group() == Some(0)));
}

#[test]
fn a_bare_number_is_refused_since_serde_takes_it_for_bits() {
    is_refused(Scene::parse(unit("5")), 4, "unit.tags", "in quotes, as \"5\"");
    is_refused(
        parse_task("shape.kind = 'point'\nany_tags = 5", &["5"]),
        2,
        "any_tags",
        "in quotes",
    );
    for name in ["'5'", "[5]"] {
        assert!(Scene::parse(unit(name)).unwrap().tag_names().eq(["5"]));
    }
}

#[test]
fn new_tags_get_their_bits_in_the_order_of_the_keys_and_not_of_the_file() {
    let text = "[[task]]\nshape.kind = 'point'\nvelocity = [1, 0]\nrange = 1\n\
        burst = { shape.kind = 'point', any_tags = 'f' }\nblocked_by = 'e'\noccluded_by = 'd'\n\
        chain = { jumps = 1, range = 1 }\nany_tags = 'c'\nexclude_tags = 'b'\nrequire_tags = 'a'";
    assert!(Scene::parse(text).unwrap().tag_names().eq(["a", "b", "c", "d", "e", "f"]));
}
