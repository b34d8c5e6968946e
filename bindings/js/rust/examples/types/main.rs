//! Prints the package's generated TypeScript: `types`, `readers` or `calls`.

mod definitions;

use hitlock_js::describe::{self, Doc, Function, Group, Interface, Key};

fn main() {
    println!("// Generated from the tables in rust/src by `npm run types`.\n");
    match std::env::args().nth(1).as_deref() {
        Some("types") => types(),
        Some("readers") => readers(),
        Some("calls") => calls(),
        _ => panic!("name the file: types, readers or calls"),
    }
}

fn comment(doc: Doc) -> String {
    match doc {
        [] => String::new(),
        [line] => format!("/**{line} */\n"),
        lines => format!("/**\n *{}\n */\n", lines.join("\n *")),
    }
}

fn camel(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

fn join<T>(items: &[T], separator: &str, each: impl Fn(&T) -> String) -> String {
    items.iter().map(each).collect::<Vec<_>>().join(separator)
}

fn key(Key { name, doc, ts, is_optional }: &Key) -> String {
    let (mark, null) = if *is_optional { ("?", " | null") } else { ("", "") };
    format!("{}{name}{mark}: {ts}{null};\n", comment(doc))
}

/// An import of those of the names that the text uses.
fn import(names: &[&str], text: &str, from: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let words: Vec<_> =
        code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).collect();
    let used: Vec<_> = names.iter().copied().filter(|name| words.contains(name)).collect();
    format!("import type {{ {} }} from \"{from}\";\n", used.join(", "))
}

const VALUES: &[&str] =
    &["Fixed", "Id", "Real", "Reals", "SimEvent", "Tags", "Vec2", "Vector", "Vectors", "Whole"];

fn types() {
    let mut text = String::new();
    for (name, words) in describe::words() {
        text +=
            &format!("export type {name} = {};\n\n", join(&words, " | ", |it| format!("{it:?}")));
    }
    text.extend(definitions::all().into_iter().map(|(_, declaration)| declaration));
    for Interface { name, doc, extends, keys } in
        describe::inputs().iter().chain(&describe::results())
    {
        let bases = if extends.is_empty() {
            String::new()
        } else {
            format!("extends {}", extends.join(", "))
        };
        text += &format!(
            "{}export interface {name} {bases} {{\n{}}}\n\n",
            comment(doc),
            join(keys, "", key)
        );
    }
    print!("{}\n{text}", import(VALUES, &text, "../values.js"));
}

/// An object literal for each result, since engines build those fastest.
fn readers() {
    println!("export const READERS: Record<string, (next: () => unknown) => object> = {{");
    for Interface { name, keys, .. } in describe::results() {
        println!(
            "{name}: (next) => ({{ {} }}),",
            join(&keys, ", ", |it| format!("{}: next()", it.name))
        );
    }
    println!("}};");
}

fn function(group: &str, caller: &str, prefix: &str, function: &Function) -> String {
    let Function { name, doc, parameters, returns } = function;
    let declared = join(parameters, ", ", |it| {
        format!("{}{}: {}", camel(it.name), if it.is_optional { "?" } else { "" }, it.ts)
    });
    let passed = join(parameters, ", ", |it| camel(it.name));
    let call = format!("{caller}([\"{group}.{name}\", {passed}])");
    let body = if returns == "void" { call } else { format!("return {call} as {returns}") };
    format!("{}{prefix}{}({declared}): {returns} {{ {body}; }}", comment(doc), camel(name))
}

fn calls() {
    let mut text = String::new();
    for Group { name, doc, functions } in describe::namespaces() {
        text += &match name {
            "tools" => {
                join(&functions, "\n\n", |it| function(name, "call", "export function ", it))
            }
            _ => {
                let methods = join(&functions, ",\n", |it| function(name, "call", "", it));
                format!("{}export const {name} = {{\n{methods}\n}};", comment(doc))
            }
        };
        text += "\n\n";
    }
    for (Group { name, doc, functions }, base) in describe::classes() {
        let methods = join(&functions, "\n\n", |it| function(name, "this[CALL]", "", it));
        text += &format!(
            "{}export abstract class {name} extends {base} {{\n{methods}\n}}\n\n",
            comment(doc)
        );
    }
    let (definitions, interfaces) = (definitions::all(), [describe::inputs(), describe::results()]);
    let names = definitions.iter().map(|it| it.0.as_str());
    let names: Vec<_> = names.chain(interfaces.iter().flatten().map(|it| it.name)).collect();
    println!("import {{ CALL, Caller, call }} from \"../caller.js\";");
    print!(
        "{}{}\n{text}",
        import(VALUES, &text, "../values.js"),
        import(&names, &text, "./types.js")
    );
}
