//! Prints the package's generated TypeScript: `types`, `readers` or `calls`.

use hitlock_js::typescript;

fn main() {
    let text = match std::env::args().nth(1).as_deref() {
        Some("types") => typescript::types(),
        Some("readers") => typescript::readers(),
        Some("calls") => typescript::calls(),
        _ => panic!("name the file: types, readers or calls"),
    };
    println!("// Generated from the tables in rust/src by `npm run types`.\n\n{text}");
}
