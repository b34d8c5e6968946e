//! Merging sorted lists without allocating.

use alloc::vec::Vec;

/// Moves all of `new` into `list`. Both are sorted. Items before the first new one do not move.
pub(super) fn merge_into<T: Clone, K: Ord>(
    list: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(&T) -> K,
) {
    if list.last().zip(new.first()).is_none_or(|(last, first)| key(last) < key(first)) {
        return list.append(new);
    }
    let mut old = list.len();
    list.extend_from_slice(new);
    while let Some(item) = new.pop() {
        while old > 0 && key(&list[old - 1]) > key(&item) {
            list.swap(old - 1, old + new.len());
            old -= 1;
        }
        list[old + new.len()] = item;
    }
}
