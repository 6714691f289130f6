//! Words as people type them.

/// Names match whatever their case, and whether their words are joined by `-`, `_` or a space.
pub fn same_name(typed: &str, name: &str) -> bool {
    let plain = |c: char| if matches!(c, '_' | ' ') { '-' } else { c.to_ascii_lowercase() };
    typed.trim().chars().map(plain).eq(name.chars().map(plain))
}
