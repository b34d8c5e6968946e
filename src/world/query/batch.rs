//! Many queries at once, on rayon's threads.

use rayon::prelude::*;

use crate::error::{Error, require};
use crate::world::{Hits, Query, World};

impl World {
    /// Runs each query into the buffer at the same index, in parallel. The results are those of
    /// [`query`](Self::query), whatever the number of threads.
    ///
    /// # Errors
    /// If the slices differ in length; or the error of the first query that has one, in which case
    /// all the others have still run.
    pub fn query_batch(&self, queries: &[Query], hits: &mut [Hits]) -> Result<(), Error> {
        // Enough queries to a job that sharing out the work costs little.
        const JOB: usize = 128;
        require(queries.len() == hits.len(), "hits", "give one buffer for each query")?;
        let run = |(queries, hits): (&[Query], &mut [Hits])| {
            queries
                .iter()
                .zip(hits)
                .map(|(query, hits)| self.query(query, hits))
                .fold(Ok(()), Result::and)
        };
        queries
            .par_chunks(JOB)
            .zip(hits.par_chunks_mut(JOB))
            .map(run)
            .reduce(|| Ok(()), Result::and)
    }
}
