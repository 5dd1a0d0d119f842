//! A syntax tree laid flat in source order, so that no walk recurses and a parent is one step away.

use std::iter::successors;
use std::ops::Range;

use claimant_contract::Span;

use crate::remarks::Comment;

/// Depth is counted in tenths of a level, which is what a link of a chain such as `a + b + c` adds.
const LEVEL: u16 = 10;
const MAX_DEPTH: u16 = 2000 * LEVEL;
pub const TOO_DEEP: &str = "it nests more than 2,000 levels deep";

/// A tree-sitter grammar with its names at hand.
pub struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        let language = language.into();
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
        Self { kinds: kinds.map(owned).collect(), fields: fields.map(owned).collect(), language }
    }

    /// Of a source that nests too deeply, the tree holds nothing but an error.
    pub fn parse<'a>(&'a self, source: &'a str) -> Tree<'a> {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.language).expect("the grammar is linked with a matching tree-sitter");
        let parsed = parser.parse(source, None).expect("nothing cancels the parser");
        let mut tree =
            Tree { source, nodes: Vec::new(), comments: Vec::new(), errors: Vec::new(), too_deep: None };
        let mut cursor = parsed.walk();
        let (mut parent, mut previous) = (None, None);
        loop {
            let node = cursor.node();
            let id = tree.nodes.len() as u32;
            let line = node.start_position().row as u32 + 1;
            if node.is_extra() && !node.is_error() {
                tree.comments.push((node.byte_range(), line, parent.unwrap_or(0)));
            } else {
                if node.is_error() || node.is_missing() {
                    tree.errors.push(id as usize);
                }
                let kind = self.kinds.get(usize::from(node.kind_id())).map_or("ERROR", String::as_str);
                let depth = parent.map_or(0, |parent: u32| {
                    let parent = &tree.nodes[parent as usize];
                    parent.depth + if previous.is_none() && parent.kind == kind { 1 } else { LEVEL }
                });
                if depth > MAX_DEPTH {
                    return tree.abandoned_at(line);
                }
                tree.nodes.push(Entry {
                    kind,
                    depth,
                    field: &self.fields[cursor.field_id().map_or(0, |field| usize::from(field.get()))],
                    named: node.is_named(),
                    bytes: node.start_byte() as u32..node.end_byte() as u32,
                    span: Span { line, end_line: node.end_position().row as u32 + 1 },
                    parent,
                    previous,
                    end: id + 1,
                });
                previous = Some(id);
                if cursor.goto_first_child() {
                    (parent, previous) = (Some(id), None);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = parent else { return tree };
                cursor.goto_parent();
                tree.nodes[closed as usize].end = tree.nodes.len() as u32;
                (parent, previous) = (tree.nodes[closed as usize].parent, Some(closed));
            }
        }
    }
}

/// A parsed file. Comments are kept apart from its nodes.
pub struct Tree<'a> {
    source: &'a str,
    nodes: Vec<Entry<'a>>,
    /// Each with its first line, and the node that holds it.
    comments: Vec<(Range<usize>, u32, u32)>,
    errors: Vec<usize>,
    too_deep: Option<u32>,
}

struct Entry<'a> {
    kind: &'a str,
    field: &'a str,
    named: bool,
    depth: u16,
    bytes: Range<u32>,
    span: Span,
    parent: Option<u32>,
    previous: Option<u32>,
    /// The first node after its descendants.
    end: u32,
}

impl Tree<'_> {
    /// Leaves the root, with one error in it for all its text.
    fn abandoned_at(mut self, line: u32) -> Self {
        self.nodes.truncate(1);
        self.nodes[0].end = 2;
        let root = &self.nodes[0];
        let (bytes, span) = (root.bytes.clone(), Span { line, ..root.span });
        self.nodes.push(Entry { kind: "ERROR", bytes, span, parent: Some(0), ..*root });
        Self { comments: Vec::new(), errors: vec![1], too_deep: Some(line), ..self }
    }

    /// The line at which it passes the limit on nesting.
    pub fn too_deep(&self) -> Option<u32> {
        self.too_deep
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, id: 0 }
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = Comment<'_>> {
        let node = |id| (id < self.nodes.len()).then_some(Node { tree: self, id });
        self.comments.iter().filter_map(move |(bytes, line, parent)| {
            let before = self.source.get(..bytes.start)?.trim_end_matches([' ', '\t']);
            let after = self.nodes.partition_point(|node| (node.bytes.start as usize) < bytes.end);
            let next = node(after).filter(|_| before.is_empty() || before.ends_with('\n'));
            Some(Comment {
                text: self.source.get(bytes.clone())?.trim_end(),
                line: *line,
                parent: node(*parent as usize)?,
                previous: after.checked_sub(1).and_then(node),
                next,
            })
        })
    }

    pub fn source(&self) -> &str {
        self.source
    }

    /// The text of each comment and its first line, in source order.
    pub fn comment_texts(&self) -> impl Iterator<Item = (&str, u32)> {
        self.comments.iter().filter_map(|(bytes, line, _)| Some((self.source.get(bytes.clone())?, *line)))
    }

    /// Whether a parser that can recurse so far can be given its source. Where the tree is broken, each part may have
    /// been meant to nest in the last.
    pub fn is_shallower_than(&self, limit: u32) -> bool {
        let mut depths: Vec<u32> = Vec::with_capacity(self.nodes.len());
        self.too_deep.is_none()
            && self.nodes.iter().all(|node| {
                let is_loose = node.parent.is_some_and(|parent| self.nodes[parent as usize].kind == "ERROR");
                let above = node.previous.filter(|_| is_loose).or(node.parent);
                let depth = above.map_or(0, |above| depths[above as usize] + 1);
                depths.push(depth);
                depth < limit
            })
    }

    pub fn first_error(&self) -> Option<Span> {
        self.errors.first().map(|&id| self.nodes[id].span)
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.tree.nodes[self.id]
    }

    fn at(self, id: u32) -> Self {
        Self { id: id as usize, ..self }
    }

    /// Its position in source order. Its descendants have those that follow.
    pub fn id(self) -> usize {
        self.id
    }

    pub fn kind(self) -> &'a str {
        self.entry().kind
    }

    /// Its role in its parent, or `""`.
    pub fn field(self) -> &'a str {
        self.entry().field
    }

    /// Whether it is more than a keyword or punctuation.
    pub fn is_named(self) -> bool {
        self.entry().named
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.start as usize..self.entry().bytes.end as usize
    }

    pub fn text(self) -> &'a str {
        self.tree.source.get(self.bytes()).unwrap_or_default()
    }

    /// The source between its end and the start of `later`.
    pub fn text_until(self, later: Self) -> &'a str {
        self.tree.source.get(self.bytes().end..later.bytes().start).unwrap_or_default()
    }

    /// Its lines, without the comments that trail it.
    pub fn span(self) -> Span {
        Span { end_line: self.at(self.entry().end - 1).entry().span.end_line, ..self.entry().span }
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| self.at(id))
    }

    /// Its parent's kind, or `""`.
    pub fn parent_kind(self) -> &'a str {
        self.parent().map_or("", Self::kind)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    pub fn previous(self) -> Option<Self> {
        self.entry().previous.map(|id| self.at(id))
    }

    pub fn next(self) -> Option<Self> {
        let end = self.entry().end;
        (end < self.parent()?.entry().end).then(|| self.at(end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        successors(self.subtree().nth(1), |node| node.next())
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    pub fn first_named(self) -> Option<Self> {
        self.named_children().next()
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    pub fn child_of_kind(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child_of_kind(kind).is_some()
    }

    /// Itself and then all its descendants, in source order.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (self.id as u32..self.entry().end).map(move |id| self.at(id))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.entry().end as usize).contains(&other.id)
    }

    pub(crate) fn has_error(self) -> bool {
        let errors = &self.tree.errors;
        errors
            .get(errors.partition_point(|&id| id < self.id))
            .is_some_and(|&id| id < self.entry().end as usize)
    }

    /// The comments between it and the code before it, nearest first, each with its first line.
    pub fn comments_before(self) -> impl Iterator<Item = (&'a str, u32)> {
        let Tree { source, comments, .. } = self.tree;
        let mut start = self.bytes().start;
        let before = &comments[..comments.partition_point(|(bytes, ..)| bytes.end <= start)];
        before.iter().rev().map_while(move |(bytes, line, _)| {
            let gap = source.get(bytes.end..start)?;
            start = bytes.start;
            gap.trim_start().is_empty().then_some((source.get(bytes.clone())?, *line))
        })
    }
}
