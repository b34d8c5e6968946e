//! Declares exported functions, so that none can forget its guard or a check of its pointers.
//!
//! A function's body may use `?`. Without a return type, C gets its status. With one, C gets the
//! value, or else zero and an error to take. The generator reads these rows too.
//!
//! | Parameter | In C | Checked to be | In C# |
//! |---|---|---|---|
//! | `Ref<T>`, `Mut<T>` | a handle | live, and not in use | `this`, or the object |
//! | `&T` | `const T *` | aligned, and not null | `in T` |
//! | `Out<T>` | `T *` | the same | the result, or `out T` |
//! | `&str` | `const char *` | UTF-8, and not null | `string` |
//! | `Option<&T>`, `Option<&str>` | the same | the same, or null | `T? = null` |
//! | `&[T]` | `const T *`, and its length | the same, or empty | a span |
//! | `*const T`, `*mut T` | the same | by the body | a span, as long as the others |
//! | `Buffer<T>` | `T *`, `capacity`, `count` | as a list, with a place for the count | the result |

macro_rules! export {
    ($($(#[$doc:meta])* fn $name:ident($($list:tt)*) $(-> $value:ty)? $body:block)*) => {$(
        function!({ $name $(-> $value)?; $body } [] $($list)*);
    )*};
}

/// Takes the parameters one by one, and notes for each its name, its form in C and its check.
macro_rules! function {
    ($head:tt [$($done:tt)*] $name:ident: Ref<$object:ty> $(, $($rest:tt)*)?) => {
        function!($head [$($done)* read($name: *const $object)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Mut<$object:ty> $(, $($rest:tt)*)?) => {
        function!($head [$($done)* write($name: *mut $object)] $($($rest)*)?);
    };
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
        function!($head [$($done)* out($name: *mut $item)] $($($rest)*)?);
    };
    ($head:tt [$($done:tt)*] $name:ident: Buffer<$item:ty> $(,)?) => {
        function!($head [$($done)* buffer($name: *mut $item, room: usize, count: *mut usize)]);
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
        [$($check:ident($name:ident: $raw:ty $(, $more:ident: $kind:ty)*))*]
    ) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function($($name: $raw, $($more: $kind,)*)*) -> $value {
            $crate::status::$run(|| checked!($body $($check($name $(, $more)*))*))
        }
    };
}

/// The body, with each parameter checked and each object locked.
macro_rules! checked {
    ($body:block) => {{
        let value = $body;
        Ok(value)
    }};
    ($body:block read($name:ident) $($rest:tt)*) => {
        $crate::handles::Lent::read($name, |$name| checked!($body $($rest)*))
    };
    ($body:block write($name:ident) $($rest:tt)*) => {
        $crate::handles::Lent::write($name, |$name| checked!($body $($rest)*))
    };
    ($body:block $check:ident($name:ident $(, $more:ident)*) $($rest:tt)*) => {{
        let $name = $crate::pointers::$check(stringify!($name), $name $(, $more)*)?;
        checked!($body $($rest)*)
    }};
}
