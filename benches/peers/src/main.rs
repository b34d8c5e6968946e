//! The benchmark's command line.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind, value_parser};
use hitlock_peers::report::Runs;
use hitlock_peers::{chart, clock, plan};

fn command() -> Command {
    let flag = |option| Arg::new(option).long(option).action(ArgAction::SetTrue);
    let names = |option| Arg::new(option).long(option).value_name("NAME").action(ArgAction::Append);
    let count = |option| {
        Arg::new(option)
            .long(option)
            .value_name("N")
            .value_parser(value_parser!(u32).range(1..=1_000_000))
    };
    let scenes: Vec<_> = plan::jobs().iter().map(|job| job.name).collect();
    Command::new(env!("CARGO_PKG_NAME")).about(env!("CARGO_PKG_DESCRIPTION")).args([
        flag("json").help("Print JSON instead of tables"),
        Arg::new("chart").long("chart").value_name("FILE").help("Also draw the ticks, as SVG"),
        names("scene").value_parser(scenes).help("Run only this scene or measure (repeatable)"),
        names("engine").value_parser(plan::ENGINES).help("Run only this engine (repeatable)"),
        count("ticks").help("Time this many ticks of each scene"),
        count("runs").default_value("1").help("Run all this many times, and print the medians"),
        flag("cpu-time").help("Count the thread's CPU time, for a machine that is not quiet"),
    ])
}

fn run(arguments: &ArgMatches) -> Result<(), String> {
    let is_chosen = |option, name| {
        let names = arguments.get_many::<String>(option);
        names.is_none_or(|mut names| names.any(|given| given == name))
    };
    let mut jobs = plan::jobs();
    jobs.retain_mut(|job| {
        job.engines.retain(|engine| is_chosen("engine", *engine));
        job.ticks = arguments.get_one("ticks").copied().unwrap_or(job.ticks);
        is_chosen("scene", job.name) && !job.engines.is_empty()
    });
    if jobs.is_empty() {
        let message = "none of the chosen engines plays any of the chosen scenes";
        command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    if arguments.get_flag("cpu-time") {
        clock::use_cpu_time();
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    one_thread.build_global().map_err(|cause| format!("cannot keep to one thread: {cause}"))?;
    let mut runs =
        Runs(vec![Vec::new(); arguments.get_one("runs").map_or(1, |&runs: &u32| runs as usize)]);
    for rows in &mut runs.0 {
        for job in &jobs {
            eprintln!("{}: {} ticks", job.name, job.ticks);
            rows.extend(job.run().map_err(|cause| format!("the engines disagree on {cause}"))?);
        }
    }
    let text = if arguments.get_flag("json") { runs.json() } else { runs.markdown() };
    let written = io::stdout().write_all(text.as_bytes());
    written.map_err(|cause| format!("cannot print the figures: {cause}"))?;
    let Some(path) = arguments.get_one::<String>("chart") else { return Ok(()) };
    std::fs::write(path, chart::svg(&runs.rows()))
        .map_err(|cause| format!("cannot write {path}: {cause}"))
}

fn main() -> ExitCode {
    let arguments = command().get_matches();
    if cfg!(debug_assertions) {
        eprintln!("warning: these figures mean nothing without --release");
    }
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
