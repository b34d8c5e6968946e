//! Writes the generated files, or with `--check` fails unless they are current. Either way it
//! fails if the core has an option, a command or an error that the library lacks, or the library
//! a function that C# lacks.

mod coverage;
mod csharp;
mod header;
mod macros;
mod model;

use std::path::Path;
use std::{env, fs};

use csharp::RUNTIME;
use model::Model;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> std::process::ExitCode {
    let Err(error) = run() else { return std::process::ExitCode::SUCCESS };
    eprintln!("error: {error}");
    std::process::ExitCode::FAILURE
}

fn run() -> Result {
    // Cargo sets it at run time too, which holds where checkouts share a target folder.
    env::set_current_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../.."))?;
    let only_checks = env::args().any(|argument| argument == "--check");
    let model = Model::read()?;
    coverage::check(&model)?;
    for (path, text) in [
        ("bindings/c/include/hitlock.h".into(), header::generate(&model)?),
        (format!("{RUNTIME}/Generated/Native.g.cs"), csharp::functions(&model)?),
        (format!("{RUNTIME}/Generated/Types.g.cs"), csharp::types(&model)),
    ] {
        if !only_checks {
            fs::write(path, text)?;
        } else if fs::read_to_string(&path)? != text {
            return Err(format!("{path} is stale: run `cargo run -p hitlock-c-generate`").into());
        }
    }
    Ok(())
}
