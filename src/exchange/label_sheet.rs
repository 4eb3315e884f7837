//! Labels to and from a spreadsheet. Reading a sheet only works out what it would change.

mod layout;

use super::names::{Evidence, Names};
use super::spreadsheet::{self, Cell, Row, as_read};
use crate::collection::labelling::{LabelChange, check_label};
use crate::collection::{Collection, Id, Record, Records};
use encoding_rs::Encoding;
use layout::{HASH_HEADING, Layout};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::Tsify;
use unicode_normalization::UnicodeNormalization;

/// The export of 100,000 pictures takes about half of this.
const LARGEST_MEGABYTES: u64 = 20;
const MOST_LINES: usize = 300_000;

/// Why a sheet gives no labels.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LabelSheetError {
    /// It is past a limit.
    #[error("The file is too large for a sheet of labels: the limit is {LARGEST_MEGABYTES} MB and {MOST_LINES} lines.")]
    TooLarge,
    /// A workbook, or some other file that is not text.
    #[error("This is not a CSV file. In the spreadsheet, choose Save as, then CSV.")]
    NotText,
    /// The encoding that was asked for.
    #[error("There is no encoding “{0}”. Try utf-8, windows-1252 or macintosh.")]
    UnknownEncoding(String),
    /// Everything after that quote would become one label.
    #[error("Line {0} opens a quote that is never closed. Close it or remove it.")]
    UnclosedQuote(u64),
    /// Nothing in it is a picture's path or name.
    #[error("No row names a picture of this collection. One column must hold paths or file names.")]
    NoPaths,
    /// There is no column besides the paths, or there are several and none is headed as the labels.
    #[error("It is not clear which column holds the labels. Give it the heading \"label\".")]
    NoLabelColumn,
}

/// What only the user can say about a sheet.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct SheetOptions {
    /// Such as `windows-1252` or `macintosh`, in place of a guess.
    pub encoding: Option<String>,
    /// Bare numbers name pictures: `7` is `7.jpg`.
    pub numbers: bool,
    /// A row names a picture with its file name, even where their folders disagree.
    pub ignore_folders: bool,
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
#[serde(rename_all = "camelCase")]
pub struct LabelSheet {
    /// How many pictures it gives a label, those that have it already included.
    pub labelled: usize,
    /// The pictures whose category it changes.
    pub changes: Vec<LabelChange>,
    /// The rows that name no one picture, or cannot be used.
    pub unmatched: Vec<UnmatchedRow>,
    /// The encoding in which it was read.
    pub encoding: String,
    /// Whether that was a guess. If the labels look wrong, pass another as `encoding`.
    pub encoding_guessed: bool,
    /// How many rows match only with the option `numbers`.
    pub bare_numbers: usize,
    /// How many rows match only with the option `ignoreFolders`.
    pub other_folders: usize,
}

/// Refuses a file by its size, before it is read.
pub fn check_size(bytes: u64) -> Result<(), LabelSheetError> {
    if bytes > LARGEST_MEGABYTES * 1_000_000 { Err(LabelSheetError::TooLarge) } else { Ok(()) }
}

/// Every picture's path and category, as CSV. Pictures that share a path also get their hash.
pub fn write(records: &Records) -> Vec<u8> {
    let names = Names::new(records);
    let is_shared = |record: &Record| names.find(&as_read(&record.path)).is_some_and(|(_, ids)| ids.len() > 1);
    let width = if records.live().any(is_shared) { 3 } else { 2 };
    let rows = records.live().map(|record| {
        let hash = if is_shared(record) { record.hash.clone() } else { String::new() };
        [record.path.clone(), records.label(record).unwrap_or_default(), hash]
    });
    let rows = [["path", "label", HASH_HEADING].map(String::from)].into_iter().chain(rows);
    spreadsheet::write(&rows.map(|row| row.into_iter().take(width).map(Cell::Text).collect()).collect::<Vec<_>>())
}

/// Works out what the sheet in `bytes` would change in `collection`.
pub fn read(bytes: &[u8], collection: &Collection, options: &SheetOptions) -> Result<LabelSheet, LabelSheetError> {
    check_size(bytes.len() as u64)?;
    if b"\n\r".iter().any(|end| memchr::memchr_iter(*end, bytes).count() > MOST_LINES) {
        return Err(LabelSheetError::TooLarge);
    }
    let named =
        |name: &String| Encoding::for_label(name.as_bytes()).ok_or(LabelSheetError::UnknownEncoding(name.clone()));
    let known = options.encoding.as_ref().map(named).transpose()?.or_else(|| spreadsheet::evident_encoding(bytes));
    let (text, encoding, _) = known.unwrap_or_else(|| spreadsheet::guess_encoding(bytes)).decode(bytes);
    if text.contains('\0') && Encoding::for_bom(bytes).is_none() {
        return Err(LabelSheetError::NotText);
    }
    let names = Names::new(&collection.records);
    let layout = Layout::of(&text, &names)?;
    let sheet =
        LabelSheet { encoding: encoding.name().into(), encoding_guessed: known.is_none(), ..Default::default() };
    Ok(Reading { collection, options, names: &names, layout: &layout, sheet }.finish())
}

struct Reading<'a> {
    collection: &'a Collection,
    options: &'a SheetOptions,
    names: &'a Names,
    layout: &'a Layout,
    sheet: LabelSheet,
}

impl<'a> Reading<'a> {
    fn refuse(&mut self, row: &Row, reason: String) {
        self.sheet.unmatched.push(UnmatchedRow { line: row.line, path: row.cell(self.layout.paths).into(), reason });
    }

    /// The one picture that `row` names, or why there is none.
    fn picture(&mut self, row: &Row) -> Result<&'a Record, String> {
        let (evidence, ids) = self.names.find(row.cell(self.layout.paths)).ok_or("No picture has this path")?;
        let mut pictures = ids.iter().filter_map(|id| self.collection.records.get(*id));
        self.sheet.bare_numbers += usize::from(evidence == Evidence::Number);
        self.sheet.other_folders += usize::from(evidence == Evidence::OtherFolders);
        let hash = self.layout.hashes.map_or("", |column| row.cell(column));
        let picture = match evidence {
            Evidence::Number if !self.options.numbers => {
                return Err("A bare number, which may not be a file's name".into());
            }
            Evidence::OtherFolders if !self.options.ignore_folders => {
                return Err("No picture of this name is in these folders".into());
            }
            _ if ids.len() == 1 => pictures.next(),
            _ if hash.is_empty() => None,
            _ => pictures.find(|record| record.hash == hash),
        };
        picture.ok_or_else(|| format!("{} pictures have this path or name", ids.len()))
    }

    /// A picture gets a label of its own only where the rule would not give it that category.
    fn label(&mut self, record: &Record, row: &Row) {
        // A Mac may write an accent as a character of its own.
        let label = &row.cell(self.layout.labels).nfc().collect::<String>();
        let says =
            |category: Option<String>| category.is_some_and(|category| as_read(&category).nfc().eq(label.chars()));
        if !says(self.collection.records.label(record)) {
            if let Err(error) = check_label(label) {
                return self.refuse(row, error.to_string());
            }
            let own = (!says(self.collection.settings().labelling.label(&record.path))).then_some(label.as_str());
            self.sheet.changes.extend(self.collection.label_change(record, own));
        }
        self.sheet.labelled += 1;
    }

    fn finish(mut self) -> LabelSheet {
        let Layout { rows, labels, .. } = self.layout;
        let mut claims: BTreeMap<Id, (&Record, Vec<&Row>)> = BTreeMap::new();
        for row in rows.iter().filter(|row| !row.cell(*labels).is_empty()) {
            match self.picture(row) {
                Ok(record) => claims.entry(record.id).or_insert((record, Vec::new())).1.push(row),
                Err(reason) => self.refuse(row, reason),
            }
        }
        for (record, rows) in claims.into_values() {
            if rows.iter().all(|row| row.cell(*labels) == rows[0].cell(*labels)) {
                self.label(record, rows[0]);
            } else {
                rows.iter().for_each(|row| self.refuse(row, "Another row gives this picture another label".into()));
            }
        }
        self.sheet.changes.sort_by_key(|change| self.collection.records.order().position(change.id));
        self.sheet.unmatched.sort_by_key(|row| row.line);
        self.sheet
    }
}
