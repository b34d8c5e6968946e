//! The plain setter and getter of a value's field.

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
pub(super) use accessors;
