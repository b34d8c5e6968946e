//! Moving bodies among walls and crowds: pure functions over a world.

mod grid;
