//! The library's functions as C sees them. cbindgen and csbindgen expand no macros, so they are
//! given these in place of the declarations in `export!` and `maths!`.

use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Block, FnArg, ReturnType, Signature, Stmt, Token, Type};

use crate::model::{argument_of, name_of};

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

fn text(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string()
}
