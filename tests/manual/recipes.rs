//! docs/recipes.md, made from the cookbook scene.

use test_support::cli::hitlock;

use crate::{assert_current, read};

const COOKBOOK: &str = "examples/scenes/abilities.toml";
const INTRO: &str = "# Recipes

Each ability is a task of [the cookbook scene](../examples/scenes/abilities.toml), where its `expect` is checked: a hit is `[tick, unit]`.
Speeds are per tick, and [scene-format.md](scene-format.md#task) explains the keys. Rust has [setters](concepts.md#tasks) for them, and in every language
the same text [loads as data](scene-format.md#abilities-outside-a-scene).

```sh
hitlock view examples/scenes/abilities.toml --task homecomer   # drag the units, and see what changes
```
";

#[test]
fn the_page_shows_each_ability_of_the_cookbook() {
    let (cookbook, mut page) = (read(COOKBOOK), INTRO.to_owned());
    let recipes: Vec<_> = cookbook.split("\n# --- ").skip(1).collect();
    assert!(recipes.len() >= 20);
    for recipe in recipes {
        let (heading, tables) = recipe.split_once("\n\n").unwrap();
        let (title, about) = heading.split_once(": ").unwrap();
        let about = about[..1].to_uppercase() + &about[1..];
        let task = tables.split('"').nth(1).unwrap();
        let picture = format!("pictures/{task}.svg");
        let drawn = hitlock(&["view", COOKBOOK, "--task", task, "--svg", "-"]).exits(0);
        assert_current(&format!("docs/{picture}"), &drawn.stdout);
        page +=
            &format!("\n## {title}\n\n{about}\n\n```toml\n{tables}```\n\n![{title}]({picture})\n");
    }
    assert_current("docs/recipes.md", &page);
}
