//! The page's questions and the engine's answers, both in JSON.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hitlock::Fx;
use hitlock::debug::{Picture, Rim, with_expectations};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Fault;
use super::document::Chosen;
use super::frame::Frame;
use super::request::View;
use super::shelf::Shelf;

pub struct Api {
    shelf: Mutex<Shelf>,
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
    pub fn new(shelf: Shelf, start: View) -> Self {
        Self {
            start: View { edition: Some(shelf.edition.clone()), ..start },
            shelf: Mutex::new(shelf),
        }
    }

    /// `None` if there is no such call.
    pub fn call(&self, name: &str, body: &[u8]) -> Option<Result<String, Fault>> {
        let shelf = &mut *self.shelf.lock().unwrap_or_else(PoisonError::into_inner);
        Some(match name {
            "catalog" => self.catalog(shelf).map(|catalog| catalog.to_string()),
            "frame" => answer(body, |view| Frame::new(shelf, view)),
            "overview" => answer(body, |view| overview(shelf, view)),
            "rim" => answer(body, |request| rim(shelf, request)),
            "save" => answer(body, |view| save(shelf, view)),
            _ => return None,
        })
    }

    /// A page asks for it as it loads, so that is when the files are read again.
    fn catalog(&self, shelf: &mut Shelf) -> Result<Value, Fault> {
        shelf.refresh().map_err(|failure| failure.to_string())?;
        let is_first = self.start.edition.as_ref() == Some(&shelf.edition);
        let mut catalog = json!(Picture::styles());
        catalog["edition"] = json!(shelf.edition);
        catalog["documents"] = shelf.documents.iter().map(|document| &document.name[..]).collect();
        catalog["peers"] = shelf.has_peers().into();
        catalog["start"] = json!(if is_first { self.start.clone() } else { shelf.start() });
        Ok(catalog)
    }
}

fn overview(shelf: &mut Shelf, view: &View) -> Result<Value, Fault> {
    let document = shelf.document(view)?;
    let survey = document.timeline.survey()?;
    let mut overview = json!({
        "about": document.about,
        "first": survey.ticks().start(),
        "last": survey.ticks().end(),
        "event_ticks": survey.event_ticks(),
        "damage": survey.damage().map(ToString::to_string),
    });
    overview["desync"] = json!(shelf.desyncs[view.document]);
    Ok(overview)
}

fn rim(shelf: &mut Shelf, RimRequest { view, radius, window }: &RimRequest) -> Result<Rim, Fault> {
    let refusal = |error: &dyn std::error::Error| Fault::from(format!("rim map: {error}"));
    let radius: Fx = radius.trim().parse().map_err(|error| refusal(&error))?;
    shelf.show(view)?.look.rim(radius, *window).map_err(|error| refusal(&error))
}

/// A tick of a scene is saved as the whole scene, unless its copy has been edited.
fn save(shelf: &mut Shelf, view: &View) -> Result<Value, Fault> {
    let shown = shelf.show(view)?;
    let document = shelf.document(view)?;
    let stem = Path::new(&document.name).file_stem().unwrap_or_default().to_string_lossy();
    let (scene, name) =
        match document.timeline.scene().filter(|_| view.copy.is_none() || !shown.is_copy) {
            Some(scene) => (with_expectations(scene)?, format!("{stem}-saved.toml")),
            None => {
                let subject = shown.subject.as_ref().and_then(Chosen::subject);
                (
                    document.timeline.excerpt(&shown.moment, subject)?,
                    format!("{stem}-tick-{}.toml", view.tick),
                )
            }
        };
    Ok(json!({ "name": name, "text": scene.to_toml() }))
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    body: &[u8],
    respond: impl FnOnce(&Q) -> Result<A, Fault>,
) -> Result<String, Fault> {
    let question = serde_json::from_slice(body)?;
    serde_json::to_string(&respond(&question)?).map_err(Fault::from)
}
