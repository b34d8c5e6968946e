//! What a run prints, and its JSON form.

use std::io;

use hitlock::scene::{Scene, SceneQuery};
use hitlock::{Event, Funnel, Hits, Sim, SyncError};
use serde_json::{Value, json};

use crate::json::{self, Stream};
use crate::output::Out;

pub struct Outcome<'a> {
    pub sim: &'a Sim,
    pub expects: u64,
    pub mismatches: Vec<String>,
    pub sync_depth: Option<u16>,
    pub desync: Option<SyncError>,
}

/// Takes a run's results as they come: the queries, the events, and the outcome.
pub trait Report {
    /// Begins the `queries`, or the `events`.
    fn begin(&mut self, _out: &mut Out, _part: &str) -> io::Result<()> {
        Ok(())
    }

    fn query(
        &mut self,
        out: &mut Out,
        entry: &SceneQuery,
        hits: &Hits,
        funnel: Funnel,
    ) -> io::Result<()>;

    fn event(&mut self, out: &mut Out, tick: u64, event: &Event) -> io::Result<()>;

    fn finish(&mut self, out: &mut Out, outcome: &Outcome<'_>) -> io::Result<()>;
}

pub struct JsonReport<'a> {
    scene: &'a Scene,
    stream: Stream,
}

impl<'a> JsonReport<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, stream: Stream::default() }
    }
}

impl Report for JsonReport<'_> {
    fn begin(&mut self, out: &mut Out, part: &str) -> io::Result<()> {
        self.stream.list(out, part)
    }

    fn query(
        &mut self,
        out: &mut Out,
        entry: &SceneQuery,
        hits: &Hits,
        funnel: Funnel,
    ) -> io::Result<()> {
        let mut query = json!({ "name": entry.name() });
        query["hits"] = hits.iter().map(json::hit).collect::<Value>();
        query["funnel"] = json!(funnel);
        self.stream.entry(out, &query)
    }

    fn event(&mut self, out: &mut Out, tick: u64, event: &Event) -> io::Result<()> {
        self.stream.entry(out, &json::event(tick, event, self.scene))
    }

    fn finish(&mut self, out: &mut Out, outcome: &Outcome<'_>) -> io::Result<()> {
        self.stream.field(out, "ticks", &outcome.sim.tick().into())?;
        self.stream.field(out, "checksum", &json::checksum(outcome.sim.checksum()))?;
        self.stream.list(out, "mismatches")?;
        let desync = outcome.desync.as_ref().map(SyncError::to_string);
        for mismatch in outcome.mismatches.iter().chain(&desync) {
            self.stream.entry(out, &mismatch.as_str().into())?;
        }
        self.stream.end(out)
    }
}
