//! Declarations. A `doc` is the lines of a doc comment.

use crate::calls::number_of;
use crate::input::In;

pub fn comment(doc: &[&str]) -> String {
    match doc {
        [] => String::new(),
        [line] => format!("/** {} */\n", line.trim()),
        lines => format!("/**\n *{}\n */\n", lines.join("\n *")),
    }
}

fn camel(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

pub fn key(name: &str, doc: &[&str], ts: String, is_optional: bool) -> String {
    let (mark, null) = if is_optional { ("?", " | null") } else { ("", "") };
    format!("{}{name}{mark}: {ts}{null};\n", comment(doc))
}

pub fn interface(name: &str, doc: &[&str], bases: &[String], keys: &[String]) -> String {
    let bases =
        if bases.is_empty() { String::new() } else { format!("extends {}", bases.join(", ")) };
    format!("{}export interface {name} {bases} {{\n{}}}\n\n", comment(doc), keys.concat())
}

/// As it is declared, and as it is passed on.
pub fn parameter<T: In>(name: &str) -> (String, String) {
    (format!("{}{}: {}", camel(name), if T::IS_OPTIONAL { "?" } else { "" }, T::ts()), camel(name))
}

/// What a table of calls becomes.
#[derive(Clone, Copy)]
pub enum Group {
    Namespace,
    /// They are exported one by one.
    Functions,
    /// With the one that it extends.
    Class(&'static str),
}

impl Group {
    pub fn function(
        self,
        [group, name]: [&str; 2],
        doc: &[&str],
        parameters: Vec<(String, String)>,
        returns: String,
    ) -> String {
        let (mut declared, passed): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        let caller = if let Self::Class(_) = self { "this[CALL]" } else { "call" };
        let number = number_of(&format!("{group}.{name}"));
        let call = format!("{caller}({number}, {})", passed.join(", "));
        // What a tick asks for in numbers can go into the caller's own arrays.
        let is_bulk = matches!(self, Self::Class(_))
            && (returns.ends_with("[]")
                || ["Reals", "Float64Array", "BatchHits"].contains(&&returns[..]));
        let body = match &returns[..] {
            "void" => call,
            _ if is_bulk => format!("return read({call}, into) as {returns}"),
            _ => format!("return read({call}) as {returns}"),
        };
        declared.extend(is_bulk.then(|| format!("into?: {returns}")));
        let prefix = if let Self::Functions = self { "export function " } else { "" };
        format!(
            "{}{prefix}{}({}): {returns} {{ {body}; }}",
            comment(doc),
            camel(name),
            declared.join(", ")
        )
    }

    pub fn declare(self, name: &str, doc: &[&str], functions: &[String]) -> String {
        let (doc, apart) = (comment(doc), functions.join("\n\n"));
        match self {
            Self::Namespace => {
                format!("{doc}export const {name} = {{\n{}\n}};", functions.join(",\n"))
            }
            Self::Functions => apart,
            Self::Class(base) => {
                format!("{doc}export class {name} extends {base} {{\n{apart}\n}}")
            }
        }
    }
}
