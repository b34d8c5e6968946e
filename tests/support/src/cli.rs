//! Running the built command, and the scenes of the repository.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use hitlock::scene::Scene;
use hitlock::{Event, Sim};
use serde_json::Value;

/// A scene with every key.
pub const EVERYTHING: &str = include_str!("../../cli/everything.toml");

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {:?}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Cargo names it to a running test from 1.94 on. Older ones build it a folder above the test.
fn program() -> PathBuf {
    let above = || env::current_exe().unwrap().parent().unwrap().with_file_name("hitlock");
    env::var_os("CARGO_BIN_EXE_hitlock").map_or_else(above, PathBuf::from)
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(program());
    command.args(args).current_dir(root());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn hitlock(args: &[&str]) -> Ran {
    command(args).output().unwrap().into()
}

/// Runs it with a scene on standard input.
pub fn piped(args: &[&str], scene: &str) -> Ran {
    let mut child = command(args).spawn().unwrap();
    child.stdin.take().unwrap().write_all(scene.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

pub fn scene_files() -> Vec<PathBuf> {
    let root = root();
    let folders = ["tests/cases", "examples/scenes"].map(|folder| root.join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 18);
    files.push(root.join("tests/cli/everything.toml"));
    files
}

/// Each tick's checksum and events, from tick 0.
pub fn play(scene: &Scene) -> Vec<(u64, Vec<Event>)> {
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut ticks = vec![(sim.checksum(), Vec::new())];
    for tick in 1..=scene.ticks() {
        sim.step(scene.commands(tick), &mut events);
        ticks.push((sim.checksum(), events.clone()));
    }
    ticks
}

#[track_caller]
pub fn assert_same(a: &Scene, b: &Scene) {
    assert!(a.world().units().eq(b.world().units()));
    assert_eq!(a.world().settings(), b.world().settings());
    assert_eq!((a.content(), a.ticks(), a.queries()), (b.content(), b.ticks(), b.queries()));
    assert_eq!(Vec::from_iter(a.tasks()), Vec::from_iter(b.tasks()));
    assert!(a.unit_names().eq(b.unit_names()) && a.tag_names().eq(b.tag_names()));
    (1..=a.ticks()).for_each(|tick| assert_eq!(a.commands(tick), b.commands(tick)));
    assert_eq!(play(a), play(b));
}
