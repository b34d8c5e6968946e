//! Scenes and abilities as text, through the library.
#![cfg(feature = "scene")]

mod alone;
mod grid;
mod keys;
mod outline;
mod rules;
mod tags;
mod toml_syntax;
mod warnings;

use hitlock::scene::SceneError;

#[track_caller]
fn is_refused<T: std::fmt::Debug>(
    result: Result<T, SceneError>,
    line: usize,
    key: &str,
    cause: &str,
) {
    let error = result.expect_err(cause);
    assert_eq!((error.line(), error.key().unwrap_or_default()), (Some(line), key), "{error}");
    assert!(error.cause().contains(cause), "{error}");
}
