//! A document as one flat list of nodes, so that a million units take some 250 MB and not gigabytes.

use std::fmt::Display;
use std::prelude::rust_2024::*;
use std::{format, iter, vec};

use crate::scene::error::Excerpt;
use crate::scene::{Scene, SceneError};

const MAX_DEPTH: u8 = 16;
const MAX_VALUES: usize = 1 << 25;
/// No table of a scene has so many, and it keeps the search for a key short.
const MAX_KEYS: u32 = 128;

pub(super) type NodeId = u32;
pub(super) const ROOT: NodeId = 0;
/// The root is nobody's child or sibling.
const NONE: NodeId = ROOT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum Kind {
    Null,
    Bool,
    Number,
    String,
    List,
    Table,
}

/// A range of the source, or beyond its end, of the strings that had escapes.
#[derive(Clone, Copy, Default)]
struct Text(u32, u32);

struct Node {
    kind: Kind,
    depth: u8,
    offset: u32,
    key: Text,
    /// A scalar's text, or the first and last child of a list or table.
    content: Text,
    len: u32,
    next: NodeId,
}

pub(in crate::scene) struct Tree<'s> {
    source: &'s str,
    unescaped: String,
    nodes: Vec<Node>,
}

impl<'s> Tree<'s> {
    pub(super) fn new(source: &'s str) -> Self {
        let (key, content) = Default::default();
        let root =
            Node { kind: Kind::Table, depth: 0, offset: 0, key, content, len: 0, next: NONE };
        Self { source, unescaped: String::new(), nodes: vec![root] }
    }

    pub(in crate::scene) fn root(&self) -> Value<'_> {
        self.value(ROOT)
    }

    pub(super) fn value(&self, id: NodeId) -> Value<'_> {
        Value { tree: self, id }
    }

    /// Where a part of the source starts.
    pub(super) fn offset_of(&self, part: &str) -> Option<usize> {
        let offset = part.as_ptr().addr().checked_sub(self.source.as_ptr().addr())?;
        (offset + part.len() <= self.source.len()).then_some(offset)
    }

    /// Adds a last child to a list or table.
    pub(super) fn push(
        &mut self,
        parent: NodeId,
        key: &str,
        offset: usize,
        kind: Kind,
        text: &str,
    ) -> Result<NodeId, SceneError> {
        if let Some(cause) = self.limit_reached(parent) {
            return Err(self.value(parent).error(cause).at(self.source, offset));
        }
        let id = self.nodes.len() as NodeId;
        let (key, content) = (self.store(key), self.store(text));
        let parent = &mut self.nodes[parent as usize];
        let (Text(first, last), depth) = (parent.content, parent.depth + 1);
        parent.content = Text(if first == NONE { id } else { first }, id);
        parent.len += 1;
        if last != NONE {
            self.nodes[last as usize].next = id;
        }
        self.nodes.push(Node {
            kind,
            depth,
            offset: offset as u32,
            key,
            content,
            len: 0,
            next: NONE,
        });
        Ok(id)
    }

    fn limit_reached(&self, parent: NodeId) -> Option<String> {
        let parent = &self.nodes[parent as usize];
        if parent.depth >= MAX_DEPTH {
            Some(format!("nesting is deeper than the limit of {MAX_DEPTH} levels"))
        } else if parent.kind == Kind::Table && parent.len >= MAX_KEYS {
            Some(format!("a table has more keys than the limit of {MAX_KEYS}"))
        } else if parent.len as usize >= Scene::MAX_UNITS {
            Some(format!("there are more entries than the limit of {}", Scene::MAX_UNITS))
        } else {
            (self.nodes.len() >= MAX_VALUES)
                .then(|| format!("the file has more values than the limit of {MAX_VALUES}"))
        }
    }

    // Offsets fit 32 bits: the text of a 256 MiB file is at most 384 MiB, and `unescaped` no more.
    fn store(&mut self, text: &str) -> Text {
        if text.is_empty() {
            return Text::default();
        }
        let start = self.offset_of(text).unwrap_or_else(|| {
            self.unescaped.push_str(text);
            self.source.len() + self.unescaped.len() - text.len()
        });
        Text(start as u32, text.len() as u32)
    }

    fn text(&self, Text(start, len): Text) -> &str {
        match (start as usize).checked_sub(self.source.len()) {
            Some(start) => &self.unescaped[start..][..len as usize],
            None => &self.source[start as usize..][..len as usize],
        }
    }
}

/// One value of a [`Tree`].
#[derive(Clone, Copy)]
pub(in crate::scene) struct Value<'t> {
    tree: &'t Tree<'t>,
    pub(super) id: NodeId,
}

impl<'t> Value<'t> {
    fn node(self) -> &'t Node {
        &self.tree.nodes[self.id as usize]
    }

    pub(in crate::scene) fn kind(self) -> Kind {
        self.node().kind
    }

    pub(in crate::scene) fn is_scalar(self) -> bool {
        !matches!(self.kind(), Kind::List | Kind::Table)
    }

    /// Empty for an entry of a list.
    pub(in crate::scene) fn key(self) -> &'t str {
        self.tree.text(self.node().key)
    }

    /// Empty for a list or table.
    pub(in crate::scene) fn text(self) -> &'t str {
        if self.is_scalar() { self.tree.text(self.node().content) } else { "" }
    }

    pub(in crate::scene) fn len(self) -> usize {
        self.node().len as usize
    }

    fn link(self, id: NodeId) -> Option<Self> {
        (id != NONE).then_some(Self { id, ..self })
    }

    pub(in crate::scene) fn children(self) -> impl Iterator<Item = Self> {
        let first = self.link(self.node().content.0).filter(|_| !self.is_scalar());
        iter::successors(first, |child| child.link(child.node().next))
    }

    pub(super) fn last_child(self) -> Option<Self> {
        self.link(self.node().content.1).filter(|_| !self.is_scalar())
    }

    /// The value of a key, in any letter case.
    pub(in crate::scene) fn child(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key().eq_ignore_ascii_case(key))
    }

    /// An error at this value.
    pub(in crate::scene) fn error(self, cause: impl Display) -> SceneError {
        let mut keys = Vec::new();
        self.tree.root().find(self.id, &mut keys);
        let keys = keys.iter().rev().filter(|key| !key.is_empty());
        let path: Vec<_> = keys.map(|key| Excerpt(key).to_string()).collect();
        let error = SceneError::new(cause).with_key(path.join("."));
        error.at(self.tree.source, self.node().offset as usize)
    }

    /// Collects the keys from a node up to this one, if it is within this one.
    fn find(self, id: NodeId, keys: &mut Vec<&'t str>) -> bool {
        let found = self.id == id || self.children().any(|child| child.find(id, keys));
        if found {
            keys.push(self.key());
        }
        found
    }
}
