//! CSV that opens right in a spreadsheet, and CSV as spreadsheets save it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use tsify::Tsify;

/// One cell of a table.
#[derive(Debug, Deserialize, Tsify)]
#[serde(untagged)]
pub enum Cell {
    /// Written as it is, or as text if infinite.
    Number(f64),
    /// Written so that it stays text.
    Text(String),
}

/// Whether a spreadsheet would run `text`, apostrophes aside, so that guarding can be undone exactly.
fn looks_like_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// UTF-8 with the mark that Excel needs. An apostrophe keeps text such as `=1+1` from running.
pub fn write(rows: &[Vec<Cell>]) -> Vec<u8> {
    // Quoting all text keeps a semicolon inside it from starting a new, unguarded cell where that is the separator.
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        let cells = row.iter().map(|cell| match cell {
            Cell::Number(number) if number.is_infinite() => "∞".to_owned(),
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) if looks_like_formula(text) => format!("'{text}"),
            Cell::Text(text) => text.clone(),
        });
        writer.write_record(cells).expect("a vector takes any length");
    }
    writer.into_inner().expect("a vector takes any length")
}

/// The likeliest encoding of `bytes`.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding of `bytes`, where a byte-order mark or valid UTF-8 leaves no doubt.
pub fn evident_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(str::from_utf8(bytes).ok().map(|_| UTF_8))
}

/// A text file in whatever encoding it was saved, with line feeds. `None` if it is not text.
pub fn text_of(bytes: &[u8]) -> Option<String> {
    let (text, ..) = evident_encoding(bytes).unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
    (!text.contains('\0')).then(|| with_line_feeds(&text))
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// What `text` reads as once it has been through a spreadsheet.
pub fn as_read(text: &str) -> String {
    with_line_feeds(text.trim())
}

/// A row that holds something.
#[derive(Debug)]
pub struct Row {
    /// The line on which it starts.
    pub line: u64,
    cells: csv::StringRecord,
}

impl Row {
    /// The number of its cells.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// A cell, trimmed and with [`write`]'s guard undone. Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell).trim()
    }
}

/// A text cut into cells at one separator.
#[derive(Debug)]
pub struct Table {
    /// Its rows.
    pub rows: Vec<Row>,
    /// The first line with a quote that is never closed.
    pub unclosed_quote: Option<u64>,
}

/// The length of the quoted cell that `text` starts with, unless its quote is never closed.
fn quoted_length(text: &str, separator: char) -> Option<usize> {
    let mut end = 1;
    loop {
        end += text[end..].find('"')? + 1;
        if !text[end..].starts_with('"') {
            break;
        }
        end += 1;
    }
    // Across lines, a quote with text right after it is the opening one of some later cell.
    let next = text[end..].chars().find(|next| *next != ' ' || separator == ' ');
    (!text[..end].contains('\n') || next.is_none_or(|next| next == separator || next == '\n')).then_some(end)
}

/// Mends two things that the `csv` crate lets pass: it misses a quote after a space, as in `1.jpg, "red, car"`, and
/// reads on to the end of the file after one that is never closed. Also gives the line of the first such quote.
fn with_sound_quotes(text: &str, separator: char) -> (String, Option<u64>) {
    let (mut sound, mut rest, mut unclosed) = (String::with_capacity(text.len()), text, None);
    while !rest.is_empty() {
        rest = rest.trim_start_matches(|next| next == ' ' && separator != ' ');
        let mut quoted = 0;
        if rest.starts_with('"') {
            quoted = quoted_length(rest, separator).unwrap_or_else(|| {
                unclosed.get_or_insert_with(|| sound.matches('\n').count() as u64 + 1);
                rest = rest.trim_start_matches('"');
                0
            });
        }
        let length = rest[quoted..].find([separator, '\n']).map_or(rest.len(), |end| quoted + end + 1);
        sound.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    (sound, unclosed)
}

/// Cuts `text` into rows and cells.
pub fn read(text: &str, separator: u8) -> Table {
    let (text, unclosed_quote) = with_sound_quotes(&with_line_feeds(text), separator.into());
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let numbered = |cells: csv::StringRecord| {
        let position = cells.position().cloned().unwrap_or_else(csv::Position::new);
        let blank_lines = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
        Row { line: position.line() + blank_lines as u64, cells }
    };
    let rows = reader.records().flatten().filter(|cells| !cells.as_slice().trim().is_empty()).map(numbered).collect();
    Table { rows, unclosed_quote }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text_and_a_negative_number_stays_a_number() {
        let bytes = write(&[vec![Cell::Text("=1+1".into()), Cell::Number(-2.5), Cell::Text("'@é".into())]]);
        assert_eq!(bytes, "\u{feff}\"'=1+1\",-2.5,\"''@é\"\r\n".as_bytes());
        let rows = read(&UTF_8.decode(&bytes).0, b',').rows;
        assert_eq!([0, 1, 2].map(|column| rows[0].cell(column)), ["=1+1", "-2.5", "'@é"]);
    }
}
