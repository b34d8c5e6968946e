//! The C header.

use super::{Api, Declared, inside, option_name, pointee};
use crate::values::Text;

const COLUMNS: usize = 100;

pub(super) fn write(api: &Api) -> String {
    let mut types = String::new();
    for Declared { name, doc, .. } in &api.objects {
        types += &format!("{}typedef struct hl_{name} hl_{name};\n\n", comment("", doc));
    }
    types.extend(api.enums.iter().map(enumeration));
    api.inputs.iter().for_each(|own| structure(own, " HL_ZERO", &mut types));
    api.results.iter().for_each(|own| structure(own, "", &mut types));
    let parameters = api.functions.iter().flat_map(|own| &own.members);
    let given = parameters.filter_map(|it| inside(inside(&it.kind, "Out<")?, "Opt<"));
    given.for_each(|item| option(item, &mut types));
    let text = include_str!("header.h")
        .replace("@LAYOUT@", &api.layout().to_string())
        .replace("@TYPES@\n", &types)
        .replace("@FUNCTIONS@\n", &String::from_iter(api.functions.iter().map(function)));
    // Some compilers read a file in the code page of the machine.
    let signs = [("±", "+/-"), ("…", "..."), ("×", "x"), ("°", " degrees")];
    signs.iter().fold(text, |text, (sign, ascii)| text.replace(sign, ascii))
}

/// Lines that begin so, and end by the last column where they can.
fn wrapped<'a>(start: &str, words: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < COLUMNS => *line += &format!(" {word}"),
            _ => lines.push(format!("{start}{word}")),
        }
    }
    lines.join("\n")
}

fn comment(indent: &str, doc: &str) -> String {
    wrapped(&format!("{indent}/// "), doc.split(' ')) + "\n"
}

/// A variable of a Rust type.
fn declaration(name: &str, kind: &str) -> String {
    if let Some(item) = pointee(kind) {
        return match (kind.starts_with("*const"), pointee(item)) {
            (true, Some(_)) => declaration(&format!("const *{name}"), item),
            (true, None) => format!("const {}", declaration(&format!("*{name}"), item)),
            (false, _) => declaration(&format!("*{name}"), item),
        };
    }
    if let Some((item, length)) = inside(kind, "[").and_then(|array| array.split_once(';')) {
        return declaration(&format!("{name}[{length}]"), item);
    }
    match kind {
        "Text" => format!("char {name}[{}]", Text::SIZE),
        "usize" => format!("size_t {name}"),
        "f64" => format!("double {name}"),
        "c_char" | "c_void" => format!("{} {name}", &kind[2..]),
        "i32" | "i64" => format!("int{}_t {name}", &kind[1..]),
        "u8" | "u32" | "u64" => format!("uint{}_t {name}", &kind[1..]),
        _ => format!("hl_{} {name}", inside(kind, "Opt<").map_or(kind.into(), option_name)),
    }
}

fn enumeration(own: &Declared) -> String {
    let constant =
        |it: &Declared| format!("{}    {} = {},\n", comment("    ", &it.doc), it.name, it.kind);
    let constants = String::from_iter(own.members.iter().map(constant));
    format!(
        "{}typedef uint32_t hl_{};\nenum {{\n{constants}}};\n\n",
        comment("", &own.doc),
        own.name
    )
}

fn structure(own: &Declared, zero: &str, text: &mut String) {
    let mut fields = String::new();
    for Declared { name, doc, kind, .. } in &own.members {
        inside(kind, "Opt<").inspect(|item| option(item, text));
        fields += &format!("{}    {}{zero};\n", comment("    ", doc), declaration(name, kind));
    }
    *text += &format!(
        "{}typedef struct hl_{1} {{\n{fields}}} hl_{1};\n\n",
        comment("", &own.doc),
        own.name
    );
}

/// Unless it is there already.
fn option(item: &str, text: &mut String) {
    let (name, value) = (option_name(item), declaration("value", item));
    let declared = format!(
        "/// A value that may be left out. `HL_SET` and `HL_SOME` give it.\ntypedef struct hl_{name} {{\n    \
         struct hl_use_HL_SOME_or_HL_SET *slip;\n    hl_Bool is_set;\n    {value};\n}} hl_{name};\n\n"
    );
    if !text.contains(&declared) {
        *text += &declared;
    }
}

fn function(own: &Declared) -> String {
    let parameters = own.raw_parameters().into_iter().map(|(name, kind)| declaration(&name, &kind));
    let list = Some(Vec::from_iter(parameters).join(",\n")).filter(|list| !list.is_empty());
    let returned = if own.kind.is_empty() { "Status" } else { &own.kind };
    let whole =
        format!("{}({});", declaration(&own.name, returned), list.as_deref().unwrap_or("void"));
    format!("{}{}\n\n", comment("", &own.doc), wrapped("", whole.lines()).replace('\n', "\n    "))
}
