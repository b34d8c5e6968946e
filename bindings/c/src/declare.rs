//! Declares the structs and numbers that C sees. The generator reads these rows too.

/// `Name { field: Type, }` is a struct that is all zeros by default. With `Name(parameters)` it gets
/// a `new` too, which takes each field from the `= value` of its row, by `Into`.
macro_rules! structs {
    ($(
        $(#[$doc:meta])*
        $name:ident $(($($given:ident: $source:ty),*))? {
            $($(#[$about:meta])* $field:ident: $kind:ty $(= $value:expr)?,)*
        }
    )*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            $(pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                // SAFETY: every bit pattern is a value of a type that crosses the boundary.
                unsafe { std::mem::zeroed() }
            }
        }

        structs!(@new $name [$($($given: $source),*)?] $($($field: $value,)?)*);
    )*};
    (@new $name:ident []) => {};
    (@new $name:ident [$($given:tt)*] $($field:ident: $value:expr,)*) => {
        impl $name {
            #[allow(clippy::needless_update)]
            pub(crate) fn new($($given)*) -> Self {
                Self { $($field: $value.into(),)* ..Self::default() }
            }
        }
    };
}

/// `Name { CONSTANT = 0, }` is an alias of `u32` with its constants: no enum crosses the boundary, so
/// that a wrong number is no undefined behaviour.
macro_rules! enums {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $constant:ident = $number:literal,)* })*) => {$(
        pub type $name = u32;
        $(pub const $constant: $name = $number;)*
    )*};
}
