//! Scenes and abilities as text, through the library.
#![cfg(feature = "scene")]

mod toml_syntax;
