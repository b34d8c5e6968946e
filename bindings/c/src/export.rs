//! Declares exported functions, so that none can forget its guard or a check of its pointers.
//!
//! A function's body gives a `Result`. Without a return type, C gets its status. With one, C gets
//! the value, or else zero and an error to take. A function of an object becomes a method in C#, which
//! `#[csharp = "Name"]` may rename.
//!
//! | Parameter | In C | Checked to be | In C# |
//! |---|---|---|---|
//! | `&T` | `const T *` | aligned, and not null | `in T` |
//! | `Out<T>` | `T *` | the same | the result, or `out T` |
//! | `&str` | `const char *` | UTF-8, and not null | `string` |
//! | `Option<&T>`, `Option<&str>` | the same | the same, or null | `T? = null` |
//! | `&[T]` | `const T *`, and its length | the same, or empty | a span |
//! | `*const T`, `*mut T` | the same | by the body | a span, as long as the others |
//! | `Buffer<T>` | `T *`, `capacity`, `count` | as a list, with a place for the count | the result |

macro_rules! export {
    ($(
        $(#[doc = $doc:literal])* $(#[csharp = $method:literal])?
        fn $name:ident($($list:tt)*) $(-> $value:ty)? $body:block
    )*) => {
        $(function!({ $name $(-> $value)?; $body } [] $($list)*);)*

        #[cfg(test)]
        pub(crate) const FUNCTIONS: $crate::generate::List = || vec![$($crate::generate::Declared {
            note: concat!($($method)?).into(),
            ..signature!($name [$($doc)*] stringify!($($value)?), $($list)*)
        }),*];
    };
}

#[cfg(test)]
macro_rules! signature {
    ($name:ident $doc:tt $value:expr, $($parameter:ident: $kind:ty),* $(,)?) => {
        declared!($name $doc $value $(, declared!($parameter [] stringify!($kind)))*)
    };
}

/// Takes the parameters one by one, and notes for each its name, its form in C and its check.
macro_rules! function {
    ($head:tt [$($done:tt)*] $name:ident: &str $(, $($rest:tt)*)?) => {
        function!($head [$($done)* text($name: *const std::ffi::c_char)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Option<&str> $(, $($rest:tt)*)?) => {
        function!($head [$($done)* optional_text($name: *const std::ffi::c_char)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: &[$item:ty] $(, $($rest:tt)*)?) => {
        function!($head [$($done)* list($name: *const $item, length: usize)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: &$item:ty $(, $($rest:tt)*)?) => {
        function!($head [$($done)* given($name: *const $item)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Option<&$item:ty> $(, $($rest:tt)*)?) => {
        function!($head [$($done)* optional($name: *const $item)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Out<$item:ty> $(, $($rest:tt)*)?) => {
        function!($head [$($done)* Out::new($name: *mut $item)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Buffer<$item:ty> $(,)?) => {
        function!($head [$($done)* Buffer::new($name: *mut $item, room: usize, count: *mut usize)]);
    };
    ($head:tt [$($done:tt)*] $name:ident: $plain:ty $(, $($rest:tt)*)?) => {
        function!($head [$($done)* plain($name: $plain)] $($($rest)*)?);
    };
    ({ $function:ident; $body:block } $done:tt) => {
        function!(guard { $function -> $crate::status::Status; $body } $done);
    };
    ($head:tt $done:tt) => {
        function!(compute $head $done);
    };
    (
        $run:ident { $function:ident -> $value:ty; $body:block }
        [$($($check:ident)::+($name:ident: $raw:ty $(, $more:ident: $kind:ty)*))*]
    ) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function($($name: $raw, $($more: $kind,)*)*) -> $value {
            $crate::status::$run(|| {
                $(let $name = $crate::pointers::$($check)::+(stringify!($name), $name $(, $more)*)?;)*
                $body
            })
        }
    };
}
