//! Tables of parameters, which may hold further tables and lists of them.

use serde::{Deserialize, Serialize};

use super::{Rule, Value};

/// The declaration of one parameter.
#[derive(Debug)]
pub struct Param {
    /// The last part of the key: `seed`, for `noise.seed`.
    pub name: &'static str,
    pub label: &'static str,
    /// The tooltip, which says what the parameter does to the picture.
    pub help: &'static str,
    pub rule: Rule,
}

/// A group of parameters and inner tables, each reached by its index. [`super::path`] reaches them by name.
pub trait Table {
    fn params(&self) -> &'static [Param];
    fn get(&self, param: usize) -> Value;
    fn default_of(&self, param: usize) -> Value;

    /// Sets a parameter to a value that its rule allows.
    fn set(&mut self, param: usize, value: &Value);

    /// Returns the inner tables, each with its name.
    fn tables(&self) -> Vec<(String, &dyn Table)>;
    fn tables_mut(&mut self) -> Vec<&mut dyn Table>;

    /// Returns whether this is a list, which has no parameters and only tables of one kind.
    fn is_list(&self) -> bool {
        false
    }

    /// Resizes a list, with defaults in any new tables. The error is the greatest length that is allowed.
    fn set_length(&mut self, _length: usize) -> Result<(), usize> {
        Err(0)
    }
}

/// The values of a table and of all its inner tables, without their names. A worker receives a scene in this form.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    values: Vec<Value>,
    tables: Vec<Self>,
}

impl Contents {
    pub fn of(table: &dyn Table) -> Self {
        Self {
            values: (0..table.params().len()).map(|param| table.get(param)).collect(),
            tables: table.tables().into_iter().map(|(_, inner)| Self::of(inner)).collect(),
        }
    }

    /// Writes the values into a table of the type that they were read from.
    pub fn fill(&self, table: &mut dyn Table) {
        for (param, value) in self.values.iter().enumerate() {
            table.set(param, value);
        }
        if table.is_list() {
            table.set_length(self.tables.len()).expect("a list of this type had this length");
        }
        for (contents, inner) in self.tables.iter().zip(table.tables_mut()) {
            contents.fill(inner);
        }
    }
}

/// A table that lists are made of.
pub trait Item: Table + Default {
    const MAX_LENGTH: usize;
}

/// A list is a table whose inner tables are its items. An item with no `name` is named by its index from 0.
impl<T: Item> Table for Vec<T> {
    fn params(&self) -> &'static [Param] {
        &[]
    }

    fn get(&self, _: usize) -> Value {
        unreachable!("a list has no parameters")
    }

    fn default_of(&self, param: usize) -> Value {
        self.get(param)
    }

    fn set(&mut self, _: usize, _: &Value) {}

    fn tables(&self) -> Vec<(String, &dyn Table)> {
        let name = |index: usize, item: &T| {
            let name_param = item.params().iter().position(|param| param.name == "name");
            match name_param.map(|param| item.get(param)) {
                Some(Value::Text(name)) if !name.is_empty() => name,
                _ => index.to_string(),
            }
        };
        self.iter().enumerate().map(|(index, item)| (name(index, item), item as &dyn Table)).collect()
    }

    fn tables_mut(&mut self) -> Vec<&mut dyn Table> {
        self.iter_mut().map(|item| item as &mut dyn Table).collect()
    }

    fn is_list(&self) -> bool {
        true
    }

    fn set_length(&mut self, length: usize) -> Result<(), usize> {
        if length > T::MAX_LENGTH {
            return Err(T::MAX_LENGTH);
        }
        self.resize_with(length, T::default);
        Ok(())
    }
}

/// Declares a struct of settings, its [`Table`], and a module with a constant for each of its keys.
///
/// ```text
/// table! {
///     FlowSettings {
///         "speed" => speed: f64 = 1.5, Rule::Real(range(0.0, 9.0)), "Label", "Help";
///     }
///     keys flow_keys: Key in "flow.";
///     tables { field: Type, }
/// }
/// ```
///
/// This gives `flow_keys::SPEED`, which `scene::keys` offers as `keys::flow::SPEED`. The items of a list have an
/// `ItemKey` in place of a `Key`. The inner `tables` are optional.
///
/// A struct that exists already is written as `impl NoiseSettings { "seed" => seed, rule, "Label", "Help"; }`.
macro_rules! table {
    (
        impl $struct:ident { $($name:literal => $field:ident, $rule:expr, $label:literal, $help:literal;)* }
        keys $keys:ident: $key_type:ident in $prefix:literal;
        $(tables { $($inner:ident,)* })?
    ) => {
        pub mod $keys {
            $($crate::values::param::table!(@key $key_type, $prefix, $name);)*
        }

        impl $crate::values::param::Table for $struct {
            fn params(&self) -> &'static [$crate::values::param::Param] {
                use $crate::values::param::Param;
                const { &[$(Param { name: $name, label: $label, help: $help, rule: $rule },)*] }
            }

            fn get(&self, param: usize) -> $crate::values::param::Value {
                match self.params()[param].name {
                    $($name => $crate::values::param::Setting::to_value(&self.$field),)*
                    _ => unreachable!(),
                }
            }

            fn default_of(&self, param: usize) -> $crate::values::param::Value {
                static DEFAULT: std::sync::LazyLock<$struct> = std::sync::LazyLock::new($struct::default);
                $crate::values::param::Table::get(&*DEFAULT, param)
            }

            fn set(&mut self, param: usize, value: &$crate::values::param::Value) {
                use $crate::values::param::Setting;
                match self.params()[param].name {
                    $($name => self.$field = Setting::from_value(value).expect("the rule suits the type"),)*
                    _ => unreachable!(),
                }
            }

            fn tables(&self) -> Vec<(String, &dyn $crate::values::param::Table)> {
                vec![$($((stringify!($inner).to_owned(), &self.$inner as _),)*)?]
            }

            fn tables_mut(&mut self) -> Vec<&mut dyn $crate::values::param::Table> {
                vec![$($(&mut self.$inner as _,)*)?]
            }
        }
    };
    (
        $(#[$doc:meta])*
        $struct:ident {
            $($name:literal => $field:ident: $type:ty = $default:expr, $rule:expr, $label:literal, $help:literal;)*
        }
        keys $keys:ident: $key_type:ident in $prefix:literal;
        $(tables { $($inner:ident: $inner_type:ty,)* })?
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $struct {
            $(#[doc = $help] pub $field: $type,)*
            $($(pub $inner: $inner_type,)*)?
        }

        impl Default for $struct {
            fn default() -> Self {
                Self { $($field: $default,)* $($($inner: Default::default(),)*)? }
            }
        }

        $crate::values::param::table! {
            impl $struct { $($name => $field, $rule, $label, $help;)* }
            keys $keys: $key_type in $prefix;
            $(tables { $($inner,)* })?
        }
    };
    (@key Key, $prefix:literal, $name:literal) => {
        pastey::paste! {
            pub const [<$name:upper>]: &$crate::values::param::Key =
                &$crate::values::param::Key::declared(concat!($prefix, $name));
        }
    };
    (@key ItemKey, $prefix:literal, $name:literal) => {
        pastey::paste! {
            pub const [<$name:upper>]: $crate::values::param::ItemKey =
                $crate::values::param::ItemKey::declared($prefix, $name);
        }
    };
}
pub(crate) use table;
