use crate::building::{collection_of, record};
use lookalike::collection::{Record, Sighting};

/// Whether the last of `dropped` is added to a collection that has `Photos/2024/a.jpg`, with the same bytes.
fn is_added(dropped: &[&str], same_time: bool) -> bool {
    let collection = collection_of(vec![record(0, "Photos/2024/a.jpg", "same")]);
    let new = Record { modified: if same_time { 0.0 } else { 5.0 }, ..record(1, dropped[dropped.len() - 1], "same") };
    let sighting = Sighting::new(&collection.records, dropped.iter().map(|path| (*path).to_owned()));
    sighting.admit(&collection.records, vec![new])[0].is_ok()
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
    let collection = collection_of(vec![record(0, "IMG_0001.jpg", "one camera")]);
    let sighting = Sighting::new(&collection.records, ["IMG_0001.jpg".to_owned()]);
    let arrivals = vec![record(1, "IMG_0001.jpg", "another"), record(2, "IMG_0001.jpg", "another")];
    assert_eq!(
        sighting.admit(&collection.records, arrivals).iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn a_picture_is_missing_once_its_folder_comes_without_it() {
    let is_missing = |dropped: &str| {
        let collection = collection_of(vec![record(0, "Photos/2024/a.jpg", "x")]);
        !Sighting::new(&collection.records, [dropped.to_owned()]).absences(&collection.records).is_empty()
    };
    for dropped in ["Photos/b.jpg", "2024/b.jpg", "Home/Photos/2024/b.jpg"] {
        assert!(is_missing(dropped), "{dropped}");
    }
    for dropped in ["Photos/2024/a.jpg", "2024/a.jpg", "Home/Photos/2024/a.jpg", "Other/2024/b.jpg", "b.jpg"] {
        assert!(!is_missing(dropped), "{dropped}");
    }
}
