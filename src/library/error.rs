//! Why the library did not do something.

use crate::collection::CollectionError;
use crate::exchange::archive::ArchiveError;
use crate::exchange::backup::BackupError;
use crate::picture::PictureError;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What every call into the library returns.
pub type Result<T> = std::result::Result<T, LibraryError>;

/// Why the library did not do something. Its text is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LibraryError {
    /// The user stopped the job.
    #[error("Cancelled.")]
    Cancelled,
    /// The browser has no more room.
    #[error("The browser's storage is full. What was stored before is safe.")]
    Full,
    /// The collection can no longer be used, for this reason.
    #[error("{0}")]
    Closed(String),
    /// A later release wrote the database.
    #[error(
        "This library was stored by a newer version of Lookalike, and is left untouched. Open it with that version."
    )]
    NewerDatabase,
    /// The browser keeps nothing for this page.
    #[error("This browser refuses storage.")]
    NoStorage,
    /// No collection has this name.
    #[error("There is no collection “{0}”")]
    NoSuchCollection(String),
    /// The collection with this name was opened without its passphrase.
    #[error("The collection “{0}” is sealed. Give its passphrase to open it.")]
    PassphraseNeeded(String),
    /// The passphrase does not unwrap the key.
    #[error("That is not the passphrase of this collection.")]
    WrongPassphrase,
    /// A backup was to be restored into the collection with this name.
    #[error("The collection “{0}” already has pictures. Restore under another name.")]
    NotEmpty(String),
    /// A file, or a picture's stored bytes, cannot be read.
    #[error("The file can no longer be read: it was moved, changed or deleted.")]
    Unreadable,
    /// Pictures or settings changed under a job that needs them to stand still.
    #[error("The collection changed meanwhile. Try again.")]
    Changed,
    /// The caller's input is at fault.
    #[error("{0}")]
    Refused(String),
    /// The browser, or a worker, failed in some other way.
    #[error("{0}")]
    Failed(String),
}

/// The `name` of an error in the scripting API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[allow(missing_docs, reason = "`LibraryError::name` shows what each stands for")]
pub enum ErrorName {
    AbortError,
    QuotaExceededError,
    CollectionClosed,
    NewerDatabase,
    NoSuchCollection,
    PassphraseNeeded,
    WrongPassphrase,
    Unreadable,
    Error,
}

impl LibraryError {
    /// The name by which scripts tell it from others.
    pub fn name(&self) -> ErrorName {
        match self {
            Self::Cancelled => ErrorName::AbortError,
            Self::Full => ErrorName::QuotaExceededError,
            Self::Closed(_) => ErrorName::CollectionClosed,
            Self::NewerDatabase => ErrorName::NewerDatabase,
            Self::NoSuchCollection(_) => ErrorName::NoSuchCollection,
            Self::PassphraseNeeded(_) => ErrorName::PassphraseNeeded,
            Self::WrongPassphrase => ErrorName::WrongPassphrase,
            Self::Unreadable => ErrorName::Unreadable,
            Self::NoStorage | Self::NotEmpty(_) | Self::Changed | Self::Refused(_) | Self::Failed(_) => {
                ErrorName::Error
            }
        }
    }

    /// Refuses the caller's input for this `cause`.
    pub fn refused(cause: impl ToString) -> Self {
        Self::Refused(cause.to_string())
    }

    /// Whether the whole job must end, and not only its work on one file.
    pub fn ends_job(&self) -> bool {
        matches!(self, Self::Cancelled | Self::Closed(_))
    }
}

impl From<CollectionError> for LibraryError {
    fn from(error: CollectionError) -> Self {
        if error == CollectionError::NotReady { Self::Changed } else { Self::refused(error) }
    }
}

impl From<PictureError> for LibraryError {
    fn from(error: PictureError) -> Self {
        Self::refused(error)
    }
}

impl From<ArchiveError> for LibraryError {
    fn from(error: ArchiveError) -> Self {
        Self::refused(error)
    }
}

impl From<BackupError> for LibraryError {
    fn from(error: BackupError) -> Self {
        Self::refused(error)
    }
}

impl From<serde_json::Error> for LibraryError {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(format!("The stored library is damaged ({error})"))
    }
}

impl From<postcard::Error> for LibraryError {
    fn from(error: postcard::Error) -> Self {
        Self::Failed(format!("A computed value is damaged ({error})"))
    }
}
