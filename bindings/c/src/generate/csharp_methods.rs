//! C#'s classes, with a method for each function of an object, by the table in export.rs.

use std::collections::BTreeMap;

use super::csharp_types::{block, camel, file, show, shown, store, stored, summary};
use super::{Api, Declared, inside, pascal, pointee};

/// What C# does by itself, or through another function.
const OWN: &str = "abilities_find fx_abs fx_add fx_div fx_floor fx_mul fx_rem fx_sub recorder_finish \
    rng_shuffle sim_step sim_world sync_test_create sync_test_destroy sync_test_step vec2_add vec2_div \
    vec2_mul vec2_sub";
/// Results that no tick needs, which come in a new array.
const RARE: [&str; 5] = ["u8", "c_char", "Verdict", "TaskVerdict", "Difference"];

/// `by_hand` is the rest of C#. A function that it calls gets no method, unless it names one.
pub(super) fn objects(api: &Api, by_hand: &str) -> String {
    let mut classes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for function in &api.functions {
        let name = &function.name["hl_".len()..];
        let is_called =
            ['(', ')', ',', ';'].iter().any(|end| by_hand.contains(&format!("hl_{name}{end}")));
        if is_called && function.note.is_empty() || OWN.split(' ').any(|own| own == name) {
            continue;
        }
        let objects = api.objects.iter().map(|own| (&own.name[..], &own.kind[..]));
        let find = |(class, prefix)| Some((class, name.strip_prefix(prefix)?.strip_prefix('_')?));
        let found = objects.chain([("Context", "context")]).find_map(find);
        let (class, verb) = found.unwrap_or_else(|| panic!("C# lacks hl_{name}"));
        let is_reader = function.members[0].kind == "*constWorld" && class == "World";
        let member = if verb == "destroy" {
            disposal(class, name)
        } else {
            method(api, function, class, verb)
        };
        classes.entry(if is_reader { "ReadOnlyWorld" } else { class }).or_default().push(member);
    }
    file(classes.into_iter().map(|(class, members)| {
        let doc = api.objects.iter().find(|own| own.name == class && class != "World");
        let head = match (doc, class) {
            (Some(own), _) => format!(
                "{}public sealed unsafe partial class {class} : IDisposable",
                summary(&own.doc)
            ),
            (_, "Context") => "public readonly unsafe ref partial struct Context".into(),
            _ => format!("public unsafe partial class {class}"),
        };
        block(&head, members.into_iter())
    }))
}

fn disposal(class: &str, destroy: &str) -> String {
    format!(
        "internal {class}(IntPtr handle) => Handle = Own(handle);\n\ninternal Handle Handle {{ get; }}\n\n\
         {}public void Dispose() => Handle.Dispose();\n\n\
         private static Handle Own(IntPtr handle) => new Handle(handle, nameof({class}), Native.hl_{destroy});\n",
        summary("Frees its native memory.")
    )
}

/// The parts of a method, which each parameter adds to.
#[derive(Default)]
struct Method {
    required: Vec<String>,
    optional: Vec<String>,
    /// Statements before the call.
    before: String,
    pins: String,
    arguments: Vec<String>,
    /// The name of each result, its type and its value. All but the last are `out` parameters.
    results: Vec<[String; 3]>,
    /// The name of its buffer, which may have to grow.
    buffer: Option<String>,
    /// The first of the spans that must have one length.
    first_span: Option<String>,
}

fn method(api: &Api, function: &Declared, class: &str, verb: &str) -> String {
    let mut own = Method::default();
    let is_static = pointee(&function.members[0].kind) != Some(class);
    if !is_static {
        own.arguments.push(if class == "Context" { "_handle" } else { "Handle.Live" }.into());
    }
    for parameter in &function.members[usize::from(!is_static)..] {
        own.add(api, &camel(&parameter.name), &parameter.kind);
    }
    let last = own.results.pop();
    let (returned, value) = last.as_ref().map_or(("void", ""), |[_, kind, value]| (kind, value));
    let call = format!("Native.{}({})", function.name, own.arguments.join(", "));
    let mut body = own.before;
    body += &match &own.buffer {
        Some(buffer) => {
            let run = block("do", [format!("{}status = {call};\n", own.pins)].into_iter());
            format!("Status status;\nnuint count;\n{run}while ({buffer}.Grows(status, count));\n")
        }
        None => format!("{}Errors.Check({call});\n", own.pins),
    };
    for [name, kind, value] in &own.results {
        own.required.push(format!("out {kind} {name}"));
        body += &format!("{name} = {value};\n");
    }
    let parameters = [own.required, own.optional].concat().join(", ");
    let name = if function.note.is_empty() { pascal(verb) } else { function.note.clone() };
    let head = format!("{}public ", summary(&function.doc));
    if returned == class && function.note.is_empty() {
        body += &format!("Handle = Own({}Raw);\n", last.as_ref().unwrap()[0]);
        return block(&format!("{head}{class}({parameters})"), [body].into_iter());
    }
    if last.is_some() {
        body += &format!("return {value};\n");
    }
    if ["count", "tick"].contains(&verb) {
        return block(
            &format!("{head}{returned} {name}"),
            [block("get", [body].into_iter())].into_iter(),
        );
    }
    let modifier = if is_static { "static " } else { "" };
    block(&format!("{head}{modifier}{returned} {name}({parameters})"), [body].into_iter())
}

impl Method {
    fn add(&mut self, api: &Api, name: &str, kind: &str) {
        let object = pointee(kind).filter(|&it| api.objects.iter().any(|own| own.name == it));
        let not_null = format!("Errors.NotNull({name}, nameof({name}))");
        if let Some(class) = object {
            let class = kind.replace("*constWorld", "ReadOnlyWorld").replace(kind, class);
            self.required.push(format!("{class} {name}"));
            self.arguments.push(format!("{not_null}.Handle.Live"));
        } else if let Some(item) = inside(kind, "Out<") {
            let (raw, class) = (format!("{name}Raw"), pointee(item));
            self.before += &format!("{} {raw};\n", class.map_or(stored(item), |_| "IntPtr".into()));
            self.arguments.push(format!("&{raw}"));
            let value = class.map_or(show(&raw, item), |class| format!("new {class}({raw})"));
            self.results.push([name.into(), class.map_or(shown(item), Into::into), value]);
        } else if let Some(item) = inside(kind, "Buffer<") {
            self.add_buffer(name, item, &not_null);
        } else if let Some(item) = inside(kind, "&[").or(pointee(kind)) {
            self.add_span(name, item, kind);
        } else if kind == "&str" {
            self.required.push(format!("string {name}"));
            self.pin(name, "c_char", &format!("Utf8.Borrow({not_null})"));
        } else if kind == "Option<&str>" {
            self.optional.push(format!("string? {name} = null"));
            self.pin(name, "c_char", &format!("Utf8.BorrowOptional({name})"));
        } else if let Some(item) = inside(kind, "Option<&") {
            self.optional.push(format!("{}? {name} = null", shown(item)));
            self.before += &format!("var {name}Raw = {name}.GetValueOrDefault();\n");
            self.arguments.push(format!("{name}.HasValue ? &{name}Raw : null"));
        } else if let Some(item) = kind.strip_prefix('&') {
            self.required.push(format!("in {item} {name}"));
            self.pin(name, item, &format!("&{name}"));
        } else if let Some(first) = self.first_span.as_ref().filter(|_| name == "count") {
            self.arguments.push(format!("(nuint){first}.Length"));
        } else {
            let default = if kind == "Bool" { " = true" } else { "" };
            self.required.push(format!("{} {name}{default}", shown(kind)));
            self.arguments.push(store(name, kind));
        }
    }

    fn pin(&mut self, name: &str, item: &str, place: &str) {
        self.pins += &format!("fixed ({}* {name}Raw = {place})\n", stored(item));
        self.arguments.push(format!("{name}Raw"));
    }

    fn add_span(&mut self, name: &str, item: &str, kind: &str) {
        let span = if kind.starts_with("*mut") { "Span" } else { "ReadOnlySpan" };
        let default = if name == "via" { " = default" } else { "" };
        self.required.push(format!("{span}<{}> {name}{default}", shown(item)));
        self.pin(name, item, &format!("&Spans.Start<{}>({name})", stored(item)));
        if let Some(first) = &self.first_span {
            self.before +=
                &format!("Spans.SameLength({first}.Length, {name}.Length, nameof({name}));\n");
        }
        match pointee(kind) {
            Some(_) => _ = self.first_span.get_or_insert_with(|| name.into()),
            None => self.arguments.push(format!("(nuint){name}.Length")),
        }
    }

    fn add_buffer(&mut self, name: &str, item: &str, not_null: &str) {
        let kind = stored(item);
        if RARE.contains(&item) {
            self.before += &format!("var {name} = new Results<{kind}>();\n");
        } else {
            self.required.push(format!("Results<{kind}> {name}"));
        }
        self.pin(name, item, &format!("{not_null}.Items"));
        self.arguments.push(format!("{name}.Capacity, &count"));
        self.buffer = Some(name.into());
        self.results.push(match item {
            "c_char" => [name.into(), "string".into(), format!("Utf8.Decode({name}.Items)")],
            _ if RARE.contains(&item) => [name.into(), kind + "[]", format!("{name}.ToArray()")],
            _ => [name.into(), format!("Span<{kind}>"), format!("{name}.Span")],
        });
    }
}
