//! Binary data that serde passes off as text.
//!
//! Serde buffers what is inside a tagged, untagged or flattened type, and then calls every format
//! human-readable (serde-rs/serde#2172). The bits of an `Fx` look like a whole number there.

use alloc::string::ToString;
use core::any::type_name;

use serde::Deserializer;
use serde::de::Error;

const ADVICE: &str = "inside a tagged, untagged or flattened type, serde reads a binary format as \
    text: wrap the value in `hitlock::Exact`, or take the attribute off";

/// Whether `D` is serde's buffer. Names of types are no contract, so what depends on them may
/// decide whether a value is refused, but never what it is.
pub(super) fn is_buffer<D>() -> bool {
    type_name::<D>().contains("::content::Content")
}

/// Whether `D` is that buffer, filled from MessagePack or CBOR. Only its error type still tells.
pub(super) fn hides_binary<'de, D: Deserializer<'de>>() -> bool {
    let error = type_name::<D::Error>();
    is_buffer::<D>()
        && ["rmp_serde::", "rmpv::", "ciborium::", "cbor"].iter().any(|name| error.contains(name))
}

/// Reads a text form. If it fails because the data is binary, the error says what to do.
pub(super) fn read_text<'de, D: Deserializer<'de>, T>(
    input: D,
    read: impl FnOnce(D) -> Result<T, D::Error>,
) -> Result<T, D::Error> {
    read(input).map_err(|error| {
        if hides_binary::<D>() && !error.to_string().contains(ADVICE) {
            D::Error::custom(format_args!("{error}; {ADVICE}"))
        } else {
            error
        }
    })
}
