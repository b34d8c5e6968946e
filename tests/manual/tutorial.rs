//! docs/tutorial.md, followed as a reader would.

use std::cell::RefCell;

use test_support::cli::{Ran, command};

use crate::{assert_current, read};

thread_local!(static PRINTED: RefCell<String> = const { RefCell::new(String::new()) });

mod program {
    macro_rules! println {
        ($($parts:tt)*) => {{
            let line = format!($($parts)*) + "\n";
            super::PRINTED.with_borrow_mut(|printed| *printed += &line);
        }};
    }

    include!("../../docs/tutorial.rs");

    pub fn run() {
        main().unwrap();
    }
}

fn blocks(language: &str) -> Vec<String> {
    let (page, fence) = (read("docs/tutorial.md"), format!("```{language}\n"));
    let starts = page.split(&fence).skip(1);
    starts.map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

#[test]
fn its_steps_add_up_to_the_program() {
    let example = read("docs/tutorial.rs");
    assert_eq!(blocks("rust").join("\n"), example.split_once("\n\n").unwrap().1);
}

#[test]
fn it_shows_what_its_program_and_commands_give() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    program::run();
    let mut printed = PRINTED.take();
    for line in blocks("sh").concat().lines().filter_map(|line| line.strip_prefix("hitlock ")) {
        let args: Vec<_> = line.split(' ').collect();
        let ran = Ran::from(command(&args).current_dir(&folder).output().unwrap());
        if let [.., "--svg", picture] = args[..] {
            ran.exits(0);
            let drawn = std::fs::read_to_string(picture).unwrap();
            assert_current(&format!("docs/pictures/{picture}"), &drawn);
        } else {
            printed += &ran.exits(1).stdout;
        }
    }
    assert_eq!(blocks("text").concat(), printed);
}
