//! TOML, straight from the tokens of `toml_parser`. The `toml` crate would hold every token and
//! a map for every table at once, which is gigabytes for a million units.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::format;
use std::iter::Peekable;
use std::prelude::rust_2024::*;

use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Lexer, TokenKind as Token};
use toml_parser::{ParseError, Raw, Source, Span};

use super::tree::{Kind, NodeId, ROOT, Tree};
use crate::scene::SceneError;
use crate::scene::error::Excerpt;

pub(super) fn parse(text: &str) -> Result<Tree<'_>, SceneError> {
    let tokens = Source::new(text).lex().peekable();
    let mut parser = Parser { text, tokens, tree: Tree::new(text), implied: BTreeSet::new() };
    let mut table = ROOT;
    loop {
        match parser.skip_lines() {
            Token::Eof => return Ok(parser.tree),
            Token::LeftSquareBracket => table = parser.header()?,
            _ => parser.pair(table)?,
        }
        if !matches!(parser.skip_spaces(), Token::Comment | Token::Newline | Token::Eof) {
            return Err(parser.unexpected(table, "the end of the line"));
        }
    }
}

struct Key<'s> {
    table: NodeId,
    name: Cow<'s, str>,
    offset: usize,
}

struct Parser<'s> {
    text: &'s str,
    tokens: Peekable<Lexer<'s>>,
    tree: Tree<'s>,
    /// The tables that a longer header has made, and whose own header may still come.
    implied: BTreeSet<NodeId>,
}

impl<'s> Parser<'s> {
    fn peek(&mut self) -> Token {
        self.tokens.peek().map_or(Token::Eof, |token| token.kind())
    }

    fn offset(&mut self) -> usize {
        self.tokens.peek().map_or(self.text.len(), |token| token.span().start())
    }

    fn eat(&mut self, kind: Token) -> bool {
        self.tokens.next_if(|token| token.kind() == kind).is_some()
    }

    fn skip_spaces(&mut self) -> Token {
        while self.eat(Token::Whitespace) {}
        self.peek()
    }

    fn skip_lines(&mut self) -> Token {
        while matches!(self.peek(), Token::Whitespace | Token::Comment | Token::Newline) {
            self.tokens.next();
        }
        self.peek()
    }

    fn expect(&mut self, kind: Token, within: NodeId, expected: &str) -> Result<(), SceneError> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(within, expected)) }
    }

    fn error(&self, within: NodeId, offset: usize, cause: &str) -> SceneError {
        self.tree.value(within).error(format!("invalid TOML: {cause}")).at(self.text, offset)
    }

    fn unexpected(&mut self, within: NodeId, expected: &str) -> SceneError {
        let offset = self.offset();
        let found = match self.peek() {
            Token::Eof => "the end of the file".into(),
            Token::Newline => "the end of the line".into(),
            _ => format!("`{}`", Excerpt(self.text[offset..].lines().next().unwrap_or_default())),
        };
        self.error(within, offset, &format!("expected {expected}, found {found}"))
    }

    /// Takes a string or a bare word, and in a value the dots that join words into a number.
    fn word(&mut self, with_dots: bool) -> Option<Raw<'s>> {
        let (start, encoding) = (self.offset(), self.peek().encoding());
        if encoding.is_some() {
            self.tokens.next();
        } else {
            while self.eat(Token::Atom) || with_dots && self.eat(Token::Dot) {}
        }
        let end = self.offset();
        let span = Span::new_unchecked(start, end);
        (start < end).then(|| Raw::new_unchecked(&self.text[start..end], encoding, span))
    }

    /// Reads `a.b.c`, and opens or makes the tables `a` and `a.b`.
    fn key(&mut self, mut table: NodeId, is_header: bool) -> Result<Key<'s>, SceneError> {
        loop {
            self.skip_spaces();
            let offset = self.offset();
            let raw = self.word(false).ok_or_else(|| self.unexpected(table, "a key"))?;
            let (mut name, mut failure) = (Cow::Borrowed(""), None::<ParseError>);
            raw.decode_key(&mut name, &mut failure);
            if failure.is_some() {
                let cause = format!("`{}` is not a key", Excerpt(raw.as_str()));
                return Err(self.error(table, offset, &cause));
            }
            let key = Key { table, name, offset };
            self.skip_spaces();
            if !self.eat(Token::Dot) {
                return Ok(key);
            }
            let is_implied = is_header && self.tree.value(table).child(&key.name).is_none();
            table = self.open(&key, Kind::Table)?;
            if is_implied {
                self.implied.insert(table);
            }
        }
    }

    /// The list or table of a key, made if need be. A list of tables stands for its last table.
    fn open(&mut self, key: &Key<'_>, kind: Kind) -> Result<NodeId, SceneError> {
        let Some(found) = self.tree.value(key.table).child(&key.name) else {
            return self.push(key, kind, "");
        };
        let last = found.last_child().filter(|_| found.kind() == Kind::List);
        let fitting = [Some(found), last].into_iter().flatten().find(|value| value.kind() == kind);
        fitting.map(|value| value.id).ok_or_else(|| {
            self.error(found.id, key.offset, "this key has a value of another kind already")
        })
    }

    fn push(&mut self, key: &Key<'_>, kind: Kind, text: &str) -> Result<NodeId, SceneError> {
        self.tree.push(key.table, &key.name, key.offset, kind, text)
    }

    /// Reads `[key]` or `[[key]]`, and gives the table that it starts.
    fn header(&mut self) -> Result<NodeId, SceneError> {
        self.tokens.next();
        let is_list = self.eat(Token::LeftSquareBracket);
        let key = self.key(ROOT, true)?;
        self.expect(Token::RightSquareBracket, key.table, if is_list { "`]]`" } else { "`]`" })?;
        if !is_list {
            let found = self.tree.value(key.table).child(&key.name).map(|table| table.id);
            let implied = found.and_then(|table| self.implied.take(&table));
            return implied.map_or_else(|| self.push(&key, Kind::Table, ""), Ok);
        }
        self.expect(Token::RightSquareBracket, key.table, "`]]`")?;
        let list = self.open(&key, Kind::List)?;
        self.tree.push(list, "", key.offset, Kind::Table, "")
    }

    fn pair(&mut self, table: NodeId) -> Result<(), SceneError> {
        let key = self.key(table, false)?;
        self.expect(Token::Equals, key.table, "`=` after the key")?;
        self.skip_spaces();
        self.value(&key)
    }

    // The tree's limit on depth bounds the recursion.
    fn value(&mut self, key: &Key<'_>) -> Result<(), SceneError> {
        let (kind, close, expected) = match self.peek() {
            Token::LeftSquareBracket => (Kind::List, Token::RightSquareBracket, "`,` or `]`"),
            Token::LeftCurlyBracket => (Kind::Table, Token::RightCurlyBracket, "`,` or `}`"),
            _ => return self.scalar(key),
        };
        self.tokens.next();
        let table = self.push(key, kind, "")?;
        while self.skip_lines() != close {
            if kind == Kind::Table {
                self.pair(table)?;
            } else {
                let offset = self.offset();
                self.value(&Key { table, name: "".into(), offset })?;
            }
            if self.skip_lines() != close {
                self.expect(Token::Comma, table, expected)?;
            }
        }
        self.tokens.next();
        Ok(())
    }

    fn scalar(&mut self, key: &Key<'_>) -> Result<(), SceneError> {
        let (offset, is_quoted) = (self.offset(), self.peek().encoding().is_some());
        let Some(raw) = self.word(true) else {
            let id = self.push(key, Kind::Null, "")?;
            return Err(self.unexpected(id, "a value"));
        };
        let word = raw.as_str();
        if !is_quoted {
            // Numbers are checked where they are read, by the same rules as in strings and JSON.
            let is_bool = ["true", "false"].iter().any(|name| word.eq_ignore_ascii_case(name));
            return self.push(key, if is_bool { Kind::Bool } else { Kind::Number }, word).map(drop);
        }
        let (mut text, mut failure) = (Cow::Borrowed(""), None::<ParseError>);
        let _: ScalarKind = raw.decode_scalar(&mut text, &mut failure);
        let id = self.push(key, Kind::String, &text)?;
        failure.map_or(Ok(()), |failure| Err(self.error(id, offset, failure.description())))
    }
}
