//! Which pictures a cell names.

use crate::collection::path::{endings, file_name, folded, stem};
use crate::collection::{Id, Records};
use crate::exchange::spreadsheet::as_read;
use std::collections::HashMap;

/// What a cell shares with the pictures that it names, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The file name without its extension, which is a number. So is a row's number.
    Number,
    /// The file name without its extension.
    Stem,
    /// The file name, in folders that disagree.
    OtherFolders,
    /// The path, an ending of it, or a longer path that ends in it.
    Path,
}

/// The pictures by every name that a sheet may have for them.
#[derive(Default)]
pub struct Names {
    exact: HashMap<String, Vec<Id>>,
    whole: HashMap<String, Vec<Id>>,
    endings: HashMap<String, Vec<Id>>,
    stems: HashMap<String, Vec<Id>>,
}

/// As much of a user's `text` as a message can quote.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    text.char_indices().nth(LONGEST).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

impl Names {
    pub fn new(records: &Records) -> Self {
        let mut names = Self::default();
        for record in records.live() {
            let exact = as_read(&record.path);
            let path = folded(&exact);
            names.exact.entry(exact).or_default().push(record.id);
            endings(&path).for_each(|ending| names.endings.entry(ending.to_owned()).or_default().push(record.id));
            names.stems.entry(stem(&path).to_owned()).or_default().push(record.id);
            names.whole.entry(path).or_default().push(record.id);
        }
        names
    }

    /// The one picture that `name` stands for, or a sentence on why there is none.
    pub fn only(&self, name: &str) -> Result<Id, String> {
        match self.find(name) {
            None | Some((Evidence::OtherFolders, _)) => Err(format!("No picture has the path “{}”.", excerpt(name))),
            Some((_, [id])) => Ok(*id),
            Some((_, ids)) => Err(format!("{} pictures have the path or name “{name}”.", ids.len())),
        }
    }

    pub fn find(&self, cell: &str) -> Option<(Evidence, &[Id])> {
        if cell.is_empty() {
            return None;
        }
        if let Some(ids) = self.exact.get(cell) {
            return Some((Evidence::Path, ids));
        }
        let path = folded(cell);
        let path = path.trim_start_matches("./");
        let Some(same_name) = self.endings.get(file_name(path)) else {
            let is_number = path.bytes().all(|byte| byte.is_ascii_digit());
            return Some((if is_number { Evidence::Number } else { Evidence::Stem }, self.stems.get(path)?));
        };
        let longer = || endings(path).find_map(|ending| self.whole.get(ending));
        let agreeing = self.whole.get(path).or_else(|| self.endings.get(path)).or_else(longer);
        Some(agreeing.map_or((Evidence::OtherFolders, same_name), |ids| (Evidence::Path, ids)))
    }
}
