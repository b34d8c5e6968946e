//! What the fuzz targets share: values made from the fuzzer's bytes, and a mutator of files.

mod frames;
mod input;
mod tasks;
mod values;

pub use frames::mutate_file;
pub use input::Input;
