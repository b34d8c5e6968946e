//! Asking JavaScript about each contact.

use hitlock::{Context, Decision};
use wasm_bindgen::prelude::*;

use crate::calls::queries::Buffers;
use crate::calls::{context, queries};
use crate::exports::known;
use crate::output::{Reply, reply};

#[wasm_bindgen]
extern "C" {
    /// See `src/handler.ts`.
    pub type Handler;

    #[wasm_bindgen(method, getter, js_name = wantsHits)]
    fn wants_hits(this: &Handler) -> bool;

    #[wasm_bindgen(method, getter, js_name = wantsBlockers)]
    fn wants_blockers(this: &Handler) -> bool;

    /// Never throws. The answer is a `Decision`'s code, `DODGE`, or else it has failed.
    #[wasm_bindgen(method)]
    fn ask(
        this: &Handler,
        strike: Reply,
        is_blocker: bool,
        call: &mut dyn FnMut(Vec<u8>) -> Result<Reply, JsValue>,
    ) -> u8;
}

const DODGE: u8 = 3;

impl Handler {
    /// As the engine calls it. If JavaScript throws, it keeps what was thrown, and the step fails.
    pub fn for_step<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        tag_names: &'a [String],
    ) -> impl FnMut(&mut Context<'_>) -> Decision {
        let wants = [self.wants_hits(), self.wants_blockers()];
        move |context| {
            let is_blocker = context.is_blocker();
            if !wants[usize::from(is_blocker)] {
                return Decision::Accept;
            }
            let answer = self.ask(reply(context.strike(), tag_names), is_blocker, &mut |call| {
                if let Some(reply) = queries::run(context.world(), buffers, &call, tag_names)? {
                    return Ok(reply);
                }
                Ok(known(context::run(context, &mut buffers.full_hits, &call, tag_names)?)?)
            });
            match answer {
                DODGE => context.dodge(),
                code => Decision::from_code(code).unwrap_or_else(|| context.fail()),
            }
        }
    }
}
