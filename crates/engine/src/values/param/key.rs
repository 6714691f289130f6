//! Keys that are known to exist. `table!` declares a constant for each, so the compiler finds a misspelt one.

use std::{borrow::Cow, fmt, ops::Deref};

use super::{Table, path};

/// The full path of a parameter, such as `noise.seed`. It can be used wherever a `&str` is taken.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key(Cow<'static, str>);

/// A parameter of each item of a list, such as the `amount` of a layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ItemKey {
    /// The name of the list, with a dot after it.
    list: &'static str,
    name: &'static str,
}

impl Key {
    /// Wraps the path of a declared parameter. Only `table!` calls this.
    pub(crate) const fn declared(path: &'static str) -> Self {
        Self(Cow::Borrowed(path))
    }

    /// Returns the key that a text names, spelled as it is there, or `None` if `root` has no such key.
    pub fn find(root: &dyn Table, text: &str) -> Option<Self> {
        path::get(root, text).map(|_| Self(text.to_owned().into()))
    }

    /// Returns the same key within one item of a list: `noise.seed` becomes `layers.2.noise.seed`.
    pub(crate) fn within(&self, list: &str, index: usize) -> Self {
        Self(format!("{list}.{index}.{self}").into())
    }

    /// Returns the last part of the path: `seed`, for `noise.seed`.
    pub fn name(&self) -> &str {
        self.rsplit_once('.').map_or(self, |(_, name)| name)
    }
}

impl ItemKey {
    /// Names a declared parameter of a list's items. Only `table!` calls this.
    pub(crate) const fn declared(list: &'static str, name: &'static str) -> Self {
        Self { list, name }
    }

    /// Returns the key of this parameter in the item at `index`.
    pub fn at(self, index: usize) -> Key {
        Key(format!("{}{index}.{}", self.list, self.name).into())
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Returns the index of the item, if `key` is this parameter of an item that is named by its index.
    pub fn index_in(self, key: &str) -> Option<usize> {
        key.strip_prefix(self.list)?.strip_suffix(self.name)?.strip_suffix('.')?.parse().ok()
    }
}

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<Key> for str {
    fn eq(&self, key: &Key) -> bool {
        *self == *key.0
    }
}

impl PartialEq<Key> for String {
    fn eq(&self, key: &Key) -> bool {
        *self == *key.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
