//! Splits a line of code into words, lists and calls, and rewrites them.

/// Returns whether a token is a name or a number, and not punctuation or a space.
pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_char)
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$')
}

/// Splits a text into words and single other characters. Joining the tokens gives the text back.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length =
            if is_word_char(first) { text.find(|c| !is_word_char(c)).unwrap_or(text.len()) } else { first.len_utf8() };
        let (token, rest) = text.split_at(length);
        text = rest;
        Some(token)
    })
}

/// Returns the characters that no bracket encloses, with their byte offsets. The outermost brackets are included.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |&(_, c)| {
        depth -= i32::from(matches!(c, ')' | ']'));
        let is_outermost = depth <= 0;
        depth += i32::from(matches!(c, '(' | '['));
        is_outermost
    })
}

/// Splits a list at the commas that no bracket encloses. Trims the items, and drops the empty ones.
pub fn items(list: &str) -> Vec<&str> {
    let commas = outermost(list).filter(|&(_, c)| c == ',').map(|(offset, _)| offset);
    let mut items = Vec::new();
    let mut start = 0;
    for end in commas.chain([list.len()]) {
        let item = list[start..end].trim();
        if !item.is_empty() {
            items.push(item);
        }
        start = end + 1;
    }
    items
}

/// Puts brackets around an expression that has an operator outside its own brackets. Operators are found by the
/// spaces around them.
pub fn as_operand(expression: &str) -> String {
    if outermost(expression).any(|(_, c)| c == ' ') { format!("({expression})") } else { expression.into() }
}

/// A word in an expression, with the arguments that follow it.
pub struct Mention<'a> {
    pub word: &'a str,
    /// The arguments, which are already rewritten, or `None` if the word is not called.
    pub arguments: Option<Vec<String>>,
    /// Whether the word and its arguments make up the entire expression.
    pub is_entire_expression: bool,
}

impl Mention<'_> {
    /// Writes the word or the call again, with `name` in place of the word.
    pub fn with_name(&self, name: &str) -> String {
        self.arguments.as_ref().map_or_else(|| name.into(), |arguments| format!("{name}({})", arguments.join(", ")))
    }
}

/// Replaces each word or call with what `replace` returns, the inner ones first. A word whose bracket is not closed
/// in this expression does not count as a call.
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
        let mut arguments = None;
        if rest.starts_with('(')
            && let Some((end, ')')) = outermost(rest).nth(1)
        {
            let list = &rest[1..end];
            arguments = Some(items(list).into_iter().map(|argument| rewritten(argument, replace)).collect());
            rest = &rest[end + 1..];
        }
        result += &replace(Mention { word: token, arguments, is_entire_expression: is_first && rest.is_empty() });
    }
    result
}

/// Splits a line into its code and the text after `//`, if it has a comment.
pub fn split_comment(line: &str) -> (&str, Option<&str>) {
    line.split_once("//").map_or((line, None), |(code, comment)| (code, Some(comment)))
}
