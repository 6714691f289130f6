//! Carries the comments of a deck's file from reading to writing.
//!
//! A comment belongs to the key or the heading that it stands beside, or else to the next one. It is kept with its
//! slide, so it follows when the slide is moved or copied, and comes back when a deletion is undone.

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue};
use toml_parser::{Source, lexer::TokenKind};

/// The comments of one slide, or those of a deck that belong to no slide.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Comments(Vec<Comment>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Comment {
    /// The text, from its `#` to the end of its line.
    text: String,
    place: Place,
}

/// Where a comment stands. A key is a path within the slide or the deck. The empty path is the slide's heading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Place {
    Above(String),
    Beside(String),
    StartOfFile,
    EndOfFile,
}

/// A key or a heading in the text of a deck.
struct Anchor {
    /// The index of the `[[slides]]` table that it lies in, if it lies in one.
    slide: Option<usize>,
    key: String,
    /// The bytes from the start of its first line to the end of its last, without the line break.
    lines: Range<usize>,
}

/// Lists the keys and headings of a valid TOML text, in the order of their lines. On one line, the longest key is first.
fn anchors(text: &str) -> Vec<Anchor> {
    let mut found = Vec::new();
    let Ok(document) = DeTable::parse(text) else { return found };
    let mut pending: Vec<_> =
        document.get_ref().iter().map(|(name, value)| (None, name.get_ref().to_lowercase(), value)).collect();
    while let Some((slide, key, value)) = pending.pop() {
        let inner_key =
            |name: &str| if key.is_empty() { name.to_lowercase() } else { format!("{key}.{}", name.to_lowercase()) };
        let mut span = value.span();
        match value.get_ref() {
            DeValue::Array(items) if items.first().is_some_and(|item| item.get_ref().is_table()) => {
                let is_list_of_slides = slide.is_none() && key == "slides";
                pending.extend(items.iter().enumerate().map(|(index, item)| {
                    if is_list_of_slides {
                        (Some(index), String::new(), item)
                    } else {
                        (slide, inner_key(&index.to_string()), item)
                    }
                }));
                continue;
            }
            DeValue::Table(table) => {
                pending.extend(table.iter().map(|(name, value)| (slide, inner_key(name.get_ref()), value)));
                span.end = span.start;
            }
            _ => {}
        }
        let start = text[..span.start].rfind('\n').map_or(0, |line_break| line_break + 1);
        let end = text[span.end..].find(['\r', '\n']).map_or(text.len(), |length| span.end + length);
        found.push(Anchor { slide, key, lines: start..end });
    }
    found.sort_by_key(|anchor| (anchor.lines.start, std::cmp::Reverse(anchor.key.len())));
    found
}

/// Returns the comments of a deck's text, by the index of their `[[slides]]` table. Those of no slide are under `None`.
pub fn read(text: &str) -> HashMap<Option<usize>, Comments> {
    let mut comments = HashMap::<_, Comments>::new();
    let mut tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment).peekable();
    if tokens.peek().is_none() {
        return comments;
    }
    let anchors = anchors(text);
    let mut later_anchors = anchors.iter().peekable();
    for span in tokens.map(|token| token.span()) {
        while later_anchors.next_if(|anchor| anchor.lines.end < span.start()).is_some() {}
        let (slide, place) = match later_anchors.peek() {
            _ if anchors.first().is_some_and(|first| span.start() < first.lines.start) => (None, Place::StartOfFile),
            Some(next) if next.lines.start <= span.start() => (next.slide, Place::Beside(next.key.clone())),
            Some(next) => (next.slide, Place::Above(next.key.clone())),
            None => (None, Place::EndOfFile),
        };
        let text = text[span.start()..span.end()].trim_end().to_owned();
        comments.entry(slide).or_default().0.push(Comment { text, place });
    }
    comments
}

/// Returns a deck's text with comments put into it. `slides` has those of each `[[slides]]` table in turn.
///
/// A key that has its default is not written. Its comments go above its slide's heading.
pub fn insert<'a>(text: String, of_deck: &'a Comments, slides: impl Iterator<Item = &'a Comments>) -> String {
    let owners = [(None, of_deck)].into_iter().chain(slides.enumerate().map(|(index, slide)| (Some(index), slide)));
    let comments: Vec<_> =
        owners.flat_map(|(slide, owned)| owned.0.iter().map(move |comment| (slide, comment))).collect();
    if comments.is_empty() {
        return text;
    }
    let anchors = anchors(&text);
    let lines: HashMap<_, _> =
        anchors.iter().map(|anchor| ((anchor.slide, anchor.key.as_str()), &anchor.lines)).collect();
    let insertion = |(slide, Comment { text: comment, place }): (Option<usize>, &Comment)| {
        let start_of = |key: &str| lines.get(&(slide, key)).map(|lines| lines.start);
        match place {
            Place::Beside(key) if let Some(lines) = lines.get(&(slide, key.as_str())) => {
                (lines.end, format!(" {comment}"))
            }
            Place::Above(key) | Place::Beside(key) => {
                (start_of(key).or_else(|| start_of("")).unwrap_or_default(), format!("{comment}\n"))
            }
            Place::StartOfFile => (0, format!("{comment}\n")),
            Place::EndOfFile => (text.len(), format!("{comment}\n")),
        }
    };
    let mut insertions: Vec<_> = comments.into_iter().map(insertion).collect();
    insertions.sort_by_key(|(offset, _)| *offset);

    let mut commented = String::new();
    let mut copied = 0;
    for (offset, comment) in insertions {
        commented += &text[copied..offset];
        commented += &comment;
        copied = offset;
    }
    commented + &text[copied..]
}
