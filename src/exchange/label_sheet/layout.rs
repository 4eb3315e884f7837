//! Where a sheet keeps its paths and its labels.
//!
//! The sheet explains itself: the separator and the column of paths are those that name the most pictures. So a
//! title, other columns or their order do not matter.

use super::LabelSheetError;
use crate::exchange::names::{Evidence, Names};
use crate::exchange::spreadsheet::{self, Row, Table};
use std::collections::HashSet;

/// The paths are looked for in this many columns.
const MOST_COLUMNS: usize = 50;
/// Their heading is looked for in this many rows.
const MOST_TITLE_ROWS: usize = 100;
pub const HASH_HEADING: &str = "hash";

// In both lists, the surer headings come first.
const LABEL_HEADINGS: [&str; 8] = ["label", "labels", "category", "categories", "class", "classes", "tag", "group"];
const PATH_HEADINGS: [&str; 14] = [
    "path",
    "filepath",
    "file",
    "filename",
    "image",
    "imagename",
    "imageid",
    "img",
    "picture",
    "photo",
    "name",
    "photoid",
    "fileid",
    "id",
];

/// The rows below the header, and what their columns hold.
pub struct Layout {
    pub rows: Vec<Row>,
    pub paths: usize,
    pub labels: usize,
    /// Tells apart pictures that share a path.
    pub hashes: Option<usize>,
}

/// How surely `cell` is one of `headings`, from 1 up; 0 if it is none.
fn sureness(headings: &[&str], cell: &str) -> usize {
    let word = cell.to_lowercase().replace([' ', '_', '-'], "");
    headings.iter().position(|heading| *heading == word).map_or(0, |place| headings.len() - place)
}

/// How well a column names the pictures, if at all. Whole names count first, as labels may look like bare ones.
fn merit(rows: &[Row], column: usize, names: &Names) -> Option<[usize; 3]> {
    let (mut paths, mut heading, mut different) = (0, 0, HashSet::new());
    for (place, cell) in rows.iter().map(|row| row.cell(column)).enumerate() {
        if different.is_empty() && place < MOST_TITLE_ROWS {
            heading = sureness(&PATH_HEADINGS, cell).max(heading);
        }
        if let Some((evidence, _)) = names.find(cell) {
            let may_be_heading = place == 0 && sureness(&LABEL_HEADINGS, cell) > 0;
            paths += usize::from(matches!(evidence, Evidence::Path | Evidence::OtherFolders) && !may_be_heading);
            different.insert(cell);
        }
    }
    (!different.is_empty()).then_some([paths, heading, different.len()])
}

/// The table under the separator that names the pictures best, and the column that does. A tie goes to the commoner
/// separator and the earlier column.
fn best_reading(text: &str, names: &Names) -> Option<(Table, usize)> {
    let separators = b" |\t;,".iter().filter(|separator| **separator == b',' || text.as_bytes().contains(separator));
    let readings = separators.filter_map(|separator| {
        let table = spreadsheet::read(text, *separator);
        let columns = (0..table.rows.iter().map(Row::width).max()?.min(MOST_COLUMNS)).rev();
        let merits = columns.filter_map(|column| Some((column, merit(&table.rows, column, names)?)));
        let (column, merit) = merits.max_by_key(|(_, merit)| *merit)?;
        Some((table, column, merit))
    });
    readings.max_by_key(|(_, _, merit)| *merit).map(|(table, column, _)| (table, column))
}

/// The column besides `paths` that `row` heads as the labels.
fn headed_labels(row: &Row, paths: usize) -> Option<usize> {
    let others = (0..row.width()).rev().filter(|column| *column != paths);
    let headed = others.map(|column| (column, sureness(&LABEL_HEADINGS, row.cell(column))));
    headed.filter(|(_, sureness)| *sureness > 0).max_by_key(|(_, sureness)| *sureness).map(|(column, _)| column)
}

/// The only column besides `paths` that holds anything.
fn only_other_column(rows: &[&Row], paths: usize) -> Option<usize> {
    let cells = rows.iter().flat_map(|row| (0..row.width()).filter(|column| !row.cell(*column).is_empty()));
    let mut filled = cells.filter(|column| *column != paths);
    let first = filled.next()?;
    filled.all(|column| column == first).then_some(first)
}

impl Layout {
    pub fn of(text: &str, names: &Names) -> Result<Self, LabelSheetError> {
        let (Table { mut rows, unclosed_quote }, paths) = best_reading(text, names).ok_or(LabelSheetError::NoPaths)?;
        if let Some(line) = unclosed_quote {
            return Err(LabelSheetError::UnclosedQuote(line));
        }
        let heads_paths = |row: &Row| sureness(&PATH_HEADINGS, row.cell(paths)) > 0;
        let heads_labels = |row: &Row| headed_labels(row, paths).is_some();
        let is_data = |row: &Row| names.find(row.cell(paths)).is_some();
        let first_match = rows.iter().position(is_data).unwrap_or(0);
        // The header `path,label` is no row about a picture called path.jpg.
        let header = rows[..=first_match].iter().position(|row| heads_paths(row) && heads_labels(row));
        let header =
            header.or_else(|| rows[..first_match].iter().rposition(|row| heads_paths(row) || heads_labels(row)));
        let header = header.and_then(|header| rows.drain(..=header).next_back());
        let labels = header.as_ref().and_then(|header| headed_labels(header, paths));
        let labels =
            labels.or_else(|| only_other_column(&rows.iter().filter(|row| is_data(row)).collect::<Vec<_>>(), paths));
        let hashes = header.and_then(|header| (0..header.width()).find(|column| header.cell(*column) == HASH_HEADING));
        Ok(Self { rows, paths, labels: labels.ok_or(LabelSheetError::NoLabelColumn)?, hashes })
    }
}
