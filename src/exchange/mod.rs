//! Files that leave and enter the app besides pictures: spreadsheets, vectors, TREC's files, ZIP archives and backups.

pub mod archive;
pub mod backup;
pub mod framing;
pub mod label_sheet;
pub(crate) mod names;
pub mod naming;
pub mod npz;
pub mod spreadsheet;
pub mod trec;
pub mod vector_file;
