//! Enums whose variants have a word and a number, both of which are promised.

/// An enum that [`words!`] declared.
pub(crate) trait Word: Copy + 'static {
    /// Each variant's number and word.
    const WORDS: &'static [(u8, &'static str)];
    /// The words alone.
    const NAMES: &'static [&'static str];

    fn of_code(code: u8) -> Option<Self>;
    fn number(self) -> u8;
}

/// Declares an enum that prints as, and parses from, the words of scene files and JSON output.
macro_rules! words {
    (
        $(#[$meta:meta])*
        $name:ident $what:literal { $($(#[$doc:meta])* $variant:ident = $code:literal $word:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// Every variant of this build.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word for it in scene files and JSON output.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// A number for it that never changes.
            pub const fn code(self) -> u8 {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            /// The variant with this [number](Self::code).
            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl $crate::words::Word for $name {
            const WORDS: &'static [(u8, &'static str)] = &[$(($code, $word)),*];
            const NAMES: &'static [&'static str] = &[$($word),*];

            fn of_code(code: u8) -> Option<Self> {
                Self::from_code(code)
            }

            fn number(self) -> u8 {
                self.code()
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        /// Reads the word, in either ASCII case.
        impl core::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let why = concat!("use one of these words:", $(" ", $word),*);
                let known = Self::ALL.iter().find(|word| word.as_str().eq_ignore_ascii_case(text));
                known.copied().ok_or($crate::Error::Invalid { what: $what, why })
            }
        }
    };
}
pub(crate) use words;
