//! Reading and comparing the paths of pictures.

use unicode_normalization::UnicodeNormalization;

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// One spelling for paths that a file system may take as the same: case, accents' form and separators aside.
pub fn folded(path: &str) -> String {
    path.nfc().collect::<String>().to_lowercase().replace('\\', "/")
}

/// The path itself, then the path without its first folder, and so on down to the file name.
pub fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| rest.split_once('/').map(|(_, ending)| ending))
}

/// Whether one path is an ending of the other, as when a folder is dropped and then a folder inside it.
pub fn overlap(a: &str, b: &str) -> bool {
    a.rsplit('/').zip(b.rsplit('/')).all(|(x, y)| x == y)
}

/// A key that sorts as people do: `obj2` before `obj10`, and letter case aside.
pub fn natural_key(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 4);
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8]);
            key.extend(digits);
        } else {
            key.extend(run.iter().map(|byte| if *byte == b'/' { 0 } else { byte.to_ascii_lowercase() }));
        }
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_and_a_folder_stays_together() {
        let mut paths = ["obj10/a", "obj2 b/a", "Obj2/z", "obj02/b", "obj1/a"];
        paths.sort_by_key(|path| natural_key(path));
        assert_eq!(paths, ["obj1/a", "obj02/b", "Obj2/z", "obj2 b/a", "obj10/a"]);
    }

    #[test]
    fn only_whole_names_overlap() {
        assert!(overlap("Photos/2024/a.jpg", "2024/a.jpg"));
        assert!(!overlap("Photos/2024/a.jpg", "24/a.jpg"));
    }
}
