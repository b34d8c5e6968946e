//! The C header.

use std::io::Write;

use cbindgen::{
    Builder, Config, DocumentationStyle, ItemType, Language, Layout, RenameRule, Style,
};
use heck::ToShoutySnakeCase;

use crate::Result;
use crate::model::{Enum, Model, SOURCE};

pub(crate) fn generate(model: &Model) -> Result<String> {
    let mut config = Config {
        language: Language::C,
        style: Style::Both,
        cpp_compat: true,
        usize_is_size_t: true,
        no_includes: true,
        sys_includes: ["stddef.h", "stdint.h"].map(Into::into).into(),
        header: Some(include_str!("intro.h").trim_end().into()),
        include_guard: Some("HITLOCK_H".into()),
        documentation_style: DocumentationStyle::Cxx,
        line_length: 100,
        tab_width: 4,
        ..Config::default()
    };
    config.function.args = Layout::Auto;
    config.export.prefix = Some("hl_".into());
    config.export.mangle.remove_underscores = true;
    config.export.mangle.rename_types = RenameRule::PascalCase;
    config.export.item_types =
        vec![ItemType::Structs, ItemType::Typedefs, ItemType::OpaqueItems, ItemType::Functions];
    let mut stubs = tempfile::NamedTempFile::new()?;
    stubs.write_all(model.records.as_bytes())?;
    model.functions.iter().try_for_each(|own| write!(stubs, "{} {}", own.attributes, own.stub))?;
    let builder = Builder::new().with_config(config).with_src(format!("{SOURCE}/lib.rs"));
    let mut bytes = Vec::new();
    builder.with_src(stubs.path()).generate()?.write(&mut bytes);

    let mut text: String = String::from_utf8(bytes)?.lines().map(without_tags).collect();
    for zero in ["Default", "None"] {
        text = text.replace(&format!("/// 0 is {zero}. "), "/// ");
    }
    for own in &model.enums {
        let alias = format!("typedef uint32_t hl_{};\n", own.name);
        text = text.replace(&alias, &format!("{alias}{}", constants(own)));
    }
    let end = "#endif  /* HITLOCK_H */";
    Ok(text.replace(end, &format!("#include \"hitlock_inline.h\"\n\n{end}")))
}

/// Only a struct's declaration says `struct`.
fn without_tags(line: &str) -> String {
    let declares = match line.split([' ', ';']).collect::<Vec<_>>()[..] {
        ["typedef", "struct", tag, name, ..] => name == "{" || name == tag,
        _ => false,
    };
    if declares { format!("{line}\n") } else { line.replace("struct hl_", "hl_") + "\n" }
}

/// The type stays a plain integer, so that a wrong or newer value is no undefined behaviour.
fn constants(own: &Enum) -> String {
    let mut text = String::from("enum {\n");
    for variant in &own.variants {
        let name = own.prefix() + &variant.name.to_shouty_snake_case();
        text += &format!("    /// {}\n    {name} = {},\n", variant.doc, variant.number);
    }
    text + "};\n"
}
