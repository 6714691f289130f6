//! Compares names as people type them.

/// Returns whether two names match, whatever their case and whether their words are joined by `-`, `_` or a space.
pub fn same_name(typed: &str, name: &str) -> bool {
    fn plain(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().map(|c| if matches!(c, '_' | ' ') { '-' } else { c }).flat_map(char::to_lowercase)
    }
    plain(typed).eq(plain(name))
}
