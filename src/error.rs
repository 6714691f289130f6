//! The library's one error type.

use std::{any::Any, fmt, io, path::Path};

use crate::wire::crosses_as;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its `Display` is one line, fit to show to a user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A key, a value, the contents of a file or a combination of them is not allowed.
    Invalid,
    /// The system could not read, write or run something.
    System,
    /// The caller stopped the work.
    Cancelled,
}

impl Error {
    /// The broad cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into() }
    }

    pub(crate) fn too_new(noun: &str, found: impl fmt::Display, known: impl fmt::Display) -> Self {
        Self::invalid(format!(
            "this {noun} is version {found}, from a newer noisefield; this one reads up to version {known}"
        ))
    }

    pub(crate) fn system(cause: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::System, message: cause.to_string() }
    }

    pub(crate) fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, message: "cancelled".into() }
    }

    pub(crate) fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied());
        Self::system(format!("internal error: {}", cause.unwrap_or("no details")))
    }

    /// Says where it happened, in front of the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self.kind {
            ErrorKind::Cancelled => self,
            _ => self.at(path.display()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

const KINDS: [ErrorKind; 3] = [ErrorKind::Invalid, ErrorKind::System, ErrorKind::Cancelled];
crosses_as!(Error, (usize, String), |error| (error.kind as usize, error.message.clone()), |(kind, message)| Error {
    kind: KINDS[kind],
    message
});

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::system(error)
    }
}

/// Runs `work`, and turns a panic in it into an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|payload| Error::from_panic(&*payload))
}

/// Shortens a user's text, so that a message that quotes it stays one short line.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST: usize = 48;
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let mut short: String = text.chars().take(MOST).map(printable).collect();
    if text.chars().nth(MOST).is_some() {
        short.push('…');
    }
    short
}
