//! The random tasks that other tests lean on use every option.

use std::collections::BTreeSet;

use hitlock::{Query, Shape, Task};

use crate::random::Dice;

/// Its options, one line each, as `Debug` names them: so a new option is among them at once.
fn options(task: &Task) -> BTreeSet<String> {
    let text = format!("{task:#?}");
    let nested = text.replace("\n        ", "").replace("\n    )", ")");
    nested
        .lines()
        .filter(|line| line.contains(':') && !line.contains("query"))
        .map(String::from)
        .collect()
}

#[test]
fn every_option_is_set_in_some_valid_task() {
    let mut unset = options(&Task::new(Query::overlap(Shape::point())));
    assert!(unset.len() >= 28, "{unset:?}");
    let (mut dice, mut valid) = (Dice::new(0), 0);
    for task in (0..1000).map(|_| dice.task()).filter(|task| task.check().is_ok()) {
        unset = &unset & &options(&task);
        valid += 1;
    }
    assert!(unset.is_empty() && (800..1000).contains(&valid), "{valid} valid, none with {unset:?}");
}
