//! Queries.

use std::prelude::rust_2024::*;

use super::fields::{Reader, keys};
use super::shape;
use super::value::{Read, Table};
use crate::scene::syntax::Value;
use crate::scene::{Scene, SceneQuery};
use crate::{Filter, Query};

/// The keys of a query's table and of its filter's.
pub(super) fn shared_keys() -> impl Iterator<Item = &'static str> + Clone {
    keys::<Query>(&["filter", "min_range", "from"]).chain(keys::<Filter>(&[]))
}

impl Reader {
    pub(super) fn add_query(
        &mut self,
        name: String,
        value: Value<'_>,
        scene: &mut Scene,
    ) -> Read<()> {
        let (entry, table) =
            (SceneQuery::new(name, self.query(value, &["name", "expect"])?), Table(value));
        let entry =
            table.set(entry, "expect", |ids| ids.list(Value::id), SceneQuery::with_expect)?;
        table.check(scene.put_query(entry))
    }

    /// Its table may also have the keys `own`, which are the caller's to read.
    pub(super) fn query(&mut self, value: Value<'_>, own: &[&'static str]) -> Read<Query> {
        let kinds = ["shape", "nearest", "sweep"];
        let table = value.table(own.iter().copied().chain(kinds).chain(shared_keys()))?;
        let plain = self.kind(table)?;
        self.fill(plain, table, &[])
    }

    fn kind(&mut self, table: Table<'_>) -> Read<Query> {
        table.one_of(&["nearest", "sweep"])?;
        match table.one_of(&["shape", "nearest"])? {
            Some(("shape", value)) => Ok(match table.get("sweep", Value::vec2)? {
                Some(motion) => Query::sweep(shape::shape(value)?, motion),
                None => Query::overlap(shape::shape(value)?),
            }),
            Some((_, value)) => {
                let nearest = value.table(["range", "min_range", "from"])?;
                self.fill(Query::nearest(nearest.need("range", Value::fx)?), nearest, &[])
            }
            None => Err(table.0.error("the key `shape` or `nearest` is missing")),
        }
    }
}
