//! Which files are new pictures.

use lookalike::collection::{Id, Record, Records, content_hash};
use lookalike::library::{Admission, Sighting};
use lookalike::picture::Format;

fn record(id: Id, path: &str, content: &str) -> Record {
    Record { id, ..Record::new(path.into(), content_hash(content.as_bytes()), 1000, Format::Jpeg) }
}

/// Which of `arrivals` are added, when the files `dropped` meet a collection of the picture `known`.
fn added(known: Record, dropped: &[&str], arrivals: Vec<Record>) -> Vec<bool> {
    let mut records = Records::default();
    records.set_segment(0, vec![known]);
    let sighting = Sighting::new(&records, dropped.iter().map(|path| (*path).to_owned()));
    sighting.admit(&records, arrivals).iter().map(|admission| matches!(admission, Admission::New(_))).collect()
}

/// Whether the last of `dropped` is added to a collection that has `Photos/2024/a.jpg`, with the same bytes.
fn is_added(dropped: &[&str], same_time: bool) -> bool {
    let new = Record { modified: if same_time { 0.0 } else { 5.0 }, ..record(1, dropped[dropped.len() - 1], "same") };
    added(record(0, "Photos/2024/a.jpg", "same"), dropped, vec![new])[0]
}

#[test]
fn the_same_file_seen_again_is_passed_over() {
    assert!(!is_added(&["Photos/2024/a.jpg"], false));
    assert!(!is_added(&["2024/a.jpg"], true));
    assert!(!is_added(&["Home/Photos/2024/a.jpg"], true));
    assert!(!is_added(&["a.jpg"], true));
    assert!(!is_added(&["Moved/a.jpg"], true));
}

#[test]
fn another_file_with_the_same_bytes_is_added() {
    assert!(is_added(&["Backup/a.jpg"], false));
    assert!(is_added(&["Photos/2024/a copy.jpg"], true));
    assert!(is_added(&["Photos/2024/a.jpg", "Backup/a.jpg"], true), "both were seen side by side");
    assert!(is_added(&["Photos/2024/a.jpg", "Photos/old/Photos/2024/a.jpg"], true));
}

#[test]
fn the_same_path_with_other_bytes_is_another_picture() {
    let arrivals = vec![record(1, "IMG_0001.jpg", "another"), record(2, "IMG_0001.jpg", "another")];
    assert_eq!(added(record(0, "IMG_0001.jpg", "one camera"), &["IMG_0001.jpg"], arrivals), [true, false]);
}
