//! Structs in which one row makes both a field and its getter or setter.

/// A result. A getter gives a copy of its field; with `as`, a reference to it; and with `=` after
/// that, what this method of the field gives. The `private` fields have none.
macro_rules! with_getters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $field:ident: $type:ty $(as $lent:ty $(= $method:ident)?)?,)*
        }
        $(private { $($(#[$own_doc:meta])* $own:ident: $own_type:ty,)* })?
    ) => {
        $(#[$meta])*
        pub struct $name {
            $(pub(in crate::replay) $field: $type,)*
            $($($(#[$own_doc])* pub(in crate::replay) $own: $own_type,)*)?
        }

        impl $name {
            $(with_getters!($(#[$doc])* fn $field -> $type $(as $lent $(= $method)?)?);)*
        }
    };
    ($(#[$doc:meta])* fn $field:ident -> $type:ty) => {
        $(#[$doc])* pub const fn $field(&self) -> $type { self.$field }
    };
    ($(#[$doc:meta])* fn $field:ident -> $type:ty as $lent:ty $(= $method:ident)?) => {
        $(#[$doc])* pub fn $field(&self) -> $lent { (&self.$field)$(.$method())? }
    };
}

/// Settings. A row is `setter(field: Type) = default`, with `from` if the setter converts its value.
macro_rules! with_setters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $setter:ident($field:ident: $type:ty) = $default:expr $(, from $given:ty)?;)*
        }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $(pub(in crate::replay) $field: $type,)*
        }

        impl $name {
            /// The defaults, which the setters state.
            pub fn new() -> Self {
                Self { $($field: $default),* }
            }

            $($(#[$doc])* #[must_use]
            pub fn $setter(self, $field: with_setters!(first $($given,)? $type)) -> Self {
                Self { $field: $field.into(), ..self }
            })*
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }
    };
    (first $first:ty $(, $_second:ty)?) => { $first };
}
