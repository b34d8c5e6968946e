//! The plain setters and getters of fields.

/// A row is `setter(field: Type), getter;` under the setter's description. After `Some`, the
/// fields are optional, and so are the getters' results.
macro_rules! accessors {
    ($($(#[$doc:meta])* $setter:ident($field:ident: $type:ty), $getter:ident;)*) => {
        $(accessors!(@pair [$(#[$doc])*] $setter($field: $type) = $field, $getter -> $type);)*
    };
    (Some: $($(#[$doc:meta])* $setter:ident($field:ident: $type:ty), $getter:ident;)*) => {
        $(accessors!(@pair [$(#[$doc])*] $setter($field: $type) = Some($field), $getter -> Option<$type>);)*
    };
    (@pair [$($doc:tt)*] $setter:ident($field:ident: $given:ty) = $value:expr, $getter:ident -> $type:ty) => {
        $($doc)*
        #[must_use]
        #[inline]
        pub const fn $setter(mut self, $field: $given) -> Self {
            self.$field = $value;
            self
        }

        #[doc = concat!("See [`", stringify!($setter), "`](Self::", stringify!($setter), ").")]
        #[inline]
        pub const fn $getter(&self) -> $type {
            self.$field
        }
    };
}
pub(crate) use accessors;

/// Declares a struct whose fields each have a public getter, which takes the field's description.
/// The fields after `..` have none.
macro_rules! getters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $visibility:vis $field:ident: $type:ty,)*
            $(.. $($rest:tt)*)?
        }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($visibility $field: $type,)*
            $($($rest)*)?
        }

        impl $name {$(
            $(#[$doc])*
            #[inline]
            pub const fn $field(&self) -> $type {
                self.$field
            }
        )*}
    };
}
pub(crate) use getters;
