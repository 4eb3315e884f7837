//! TREC's two text formats: *qrels*, which judge pictures for each query, and *runs*, which rank them.
//!
//! Both part their fields with white space, so a path's own is written as in a URL: `my%20cat.jpg`.

use super::names::{Names, excerpt};
use crate::collection::Id;
use percent_encoding::{percent_decode_str, percent_encode};
use std::collections::BTreeMap;

/// The grade of a picture that counts neither for a query nor against it.
pub const JUNK: i32 = -1;
const FORM: &str = "A line of qrels is the query's path, 0, a picture's path, and a whole number as its grade.";

/// For each query, the grade of each picture that was judged.
pub type Qrels = BTreeMap<Id, BTreeMap<Id, i32>>;

/// `text` as one field.
pub fn field(text: &str) -> String {
    let escaped = |letter: char| match letter.to_string() {
        text if letter == '%' || letter.is_whitespace() || letter.is_control() => {
            percent_encode(text.as_bytes(), percent_encoding::NON_ALPHANUMERIC).to_string()
        }
        text => text,
    };
    text.chars().map(escaped).collect()
}

/// The picture that a field names, escaped or not.
fn picture(field: &str, names: &Names) -> Result<Id, String> {
    let field = field.trim().trim_matches('"');
    names.only(&percent_decode_str(field).decode_utf8_lossy()).or_else(|_| names.only(field))
}

/// The lines that say something, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.trim_matches([',', ';']).is_empty())
}

/// A line's query, picture and grade. It may lack the unused second field, or have been saved from a spreadsheet.
fn judgement(line: &str, names: &Names) -> Result<(Id, Id, i32), String> {
    let cuts: [Vec<&str>; 4] = [
        line.split('\t').collect(),
        line.split_whitespace().collect(),
        line.split(',').collect(),
        line.split(';').collect(),
    ];
    let plain = cuts.iter().filter_map(|fields| match fields[..] {
        [query, _, judged, grade] | [query, judged, grade] => Some((query, judged, grade)),
        _ => None,
    });
    // Where paths have spaces of their own, the second field tells where the first ends.
    let spaced = line.rsplit_once(char::is_whitespace).into_iter().flat_map(|(paths, grade)| {
        let marks = paths.match_indices(" 0 ").chain(paths.match_indices(" Q0 "));
        marks.map(move |(at, mark)| (&paths[..at], &paths[at + mark.len()..], grade))
    });
    let mut first_problem = None;
    for (query, judged, grade) in plain.chain(spaced) {
        let Some(grade) = grade.trim().parse::<f64>().ok().filter(|grade| grade.fract() == 0.0) else { continue };
        match picture(query, names).and_then(|query| Ok((query, picture(judged, names)?, grade as i32))) {
            Ok(found) => return Ok(found),
            Err(problem) => drop(first_problem.get_or_insert(problem)),
        }
    }
    Err(first_problem.unwrap_or_else(|| format!("“{}” cannot be read. {FORM}", excerpt(line))))
}

/// Reads qrels. A line that starts with `#`, and is no judgement, is a comment.
pub(crate) fn read_qrels(text: &str, names: &Names) -> Result<Qrels, String> {
    let mut qrels = Qrels::new();
    for (number, line) in lines(text) {
        let (query, judged, grade) = match judgement(line, names) {
            Err(_) if line.starts_with('#') => continue,
            read => read.map_err(|problem| format!("Line {number} of the ground truth: {problem}"))?,
        };
        if qrels.entry(query).or_default().insert(judged, grade).is_some_and(|earlier| earlier != grade) {
            return Err(format!("Line {number} of the ground truth: An earlier line gives this pair another grade."));
        }
    }
    if qrels.is_empty() { Err(format!("The ground truth is empty. {FORM}")) } else { Ok(qrels) }
}

/// Reads a list of queries, a path on each line.
pub(crate) fn read_list(text: &str, names: &Names) -> Result<Vec<Id>, String> {
    let read = lines(text).map(|(number, line)| (number, line, picture(line, names)));
    read.filter(|(_, line, id)| id.is_ok() || !line.starts_with('#'))
        .map(|(number, _, id)| id.map_err(|problem| format!("Line {number} of the list of queries: {problem}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_no_white_space_and_keeps_its_letters() {
        assert_eq!(field("Zürich/my cat\u{a0}100%.jpg"), "Zürich/my%20cat%C2%A0100%25.jpg");
    }
}
