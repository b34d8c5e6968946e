//! The game's own state, and what it decides about each hit.

use std::collections::BTreeMap;

use hitlock::scene::Scene;
use hitlock::{
    Context, Decision, Event, Fx, GameFields, Hits, Query, Rules, Shape, Sim, Strike, Tags, UnitId,
    Vec2, fx,
};

/// Whether the handler has a context, and the game records its inputs and fields too. The files of
/// the first rules were made without.
pub fn has_context(scene: &Scene) -> bool {
    scene.world().settings().rules() != Rules::V1
}

/// A unit dies at as many hits as its `user` value, unless that is 0. A task's hits are declined
/// before the tick in its own.
#[derive(Clone, Default)]
pub struct Wounds(BTreeMap<UnitId, u64>);

impl Wounds {
    pub fn decide(&mut self, tick: u64, strike: &Strike) -> Decision {
        if tick < strike.task_user() {
            return Decision::Decline;
        }
        let wounds = self.0.entry(strike.unit()).or_default();
        *wounds += 1;
        if *wounds == strike.unit_user() {
            *wounds = 0;
            return Decision::Kill;
        }
        Decision::Accept
    }

    /// Also goes by the tags of what is struck, as rules-2/context.toml describes.
    pub fn react(&mut self, scene: &Scene, tick: u64, context: &mut Context<'_>) -> Decision {
        let strike = *context.strike();
        let tags = context.world().unit(strike.unit()).map_or(Tags::NONE, |unit| unit.tags());
        let is = |name| {
            (0..)
                .zip(scene.tag_names())
                .any(|(bit, tag)| tag == name && tags.contains(Tags::bit(bit)))
        };
        match context.is_blocker() {
            true if is("curtain") => return Decision::Decline,
            true if is("brittle") => return Decision::Kill,
            true => return Decision::Accept,
            false if is("evasive") => return context.dodge(),
            false if is("absorbing") => _ = context.end_task(strike.task()),
            false if is("volatile") => explode(context, &strike),
            false => {}
        }
        self.decide(tick, &strike)
    }

    pub fn checksum(&self) -> u64 {
        self.0.values().fold(0, |sum, wounds| sum.wrapping_mul(31).wrapping_add(*wounds))
    }

    /// A value of each kind, and fields that come and go.
    pub fn fields(&self, scene: &Scene, tick: u64) -> GameFields {
        let mut fields = GameFields::new();
        if !has_context(scene) {
            return fields;
        }
        for (&id, &wounds) in self.0.iter().filter(|(_, wounds)| **wounds > 0) {
            fields.unit(id).set("wounds", wounds as i64);
        }
        let hour = Fx::from_ratio((tick / 4) as i32, 3);
        let phase = if tick % 8 < 4 { "day" } else { "crépuscule" };
        fields.game().set("hour", hour).set("wind", Vec2::new(-hour, Fx::ULP)).set("phase", phase);
        fields
    }

    /// Plays the next tick, unrecorded.
    pub fn step(&mut self, scene: &Scene, sim: &mut Sim) -> Vec<Event> {
        let (tick, mut events) = (sim.tick() + 1, Vec::new());
        let commands = scene.commands(tick);
        if has_context(scene) {
            sim.step_with_context(commands, &mut events, |context| {
                self.react(scene, tick, context)
            })
            .expect("the handler never fails");
        } else {
            sim.step_with(commands, &mut events, |strike, _| self.decide(tick, strike));
        }
        events
    }
}

fn explode(context: &mut Context<'_>, strike: &Strike) {
    let (Some(contact), mut hits) = (strike.contact(), Hits::new()) else { return };
    let blast = Query::overlap(Shape::circle(fx!(2)).expect("a size in range"));
    context.query(&blast.with_offset(contact.point()), &mut hits).expect("a point of the world");
    for id in hits.ids().filter(|id| *id != strike.unit()) {
        _ = context.kill(id);
    }
}
