//! Compares the package's tables with the engine's keys, which it has from serde.

use hitlock::{
    Command, Error, Faction, Fx, Hits, Query, Rules, Shape, Sim, Task, TaskId, Unit, UnitChange,
    UnitId, World,
};
use hitlock_js::describe::{self, Interface};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The keys or variants that serde lists when it refuses the unknown one in `probe`.
fn accepted<T: DeserializeOwned>(probe: Value) -> Vec<String> {
    let message = serde_json::from_value::<T>(probe).err().expect("it is refused").to_string();
    let (_, list) = message.split_once("`?`").unwrap_or_else(|| panic!("unexpected: {message}"));
    let keys: Vec<_> = list.split('`').skip(1).step_by(2).map(String::from).collect();
    assert!(!keys.is_empty(), "no keys in: {message}");
    keys
}

fn written(result: &impl Serialize) -> Vec<String> {
    let Ok(Value::Object(fields)) = serde_json::to_value(result) else { panic!("it is no struct") };
    fields.into_iter().map(|field| field.0).collect()
}

fn has(tables: &[Interface], name: &str, key: &str) -> bool {
    let table = tables.iter().find(|table| table.name == name).expect(name);
    table.keys.iter().any(|own| own.name == key)
        || table.extends.iter().any(|it| has(tables, it, key))
}

fn inputs() -> Vec<(String, Vec<String>)> {
    let unknown = json!({ "?": 0 });
    let command = |key: &str| accepted::<Command>(json!({ key: unknown }));
    let fixed = [
        ("UnitChange", accepted::<UnitChange>(unknown.clone())),
        ("Query", accepted::<Query>(unknown.clone())),
        ("Task", accepted::<Task>(unknown.clone())),
        ("Nearest", accepted::<Query>(json!({ "nearest": unknown }))),
        ("Chain", accepted::<Task>(json!({ "chain": unknown }))),
        ("Command", accepted::<Command>(unknown.clone())),
        ("MoveTo", command("move_to")),
        ("Place", command("place")),
        ("Steer", command("steer")),
        ("Alliance", command("alliance")),
    ];
    let shapes = describe::shapes();
    for kind in accepted::<Shape>(json!({ "kind": "?" })) {
        assert!(shapes.iter().any(|shape| shape.0 == kind), "the package lacks the shape `{kind}`");
    }
    let shapes = shapes.into_iter().filter(|(_, table)| !table.is_empty());
    let shapes =
        shapes.map(|(kind, table)| (table, accepted::<Shape>(json!({ "kind": kind, "?": 0 }))));
    fixed.into_iter().map(|(table, keys)| (table.into(), keys)).chain(shapes).collect()
}

fn results() -> Result<Vec<(String, Vec<String>)>, Error> {
    let (id, mut world, mut hits) = (UnitId::new(1), World::with_rules(Rules::V2), Hits::new());
    world.insert(id, Unit::circle(Fx::ONE)?.with_faction(Faction::new(1)))?;
    let query = Query::overlap(Shape::point());
    world.query(&query, &mut hits)?;
    let explanation = world.explain_all(&query)?;
    let (mut events, mut strike) = (Vec::new(), Vec::new());
    let start = Command::start(TaskId::new(1), Task::new(query));
    Sim::new(world).step_with(&[start], &mut events, |it, _| {
        strike = written(it);
        hitlock::Decision::Accept
    });
    let results = [
        ("Hit", written(&hits.first())),
        ("Verdict", written(&explanation.verdict(id))),
        ("Funnel", written(&explanation.funnel())),
        ("Strike", strike),
        ("AnyEvent", written(&events[0])),
    ];
    Ok(results.map(|(table, keys)| (table.into(), keys)).into())
}

pub fn check() {
    let tables = [describe::inputs(), describe::choices(), describe::results()];
    let tables: Vec<_> = tables.into_iter().flatten().collect();
    for (table, keys) in inputs().into_iter().chain(results().expect("the sample is valid")) {
        let missing: Vec<_> = keys.iter().filter(|key| !has(&tables, &table, key)).collect();
        assert!(
            missing.is_empty(),
            "the table `{table}` in bindings/js/rust/src lacks {missing:?}"
        );
    }
}
