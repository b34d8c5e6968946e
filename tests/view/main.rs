//! `hitlock view`: its SVG files, its server's guards and the answers that its page gets.
#![cfg(feature = "cli")]

mod battle;
#[allow(dead_code, unused_imports, unused_macros)]
#[path = "../replay/bytes.rs"]
mod bytes;
mod client;
mod edits;
mod guards;
mod options;
mod planted;
mod svg;
mod ticks;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder of files that the command runs in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With this text as `scene.toml`.
    fn with_scene(text: &str) -> Self {
        let folder = Self::new();
        fs::write(folder.path("scene.toml"), text).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitlock"));
        command.current_dir(self.0.path()).args(args);
        command
    }

    fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// The output of a command that must succeed.
    fn passes(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The message of a command that must exit with 2.
    fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status.code(), Some(2), "{args:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Asserts that `hitlock run` passes a scene.
    fn passes_scene(&self, text: &str) {
        fs::write(self.path("saved.toml"), text).unwrap();
        self.passes(&["run", "saved.toml"]);
    }
}

/// One unit for each stage of a query.
const CLEAVE: &str = r#"
unit = [
  { id = 1, name = "hero", position = [0, 0], radius = 0.5 },
  { id = 2, faction = 1, position = [2, 0], radius = 0.5, tags = ["ground"] },
  { id = 3, faction = 1, position = [3, 1], radius = 0.5 },
  { id = 4, faction = 1, position = [1, 3.4], radius = 0.25 },
  { id = 5, faction = 1, position = [-3, 0], radius = 0.5 },
]
query = [
  { name = "cleave", caster = 1, shape = { kind = "sector", radius = 5, arc = 90 }, limit = 1 },
  { name = "back", caster = 1, shape = { kind = "point" }, sweep = [-6, 0] },
]
"#;
