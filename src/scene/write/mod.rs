//! A scene as text.

mod entries;
mod spelling;

use std::format;
use std::prelude::rust_2024::*;

use self::entries::Writer;
use self::spelling::Spelled;
pub(super) use self::spelling::Syntax;
use super::Scene;
use crate::text::Node;

pub(super) fn scene(scene: &Scene, syntax: Syntax) -> String {
    let (mut writer, mut text) = (Writer::new(scene), Text { text: String::new(), syntax });
    text.section("unit", scene.world.units().map(|(id, unit)| writer.unit(id, &unit)));
    text.section("query", scene.queries().iter().map(|query| writer.query(query)));
    text.section("task", scene.tasks().map(|(_, task)| writer.task(task)));
    text.section(
        "command",
        scene.commands.iter().map(|(tick, order)| writer.command(*tick, order)),
    );
    // Last, since it lists the tags that the rest has used.
    text.finish(&writer.top())
}

struct Text {
    text: String,
    syntax: Syntax,
}

impl Text {
    fn section(&mut self, key: &str, tables: impl ExactSizeIterator<Item = Node>) {
        let count = tables.len();
        for (index, table) in tables.enumerate() {
            if self.syntax == Syntax::Toml {
                self.text += &format!("\n[[{key}]]\n{}", toml_lines(&table));
                continue;
            }
            let open = if index == 0 { format!("\n  \"{key}\": [") } else { String::new() };
            let close = if index + 1 == count { "\n  ]" } else { "" };
            self.text += &format!(",{open}\n    {}{close}", Spelled(&table, self.syntax));
        }
    }

    fn finish(mut self, top: &Node) -> String {
        if self.syntax == Syntax::Toml {
            self.text.insert_str(0, &toml_lines(top));
        } else {
            let line = |(key, value): &(&str, Node)| {
                format!("  \"{key}\": {}", Spelled(value, Syntax::Json))
            };
            let lines: Vec<_> = top.entries().iter().map(line).collect();
            self.text.insert_str(0, &format!("{{\n{}", lines.join(",\n")));
            self.text += "\n}\n";
        }
        self.text
    }
}

fn toml_lines(table: &Node) -> String {
    let lines = table
        .entries()
        .iter()
        .map(|(key, value)| format!("{key} = {}\n", Spelled(value, Syntax::Toml)));
    lines.collect()
}
