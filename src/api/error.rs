//! The one error type.

use std::{fmt, io};

use noisefield_engine::base::error as engine;

/// What went wrong. Its `Display` is one line, fit to show to a user.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(super) engine::Error);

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
    /// Returns the broad cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match self.0.kind() {
            engine::ErrorKind::Invalid => ErrorKind::Invalid,
            engine::ErrorKind::System => ErrorKind::System,
            engine::ErrorKind::Cancelled => ErrorKind::Cancelled,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}
