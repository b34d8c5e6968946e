//! An app that takes one step in each update.

use std::cell::RefCell;

pub use bevy::prelude::*;
pub use bevy_hitlock::prelude::*;

pub const WALL: Tags = Tags::bit(0);

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// What Bevy's error handler has got since the last call.
pub fn errors() -> Vec<String> {
    ERRORS.take()
}

pub fn app_under(rules: Rules) -> App {
    let mut app = App::new();
    app.set_error_handler(|error, _| ERRORS.with_borrow_mut(|all| all.push(error.to_string())));
    app.add_plugins(HitlockPlugin::new(rules).in_schedule(Update));
    app
}

pub fn app() -> App {
    app_under(Rules::LATEST)
}

pub fn ball(x: i32, y: i32) -> Unit {
    Unit::circle(fx!(1)).unwrap().at(FxVec2::new(x.into(), y.into()))
}

/// From the origin along +x, 20 in a tick.
pub fn bolt() -> Task {
    Task::new(HitQuery::overlap(Shape::point())).with_velocity(vec2!(20, 0)).with_range(fx!(50))
}

pub trait Game {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn hitlock(&self) -> &Hitlock;
    fn orders(&mut self) -> Mut<'_, Orders>;
    fn body(&mut self, entity: Entity) -> Mut<'_, Body>;
    fn drain<M: Message>(&mut self) -> Vec<M>;

    fn refusals(&mut self) -> Vec<(Option<Entity>, String)> {
        self.drain::<Refused>().iter().map(|it| (it.entity, it.error.to_string())).collect()
    }
}

impl Game for App {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn hitlock(&self) -> &Hitlock {
        self.world().resource()
    }

    fn orders(&mut self) -> Mut<'_, Orders> {
        self.world_mut().resource_mut()
    }

    fn body(&mut self, entity: Entity) -> Mut<'_, Body> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn drain<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }
}
