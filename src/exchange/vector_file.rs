//! Vectors that were made elsewhere: CSV with a path and numbers on each line, or NPZ with paths and a matrix.

use super::names::{Names, excerpt};
use super::npz::{self, Array};
use super::spreadsheet::{self, Row};
use crate::collection::{Id, Records};
use crate::own::{self, Metric};

/// Holds 20,000 vectors of 2,048 single-precision numbers as NPZ, and of 768 as CSV.
pub const LARGEST_BYTES: u64 = 200_000_000;
const SEPARATORS: [u8; 4] = *b",;\t ";
/// The start of a file, from which its separator is told.
const SAMPLE_LINES: usize = 12;
const SAVE_NPZ: &str = "Save it as np.savez(file, paths=np.array(paths, dtype=str), vectors=vectors).";

/// Refuses a file by its size, before it is read.
pub fn check_size(bytes: u64) -> Result<(), String> {
    let limit = LARGEST_BYTES / 1_000_000;
    if bytes > LARGEST_BYTES {
        Err(format!("The file of vectors is too large: the limit is {limit} MB."))
    } else {
        Ok(())
    }
}

/// The index of a file that has one vector for each picture, yet to be linked.
pub fn index(file: Vec<u8>, records: &Records, metric: Metric) -> Result<own::Index, String> {
    if metric == Metric::Own {
        return Err("Only code can have a distance of its own.".into());
    }
    let (mut draft, vectors) = (own::Draft::new(metric, records.count())?, read(&file, records)?);
    drop(file);
    for (id, vector) in vectors {
        records.get(id).map(|record| draft.add(record, &vector, records.count())).transpose()?;
    }
    draft.finish(records.live())
}

/// Each picture that the file names, with its numbers.
fn read(bytes: &[u8], records: &Records) -> Result<Vec<(Id, Vec<f32>)>, String> {
    check_size(bytes.len() as u64)?;
    let names = Names::new(records);
    if bytes.starts_with(b"PK\x03\x04") {
        return from_npz(bytes, &names);
    }
    if bytes.starts_with(b"\x93NUMPY") {
        return Err(format!("An NPY file does not say which picture each vector belongs to. {SAVE_NPZ}"));
    }
    from_csv(&spreadsheet::text_of(bytes).ok_or("This is neither a CSV file nor an NPZ file.")?, &names)
}

/// The one of `found` that has a `usual` name, or else the only one.
fn pick<T>(mut found: Vec<(String, T)>, usual: &[&str]) -> Option<T> {
    let place = usual.iter().find_map(|usual| found.iter().position(|(name, _)| name == usual));
    place.or((found.len() == 1).then_some(0)).map(|place| found.swap_remove(place).1)
}

fn from_npz(bytes: &[u8], names: &Names) -> Result<Vec<(Id, Vec<f32>)>, String> {
    let (mut lists, mut matrices, mut pickled) = (Vec::new(), Vec::new(), None);
    for (name, array) in npz::read(bytes, 2 * LARGEST_BYTES)? {
        match array {
            Array::Texts(texts) => lists.push((name, texts)),
            Array::Matrix(values, rows) => matrices.push((name, (values, rows))),
            Array::Pickled => pickled = Some(name),
            Array::Other => {}
        }
    }
    if lists.is_empty() && matrices.is_empty() && pickled.is_none() {
        return Err(format!("This holds no paths and no vectors. Save a workbook as CSV. From NumPy: {SAVE_NPZ}"));
    }
    let lacks = |wanted: &str| match &pickled {
        Some(name) => format!("The array “{name}” holds Python objects, or lists of uneven lengths. {SAVE_NPZ}"),
        None => format!("It is not clear which array holds the {wanted}. {SAVE_NPZ}"),
    };
    lists.retain(|(name, _)| name != "labels");
    let paths = pick(lists, &["paths", "path", "files", "filenames", "names"]).ok_or_else(|| lacks("paths"))?;
    let (values, rows) =
        pick(matrices, &["vectors", "descriptors", "features", "embeddings"]).ok_or_else(|| lacks("vectors"))?;
    if rows != paths.len() {
        return Err(format!("There are {} paths, but {rows} vectors.", paths.len()));
    }
    let width = values.len() / rows;
    paths
        .iter()
        .enumerate()
        .map(|(row, path)| Ok((names.only(path.trim())?, values[row * width..][..width].to_vec())))
        .collect()
}

/// Where cells are not parted by commas, a comma is the decimal mark.
fn number(cell: &str) -> Option<f32> {
    cell.parse().or_else(|_| cell.replace(',', ".").parse()).ok()
}

fn cells(row: &Row) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
    (0..row.width()).map(|column| row.cell(column))
}

/// The column in which `row` names a picture. A bare number does so only if no text does, as it may be the row's own.
fn path_column(row: &Row, names: &Names) -> Option<usize> {
    let is_path = |cell: &str| number(cell).is_none() && names.find(cell).is_some();
    let is_all_numbers = cells(row).all(|cell| number(cell).is_some());
    cells(row).position(is_path).or((is_all_numbers && names.find(row.cell(0)).is_some()).then_some(0))
}

/// The columns that hold the vectors: those beyond the paths and any labels, or else all before the paths.
fn vector_columns(headings: Option<&Row>, rows: &[&Row], paths: usize) -> std::ops::Range<usize> {
    let heading = |column| headings.map(|row| row.cell(column).to_lowercase());
    let holds_numbers = |column: &usize| {
        let is_label = heading(*column).is_some_and(|text| ["label", "category", "class"].contains(&text.as_str()));
        !is_label && rows.iter().any(|row| number(row.cell(*column)).is_some())
    };
    match (paths + 1..rows[0].width()).find(holds_numbers) {
        Some(start) => start..usize::MAX,
        // pandas writes its row numbers first, under no heading.
        None => usize::from(heading(0).is_some_and(|text| text.is_empty()))..paths,
    }
}

fn from_csv(text: &str, names: &Names) -> Result<Vec<(Id, Vec<f32>)>, String> {
    let sample: String = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES).collect();
    let fit = |separator: &&u8| {
        let rows = spreadsheet::read(&sample, **separator).rows;
        let named = rows.iter().filter(|row| path_column(row, names).is_some()).count();
        (named, rows.iter().flat_map(cells).filter_map(number).count())
    };
    let table = spreadsheet::read(text, *SEPARATORS.iter().rev().max_by_key(fit).unwrap_or(&b','));
    if let Some(line) = table.unclosed_quote {
        return Err(format!("Line {line} opens a quote that is never closed."));
    }
    let rows: Vec<&Row> = table.rows.iter().filter(|row| cells(row).any(|cell| !cell.is_empty())).collect();
    let Some((first, paths)) = (0..).zip(&rows).find_map(|(place, row)| Some((place, path_column(row, names)?))) else {
        let example =
            rows.last().map_or(String::new(), |row| format!(" The last starts with “{}”.", excerpt(row.cell(0))));
        return Err(format!(
            "No line names a picture of this collection. Each needs a path and then numbers.{example}"
        ));
    };
    // Titles and headings come before the first picture. But a line there with a file's name is a path that is wrong.
    let is_file_name = |row: &&Row| row.width() > 1 && row.cell(paths).contains('.') && !row.cell(paths).ends_with('.');
    let has_numbers = |row: &&Row| cells(row).filter_map(number).count() > 0;
    let start = rows[..first].iter().position(|row| is_file_name(row) && has_numbers(row)).unwrap_or(first);
    let columns = vector_columns(rows[..start].last().copied(), &rows[start..], paths);
    let read = |row: &&Row| {
        let (line, path) = (row.line, row.cell(paths));
        let id = names.only(path).map_err(|problem| format!("Line {line}: {problem}"))?;
        let end = cells(row).rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1).min(columns.end);
        let value = |column| {
            let cell = row.cell(column);
            number(cell)
                .ok_or_else(|| format!("Line {line}: “{}” in the vector of “{path}” is not a number.", excerpt(cell)))
        };
        Ok((id, (columns.start..end).map(value).collect::<Result<_, String>>()?))
    };
    rows[start..].iter().map(read).collect()
}
