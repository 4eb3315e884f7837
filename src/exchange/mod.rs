//! Files that leave and enter the app besides pictures: spreadsheets, ZIP archives and backups.

pub mod archive;
pub mod backup;
pub mod framing;
pub mod label_sheet;
pub mod naming;
pub mod spreadsheet;
