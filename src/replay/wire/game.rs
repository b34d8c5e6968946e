//! What is the game's own: its fields.

use super::codec::{Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use crate::game::GameValue;
use crate::id::UnitId;
use crate::replay::Error;
use crate::replay::field_changes::FieldChange;

variants!(GameValue, "game value", 0, {
    0 => Int(number),
    1 => Fx(number),
    2 => Vec2(vector),
    3 => Text(text),
});

/// The owners in a list ascend, so each is stored as the number of those left out before it. The
/// match is owner 0, and a unit is its id plus 1.
fn put_owner(owner: Option<UnitId>, next: &mut u128, out: &mut Output) {
    let number = owner.map_or(0, |id| u128::from(id.get()) + 1);
    out.short(number - core::mem::replace(next, number + 1));
}

fn take_owner(next: &mut u128, input: &mut Input<'_>) -> Result<Option<UnitId>, Error> {
    let number = next.saturating_add(input.short()?);
    let id = number.checked_sub(1).map(u64::try_from).transpose();
    let id = id.map_err(|_| Error::invalid("a field's unit is beyond the last id"))?;
    *next = number + 1;
    Ok(id.map(UnitId::new))
}

impl Wire for FieldChange {
    fn put(&self, out: &mut Output) {
        self.name.put(out);
        let (removed, set) = (&mut 0, &mut 0);
        PutFields::new(out)
            .with(!self.removed.is_empty(), |out| {
                out.list(&self.removed, |owner, out| put_owner(*owner, removed, out));
            })
            .with(!self.set.is_empty(), |out| {
                out.list(&self.set, |(owner, value), out| {
                    put_owner(*owner, set, out);
                    value.put(out);
                });
            });
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (name, removed, set) = (input.take()?, &mut 0, &mut 0);
        let mut fields = TakeFields::new(input, "game's field", [2; 2])?;
        let removed = fields.or_default(|input| input.list(|input| take_owner(removed, input)))?;
        let entry = |input: &mut Input<'_>| Ok((take_owner(set, input)?, input.take()?));
        Ok(Self { name, removed, set: fields.or_default(|input| input.list(entry))? })
    }
}
