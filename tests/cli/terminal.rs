//! Output that is safe for terminals and pipes.

use std::io::Write;

use crate::support::{Ran, command, piped};

const NAME: &str = r"a\u001b[2J\u0007\r\n\u009b\u202eb";

fn is_clean(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}')
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let scene = format!(
        r#"ticks = 1
        unit = [{{ id = 1, name = "{NAME}", position = [0, 0] }}]
        query = [{{ name = "{NAME}", shape.kind = "point", expect = [] }}]
        task = [{{ name = "{NAME}", shape.kind = "point", expect = [] }}]"#
    );
    let json = piped(&["run", "-", "--json"], &scene);
    assert_eq!(json.json()["events"][0]["task"], "a\x1b[2J\x07\r\n\u{9b}\u{202e}b");
    let runs = [
        json,
        piped(&["run", "-"], &scene).prints(r"a\u{1b}[2J\u{7}\r\n").says(r"a\u{1b}"),
        piped(&["explain", "-"], &scene).exits(0),
        piped(&["explain", "-", "--json"], &scene).exits(0),
        piped(&["explain", "-", "--query", "x"], &scene).exits(2),
        piped(&["run", "-"], &format!("\"{NAME}\" = 1")).exits(2),
        piped(&["run", "-"], &format!("ticks = \"{NAME}\"")).exits(2),
    ];
    for ran in runs {
        assert!(is_clean(&ran.stdout) && is_clean(&ran.stderr), "{:?}", (ran.stdout, ran.stderr));
    }
}

#[test]
fn colour_is_for_terminals_unless_forced() {
    let mut run = command(&["run", "tests/cases/task-pierce.toml"]);
    assert!(is_clean(&Ran::from(run.output().unwrap()).stdout));
    Ran::from(run.env("CLICOLOR_FORCE", "1").output().unwrap()).prints("\x1b[");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let scene = "ticks = 2000\nunit = [{ id = 1, position = 0 }]\n[[task]]\nshape.kind = 'point'\nduration = 2000\ninterval = 1\n";
    for (expect, code, lines) in [("", 0, 0), ("expect = []", 1, 2)] {
        let mut child = command(&["run", "-"]).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(format!("{scene}{expect}").as_bytes()).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(code);
        assert_eq!(ran.stderr.lines().count(), lines, "{}", ran.stderr);
    }
}
