//! `hitlock view`: a picture of a scene or a tick, as an SVG file or as a page in the browser.

mod api;
mod card;
mod desync;
mod document;
mod edit;
mod files;
mod frame;
mod request;
mod scene_keys;
mod serve;
mod svg;
mod warnings;
mod whole_path;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;

use hitlock::debug::tools::{Error, replace_file};

use self::api::Api;
use self::files::OpenFiles;
use self::request::{Id, View};
use self::serve::Server;
use crate::failure::Failure;
use crate::output::{self, Out, PLAIN, STRONG};
use crate::save::FileKind;
use crate::subject;

#[derive(clap::Args)]
pub struct Args {
    /// A scene or a replay. Without one, the built-in scenes
    file: Option<PathBuf>,
    /// Another machine's replay of the same match, to show both where they first differ
    other: Option<PathBuf>,
    /// Write a picture to this file, or to standard output for -, in place of serving the page
    #[arg(long, value_name = "OUT", conflicts_with = "port")]
    svg: Option<PathBuf>,
    /// With --svg, animate the whole match from --tick on, at so many ticks a second
    #[arg(long, value_name = "RATE", requires = "svg", conflicts_with_all = ["query", "task", "unit"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    animate: Option<u32>,
    /// The query to show, in place of the first
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// The task to show, in place of the first that acts. Without --tick, its whole path
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// The unit to select. With no --query, --task or --tick, --svg draws its whole path
    #[arg(long, value_name = "ID")]
    unit: Option<u64>,
    /// The tick to show
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// The port on 127.0.0.1. Without one, or with 0, a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, but open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args, out: &mut Out) -> Result<(), Failure> {
    let picture = args.svg.as_deref().filter(|&path| path != Path::new("-"));
    picture.into_iter().try_for_each(|path| FileKind::Picture.check_place(path))?;
    let mut files = OpenFiles::open(args.file.iter().chain(&args.other).cloned().collect())?;
    let view = chosen(args, &mut files)?;
    files.warnings().iter().for_each(output::warn);
    let Some(path) = &args.svg else {
        let damage = files.damage().filter(|_| !files.has_peers());
        damage.iter().for_each(output::warn);
        return serve(args, Api::new(files, view), out);
    };
    let is_whole =
        args.tick.is_none() && args.query.is_none() && (args.task.is_some() || args.unit.is_some());
    let drawn = match args.animate {
        Some(rate) => svg::animated(&mut files, view.tick, rate),
        None if is_whole => svg::of_whole_path(&mut files, &view),
        None => svg::of_tick(&mut files, &view),
    };
    write(path, &drawn.map_err(Failure::unusable)?, out)?;
    files.damage().map_or(Ok(()), |damage| Err(Failure::unusable(damage)))
}

/// The view that the options ask for.
fn chosen(args: &Args, files: &mut OpenFiles) -> Result<View, Failure> {
    let (start, selected) = (files.start(), args.unit.map(Id));
    let timeline = &mut files.documents[0].timeline;
    match (args.tick, &args.query, &args.task) {
        (None, None, None) => return Ok(View { selected: selected.or(start.selected), ..start }),
        (None, _, Some(name)) => {
            let (id, tick) = subject::find_task(timeline, name)?;
            let task = Some(id.into());
            return Ok(View { tick, task, selected, whole: true, ..View::default() });
        }
        _ => {}
    }
    let moment = timeline.moment(args.tick.unwrap_or(timeline.first_tick()))?;
    let mut view = View { tick: moment.tick(), selected, ..View::default() };
    if let Some(name) = &args.query {
        view.query = subject::queries(&moment, name)?[0];
    }
    if let Some(name) = &args.task {
        view.task = Some(Id(subject::task(timeline, &moment, name)?.0.get()));
    }
    Ok(view)
}

fn write(path: &Path, svg: &str, out: &mut Out) -> Result<(), Failure> {
    if path == Path::new("-") {
        return Ok(out.write_all(svg.as_bytes())?);
    }
    replace_file(path, svg.as_bytes())
        .map_err(|error| Failure::unusable(format!("cannot write {}: {error}", path.display())))
}

fn serve(args: &Args, api: Api, out: &mut Out) -> Result<(), Failure> {
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port).map_err(|error| {
        Failure::unusable(format!(
            "cannot listen on port {port}: {error}: try another --port, or none"
        ))
    })?;
    out.line(PLAIN, server.url())?;
    out.flush()?;
    output::message(STRONG, "viewer", "open that address in a browser; press Ctrl+C here to stop");
    if !args.no_open {
        open_browser(server.url());
    }
    server.run(&api);
    Ok(())
}

/// On a thread, since some openers return only when the browser is closed.
fn open_browser(url: String) {
    thread::spawn(move || {
        if webbrowser::open(&url).is_err() {
            output::warn("cannot open a browser: open the address yourself");
        }
    });
}
