//! Settings in which one row makes a field, its default and its setter.

/// A row is `setter(field: Type) = default`, with `from` if the setter converts its value.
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
