//! Tables of parameters, which may hold further tables and lists of them.

use serde::{Deserialize, Serialize};

use super::{Rule, Value};

#[derive(Debug)]
pub struct Param {
    /// The last part of its key: `seed`, of `noise.seed`.
    pub name: &'static str,
    pub label: &'static str,
    /// What it does to the picture.
    pub help: &'static str,
    pub rule: Rule,
}

/// Parameters and inner tables, each reached by its place. [`super::path`] reaches them by name.
pub trait Table {
    fn params(&self) -> &'static [Param];
    fn get(&self, param: usize) -> Value;
    fn default_of(&self, param: usize) -> Value;

    /// The parameter's rule must admit the value.
    fn set(&mut self, param: usize, value: &Value);

    /// With their names.
    fn tables(&self) -> Vec<(String, &dyn Table)>;
    fn tables_mut(&mut self) -> Vec<&mut dyn Table>;

    /// A list has only tables, all of one kind.
    fn is_list(&self) -> bool {
        false
    }

    /// Gives a list this many tables. New ones have their defaults. The error is the most that it takes.
    fn set_length(&mut self, _length: usize) -> Result<(), usize> {
        Err(0)
    }
}

/// All the values of a table, by their places.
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

    /// Into a table of the same type.
    pub fn fill(&self, table: &mut dyn Table) {
        self.values.iter().enumerate().for_each(|(param, value)| table.set(param, value));
        _ = table.set_length(self.tables.len());
        self.tables.iter().zip(table.tables_mut()).for_each(|(contents, inner)| contents.fill(inner));
    }
}

/// A table that lists are made of.
pub trait Item: Table + Default {
    const MOST: usize;
}

/// An item goes by its own `name` or, if it has none, by its place from 0.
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
        let name = |place: usize, item: &T| match item
            .params()
            .iter()
            .position(|param| param.name == "name")
            .map(|param| item.get(param))
        {
            Some(Value::Text(name)) if !name.is_empty() => name,
            _ => place.to_string(),
        };
        self.iter().enumerate().map(|(place, item)| (name(place, item), item as &dyn Table)).collect()
    }

    fn tables_mut(&mut self) -> Vec<&mut dyn Table> {
        self.iter_mut().map(|item| item as &mut dyn Table).collect()
    }

    fn is_list(&self) -> bool {
        true
    }

    fn set_length(&mut self, length: usize) -> Result<(), usize> {
        (length <= T::MOST).then(|| self.resize_with(length, T::default)).ok_or(T::MOST)
    }
}

/// Declares a struct of settings, each as `"name" => field: Type = default, rule, "Label", "Help";`.
/// Inner tables follow it, as `tables { field: Type, }`.
macro_rules! table {
    (
        $(#[$doc:meta])*
        $struct:ident {
            $($name:literal => $field:ident: $type:ty = $default:expr, $rule:expr, $label:literal, $help:literal;)*
        }
        $(tables { $($inner:ident: $inner_type:ty,)* })?
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $struct {
            $(#[doc = $help] pub(crate) $field: $type,)*
            $($(pub(crate) $inner: $inner_type,)*)?
        }

        impl Default for $struct {
            fn default() -> Self {
                Self { $($field: $default,)* $($($inner: Default::default(),)*)? }
            }
        }

        impl $crate::param::Table for $struct {
            fn params(&self) -> &'static [$crate::param::Param] {
                const { &[$($crate::param::Param { name: $name, label: $label, help: $help, rule: $rule },)*] }
            }

            fn get(&self, param: usize) -> $crate::param::Value {
                match self.params()[param].name {
                    $($name => $crate::param::Setting::to_value(&self.$field),)*
                    _ => unreachable!(),
                }
            }

            fn default_of(&self, param: usize) -> $crate::param::Value {
                match self.params()[param].name {
                    $($name => <$type as $crate::param::Setting>::to_value(&$default),)*
                    _ => unreachable!(),
                }
            }

            fn set(&mut self, param: usize, value: &$crate::param::Value) {
                match self.params()[param].name {
                    $($name => self.$field = $crate::param::Setting::from_value(value).expect("the rule suits the type"),)*
                    _ => unreachable!(),
                }
            }

            fn tables(&self) -> Vec<(String, &dyn $crate::param::Table)> {
                vec![$($((stringify!($inner).to_owned(), &self.$inner as _),)*)?]
            }

            fn tables_mut(&mut self) -> Vec<&mut dyn $crate::param::Table> {
                vec![$($(&mut self.$inner as _,)*)?]
            }
        }
    };
}
pub(crate) use table;
