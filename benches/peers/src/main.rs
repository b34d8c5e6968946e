//! The benchmark's command line.

mod heap;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind, value_parser};
use hitlock_peers::engine::ENTRANTS;
use hitlock_peers::run::{Entrant, measure};
use hitlock_peers::{chart, report, scene::Kind, solo};

fn command() -> Command {
    let names = |option| Arg::new(option).long(option).value_name("NAME").action(ArgAction::Append);
    let engines: Vec<_> = ENTRANTS.iter().map(|entrant| entrant.name).collect();
    Command::new(env!("CARGO_PKG_NAME")).about(env!("CARGO_PKG_DESCRIPTION")).args([
        Arg::new("json")
            .long("json")
            .action(ArgAction::SetTrue)
            .help("Print JSON instead of a table"),
        Arg::new("chart").long("chart").value_name("FILE").help("Also draw the ticks, as SVG"),
        names("scene")
            .value_parser([&["match"], &Kind::ALL.map(Kind::name)[..]].concat())
            .help("Run only this scene (repeatable)"),
        names("engine").value_parser(engines).help("Run only this engine (repeatable)"),
        Arg::new("ticks")
            .long("ticks")
            .value_name("N")
            .value_parser(value_parser!(u32).range(1..))
            .help("Time this many ticks of each scene"),
    ])
}

/// The chosen scenes, each with the chosen engines that play it.
fn plan(arguments: &ArgMatches) -> Vec<(Kind, Vec<&'static Entrant>)> {
    let chosen = |option, name| {
        let names = arguments.get_many::<String>(option);
        names.is_none_or(|mut names| names.any(|given| given == name))
    };
    let scenes = Kind::ALL.into_iter().filter(|scene| chosen("scene", scene.name()));
    let rounds = scenes.map(|scene| {
        let plays =
            |entrant: &&Entrant| chosen("engine", entrant.name) && entrant.scenes.contains(&scene);
        (scene, ENTRANTS.iter().filter(plays).collect::<Vec<_>>())
    });
    rounds.filter(|(_, entrants)| !entrants.is_empty()).collect()
}

fn play_match(ticks: u32) {
    use hitlock_peers::{clock::Clock, game::*};
    let mut director = Director::new([5, 4]);
    let (mut player, mut last) = (exact::Hitlock::new(&director.walls()), Outcome::default());
    let mut clock = Clock::after(WARM_UP_TICKS);
    for tick in 0..WARM_UP_TICKS + ticks {
        let orders = director.orders(&last);
        last = player.play(&orders, &mut clock);
        clock.end_tick();
        if tick % 10 == 0 {
            let (spawns, courses) = (orders.recruits.len(), orders.courses.len());
            let (shots, events) = (last.flying.len(), last.touches.len());
            let targets = last.targets.iter().flatten().count();
            eprintln!(
                "{tick}: {spawns} spawns, {courses} courses, {shots} shots, {events} events, {targets} targets"
            );
        }
    }
    for row in clock.rows("match", "hitlock", &[]) {
        println!("{:<10}mean {:.3} ms, worst {:.3}", row.phase, row.mean, row.worst);
    }
    println!("checksum {:016x}", last.checksum);
}

fn run(arguments: &ArgMatches) -> Result<(), String> {
    if arguments.get_one::<String>("scene").is_some_and(|scene| scene == "match") {
        let ticks = arguments.get_one("ticks").copied().unwrap_or(300);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        pool.map_err(|cause| cause.to_string())?.install(|| play_match(ticks));
        return Ok(());
    }
    let plan = plan(arguments);
    if plan.is_empty() {
        let message = "none of the chosen engines plays any of the chosen scenes";
        command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    let mut timings = Vec::new();
    for (scene, entrants) in plan {
        let ticks = arguments.get_one("ticks").copied().unwrap_or(scene.ticks());
        eprintln!("{}: {ticks} ticks", scene.name());
        let measured = measure(scene, &entrants, ticks);
        timings.extend(measured.map_err(|cause| format!("the engines disagree on {cause}"))?);
    }
    if let Some(path) = arguments.get_one::<String>("chart") {
        std::fs::write(path, chart::svg(&timings))
            .map_err(|cause| format!("cannot write {path}: {cause}"))?;
    }
    let text = if arguments.get_flag("json") {
        report::json(&timings)
    } else {
        report::table(&timings) + &solo::report(&timings, heap::in_use)
    };
    let written = io::stdout().write_all(text.as_bytes());
    written.map_err(|cause| format!("cannot print the figures: {cause}"))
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
