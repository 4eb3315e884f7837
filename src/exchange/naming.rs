//! Names for the files of an archive, which unpack on any system, inside its folder, and over no other file.

use crate::collection::path::{file_name, folded};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use tsify::Tsify;

/// File systems take 255. The rest is room for a number.
const LONGEST_NAME_BYTES: usize = 244;
const LONGEST_EXTENSION_BYTES: usize = 16;
const WITHOUT_CATEGORY: &str = "No category";

/// The folders of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Folders {
    /// Those that the files were in.
    Original,
    /// One for each category.
    Category,
    /// All files side by side.
    None,
}

impl Folders {
    /// The folders and then the name that a picture should have.
    pub fn place(self, path: &str, category: Option<String>) -> Vec<String> {
        match self {
            Self::Original => path.split('/').map(str::to_owned).collect(),
            Self::Category => vec![category.unwrap_or_else(|| WITHOUT_CATEGORY.into()), file_name(path).into()],
            Self::None => vec![file_name(path).into()],
        }
    }
}

/// A name without its extension, and the extension with its dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|dot| *dot > 0 && name.len() - dot <= LONGEST_EXTENSION_BYTES);
    name.split_at(dot.unwrap_or(name.len()))
}

/// Whether Windows takes the name for a device, as it does `nul.jpg`.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}

/// The name of one file or folder that every system takes as it is.
fn harmless_name(name: &str) -> String {
    let name = name.replace(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter), "_");
    let (stem, extension) = split_extension(&name);
    let mut stem = stem.to_owned();
    while stem.len() + extension.len() > LONGEST_NAME_BYTES {
        stem.pop();
    }
    // Windows drops dots and spaces at the end, which also leaves nothing of "..".
    let name = (stem + extension).trim_end_matches(['.', ' ']).to_owned();
    if name.is_empty() || is_device(&name) { format!("_{name}") } else { name }
}

/// A path whose every part is harmless.
pub(super) fn harmless(path: &str) -> String {
    path.split('/').map(harmless_name).collect::<Vec<_>>().join("/")
}

/// The paths that have been given out, as a file system that ignores letter case sees them.
#[derive(Default)]
struct Taken {
    paths: HashSet<String>,
    /// For each path that was wanted twice, the last number that it got.
    numbers: HashMap<String, u32>,
}

impl Taken {
    fn take(&mut self, path: &str) -> bool {
        self.paths.insert(folded(path))
    }

    /// The first free one of `stem (2)`, `stem (3)` and so on.
    fn numbered(&mut self, stem: &str, extension: &str) -> String {
        let number = self.numbers.entry(folded(&format!("{stem}{extension}"))).or_insert(1);
        loop {
            *number += 1;
            let path = format!("{stem} ({number}){extension}");
            if self.paths.insert(folded(&path)) {
                return path;
            }
        }
    }
}

/// A different path for each of `places`, which are folders and then a name. Only a name that clashes gets a number.
pub fn distinct_paths(places: &[Vec<String>]) -> Vec<String> {
    let mut taken = Taken::default();
    let mut folders: HashMap<&[String], String> = HashMap::from([(&[][..], String::new())]);
    for place in places {
        for depth in 1..place.len() {
            if !folders.contains_key(&place[..depth]) {
                let wanted = format!("{}{}", folders[&place[..depth - 1]], harmless_name(&place[depth - 1]));
                let path = if taken.take(&wanted) { wanted } else { taken.numbered(&wanted, "") };
                folders.insert(&place[..depth], path + "/");
            }
        }
    }
    let wanted = places.iter().filter_map(|place| place.split_last()).map(|(name, parents)| {
        let (folder, name) = (&folders[parents], harmless_name(name));
        (folder, taken.take(&format!("{folder}{name}")), name)
    });
    // Numbers come last, so that a file that is called `a (2).jpg` keeps its name.
    let wanted: Vec<(&String, bool, String)> = wanted.collect();
    let path = |(folder, is_free, name): (&String, bool, String)| {
        let (stem, extension) = split_extension(&name);
        if is_free { format!("{folder}{name}") } else { taken.numbered(&format!("{folder}{stem}"), extension) }
    };
    wanted.into_iter().map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_category(pictures: &[(&str, &str)]) -> Vec<String> {
        let place = |(label, path): &(&str, &str)| Folders::Category.place(path, Some((*label).into()));
        distinct_paths(&pictures.iter().map(place).collect::<Vec<_>>())
    }

    #[test]
    fn no_path_climbs_out_of_its_folder() {
        assert_eq!(harmless("/../C:\\a/b?.jpg"), "_/_/C__a/b_.jpg");
        let labels = ["..", "../../etc", "/", "C:\\x", "NUL", "dots. "].map(|label| (label, "a.jpg"));
        let expected = ["_", ".._.._etc", "_ (2)", "C__x", "_NUL", "dots"].map(|folder| format!("{folder}/a.jpg"));
        assert_eq!(by_category(&labels), expected);
    }

    #[test]
    fn only_names_that_clash_get_a_number() {
        let paths = by_category(&[("c", "x/é.jpg"), ("c", "y/E\u{301}.JPG"), ("c", "é (2).jpg"), ("C", "é.jpg")]);
        assert_eq!(paths, ["c/é.jpg", "c/E\u{301} (3).JPG", "c/é (2).jpg", "C (2)/é.jpg"]);
        assert_eq!(distinct_paths(&["a", "a/b"].map(|path| Folders::Original.place(path, None))), ["a (2)", "a/b"]);
    }

    #[test]
    fn a_long_name_is_cut_before_its_extension() {
        let long = "é".repeat(500);
        let [path] = &by_category(&[(&long, &format!("{long}.jpg"))])[..] else { panic!() };
        assert!(path.ends_with("é.jpg") && path.split('/').all(|name| name.len() <= LONGEST_NAME_BYTES));
    }
}
