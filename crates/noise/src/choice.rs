//! Enums whose variants have a name for files and a label for people.

/// Declares an enum with `ALL`, `CHOICES`, `name` and `label`. Each variant is written as `Variant = "name", "Label";`.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal, $label:literal;)* }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            /// The name and the label of each variant.
            pub const CHOICES: &[(&str, &str)] = &[$(($text, $label),)*];

            pub fn name(self) -> &'static str {
                Self::CHOICES[self as usize].0
            }

            pub fn label(self) -> &'static str {
                Self::CHOICES[self as usize].1
            }
        }
    };
}
