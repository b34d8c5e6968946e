//! Asking JavaScript about each contact.

use hitlock::{Context, Decision, Strike, World};
use wasm_bindgen::prelude::*;

use crate::calls::queries::Buffers;
use crate::calls::{context, queries};
use crate::exports::known;
use crate::fault::{Fault, Result};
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
        call: &mut dyn FnMut(Vec<u8>) -> std::result::Result<Reply, JsValue>,
    ) -> u8;
}

const DODGE: u8 = 3;
const NEEDS_RULES: u32 = 12;

/// What one call of a handler can reach.
pub enum Scope<'a, 'b> {
    /// Under rules 1.
    Plain(&'a World),
    Full(&'a mut Context<'b>),
}

impl<'b> Scope<'_, 'b> {
    fn world(&self) -> &World {
        match self {
            Self::Plain(world) => world,
            Self::Full(context) => context.world(),
        }
    }

    pub fn context(&mut self) -> Result<&mut Context<'b>> {
        if let Self::Full(context) = self { Ok(context) } else { Err(needs_rules_2()) }
    }
}

fn needs_rules_2() -> Fault {
    Fault::new(NEEDS_RULES, "a handler's context, dodges and blockers need `rules: 2`")
}

/// Decides the contacts of one step.
pub struct Judge<'a> {
    handler: Option<&'a Handler>,
    /// Whether JavaScript is asked about hits, and about blockers.
    wants: [bool; 2],
    buffers: &'a mut Buffers,
    tag_names: &'a [String],
    pub failure: Option<Failure>,
}

pub enum Failure {
    /// JavaScript keeps what was thrown.
    Thrown,
    Fault(Fault),
}

impl<'a> Judge<'a> {
    pub fn new(
        handler: Option<&'a Handler>,
        has_context: bool,
        buffers: &'a mut Buffers,
        tag_names: &'a [String],
    ) -> Result<Self> {
        let wants = handler.map(|it| [it.wants_hits(), it.wants_blockers()]).unwrap_or_default();
        if wants[1] && !has_context {
            return Err(needs_rules_2());
        }
        Ok(Self { handler, wants, buffers, tag_names, failure: None })
    }

    pub fn decide_plain(&mut self, strike: &Strike, world: &World) -> Decision {
        self.decide(strike, false, Scope::Plain(world))
    }

    pub fn decide_in(&mut self, context: &mut Context<'_>) -> Decision {
        let (strike, is_blocker) = (*context.strike(), context.is_blocker());
        self.decide(&strike, is_blocker, Scope::Full(context))
    }

    fn decide(&mut self, strike: &Strike, is_blocker: bool, mut scope: Scope<'_, '_>) -> Decision {
        let is_wanted = self.wants[usize::from(is_blocker)] && self.failure.is_none();
        let Some(handler) = self.handler.filter(|_| is_wanted) else { return Decision::Accept };
        self.ask(handler, strike, is_blocker, &mut scope).unwrap_or_else(|failure| {
            self.failure = Some(failure);
            Decision::Accept
        })
    }

    fn ask(
        &mut self,
        handler: &Handler,
        strike: &Strike,
        is_blocker: bool,
        scope: &mut Scope<'_, '_>,
    ) -> std::result::Result<Decision, Failure> {
        let Self { buffers, tag_names, .. } = self;
        let answer = handler.ask(reply(strike, tag_names), is_blocker, &mut |call| {
            if let Some(reply) = queries::run(scope.world(), buffers, &call, tag_names)? {
                return Ok(reply);
            }
            Ok(known(context::run(scope, &mut buffers.full_hits, &call, tag_names)?)?)
        });
        match answer {
            DODGE => scope.context().map(|context| context.dodge()).map_err(Failure::Fault),
            code => Decision::from_code(code).ok_or(Failure::Thrown),
        }
    }
}
