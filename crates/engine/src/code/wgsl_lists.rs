//! Writes lists in WGSL within Safari's limits: 2,047 elements to an array, and 8 KB for all private variables.
//!
//! A long list is cut into parts, and read through a function of the list's name. Compilers index a private variable
//! more quickly than a constant, so as many lists as fit are private.

use super::tokens::tokens;

const PART_LENGTH: usize = 1024;
/// The text between the name and the type of a function that stands for a long list.
const PARAMETER: &str = "(list_index: i32) -> ";

/// Returns the lines that define a list. `declare` writes one array, from its name and its values.
pub fn define(
    name: &str,
    type_name: &str,
    values: &[&str],
    declare: impl Fn(&str, &[&str]) -> Vec<String>,
) -> Vec<String> {
    if values.len() <= PART_LENGTH {
        return declare(name, values);
    }
    let parts = || values.chunks(PART_LENGTH).enumerate();
    let mut lines: Vec<_> = parts().flat_map(|(part, values)| declare(&format!("{name}_PART{part}"), values)).collect();
    lines.push(format!("fn {name}{PARAMETER}{type_name} {{"));
    lines.extend(parts().skip(1).rev().map(|(part, _)| {
        let start = part * PART_LENGTH;
        format!("    if list_index >= {start} {{ return {name}_PART{part}[list_index - {start}]; }}")
    }));
    lines.extend([format!("    return {name}_PART0[list_index];"), "}".into()]);
    lines
}

/// Finishes a listing whose lists have been written by [`define`].
pub fn finished(code: &str) -> String {
    // A kilobyte is left for the user's own variables.
    let mut free_bytes: usize = 7168;
    let mut made_private = |line: &str| {
        let rest = line.strip_prefix("const ")?;
        let length: usize = rest.split_once(" = array<")?.1.split([' ', '>']).nth(1)?.parse().ok()?;
        free_bytes = free_bytes.checked_sub(4 * length)?;
        Some(format!("var<private> {rest}"))
    };
    let code = with_calls_for_long_lists(code);
    code.split_inclusive('\n').map(|line| made_private(line).unwrap_or_else(|| line.into())).collect()
}

/// Replaces `LIST[index]` with `LIST(index)` in a listing, for each list that [`define`] has made a function of.
fn with_calls_for_long_lists(code: &str) -> String {
    let long_lists: Vec<_> =
        code.lines().filter_map(|line| Some(line.strip_prefix("fn ")?.split_once(PARAMETER)?.0)).collect();
    let mut closing_brackets = Vec::new();
    let mut previous = "";
    let rewrite = |token| {
        let is_call = long_lists.contains(&previous);
        previous = token;
        match token {
            "[" => {
                closing_brackets.push(if is_call { ")" } else { "]" });
                if is_call { "(" } else { "[" }
            }
            "]" => closing_brackets.pop().unwrap_or(token),
            _ => token,
        }
    };
    tokens(code).map(rewrite).collect()
}
