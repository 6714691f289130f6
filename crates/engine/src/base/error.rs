//! The one error type.

use std::{any::Any, fmt, io, path::Path};

use crate::base::platform::{files, wire::serialize_as};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its `Display` is one line, fit to show to a user.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The wording for the window, if that needs more than a capital letter and a full stop.
    sentence: Option<String>,
}

/// The broad cause of an [`Error`]. `noisefield::ErrorKind` documents each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    System,
    Cancelled,
}

impl Error {
    /// Returns the broad cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into(), sentence: None }
    }

    pub fn too_new(noun: &str, found: impl fmt::Display, known: impl fmt::Display) -> Self {
        Self::invalid(format!(
            "this {noun} is version {found}, from a newer noisefield; this one reads up to version {known}"
        ))
    }

    pub fn system(cause: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::System, message: cause.to_string(), sentence: None }
    }

    pub fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, message: "cancelled".into(), sentence: None }
    }

    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied());
        Self::system(format!("internal error: {}", cause.unwrap_or("no details")))
    }

    /// Gives the error a wording for the window, which names controls and not keys, and says what the user can do.
    pub fn in_plain_words(self, sentence: impl Into<String>) -> Self {
        Self { sentence: Some(sentence.into()), ..self }
    }

    /// Returns the error as the window shows it.
    pub fn sentence(&self) -> String {
        self.sentence_with(str::to_owned)
    }

    /// Returns the error as the window shows it, after `reword` has changed it.
    pub fn sentence_with(&self, reword: impl FnOnce(&str) -> String) -> String {
        match &self.sentence {
            Some(sentence) => reword(sentence),
            None => as_sentence(&reword(&self.message)),
        }
    }

    /// Puts the location of the error, such as a file or a line, in front of the message. The window then shows the
    /// message with its keys, because the user has to find them in that file.
    pub fn at(self, location: impl fmt::Display) -> Self {
        let message = format!("{location}: {}", self.message);
        Self { sentence: Some(message.clone()), message, ..self }
    }

    pub fn in_file(self, path: &Path) -> Self {
        match self.kind {
            ErrorKind::Cancelled => self,
            _ => self.at(files::shown(path)),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[allow(clippy::missing_fields_in_debug, reason = "the wording for the window repeats the message")]
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error").field("kind", &self.kind).field("message", &self.message).finish()
    }
}

impl std::error::Error for Error {}

const KINDS: [ErrorKind; 3] = [ErrorKind::Invalid, ErrorKind::System, ErrorKind::Cancelled];
serialize_as!(
    Error,
    (usize, String, Option<String>),
    |error| (error.kind as usize, error.message.clone(), error.sentence.clone()),
    |(kind, message, sentence)| Error { kind: KINDS[kind], message, sentence }
);

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::system(error)
    }
}

/// Runs `work`, and turns a panic in it into an error.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|payload| Error::from_panic(&*payload))
}

/// Starts a message with a capital letter, unless its first word is a key or a file's name. Ends it with a full stop,
/// unless it ends a sentence already.
pub fn as_sentence(message: &str) -> String {
    let starts_with_path = message.split(' ').next().is_some_and(|word| word.contains('.'));
    let mut letters = message.chars();
    let first = if starts_with_path { None } else { letters.next() };
    let capital: String = first.into_iter().flat_map(char::to_uppercase).collect();
    format!("{capital}{}{}", letters.as_str(), if message.ends_with(['.', '?']) { "" } else { "." })
}

/// Shortens a user's text, so that a message that quotes it stays one short line.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 48;
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let mut short: String = text.chars().take(MAX_CHARS).map(printable).collect();
    if text.chars().nth(MAX_CHARS).is_some() {
        short.push('…');
    }
    short
}
