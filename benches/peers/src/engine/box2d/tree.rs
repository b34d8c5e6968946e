//! A safe handle on Box2D's dynamic tree.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::slice;

use boxdd_sys::ffi;

use super::{from_b2, to_b2};
use crate::engine::single::Vec2;

const CATEGORY: u64 = 1;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Bounds {
    pub fn around(centre: Vec2, reach: f32) -> Self {
        let (low, high) = (centre - reach, centre + reach);
        Self { low, high }
    }

    pub fn contains(self, other: Self) -> bool {
        self.low.cmple(other.low).all() && other.high.cmple(self.high).all()
    }

    /// With all that it covers as it moves.
    pub fn swept(self, motion: Vec2) -> Self {
        Self { low: self.low + motion.min(Vec2::ZERO), high: self.high + motion.max(Vec2::ZERO) }
    }

    fn overlaps(self, other: Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }

    fn raw(self) -> ffi::b2AABB {
        ffi::b2AABB { lowerBound: to_b2(self.low), upperBound: to_b2(self.high) }
    }
}

impl From<ffi::b2AABB> for Bounds {
    fn from(raw: ffi::b2AABB) -> Self {
        let (low, high) = (from_b2(raw.lowerBound), from_b2(raw.upperBound));
        Self { low, high }
    }
}

/// A leaf of the tree that made it. Leaves are never removed.
#[derive(Clone, Copy)]
pub struct Proxy(c_int);

pub struct Tree {
    raw: ffi::b2DynamicTree,
    /// For `least`: nodes still to visit, with their bounds on the cost.
    stack: RefCell<Vec<(i32, f32)>>,
}

// SAFETY, for every call on `raw`: it is a live tree from `new` to `drop`, and each proxy is used
// with its own tree. A context pointer is to a closure that outlives the call.
impl Tree {
    pub fn new() -> Self {
        Self { raw: unsafe { ffi::b2DynamicTree_Create(16) }, stack: RefCell::default() }
    }

    pub fn insert(&mut self, bounds: Bounds, id: u32) -> Proxy {
        Proxy(unsafe {
            ffi::b2DynamicTree_CreateProxy(&mut self.raw, bounds.raw(), CATEGORY, id.into())
        })
    }

    /// Gives a leaf new bounds and grows its ancestors. Queries see it at once.
    pub fn enlarge(&mut self, proxy: Proxy, bounds: Bounds) {
        unsafe { ffi::b2DynamicTree_EnlargeProxy(&mut self.raw, proxy.0, bounds.raw()) }
    }

    /// Takes a leaf out, and inserts it with new bounds.
    pub fn reinsert(&mut self, proxy: Proxy, bounds: Bounds) {
        unsafe { ffi::b2DynamicTree_MoveProxy(&mut self.raw, proxy.0, bounds.raw()) }
    }

    /// Rebuilds the whole tree, or only its enlarged nodes.
    pub fn rebuild(&mut self, whole: bool) {
        unsafe { ffi::b2DynamicTree_Rebuild(&mut self.raw, whole) };
    }

    /// Visits the ids whose leaves overlap `bounds`.
    pub fn query<F: FnMut(u32)>(&self, bounds: Bounds, mut visit: F) {
        unsafe extern "C" fn call<F: FnMut(u32)>(_: c_int, id: u64, visit: *mut c_void) -> bool {
            unsafe { (*visit.cast::<F>())(id as u32) };
            true
        }
        if self.raw.proxyCount > 0 {
            let context = (&raw mut visit).cast();
            unsafe {
                ffi::b2DynamicTree_QueryAll(&self.raw, bounds.raw(), Some(call::<F>), context)
            };
        }
    }

    /// Visits the ids along a moving box. `visit` gets the time limit and returns the new one.
    pub fn cast<F: FnMut(u32, f32) -> f32>(
        &self,
        start: Bounds,
        motion: Vec2,
        limit: f32,
        mut visit: F,
    ) {
        unsafe extern "C" fn call<F: FnMut(u32, f32) -> f32>(
            input: *const ffi::b2BoxCastInput,
            _: c_int,
            id: u64,
            visit: *mut c_void,
        ) -> f32 {
            unsafe { (*visit.cast::<F>())(id as u32, (*input).maxFraction) }
        }
        if self.raw.proxyCount > 0 {
            let input = ffi::b2BoxCastInput {
                box_: start.raw(),
                translation: to_b2(motion),
                maxFraction: limit,
            };
            let context = (&raw mut visit).cast();
            unsafe {
                ffi::b2DynamicTree_BoxCast(&self.raw, &input, CATEGORY, Some(call::<F>), context)
            };
        }
    }

    /// The id of the least `cost` below `limit`. Box2D has no such query, but its nodes are public,
    /// so this walks them, the child of the lower `bound` first.
    pub fn least(
        &self,
        limit: f32,
        bound: impl Fn(Bounds) -> f32,
        cost: impl Fn(u32) -> f32,
    ) -> Option<u32> {
        if self.raw.proxyCount == 0 {
            return None;
        }
        let (nodes, mut stack) = (self.nodes(), self.stack.borrow_mut());
        let rate = |index: i32| (index, bound(nodes[index as usize].aabb.into()));
        let (mut least, mut closest) = (limit, None);
        let mut next = Some(rate(self.raw.root));
        while let Some((index, gap)) = next.take().or_else(|| stack.pop()) {
            if gap >= least {
                continue;
            }
            match contents(&nodes[index as usize]) {
                Contents::Leaf(id) => {
                    let squared = cost(id);
                    if squared < least {
                        (least, closest) = (squared, Some(id));
                    }
                }
                Contents::Children(first, second) => {
                    let (a, b) = (rate(first), rate(second));
                    let (near, far) = if a.1 <= b.1 { (a, b) } else { (b, a) };
                    if far.1 < least {
                        stack.push(far);
                    }
                    next = Some(near);
                }
            }
        }
        closest
    }

    /// Visits each two ids whose leaves overlap. Walking the tree against itself costs less than the
    /// query for each leaf that a Box2D world makes.
    pub fn each_pair_within(&self, visit: &mut impl FnMut(u32, u32)) {
        fn within(nodes: &[ffi::b2TreeNode], at: i32, visit: &mut impl FnMut(u32, u32)) {
            if let Contents::Children(first, second) = contents(&nodes[at as usize]) {
                within(nodes, first, visit);
                within(nodes, second, visit);
                across([nodes; 2], [first, second], visit);
            }
        }
        if self.raw.proxyCount > 0 {
            within(self.nodes(), self.raw.root, visit);
        }
    }

    /// The same for one id from each tree.
    pub fn each_pair_with(&self, other: &Self, visit: &mut impl FnMut(u32, u32)) {
        if self.raw.proxyCount > 0 && other.raw.proxyCount > 0 {
            across([self.nodes(), other.nodes()], [self.raw.root, other.raw.root], visit);
        }
    }

    fn nodes(&self) -> &[ffi::b2TreeNode] {
        // SAFETY: Box2D zeroes its whole pool of nodes, and changes it only through `&mut self`.
        unsafe { slice::from_raw_parts(self.raw.nodes, self.raw.nodeCapacity as usize) }
    }
}

/// Visits the overlapping leaves under a node of each pool.
#[inline]
fn across(pools: [&[ffi::b2TreeNode]; 2], at: [i32; 2], visit: &mut impl FnMut(u32, u32)) {
    let [a, b] = [&pools[0][at[0] as usize], &pools[1][at[1] as usize]];
    if Bounds::from(a.aabb).overlaps(b.aabb.into()) {
        descend(pools, at, visit);
    }
}

fn descend(pools: [&[ffi::b2TreeNode]; 2], at: [i32; 2], visit: &mut impl FnMut(u32, u32)) {
    let [a, b] = [&pools[0][at[0] as usize], &pools[1][at[1] as usize]];
    let pairs = match (contents(a), contents(b)) {
        (Contents::Leaf(first), Contents::Leaf(second)) => return visit(first, second),
        (Contents::Children(first, second), _) if a.height >= b.height => {
            [[first, at[1]], [second, at[1]]]
        }
        (_, Contents::Children(first, second)) => [[at[0], first], [at[0], second]],
        (Contents::Children(..), Contents::Leaf(_)) => unreachable!("a leaf has no height"),
    };
    pairs.into_iter().for_each(|at| across(pools, at, visit));
}

impl Drop for Tree {
    fn drop(&mut self) {
        // SAFETY: the tree is live, and is not used again.
        unsafe { ffi::b2DynamicTree_Destroy(&mut self.raw) }
    }
}

enum Contents {
    Leaf(u32),
    Children(i32, i32),
}

fn contents(node: &ffi::b2TreeNode) -> Contents {
    // SAFETY: the flag tells which member of the union is in use, and both are plain integers.
    unsafe {
        if node.flags & ffi::b2TreeNodeFlags_b2_leafNode as u16 != 0 {
            return Contents::Leaf(node.__bindgen_anon_1.userData as u32);
        }
        let children = node.__bindgen_anon_1.children;
        Contents::Children(children.child1, children.child2)
    }
}
