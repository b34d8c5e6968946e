//! Each link between the pages leads to a file, and to a heading in it.

use std::fs;

use test_support::cli::root;

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphabetic() || c.is_ascii_digit() || "-_".contains(c)).collect()
}

#[test]
fn no_link_is_broken() {
    let entries =
        |folder: &str| root().join(folder).read_dir().unwrap().map(|it| it.unwrap().path());
    let pages = entries("docs").chain(entries("bindings").map(|folder| folder.join("README.md")));
    let (mut broken, mut checked) = (Vec::new(), 0);
    for page in pages.chain([root().join("README.md")]) {
        if page.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|part| part.split("](").skip(1));
        for link in
            prose.map(|rest| rest.split(')').next().unwrap()).filter(|it| !it.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            if !target.exists() || !heading.is_empty() && !fs::read_to_string(target).is_ok_and(has)
            {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 50);
    assert_eq!(broken, Vec::<String>::new());
}
