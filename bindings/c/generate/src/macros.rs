//! What the library's macros declare, as plain Rust: cbindgen and csbindgen expand no macros.

use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Block, Expr, Field, FnArg, Ident, ItemStruct, Macro, ReturnType, Signature, Stmt,
    Token, Type, braced, parenthesized, parse_quote,
};

use crate::model::{argument_of, name_of};

/// All the rows of one use of a macro.
pub(crate) fn rows<T: Parse>(used: &Macro) -> syn::Result<Vec<T>> {
    used.parse_body_with(|input: ParseStream<'_>| {
        std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
    })
}

/// A struct of `records!`.
pub(crate) struct Record(pub(crate) ItemStruct);

impl Parse for Record {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, name) = (input.call(Attribute::parse_outer)?, input.parse::<Ident>()?);
        let (parameters, body);
        parenthesized!(parameters in input);
        braced!(body in input);
        parameters.parse_terminated(FnArg::parse, Token![,])?;
        let field = |row: ParseStream<'_>| {
            let field = Field::parse_named(row)?;
            row.parse::<Option<Token![=]>>()?.map(|_| row.parse::<Expr>()).transpose()?;
            Ok(field)
        };
        let fields = body.parse_terminated(field, Token![,])?;
        Ok(Self(parse_quote!(#(#attributes)* #[repr(C)] pub struct #name { #fields })))
    }
}

/// A function of `export!` or `maths!`, as C sees it.
pub(crate) struct Function {
    pub(crate) name: String,
    /// Its description, as Rust attributes.
    pub(crate) attributes: String,
    /// As Rust, with an empty body.
    pub(crate) stub: String,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let Signature { ident, inputs, output, .. } = input.parse()?;
        match input.parse::<Option<Token![=]>>()? {
            Some(_) => drop(input.parse::<Stmt>()?),
            None => drop(input.parse::<Block>()?),
        }
        let list = inputs.iter().map(|input| match input {
            FnArg::Typed(own) => parameters(&text(&own.pat), &own.ty),
            FnArg::Receiver(_) => panic!("{ident} takes `self`"),
        });
        let list = list.collect::<Vec<_>>().join(", ");
        let output =
            if let ReturnType::Type(_, own) = output { text(own) } else { "Status".into() };
        let stub = format!("#[no_mangle] pub extern \"C\" fn {ident}({list}) -> {output} {{}}\n");
        Ok(Self { name: ident.to_string(), attributes: text(quote!(#(#attributes)*)), stub })
    }
}

/// What one declared parameter is in C, by the table in the library's export.rs.
fn parameters(name: &str, declared: &Type) -> String {
    match (declared, name_of(declared).as_str(), argument_of(declared)) {
        (Type::Reference(own), ..) => match &*own.elem {
            Type::Slice(slice) => {
                let item = text(&slice.elem);
                let length = if item == "u8" || item == "c_char" { "size" } else { "count" };
                format!("{name}: *const {item}, {name}_{length}: usize")
            }
            item if name_of(item) == "str" => format!("{name}: *const c_char"),
            item => format!("{name}: *const {}", text(item)),
        },
        (_, "Option", Some(reference)) => parameters(name, reference),
        (_, "Out", Some(item)) => format!("{name}: *mut {}", text(item)),
        (_, "Buffer", Some(item)) => {
            format!("{name}: *mut {}, capacity: usize, count: *mut usize", text(item))
        }
        _ => format!("{name}: {}", text(declared)),
    }
}

pub(crate) fn text(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}
