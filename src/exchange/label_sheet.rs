//! Labels from a spreadsheet.
//!
//! The sheet explains itself: the separator and the column of paths are those that name the most pictures. So a
//! title, other columns or their order do not matter.

use super::spreadsheet;
use crate::collection::path::{endings, file_name, folded, stem};
use crate::collection::{Id, Records};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use tsify::Tsify;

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

/// Why a sheet gives no labels.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LabelSheetError {
    /// A workbook, or some other file that is not text.
    #[error("This is not a CSV file. In the spreadsheet, choose Save as, then CSV.")]
    NotText,
    /// Nothing in it is a picture's path or name.
    #[error("No row names a picture of this collection. One column must hold paths or file names.")]
    NoPaths,
    /// There is no column besides the paths, or there are several and none is headed as the labels.
    #[error("It is not clear which column holds the labels. Give it the heading \"label\".")]
    NoLabelColumn,
}

/// A row that was not used.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct UnmatchedRow {
    /// Its line in the file.
    pub line: u64,
    /// What it has in the column of paths.
    pub path: String,
    /// Why it was not used.
    pub reason: String,
}

/// What a sheet says.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
pub struct LabelSheet {
    /// Pictures with their labels. An empty one means no category.
    pub labels: Vec<(Id, String)>,
    /// The other rows.
    pub unmatched: Vec<UnmatchedRow>,
}

/// The pictures by every name that a sheet may have for them.
#[derive(Default)]
struct Names<'a> {
    exact: HashMap<&'a str, Vec<Id>>,
    whole: HashMap<String, Vec<Id>>,
    partial: HashMap<String, Vec<Id>>,
    stems: HashMap<String, Vec<Id>>,
    /// For a sheet made where the folders had other names.
    ignores_folders: bool,
}

impl<'a> Names<'a> {
    fn new(records: &'a Records) -> Self {
        let mut names = Self::default();
        for record in records.live() {
            let path = folded(&record.path);
            names.exact.entry(&record.path).or_default().push(record.id);
            endings(&path).for_each(|ending| names.partial.entry(ending.to_owned()).or_default().push(record.id));
            names.stems.entry(stem(&path).to_owned()).or_default().push(record.id);
            names.whole.entry(path).or_default().push(record.id);
        }
        names
    }

    /// By the path, by an ending of it, or by a longer path that ends in it.
    fn by_path(&self, cell: &str) -> Option<&Vec<Id>> {
        self.exact.get(cell).or_else(|| {
            let path = folded(cell);
            let path = if self.ignores_folders { file_name(&path) } else { path.trim_start_matches("./") };
            let longer = || endings(path).find_map(|ending| self.whole.get(ending));
            self.whole.get(path).or_else(|| self.partial.get(path)).or_else(longer)
        })
    }

    fn find(&self, cell: &str) -> &[Id] {
        self.by_path(cell).or_else(|| self.stems.get(&folded(cell))).map_or(&[], Vec::as_slice)
    }
}

type Row = (u64, Vec<String>);

fn cell(row: &Row, column: usize) -> &str {
    row.1.get(column).map_or("", String::as_str)
}

/// How surely `cell` is one of `headings`, from 1 up; 0 if it is none.
fn sureness(headings: &[&str], cell: &str) -> usize {
    let word = cell.to_lowercase().replace([' ', '_', '-'], "");
    headings.iter().position(|heading| *heading == word).map_or(0, |place| headings.len() - place)
}

/// The column that names the pictures, with how well it does. Row numbers and labels may look like bare names.
fn path_column(rows: &[Row], names: &Names) -> Option<(usize, [usize; 3])> {
    let mut columns: BTreeMap<usize, (usize, usize, HashSet<&str>)> = BTreeMap::new();
    for (column, cell) in rows.iter().flat_map(|(_, cells)| cells.iter().enumerate()) {
        let (paths, heading, different) = columns.entry(column).or_default();
        if !names.find(cell).is_empty() {
            *paths += usize::from(names.by_path(cell).is_some());
            different.insert(cell);
        } else if different.is_empty() {
            *heading = sureness(&PATH_HEADINGS, cell).max(*heading);
        }
    }
    let naming = columns.into_iter().rev().filter(|(_, (.., different))| !different.is_empty());
    let merits = naming.map(|(column, (paths, heading, different))| (column, [paths, heading, different.len()]));
    merits.max_by_key(|(_, merit)| *merit)
}

/// The rows under the separator that names the pictures best, and the column that does.
fn best_reading(text: &str, names: &Names) -> Option<(Vec<Row>, usize)> {
    let readings = b" |\t;,".iter().filter_map(|separator| {
        let rows = spreadsheet::read(text, *separator);
        path_column(&rows, names).map(|(column, merit)| (rows, column, merit))
    });
    readings.max_by_key(|(_, _, merit)| *merit).map(|(rows, column, _)| (rows, column))
}

/// Reads the labels in `bytes` for the pictures of `records`.
pub fn read(bytes: &[u8], records: &Records) -> Result<LabelSheet, LabelSheetError> {
    let text = spreadsheet::decode(bytes);
    if text.contains('\0') {
        return Err(LabelSheetError::NotText);
    }
    let mut names = Names::new(records);
    let reading = best_reading(&text, &names).or_else(|| {
        names.ignores_folders = true;
        best_reading(&text, &names)
    });
    let (rows, paths) = reading.ok_or(LabelSheetError::NoPaths)?;
    let first_match = rows.iter().position(|row| !names.find(cell(row, paths)).is_empty()).unwrap_or(0);
    let heads_labels = |row: &Row| {
        let others = (0..row.1.len()).rev().filter(|at| *at != paths);
        let headed =
            others.map(|at| (at, sureness(&LABEL_HEADINGS, cell(row, at)))).filter(|(_, sureness)| *sureness > 0);
        headed.max_by_key(|(_, sureness)| *sureness).map(|(at, _)| at)
    };
    let is_header = |row: &Row| heads_labels(row).is_some() || sureness(&PATH_HEADINGS, cell(row, paths)) > 0;
    let header = rows[..first_match].iter().rposition(is_header);
    let body = &rows[header.map_or(0, |header| header + 1)..];
    let labels = header.and_then(|header| heads_labels(&rows[header])).or_else(|| {
        let matched = || body.iter().filter(|row| !names.find(cell(row, paths)).is_empty());
        let width = matched().map(|row| row.1.len()).max()?;
        let mut filled = (0..width).filter(|at| *at != paths && matched().any(|row| !cell(row, *at).is_empty()));
        filled.next().filter(|_| filled.next().is_none())
    });
    Ok(match_rows(body, paths, labels.ok_or(LabelSheetError::NoLabelColumn)?, &names))
}

fn match_rows(rows: &[Row], paths: usize, labels: usize, names: &Names) -> LabelSheet {
    let mut sheet = LabelSheet::default();
    let mut refuse = |row: &Row, reason: String| {
        sheet.unmatched.push(UnmatchedRow { line: row.0, path: cell(row, paths).to_owned(), reason });
    };
    let mut claims: BTreeMap<Id, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        match names.find(cell(row, paths)) {
            [] => refuse(row, "No picture has this path".into()),
            [id] => claims.entry(*id).or_default().push(row),
            several => refuse(row, format!("{} pictures have this path or name", several.len())),
        }
    }
    let mut accepted = Vec::new();
    for (id, rows) in claims {
        if rows.iter().all(|row| cell(row, labels) == cell(rows[0], labels)) {
            accepted.push((id, cell(rows[0], labels).to_owned()));
        } else {
            rows.iter().for_each(|row| refuse(row, "Another row gives this picture another label".into()));
        }
    }
    sheet.labels = accepted;
    sheet.unmatched.sort_by_key(|row| row.line);
    sheet
}
