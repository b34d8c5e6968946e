//! The page's questions and the engine's answers, both in JSON.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hitlock::Fx;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Fault;
use super::document::{Document, View};
use super::frame::Frame;
use super::picture::Rect;
use super::picture::rim::Rim;
use super::picture::style::{PALETTE, STAGES};
use super::save::with_expectations;

pub struct Api {
    documents: Vec<Mutex<Document>>,
    catalog: Value,
}

#[derive(Deserialize)]
struct RimRequest {
    view: View,
    radius: String,
    window: Rect,
}

impl Api {
    /// The page opens on `start`.
    pub fn new(documents: Vec<Document>, start: &View) -> Self {
        let names: Vec<_> = documents.iter().map(|document| &document.name).collect();
        let start = json!({ "tick": start.tick, "query": start.query, "task": start.task });
        let catalog =
            json!({ "documents": names, "stages": STAGES, "palette": PALETTE, "start": start });
        Self { documents: documents.into_iter().map(Mutex::new).collect(), catalog }
    }

    /// `None` if there is no such call.
    pub fn call(&self, name: &str, body: &[u8]) -> Option<Result<String, Fault>> {
        Some(match name {
            "catalog" => Ok(self.catalog.to_string()),
            "frame" => answer(body, |view| self.frame(view)),
            "overview" => answer(body, |view| self.overview(view)),
            "rim" => answer(body, |request| self.rim(request)),
            "save" => answer(body, |view| self.save(view)),
            _ => return None,
        })
    }

    fn document(&self, view: &View) -> Result<MutexGuard<'_, Document>, Fault> {
        let document = self.documents.get(view.document);
        let document = document.ok_or_else(|| Fault::from("there is no such scene"))?;
        Ok(document.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn frame(&self, view: &View) -> Result<Frame, Fault> {
        let mut document = self.document(view)?;
        Frame::new(&document.show(view)?, view, document.source().names())
    }

    fn overview(&self, view: &View) -> Result<Value, Fault> {
        let mut document = self.document(view)?;
        let mut overview = json!(document.timeline(&view.edits)?.survey()?);
        overview["about"] = document.about.as_str().into();
        Ok(overview)
    }

    fn rim(&self, RimRequest { view, radius, window }: &RimRequest) -> Result<Rim, Fault> {
        let refusal = |error: &dyn std::error::Error| Fault::from(format!("rim map: {error}"));
        let radius: Fx = radius.trim().parse().map_err(|error| refusal(&error))?;
        let shown = self.document(view)?.show(view)?;
        let Some(subject) = shown.subject() else { return Ok(Rim::default()) };
        Rim::new(shown.scene.world(), subject, radius, *window).map_err(|error| refusal(&error))
    }

    /// A tick of a scene is saved as the whole scene, unless its copy has been edited.
    fn save(&self, view: &View) -> Result<Value, Fault> {
        let mut document = self.document(view)?;
        let shown = document.show(view)?;
        let stem = Path::new(&document.name).file_stem().unwrap_or_default().to_string_lossy();
        let (scene, name) = match document.source().scene().filter(|_| view.copy.is_none()) {
            Some(scene) => (scene, format!("{stem}-saved.toml")),
            None => (&shown.scene, format!("{stem}-tick-{}.toml", view.tick)),
        };
        Ok(json!({ "name": name, "text": with_expectations(scene)?.to_toml() }))
    }
}

fn answer<Q: DeserializeOwned, A: Serialize>(
    body: &[u8],
    respond: impl FnOnce(&Q) -> Result<A, Fault>,
) -> Result<String, Fault> {
    let question = serde_json::from_slice(body)?;
    serde_json::to_string(&respond(&question)?).map_err(Fault::from)
}
