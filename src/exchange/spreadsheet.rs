//! CSV that opens right in a spreadsheet, and CSV as spreadsheets save it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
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
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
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

/// The text of a file in whatever encoding it has.
pub fn decode(bytes: &[u8]) -> String {
    guess_encoding(bytes).decode(bytes).0.into_owned()
}

/// The rows that hold anything, each with its line number, trimmed and with [`write`]'s guard undone.
pub fn read(text: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let unguard = |cell: &str| {
        let cell = cell.trim();
        cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell).to_owned()
    };
    let numbered = |row: csv::StringRecord| {
        let position = row.position().cloned().unwrap_or_else(csv::Position::new);
        let blank_lines = text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| **byte == b'\n').count();
        (position.line() + blank_lines as u64, row.iter().map(unguard).collect::<Vec<_>>())
    };
    reader.records().flatten().map(numbered).filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text_and_a_negative_number_stays_a_number() {
        let bytes = write(&[vec![Cell::Text("=1+1".into()), Cell::Number(-2.5), Cell::Text("'@é".into())]]);
        assert_eq!(bytes, "\u{feff}\"'=1+1\",-2.5,\"''@é\"\r\n".as_bytes());
        assert_eq!(read(&decode(&bytes), b','), [(1, vec!["=1+1".to_owned(), "-2.5".into(), "'@é".into()])]);
    }
}
