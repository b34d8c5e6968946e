//! The library's types and functions, as its source declares them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use syn::{Attribute, Expr, GenericArgument, Item, Lit, Meta, PathArguments};

use crate::Result;
use crate::macros::{Function, Record, rows, text};

pub(crate) const SOURCE: &str = "bindings/c/src";

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) enums: Vec<Enum>,
    pub(crate) structs: Vec<Struct>,
    pub(crate) functions: Vec<Function>,
    /// The structs of `records!`, as plain Rust.
    pub(crate) records: String,
}

/// An alias of `u32`, with the constants of that type.
pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) variants: Vec<Variant>,
}

pub(crate) struct Variant {
    /// In upper camel case.
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) number: u32,
}

pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) is_result: bool,
    pub(crate) fields: Vec<Field>,
}

pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) kind: Type,
}

pub(crate) enum Type {
    Plain(String),
    Optional(String),
    Array(String, u32),
}

/// The texts of the files with this extension under a folder, in a fixed order.
pub(crate) fn sources(folder: impl AsRef<Path>, extension: &str) -> Result<Vec<String>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut texts = Vec::new();
    for path in paths.collect::<Result<BTreeSet<_>>>()? {
        if path.is_dir() {
            texts.extend(sources(path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            texts.push(fs::read_to_string(path)?);
        }
    }
    Ok(texts)
}

/// The items of those Rust files under a folder that have these words.
pub(crate) fn items(folder: impl AsRef<Path>, words: &str) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for text in sources(folder, "rs")?.iter().filter(|text| text.contains(words)) {
        items.extend(syn::parse_file(text)?.items);
    }
    Ok(items)
}

impl Model {
    pub(crate) fn read() -> Result<Self> {
        let mut model = Self::default();
        items(SOURCE, "")?.iter().try_for_each(|item| model.add(item))?;
        for folder in ["defs", "results"] {
            for item in items(Path::new(SOURCE).join(folder), "")? {
                let structs = match item {
                    Item::Struct(item) => vec![item],
                    Item::Macro(item) => {
                        rows(&item.mac)?.into_iter().map(|Record(it)| it).collect()
                    }
                    _ => continue,
                };
                model
                    .structs
                    .extend(structs.iter().map(|own| Struct::new(own, folder == "results")));
            }
        }
        let core = sources("src", "rs")?.concat();
        for own in model.enums.iter_mut().filter(|own| own.variants.is_empty()) {
            own.take_words(&core).ok_or(format!("the core has no words for {}", own.name))?;
        }
        Ok(model)
    }

    pub(crate) fn variants(&self, name: &str) -> impl Iterator<Item = &Variant> {
        self.enums.iter().filter(move |own| own.name == name).flat_map(|own| &own.variants)
    }

    fn add(&mut self, item: &Item) -> syn::Result<()> {
        match item {
            Item::Macro(item) if item.mac.path.is_ident("records") => {
                self.records.extend(rows(&item.mac)?.into_iter().map(|Record(own)| text(own)));
            }
            Item::Macro(item)
                if ["export", "maths"].iter().any(|it| item.mac.path.is_ident(it)) =>
            {
                self.functions.extend(rows(&item.mac)?);
            }
            Item::Type(item) if name_of(&item.ty) == "u32" => {
                let (name, doc) = (item.ident.to_string(), doc_of(&item.attrs));
                self.enums.push(Enum { name, doc, variants: Vec::new() });
            }
            Item::Const(item) => {
                if let Some(own) = self.enums.iter_mut().find(|own| own.name == name_of(&item.ty)) {
                    let name =
                        item.ident.to_string().replace(&own.prefix(), "").to_upper_camel_case();
                    let (doc, number) = (doc_of(&item.attrs), number_of(&item.expr));
                    own.variants.push(Variant { name, doc, number });
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Enum {
    pub(crate) fn prefix(&self) -> String {
        format!("HL_{}_", self.name.to_shouty_snake_case())
    }

    /// Reads the rows of the core's `words!`, which look like `TooFar = 7 "too_far",`.
    fn take_words(&mut self, core: &str) -> Option<()> {
        if let Some(rest) = self.doc.strip_prefix("0 is ") {
            let (name, doc) = rest.split_once(". ")?;
            let zero = if name == "None" { "There is none." } else { "The default." };
            self.variants.push(Variant { name: name.into(), doc: zero.into(), number: 0 });
            self.doc = doc.into();
        }
        let first = self.variants.len() as u32;
        // Unity has a `Space` of its own.
        let start = format!("\n    {} \"", self.name.replace("QuerySpace", "Space"));
        let rows = core.split_once(&start)?.1.split_once("\n    }")?.0;
        let mut doc = Vec::new();
        for row in rows.lines().skip(1).map(str::trim).filter(|row| !row.starts_with('#')) {
            if let Some(line) = row.strip_prefix("/// ") {
                doc.push(line);
            } else if let [name, "=", number, _] = row.split(' ').collect::<Vec<_>>()[..] {
                let doc = without_links(&std::mem::take(&mut doc).join(" "));
                let number = first + number.parse::<u32>().ok()?;
                self.variants.push(Variant { name: name.into(), doc, number });
            }
        }
        Some(())
    }
}

fn without_links(doc: &str) -> String {
    let mut parts = doc.split("](");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    [first].into_iter().chain(rest).collect::<String>().replace(['[', ']'], "")
}

impl Struct {
    fn new(item: &syn::ItemStruct, is_result: bool) -> Self {
        let field = |field: &syn::Field| Field {
            name: field.ident.as_ref().expect("a named field").to_string(),
            doc: doc_of(&field.attrs),
            kind: Type::new(&field.ty),
        };
        let fields = item.fields.iter().map(field).collect();
        Self { name: item.ident.to_string(), doc: doc_of(&item.attrs), is_result, fields }
    }
}

impl Type {
    fn new(declared: &syn::Type) -> Self {
        match (declared, argument_of(declared)) {
            (syn::Type::Array(array), _) => {
                Self::Array(name_of(&array.elem), number_of(&array.len))
            }
            (_, Some(inner)) => Self::Optional(name_of(inner)),
            _ => Self::Plain(name_of(declared)),
        }
    }
}

/// The `T` of `Name<T>`.
pub(crate) fn argument_of(declared: &syn::Type) -> Option<&syn::Type> {
    let syn::Type::Path(path) = declared else { return None };
    let PathArguments::AngleBracketed(list) = &path.path.segments[0].arguments else { return None };
    if let GenericArgument::Type(inner) = &list.args[0] { Some(inner) } else { None }
}

pub(crate) fn name_of(declared: &syn::Type) -> String {
    match declared {
        syn::Type::Path(path) => path.path.segments[0].ident.to_string(),
        _ => String::new(),
    }
}

fn literal(expression: &Expr) -> Option<&Lit> {
    if let Expr::Lit(literal) = expression { Some(&literal.lit) } else { None }
}

fn number_of(expression: &Expr) -> u32 {
    let Some(Lit::Int(number)) = literal(expression) else { panic!("write numbers as literals") };
    number.base10_parse().expect("a number of 32 bits")
}

fn doc_of(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) => match literal(&pair.value) {
            Some(Lit::Str(text)) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}
