//! Prints what the generator needs of this crate, with a form feed between the parts.

use hitlock_js::typescript::{calls, readers, tables, types};

fn main() {
    print!("{}", [types(), readers(), calls(), tables()].join("\x0c"));
}
