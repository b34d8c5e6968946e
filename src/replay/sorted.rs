//! Comparing and patching lists that ascend by key, in one pass.

use alloc::vec::Vec;

use super::Error;
use super::error::ensure;

/// Each key of either list, with its item in each.
pub(super) fn join<K: Ord + Copy, A, B>(
    left: impl IntoIterator<Item = (K, A)>,
    right: impl IntoIterator<Item = (K, B)>,
) -> impl Iterator<Item = (K, Option<A>, Option<B>)> {
    let (mut left, mut right) = (left.into_iter().peekable(), right.into_iter().peekable());
    core::iter::from_fn(move || {
        let key = left.peek().map(|a| a.0).into_iter().chain(right.peek().map(|b| b.0)).min()?;
        let (a, b) = (left.next_if(|a| a.0 == key), right.next_if(|b| b.0 == key));
        Some((key, a.map(|a| a.1), b.map(|b| b.1)))
    })
}

/// The keys that are gone, and what `change` makes of the items that stay or are new.
pub(super) fn changes<'a, T: 'a, K: Ord + Copy, C>(
    old: impl IntoIterator<Item = &'a T>,
    new: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&T) -> K,
    change: impl Fn(Option<&T>, &T) -> Option<C>,
) -> (Vec<K>, Vec<C>) {
    let (keyed, mut removed, mut changes) = (|item| (key(item), item), Vec::new(), Vec::new());
    for (key, old, new) in join(old.into_iter().map(keyed), new.into_iter().map(keyed)) {
        match new {
            Some(new) => changes.extend(change(old, new)),
            None => removed.push(key),
        }
    }
    (removed, changes)
}

/// The list without what is `removed`, and then with the changes.
pub(super) fn patched<'a, T: Clone + 'a, K: Ord + Copy, C>(
    old: impl IntoIterator<Item = (K, &'a T)>,
    removed: &[K],
    changes: impl IntoIterator<Item = (K, C)>,
    apply: impl Fn(C, Option<&T>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let (mut removed, mut items) = (removed.iter().peekable(), Vec::new());
    let kept = old.into_iter().filter(|(key, _)| removed.next_if_eq(&key).is_none());
    for (_, old, change) in join(kept, changes) {
        items.extend(change.map(|change| apply(change, old)).transpose()?.or_else(|| old.cloned()));
    }
    ensure(removed.next().is_none(), "a change removes what is not there").map(|()| items)
}
