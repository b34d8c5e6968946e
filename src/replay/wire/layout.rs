//! Layouts, each of which makes both the writer and the reader of a type. They read like those of
//! docs/replay-format.md: the fields that are always there, and after a `;` those behind a mask.
//! The number that they take says how many of the codes, or of the mask's bits, format 1 has.

/// Gives a type the bytes of a plainer one, with a conversion each way.
macro_rules! stored_as {
    ($type:ty, $plain:ty, $to:expr, $from:expr) => {
        impl Wire for $type {
            #[inline]
            fn put(&self, out: &mut Output) {
                let to: fn(&Self) -> $plain = $to;
                to(self).put(out);
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                let from: fn($plain) -> Result<Self, Error> = $from;
                from(input.take()?)
            }
        }
    };
}

/// An enum of words, by its numbers.
macro_rules! codes {
    ($type:ty, $what:literal, $in_format_1:literal) => {
        impl Wire for $type {
            fn put(&self, out: &mut Output) {
                out.bytes.push(self.code());
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                let code = input.code($what, $in_format_1)?;
                Self::from_code(code).ok_or_else(|| input.unknown($what, code))
            }
        }
    };
}

macro_rules! put_fields {
    ($out:ident; $($field:ident),* $(; $($masked:ident: $how:ident),+)?) => {
        $($field.put($out);)*
        $($crate::replay::wire::mask::PutFields::new($out)$(.$how($masked))+;)?
    };
}

macro_rules! take_fields {
    ($input:ident, $what:expr, $in_format_1:expr; $($field:ident),* $(; $($masked:ident: $how:ident),+)?) => {
        $(let $field = $input.take()?;)*
        $(
            let known = [$(stringify!($masked)),+].len() as u32;
            let known = [known.min($in_format_1), known];
            let mut mask = $crate::replay::wire::mask::TakeFields::new($input, $what, known)?;
            $(let $masked = mask.$how()?;)+
        )?
    };
}

/// A struct.
macro_rules! record {
    ($type:ty, $what:literal, $in_format_1:literal, { $($field:ident),* $(; $($masked:ident: $how:ident),+ $(,)?)? }) => {
        impl Wire for $type {
            fn put(&self, out: &mut Output) {
                let Self { $($field,)* $($($masked),+)? } = self;
                put_fields!(out; $($field),* $(; $($masked: $how),+)?);
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                take_fields!(input, $what, $in_format_1; $($field),* $(; $($masked: $how),+)?);
                Ok(Self { $($field,)* $($($masked),+)? })
            }
        }
    };
}

/// An enum: a code, and then that variant's fields.
macro_rules! variants {
    ($type:ty, $what:literal, $in_format_1:literal, {$(
        $code:literal => $variant:ident
        $(($($item:ident),* $(; $($masked_item:ident: $way:ident),+)?))?
        $({$($field:ident),* $(; $($masked:ident: $how:ident),+)?})?,
    )+}) => {
        impl Wire for $type {
            fn put(&self, out: &mut Output) {
                match self {$(
                    Self::$variant
                    $(($($item),* $($(, $masked_item)+)?))?
                    $({$($field),* $($(, $masked)+)?})? => {
                        out.bytes.push($code);
                        $(put_fields!(out; $($item),* $(; $($masked_item: $way),+)?);)?
                        $(put_fields!(out; $($field),* $(; $($masked: $how),+)?);)?
                    }
                )+}
            }

            fn take(input: &mut Input<'_>) -> Result<Self, Error> {
                match input.code($what, $in_format_1)? {
                    $($code => {
                        $(take_fields!(input, $what, u32::MAX; $($item),* $(; $($masked_item: $way),+)?);)?
                        $(take_fields!(input, $what, u32::MAX; $($field),* $(; $($masked: $how),+)?);)?
                        Ok(Self::$variant
                            $(($($item),* $($(, $masked_item)+)?))?
                            $({$($field),* $($(, $masked)+)?})?)
                    })+
                    code => Err(input.unknown($what, code)),
                }
            }
        }
    };
}
