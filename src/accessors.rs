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

/// Declares a result. A getter gives a copy of its field; with `as`, a reference to it; and with `=` after
/// that, what this method of the field gives. The `private` fields have none.
macro_rules! getters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $field:ident: $type:ty $(as $lent:ty $(= $method:ident)?)?,)*
        }
        $(private { $($private:tt)* })?
    ) => {
        $(#[$meta])*
        pub struct $name {
            $(pub(crate) $field: $type,)*
            $($($private)*)?
        }

        impl $name {
            $(getters!($(#[$doc])* fn $field -> $type $(as $lent $(= $method)?)?);)*
        }
    };
    ($(#[$doc:meta])* fn $field:ident -> $type:ty) => {
        $(#[$doc])* #[inline] pub const fn $field(&self) -> $type { self.$field }
    };
    ($(#[$doc:meta])* fn $field:ident -> $type:ty as $lent:ty $(= $method:ident)?) => {
        $(#[$doc])* pub fn $field(&self) -> $lent { (&self.$field)$(.$method())? }
    };
}
pub(crate) use getters;
