//! What only the core's source says: the comments on its words, and its variants and setters.

use std::fs;

use hitlock::replay::ErrorKind;
use hitlock::text::Mapped;

use super::{Api, Declared, pascal, root, shouty};

/// The enums of each `words!`, whose rows look like `TooFar = 7 "too_far",`. A constant has its word
/// as its note.
pub(super) fn words(core: &str) -> Vec<Declared> {
    let mut all: Vec<Declared> = Vec::new();
    for block in core.split("\nwords! {\n").skip(1) {
        let mut doc = Vec::new();
        for line in block.lines().take_while(|&line| line != "}").map(str::trim) {
            let mut declare = |name, number| {
                let doc = without_links(&std::mem::take(&mut doc).join(" "));
                Declared::new(name, &[&doc], number, Vec::new())
            };
            match line.split([' ', '"']).collect::<Vec<_>>()[..] {
                ["///", ..] => doc.push(line[3..].trim()),
                [name, "=", number, "", word, ","] => {
                    let constant = Declared { note: word.into(), ..declare(name, number) };
                    all.last_mut().unwrap().members.push(constant);
                }
                [name, .., "{"] => all.push(declare(name, "")),
                _ => {}
            }
        }
    }
    all
}

fn without_links(doc: &str) -> String {
    let mut parts = doc.split("](");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    [first].into_iter().chain(rest).collect::<String>().replace(['[', ']'], "")
}

/// Fails unless the library has each command, event, error and setting. Keys come by themselves.
pub(super) fn check_coverage(api: &Api, core: &str) {
    let find = |name: &str| api.enums.iter().chain(api.structs()).find(|own| own.name == name);
    let has = |name, member: &str| find(name).unwrap().members.iter().any(|own| own.name == member);
    for key in hitlock::Command::FORM.schema().names {
        let name = format!("hl_commands_{}", key.replace("alliance", "set_allied"));
        assert!(api.functions.iter().any(|own| own.name == name), "C lacks {name}");
    }
    let enums = [("Event", "EventKind"), ("Error", "Status")];
    for (theirs, ours) in enums.into_iter().chain(["ShapeKind", "TargetRadius"].map(|it| (it, it)))
    {
        let body =
            core.split(&format!("\npub enum {theirs}")).find(|it| it.starts_with([' ', '<']));
        let rows = body.unwrap().lines().skip(1).take_while(|&line| line != "}");
        let starts = rows.filter_map(|row| row.strip_prefix("    ")?.split([' ', '(', ',']).next());
        for variant in starts.filter(|word| word.starts_with(char::is_uppercase)) {
            let name = format!("HL_{}_{}", shouty(ours), shouty(variant));
            assert!(has(ours, &name), "C lacks {name}");
        }
    }
    // The library has a status of its own for a failed handler.
    for kind in ErrorKind::ALL.iter().filter(|&&kind| kind != ErrorKind::HandlerFailed) {
        let number = (100 + u32::from(kind.code())).to_string();
        let mut statuses = find("Status").unwrap().members.iter();
        assert!(statuses.any(|own| own.kind == number), "C lacks {}", pascal(kind.as_str()));
    }
    // Macros make some setters, so they come from the listing that `.ci/api` keeps current.
    let listing = fs::read_to_string(root().join(".ci/public-api.txt")).unwrap();
    let arguments = ["rules", "labels", "game_header"];
    for (theirs, ours) in
        [("Settings", "WorldDef"), ("Options", "RecorderDef"), ("Walker", "WalkerDef")]
    {
        let start = format!("::{theirs}::with_");
        for (key, _) in
            listing.lines().filter_map(|line| line.split_once(&start)?.1.split_once('('))
        {
            assert!(has(ours, key) || arguments.contains(&key), "C's {ours} lacks {key}");
        }
    }
}
