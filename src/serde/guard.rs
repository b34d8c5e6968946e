//! Binary data that serde passes off as text.
//!
//! Serde buffers what is inside a tagged, untagged or flattened type, and then calls every format
//! human-readable (serde-rs/serde#2172). So do some adaptors. The bits of an `Fx` look like a whole
//! number there, so a whole number is trusted only from a format that is known to be text.

use alloc::string::ToString;
use core::any::type_name;

use serde::Deserializer;
use serde::de::Error;

pub(super) const ADVICE: &str = "inside a tagged, untagged or flattened type, serde reads a binary \
    format as text: wrap the value in `hitlock::Exact`, or take the attribute off";

/// The crates of text formats that have numbers of their own.
const TEXT_FORMATS: &[&str] = &[
    "basic_toml",
    "config",
    "csv",
    "deser_hjson",
    "figment",
    "json5",
    "ron",
    "serde_hjson",
    "serde_json",
    "serde_json5",
    "serde_json_core",
    "serde_json_lenient",
    "serde_norway",
    "serde_saphyr",
    "serde_wasm_bindgen",
    "serde_yaml",
    "serde_yaml_ng",
    "serde_yml",
    "simd_json",
    "sonic_rs",
    "toml",
    "toml_edit",
];

/// Whether the data is known to come from text. Through a buffer, only the error's type still tells.
/// Names of types are no contract, so they decide only whether a number is refused.
pub(super) fn is_known_text<E: Error>() -> bool {
    type_name::<E>().split_once("::").is_some_and(|(name, _)| TEXT_FORMATS.contains(&name))
}

/// Whether `D` is serde's buffer.
pub(super) fn is_buffer<D>() -> bool {
    type_name::<D>().contains("::content::Content")
}

/// Reads a text form. If it may have failed because the data is binary, the error says what to do.
pub(super) fn read_text<'de, D: Deserializer<'de>, T>(
    input: D,
    read: impl FnOnce(D) -> Result<T, D::Error>,
) -> Result<T, D::Error> {
    read(input).map_err(|error| {
        if is_buffer::<D>() && !is_known_text::<D::Error>() && !error.to_string().contains(ADVICE) {
            D::Error::custom(format_args!("{error}; {ADVICE}"))
        } else {
            error
        }
    })
}
