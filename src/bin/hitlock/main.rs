//! The `hitlock` command.

mod demo;
mod explain;
mod failure;
mod input;
mod json;
mod moves;
mod names;
mod output;
mod progress;
mod replays;
mod run;
mod save;
mod subject;
mod table;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Failure;
use crate::output::Out;

/// Exact hit detection for lockstep games: run scenes, ask why a unit was missed, check replays.
#[derive(Parser)]
#[command(
    name = "hitlock",
    version,
    after_help = "Exit codes: 0 all holds, 1 a mismatch, 2 bad usage or a file that cannot be read, \
                  3 a replay past its budget."
)]
struct Cli {
    #[command(subcommand)]
    command: Action,
    /// Print the ids in JSON as strings, since JavaScript misreads a number above 2^53
    #[arg(long, global = true)]
    quote_ids: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Run a built-in fight of a thousand units
    Demo(demo::Args),
    /// Run a scene's queries, then its ticks, and check each `expect`
    Run(run::Args),
    /// Say why each unit was hit or missed
    Explain(explain::Args),
    /// Play replays again, and compare all that they recorded
    Verify(replays::verify::Args),
    /// Find the first tick, unit or task, and field where two replays part
    Diff(replays::diff::Args),
    /// Print a replay as JSON
    Dump(replays::dump::Args),
    /// Shrink one hit, miss or move to a small scene
    Repro(replays::repro::Args),
    /// Draw a scene or a replay, in the browser or as an SVG file
    View(view::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let Cli { command, quote_ids } = Cli::parse();
    let mut out = Out::new(quote_ids);
    let outcome = dispatch(command, &mut out);
    match out.flush().map_err(Failure::from).and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn dispatch(command: Action, out: &mut Out) -> Result<(), Failure> {
    match command {
        Action::Demo(args) => demo::run(&args, out),
        Action::Run(args) => run::run(&args, out),
        Action::Explain(args) => explain::run(&args, out),
        Action::Verify(args) => replays::verify::run(&args, out),
        Action::Diff(args) => replays::diff::run(&args, out),
        Action::Dump(args) => replays::dump::run(&args, out),
        Action::Repro(args) => replays::repro::run(&args, out),
        Action::View(args) => view::run(&args, out),
        Action::Completions { shell } => {
            // Into memory first, since the generator panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hitlock", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}
