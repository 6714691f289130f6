//! Enums whose variants have a name for files and a label for people.

/// Declares an enum with `ALL`, `CHOICES`, `name` and `label`. Each variant is written as `Variant = "name", "Label";`.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $name:ident { $($(#[$variant_attribute:meta])* $variant:ident = $text:literal, $label:literal;)* }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant,)*
        }

        impl $name {
            /// Every variant. A later release may add more.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            /// The name and the label of each variant.
            #[doc(hidden)]
            pub const CHOICES: &[(&str, &str)] = &[$(($text, $label),)*];

            /// Returns the name that this variant has in a scene file.
            pub fn name(self) -> &'static str {
                Self::CHOICES[self as usize].0
            }

            #[doc(hidden)]
            pub fn label(self) -> &'static str {
                Self::CHOICES[self as usize].1
            }
        }
    };
}

/// Declares one of the API's choices, which may grow, and which serde reads by its names in a scene file.
macro_rules! setting_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal, $label:literal;)* }) => {
        $crate::named_enum! {
            $(#[$doc])*
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
            #[non_exhaustive]
            $name {
                $($(#[$variant_doc])* #[cfg_attr(feature = "serde", serde(rename = $text))] $variant = $text, $label;)*
            }
        }
    };
}
pub(crate) use setting_enum;
