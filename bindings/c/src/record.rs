//! Declares C structs that are copies of the core's values, with one row for each field.

/// `Name(parameters) { field: Type = value, }` makes the struct, and `Name::new(parameters)`. Each
/// value is converted by `Into`, and a field without one is zero. `generate` reads the rows too.
macro_rules! records {
    (@value) => {
        Default::default()
    };
    (@value $value:expr) => {
        $value.into()
    };
    ($(
        $(#[$meta:meta])*
        $name:ident($($given:ident: $source:ty),*) {
            $($(#[$doc:meta])* $field:ident: $kind:ty $(= $value:expr)?,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl $name {
            pub(crate) fn new($($given: $source),*) -> Self {
                Self { $($field: records!(@value $($value)?),)* }
            }
        }
    )*};
}
