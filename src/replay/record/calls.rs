//! The calls that both recorders have.

/// For a recorder of a `$source`. It must have a `log`, and its own `new` and `ask`.
macro_rules! shared_calls {
    ($recorder:ident of $of:ident: $source:ty) => {
        impl $recorder<File> {
            /// Records to a file. Until it is finished, `match.hlr` is written as
            /// `match.partial.hlr`, or as `match.partial-2.hlr` if that exists: so a crash leaves
            /// its replay, and harms no other.
            ///
            /// # Errors
            /// If the file cannot be written.
            pub fn create(
                path: impl AsRef<std::path::Path>,
                $of: &$source,
                options: Options,
            ) -> Result<Self, Error> {
                let (file, partial) = super::PartialFile::create(path.as_ref())?;
                let mut recorder = Self::new(file, $of, options)
                    .inspect_err(|_| partial.iter().for_each(super::PartialFile::discard))?;
                recorder.log.commit = partial.map(|partial| (partial, File::sync_all as _));
                Ok(recorder)
            }
        }

        impl $recorder<alloc::vec::Vec<u8>> {
            /// A whole replay of the ticks that have ended, and with rollback are confirmed. The
            /// recording goes on.
            ///
            /// # Errors
            /// If the recording has stopped, or there is no such tick yet.
            pub fn replay_so_far(&self) -> Result<alloc::vec::Vec<u8>, Error> {
                self.log.status().and_then(|()| self.log.writer.ended_copy())
            }
        }

        impl<W: Write> $recorder<W> {
            /// Where a [created](Self::create) file is until it is finished.
            pub fn partial_path(&self) -> Option<&std::path::Path> {
                self.log.commit.as_ref().map(|(partial, _)| partial.path.as_path())
            }

            /// Stores a player's input, in bytes of the game's own, so that a match can be
            /// [played back](crate::replay::Playback) through the game's code. It belongs to the
            /// tick that is next stepped or [ended](Self::end_tick). A player may have several in
            /// a tick, which keep their order. A tick that is rolled back loses its inputs.
            ///
            /// # Errors
            /// If the recording has stopped.
            pub fn input(&mut self, player: u32, bytes: &[u8]) -> Result<(), Error> {
                self.log.status().map(|()| self.log.inputs.push((player, bytes.into())))
            }

            /// [`World::query`], recorded with its result. It may come at any time in a tick.
            ///
            /// # Errors
            /// The query's own, which is recorded too.
            #[inline]
            pub fn query(
                &mut self,
                $of: &$source,
                query: &Query,
                hits: &mut Hits,
            ) -> Result<(), crate::Error> {
                self.ask(None, $of, query, hits)
            }

            /// [`query`](Self::query), with a name for tools to show.
            ///
            /// # Errors
            /// The query's own, which is recorded too.
            pub fn named_query(
                &mut self,
                name: &str,
                $of: &$source,
                query: &Query,
                hits: &mut Hits,
            ) -> Result<(), crate::Error> {
                self.ask(Some(name), $of, query, hits)
            }

            /// Adds names, as for a unit or task that is new in this tick.
            pub fn add_labels(&mut self, labels: crate::replay::Labels) {
                self.log.open.tick.labels.0.extend(labels.0);
            }

            /// With rollback: writes the ticks that have ended, up to and including this one.
            ///
            /// # Errors
            /// If the recording has stopped.
            pub fn confirm(&mut self, tick: u64) -> Result<(), Error> {
                self.log.confirm(tick)
            }

            /// How many ticks wait to be confirmed, with one that is stepped but has not ended.
            pub fn unconfirmed_ticks(&self) -> u64 {
                self.log.unconfirmed_ticks()
            }

            /// Ends the replay, gives a [created](Self::create) file its name, and gives back the
            /// writer. Ticks that are not confirmed are left out, and so are the inputs and queries
            /// of a tick that was neither stepped nor ended.
            ///
            /// # Errors
            /// If the recording has stopped, writing fails now, or every tick after the first state
            /// would be left out. The partial file then stays.
            pub fn finish(self) -> Result<W, Error> {
                self.finish_counted().map(|(output, _)| output)
            }

            /// [`finish`](Self::finish), which also says how many ticks it left out.
            ///
            /// # Errors
            /// As for that.
            pub fn finish_counted(self) -> Result<(W, u64), Error> {
                self.log.finish()
            }
        }
    };
}
