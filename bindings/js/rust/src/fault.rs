//! What becomes a `HitlockError`.

use std::fmt::Display;

use hitlock::replay;
use hitlock::scene::SceneError;
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, Fault>;

// The numbers that all of hitlock's bindings share.
pub const REPLAY: u32 = 100;
pub const BAD_TEXT: u32 = 200;
pub const FREED: u32 = 201;
pub const BAD_ARGUMENT: u32 = 202;
pub const SHORT_BUFFER: u32 = 203;
pub const ARITHMETIC: u32 = 206;

#[wasm_bindgen(raw_module = "../dist/error.js")]
extern "C" {
    type HitlockError;

    #[wasm_bindgen(constructor)]
    fn new(code: u32, message: &str, key: Option<&str>) -> HitlockError;

    #[wasm_bindgen(js_name = notePanic)]
    pub fn note_panic(message: &str);
}

#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    code: u32,
    cause: String,
    /// The way from the argument to the value, such as `commands[2].start.shape`.
    path: String,
    /// The key at fault, if the cause names it.
    key: Option<String>,
}

impl Fault {
    #[cold]
    pub fn new(code: u32, cause: impl Display) -> Self {
        Self(Box::new(Details { code, cause: cause.to_string(), path: String::new(), key: None }))
    }

    pub fn argument(cause: impl Display) -> Self {
        Self::new(BAD_ARGUMENT, cause)
    }

    pub fn usage(cause: impl Display) -> Self {
        Self::new(REPLAY + u32::from(replay::ErrorKind::Usage.code()), cause)
    }

    fn with_key(mut self, key: Option<&str>) -> Self {
        self.0.key = key.map(Into::into);
        self
    }

    #[cold]
    pub fn within(mut self, key: &str) -> Self {
        let Details { path, key: innermost, .. } = &mut *self.0;
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = format!("{key}{dot}{path}");
        if !key.starts_with('[') {
            innermost.get_or_insert_with(|| key.into());
        }
        self
    }

    pub fn at(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }
}

impl From<hitlock::Error> for Fault {
    fn from(error: hitlock::Error) -> Self {
        Self::new(error.code(), &error).with_key(Some(error.what()))
    }
}

impl From<replay::Error> for Fault {
    fn from(error: replay::Error) -> Self {
        Self::new(REPLAY + u32::from(error.kind().code()), error)
    }
}

impl From<SceneError> for Fault {
    fn from(error: SceneError) -> Self {
        Self::new(BAD_TEXT, &error).with_key(error.key())
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        let Details { code, cause, path, key } = *fault.0;
        let message = if path.is_empty() { cause } else { format!("{path}: {cause}") };
        HitlockError::new(code, &message, key.as_deref()).into()
    }
}
