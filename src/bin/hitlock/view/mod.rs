//! `hitlock view`: a picture of a scene or a tick, as an SVG file or as a page in the browser.

mod api;
mod document;
mod edit;
mod frame;
mod moment;
mod picture;
mod save;
mod serve;
mod source;
mod timeline;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;

use hitlock::scene::{Scene, SceneQuery};

use self::api::Api;
use self::document::{Document, Id, View};
use self::picture::svg::Svg;
use self::serve::Server;
use self::source::Source;
use crate::failure::Failure;
use crate::names;
use crate::output::{self, Out, PLAIN, STRONG, WARNING};
use crate::save::Kind;

/// Why a view cannot be shown. The page gets its text.
type Fault = Box<dyn std::error::Error>;

/// Their leading comments are their lessons.
const LESSONS: [(&str, &str); 3] = [
    ("normal", include_str!("scenes/normal.toml")),
    ("boundary", include_str!("scenes/boundary.toml")),
    ("failure", include_str!("scenes/failure.toml")),
];
const HINT: &str = "Drag a unit to move it, the blue knob to turn the shape, and the ground to pan. \
    Scroll to zoom.";

#[derive(clap::Args)]
pub struct Args {
    /// A scene or a replay. Without one, the built-in scenes
    file: Option<PathBuf>,
    /// Write a picture to this file, or to standard output for -, in place of serving the page
    #[arg(long, value_name = "OUT", conflicts_with = "port")]
    svg: Option<PathBuf>,
    /// The query to show, in place of the first
    #[arg(long, value_name = "NAME", conflicts_with = "task")]
    query: Option<String>,
    /// The task to show, in place of the first that acts in the tick
    #[arg(long, value_name = "NAME", requires = "tick")]
    task: Option<String>,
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
    picture.into_iter().try_for_each(|path| Kind::Picture.check_place(path))?;
    let mut documents = match &args.file {
        Some(path) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            vec![Document::new(name, HINT.into(), Source::load(path)?)]
        }
        None => LESSONS.into_iter().map(lesson).collect::<Result<_, _>>()?,
    };
    let view = chosen(args, &mut documents[0])?;
    let damage = args.file.as_ref().zip(documents[0].source().damage());
    let damage = damage.map(|(path, error)| format!("{}: {error}", path.display()));
    let Some(path) = &args.svg else {
        if let Some(damage) = damage {
            output::message(WARNING, "warning", &damage);
        }
        return serve(args, documents, &view, out);
    };
    write(path, &svg(&mut documents[0], &view)?, out)?;
    damage.map_or(Ok(()), |damage| Err(Failure::unusable(damage)))
}

fn lesson((name, text): (&str, &str)) -> Result<Document, Failure> {
    let about: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
    Ok(Document::new(name.into(), about.join(" "), Source::Scene(Scene::parse(text)?.into())))
}

/// The view that the options ask for.
fn chosen(args: &Args, document: &mut Document) -> Result<View, Failure> {
    let tick = args.tick.unwrap_or(*document.source().ticks().start());
    let mut view = View { tick, ..View::default() };
    let shown = document.show(&view).map_err(Failure::unusable)?;
    let moment = shown.moment;
    if let Some(name) = &args.query {
        let known: Vec<_> = match &moment {
            Some(moment) => moment.queries.iter().map(String::as_str).collect(),
            None => shown.scene.queries().iter().map(SceneQuery::name).collect(),
        };
        let (place, kind) =
            (known.iter().position(|it| it == name), format!("query of tick {tick}"));
        view.query = place.ok_or_else(|| names::unknown(&kind, name, known.into_iter()))?;
    }
    if let Some(name) = &args.task {
        let acting = moment.iter().flat_map(|moment| &moment.tasks);
        let labels: Vec<_> =
            acting.map(|&id| (document.source().names().task_label(id), id)).collect();
        let found = labels.iter().find(|(label, id)| label == name || id.to_string() == *name);
        let kind = format!("task that acts in tick {}", view.tick);
        let unknown =
            || names::unknown(&kind, name, labels.iter().map(|(label, _)| label.as_str()));
        view.task = Some(Id(found.ok_or_else(unknown)?.1.get()));
    }
    Ok(view)
}

fn svg(document: &mut Document, view: &View) -> Result<String, Failure> {
    let shown = document.show(view).map_err(Failure::unusable)?;
    let subject = shown.entry().map_or("No query or task", SceneQuery::name);
    let place = match shown.moment {
        Some(_) => format!("tick {} of {}", view.tick, document.name),
        None => document.name.clone(),
    };
    Ok(Svg::new(&shown.picture(), [&place, subject]).to_string())
}

fn write(path: &Path, svg: &str, out: &mut Out) -> Result<(), Failure> {
    if path == Path::new("-") {
        return Ok(out.write_all(svg.as_bytes())?);
    }
    crate::save::replace(path, svg)
        .map_err(|error| Failure::unusable(format!("cannot write {}: {error}", path.display())))
}

fn serve(
    args: &Args,
    mut documents: Vec<Document>,
    view: &View,
    out: &mut Out,
) -> Result<(), Failure> {
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port).map_err(|error| {
        Failure::unusable(format!(
            "cannot listen on port {port}: {error}: try another --port, or none"
        ))
    })?;
    // Here rather than for the page, since a terminal can show its progress.
    documents[0]
        .timeline(&view.edits)
        .and_then(|it| it.survey().map(drop))
        .map_err(Failure::unusable)?;
    out.line(PLAIN, server.url())?;
    out.flush()?;
    output::message(STRONG, "viewer", "open that address in a browser; press Ctrl+C here to stop");
    if !args.no_open {
        open_browser(server.url());
    }
    server.run(&Api::new(documents, view));
    Ok(())
}

/// On a thread, since some openers return only when the browser is closed.
fn open_browser(url: String) {
    thread::spawn(move || {
        if webbrowser::open(&url).is_err() {
            output::message(WARNING, "warning", "cannot open a browser: open the address yourself");
        }
    });
}
