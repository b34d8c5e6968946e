//! The page's questions and the engine's answers, both in JSON.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hitlock::Fx;
use hitlock::debug::Picture;
use hitlock::debug::tools::{HitRegion, with_expectations};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Error;
use super::document::NamedSubject;
use super::files::OpenFiles;
use super::frame::Frame;
use super::request::View;

pub struct Api {
    files: Mutex<OpenFiles>,
    /// What the page opens on, for as long as the files stay as they were.
    start: View,
}

#[derive(Deserialize)]
struct RimRequest {
    view: View,
    radius: String,
    window: [f64; 4],
}

impl Api {
    pub fn new(files: OpenFiles, start: View) -> Self {
        Self {
            start: View { edition: Some(files.edition.clone()), ..start },
            files: Mutex::new(files),
        }
    }

    /// `None` if there is no such call.
    pub fn call(&self, name: &str, body: &[u8]) -> Option<Result<String, Error>> {
        let files = &mut *self.files.lock().unwrap_or_else(PoisonError::into_inner);
        Some(match name {
            "catalog" => self.catalog(files).map(|catalog| catalog.to_string()),
            "frame" => answer(body, |view| Frame::new(files, view)),
            "overview" => answer(body, |view| overview(files, view)),
            "rim" => answer(body, |request| rim(files, request)),
            "save" => answer(body, |view| save(files, view)),
            _ => return None,
        })
    }

    /// A page asks for it as it loads, so that is when the files are read again.
    fn catalog(&self, files: &mut OpenFiles) -> Result<Value, Error> {
        files.refresh().map_err(|failure| failure.to_string())?;
        let is_first = self.start.edition.as_ref() == Some(&files.edition);
        let mut catalog = json!(Picture::styles());
        catalog["edition"] = json!(files.edition);
        catalog["documents"] = files.documents.iter().map(|document| &document.name[..]).collect();
        catalog["peers"] = files.has_peers().into();
        catalog["start"] = json!(if is_first { self.start.clone() } else { files.start() });
        Ok(catalog)
    }
}

fn overview(files: &mut OpenFiles, view: &View) -> Result<Value, Error> {
    let document = files.document(view)?;
    let summary = document.timeline.summary()?;
    let mut overview = json!({
        "about": document.about,
        "first": summary.ticks.start(),
        "last": summary.ticks.end(),
        "event_ticks": summary.event_ticks,
        "damage": summary.damage.as_ref().map(ToString::to_string),
    });
    overview["desyncs"] = json!(files.desyncs[view.document]);
    overview["notes"] = json!(files.notes());
    Ok(overview)
}

fn rim(
    files: &mut OpenFiles,
    RimRequest { view, radius, window }: &RimRequest,
) -> Result<HitRegion, Error> {
    let refusal = |error: &dyn std::error::Error| Error::from(format!("rim map: {error}"));
    let radius: Fx = radius.trim().parse().map_err(|error| refusal(&error))?;
    files.show(view)?.look.hit_region(radius, *window).map_err(|error| refusal(&error))
}

/// A tick of a scene is saved as the whole scene, unless its copy has been edited.
fn save(files: &mut OpenFiles, view: &View) -> Result<Value, Error> {
    let shown = files.show(view)?;
    let document = files.document(view)?;
    let stem = Path::new(&document.name).file_stem().unwrap_or_default().to_string_lossy();
    if let Some(scene) = document.timeline.scene().filter(|_| view.copy.is_none() || !shown.is_copy)
    {
        let (name, text) = (format!("{stem}-saved.toml"), with_expectations(scene)?.to_toml());
        return Ok(json!({ "name": name, "text": text }));
    }
    let subject = shown.subject.as_ref().and_then(NamedSubject::subject);
    let (scene, is_exact) = document.timeline.excerpt(&shown.moment, subject)?;
    let warning = "The saved scene hits the same units, but not at the same times and points.";
    let name = format!("{stem}-tick-{}.toml", view.tick);
    Ok(json!({ "name": name, "text": scene.to_toml(), "warning": (!is_exact).then_some(warning) }))
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    body: &[u8],
    respond: impl FnOnce(&Q) -> Result<A, Error>,
) -> Result<String, Error> {
    let question = serde_json::from_slice(body).map_err(|error| {
        format!("the page asked for something that makes no sense: reload it ({error})")
    })?;
    serde_json::to_string(&respond(&question)?).map_err(Error::from)
}
