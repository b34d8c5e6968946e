//! Declares the structs and numbers that C sees. In tests, each macro also describes what it
//! declares, as `STRUCTS` or `ENUMS`, from which `generate` writes the header and C#.

/// A [`Declared`](crate::generate::Declared) of a name, its doc comment, its type and its members.
#[cfg(test)]
macro_rules! declared {
    ($name:ident [$($doc:literal)*] $kind:expr $(, $member:expr)*) => {
        $crate::generate::Declared::new(stringify!($name), &[$($doc),*], $kind, vec![$($member),*])
    };
}

/// `Name { field: Type, }` is a struct that is all zeros by default. With `Name(parameters)` it gets
/// a `new` too, which takes each field from the `= value` of its row, by `Into`.
macro_rules! structs {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident $(($($given:ident: $source:ty),*))? {
            $($(#[doc = $about:literal])* $field:ident: $kind:ty $(= $value:expr)?,)*
        }
    )*) => {
        $(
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
        )*

        #[cfg(test)]
        pub(crate) const STRUCTS: $crate::generate::List = || vec![$(declared!(
            $name [$($doc)*] "" $(, declared!($field [$($about)*] stringify!($kind)))*
        )),*];
    };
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
    ($(
        $(#[doc = $doc:literal])*
        $name:ident { $($(#[doc = $about:literal])* $constant:ident = $number:literal,)* }
    )*) => {
        $(
            pub type $name = u32;
            $(pub const $constant: $name = $number;)*
        )*

        #[cfg(test)]
        pub(crate) const ENUMS: $crate::generate::List = || vec![$(declared!(
            $name [$($doc)*] "" $(, declared!($constant [$($about)*] stringify!($number)))*
        )),*];
    };
}
