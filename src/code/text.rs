//! Words, lists and calls in a line of code.

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$')
}

/// Words, and each other character by itself. Together they are the whole text.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length =
            if is_in_word(first) { text.find(|c| !is_in_word(c)).unwrap_or(text.len()) } else { first.len_utf8() };
        let (token, rest) = text.split_at(length);
        text = rest;
        Some(token)
    })
}

/// The places of the characters that no bracket encloses.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |&(_, c)| {
        depth -= i32::from(matches!(c, ')' | ']'));
        let is_outermost = depth <= 0;
        depth += i32::from(matches!(c, '(' | '['));
        is_outermost
    })
}

/// The parts between commas.
pub fn items(list: &str) -> Vec<&str> {
    let ends = outermost(list).filter(|&(_, c)| c == ',').map(|(place, _)| place).chain([list.len()]);
    let mut start = 0;
    ends.map(|end| list[std::mem::replace(&mut start, end + 1)..end].trim()).filter(|item| !item.is_empty()).collect()
}

/// In brackets, if it has operators of its own.
pub fn as_operand(expression: &str) -> String {
    if outermost(expression).any(|(_, c)| c == ' ') { format!("({expression})") } else { expression.into() }
}

/// A word in an expression, with the arguments that follow it.
pub struct Mention<'a> {
    pub word: &'a str,
    /// They have been rewritten already.
    pub arguments: Option<Vec<String>>,
    /// Whether the expression is nothing more.
    pub is_whole: bool,
}

impl Mention<'_> {
    pub fn named(&self, name: &str) -> String {
        self.arguments.as_ref().map_or_else(|| name.into(), |arguments| format!("{name}({})", arguments.join(", ")))
    }
}

/// Replaces each word or call, the inner ones first. A bracket that stays open is no call.
pub fn rewritten(expression: &str, replace: &mut dyn FnMut(Mention) -> String) -> String {
    let mut result = String::new();
    let mut rest = expression;
    while let Some(token) = tokens(rest).next() {
        let is_first = rest.len() == expression.len();
        rest = &rest[token.len()..];
        if !is_word(token) {
            result += token;
            continue;
        }
        let closing = outermost(rest).nth(1).filter(|&(_, c)| rest.starts_with('(') && c == ')');
        let arguments = closing.map(|(end, _)| {
            let list = &rest[1..end];
            rest = &rest[end + 1..];
            items(list).into_iter().map(|argument| rewritten(argument, replace)).collect()
        });
        result += &replace(Mention { word: token, arguments, is_whole: is_first && rest.is_empty() });
    }
    result
}

/// A line's code, and its comment.
pub fn split_comment(line: &str) -> (&str, Option<&str>) {
    line.split_once("//").map_or((line, None), |(code, comment)| (code, Some(comment)))
}
