//! One unit, query or task as the keys of a scene file, and back. The scene's own writer and parser
//! do the work, on a scene of that one thing, so a drag stays quick in a crowd.

use hitlock::debug::Moment;
use hitlock::scene::{Scene, SceneQuery, SceneTask};
use hitlock::{Query, Settings, Task, Unit, UnitId, World};
use serde_json::{Map, Value, json};

use super::Error;

/// Keys to replace. A null removes its key.
pub type Patch = Map<String, Value>;

pub struct SceneKeys {
    /// A scene of nothing, with the settings and the names of the tags. An edit may add names.
    blank: Scene,
}

impl SceneKeys {
    pub fn new<'a>(settings: Settings, tags: impl Iterator<Item = (u8, &'a str)>) -> Self {
        let mut blank = Scene::new(World::with_settings(settings).unwrap_or_default());
        // A replay may give two tags one name. The second then goes by its number.
        tags.for_each(|(number, name)| _ = blank.set_tag_name(number, name));
        Self { blank }
    }

    pub fn of(moment: &Moment) -> Self {
        let world = moment.after().world();
        let used = world.units().fold(0, |bits, (_, unit)| bits | unit.tags().to_bits());
        let mut scene_keys = Self::new(
            world.settings(),
            (0..64).filter_map(|bit| Some((bit, moment.labels().tag(bit)?))),
        );
        // So that a new name does not take the bit of a tag that has none.
        if let Some(last) =
            used.checked_ilog2().filter(|&last| last as usize >= scene_keys.tag_names().len())
        {
            _ = scene_keys.blank.set_tag_name(last as u8, &format!("tag-{last}"));
        }
        scene_keys
    }

    pub fn tag_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.blank.tag_names()
    }

    pub fn unit(&self, id: UnitId, unit: Unit) -> Result<Value, Error> {
        Ok(file(&self.with_unit(Some(id), unit)?)?["unit"][0].take())
    }

    pub fn query(&self, entry: &SceneQuery) -> Result<Value, Error> {
        Ok(self.query_file(entry)?["query"][0].take())
    }

    pub fn task(&self, task: Task, start: u64) -> Result<Value, Error> {
        Ok(self.task_file(task, start)?["task"][0].take())
    }

    pub fn edit_settings(&mut self, keys: &Patch) -> Result<Settings, Error> {
        let mut file = file(&self.blank)?;
        patch(&mut file, keys);
        Ok(self.parse(&file)?.world().settings())
    }

    pub fn edit_unit(&mut self, id: UnitId, unit: Unit, keys: &Patch) -> Result<Unit, Error> {
        let mut file = file(&self.with_unit(Some(id), unit)?)?;
        patch(&mut file["unit"][0], keys);
        Ok(self.parse(&file)?.world().unit(id).ok_or("a unit's id cannot be edited")?)
    }

    /// Without an entry, the keys make a new one.
    pub fn edit_query(
        &mut self,
        entry: Option<&SceneQuery>,
        keys: &Patch,
    ) -> Result<SceneQuery, Error> {
        let mut file = match entry {
            Some(entry) => self.query_file(entry)?,
            None => file(&self.blank)?,
        };
        let mut query = file.get_mut("query").map_or(json!({}), |list| list[0].take());
        patch(&mut query, keys);
        let caster = query.get("caster").map(|id| json!({ "id": id, "position": "0" }));
        (file["unit"], file["query"]) = (Vec::from_iter(caster).into(), json!([query]));
        let edited = self.parse(&file)?.queries()[0].clone();
        Ok(entry
            .and_then(SceneQuery::expect)
            .into_iter()
            .fold(edited, |it, hits| it.with_expect(hits.iter().copied())))
    }

    /// Gives the task, and the tick that it starts in.
    pub fn edit_task(
        &mut self,
        task: Task,
        start: u64,
        keys: &Patch,
    ) -> Result<(Task, u64), Error> {
        let (group, mut file) = (task.group(), self.task_file(task, start)?);
        patch(&mut file["task"][0], keys);
        let scene = self.parse(&file)?;
        let (_, edited) = scene.tasks().next().ok_or("the task is gone")?;
        // A file numbers its groups anew.
        Ok((group.into_iter().fold(edited.task().clone(), Task::with_group), edited.start_tick()))
    }

    fn with_unit(&self, id: Option<UnitId>, unit: Unit) -> Result<Scene, Error> {
        let (mut scene, mut world) = (self.blank.clone(), self.blank.world().clone());
        id.map_or(Ok(()), |id| world.insert(id, unit))?;
        scene.set_world(world)?;
        Ok(scene)
    }

    /// A point stands in for the caster, which may be gone.
    fn with_caster(&self, query: &Query) -> Result<Scene, Error> {
        self.with_unit(query.caster(), Unit::point())
    }

    fn query_file(&self, entry: &SceneQuery) -> Result<Value, Error> {
        let mut scene = self.with_caster(entry.query())?;
        scene.insert_query(SceneQuery::new(entry.name(), entry.query().clone()))?;
        file(&scene)
    }

    fn task_file(&self, task: Task, start: u64) -> Result<Value, Error> {
        let mut scene = self.with_caster(task.query())?;
        scene.insert_task(SceneTask::new("task", task.with_delay_ticks(0), start))?;
        file(&scene)
    }

    /// An error has no line and column, which would be those of a text that the user has never seen.
    fn parse(&mut self, file: &Value) -> Result<Scene, Error> {
        let scene = Scene::parse(file.to_string()).map_err(|error| {
            format!(
                "{}{}",
                error.key().map(|key| format!("{key}: ")).unwrap_or_default(),
                error.cause()
            )
        })?;
        (0..)
            .zip(scene.tag_names())
            .try_for_each(|(bit, name)| self.blank.set_tag_name(bit, name))?;
        Ok(scene)
    }
}

/// A scene as JSON whose numbers are strings.
fn file(scene: &Scene) -> Result<Value, Error> {
    let mut file = serde_json::from_str(&scene.to_json())?;
    // No digit is lost: the scene writer has quoted every number that a float would change.
    crate::json::quote(&mut file, &|_| true, true);
    Ok(file)
}

fn patch(table: &mut Value, keys: &Patch) {
    if let Value::Object(table) = table {
        table.extend(keys.clone());
    }
    drop_nulls(table);
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(table) = value {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_nulls);
    }
}
