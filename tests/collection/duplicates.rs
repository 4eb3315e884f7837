use crate::building::{collection_of, record, seeded};
use lookalike::collection::deletion::{DeletionList, deletion_list};
use lookalike::collection::duplicates::{DuplicateKind, Likenesses, groups};
use lookalike::collection::{Absence, Id, Record, Verdict};
use proptest::prelude::*;

fn list(records: Vec<Record>, copies: &[(Id, Id)], similar: &[(Id, Id)]) -> DeletionList {
    let collection = collection_of(records);
    let found = groups(&collection.records, &Likenesses { copies: copies.to_vec(), similar: similar.to_vec() });
    deletion_list(&collection.records, &found)
}

fn smaller(record: Record) -> Record {
    Record { width: 50, ..record }
}

#[test]
fn the_three_kinds_stay_apart_and_the_largest_is_kept() {
    let records = vec![
        smaller(record(0, "a/small", "x")),
        record(1, "a/big", "y"),
        record(2, "a/big 2", "y"),
        record(3, "a/next", "z"),
    ];
    let collection = collection_of(records);
    let found = groups(&collection.records, &Likenesses { copies: vec![(0, 1)], similar: vec![(0, 1), (0, 3)] });
    let summary: Vec<_> = found.iter().map(|group| (group.kind, group.ids.clone())).collect();
    let expected = [
        (DuplicateKind::Identical, vec![1, 2]),
        (DuplicateKind::Copy, vec![1, 2, 0]),
        (DuplicateKind::Similar, vec![1, 3]),
    ];
    assert_eq!(summary, expected);
    assert_eq!(deletion_list(&collection.records, &found).paths, ["a/big 2", "a/small"]);
}

#[test]
fn a_similar_picture_is_listed_only_when_marked() {
    let marked = Record { verdict: Some(Verdict::Discard), ..record(1, "a/2", "y") };
    assert_eq!(list(vec![record(0, "a/1", "x"), record(1, "a/2", "y")], &[], &[(0, 1)]), DeletionList::default());
    assert_eq!(list(vec![record(0, "a/1", "x"), marked], &[], &[(0, 1)]).paths, ["a/2"]);
}

#[test]
fn a_path_that_may_be_the_kept_file_is_withheld() {
    let later = |path, content| Record { sighting: 2, ..smaller(record(1, path, content)) };
    let cases = [
        later("Photos/2024/a.jpg", "edited in place"),
        later("2024/A.JPG", "edited, then seen through a subfolder"),
        later("Moved/a.jpg", "moved, then edited"),
        Record { modified: 0.0, ..later("Photos/2024/renamed.jpg", "x") },
    ];
    for case in cases {
        let outcome = list(vec![record(0, "Photos/2024/a.jpg", "x"), case], &[(0, 1)], &[]);
        assert_eq!(outcome, DeletionList { paths: vec![], withheld: vec![1] });
    }
    let side_by_side = smaller(record(1, "Photos/small/a.jpg", "y"));
    assert_eq!(
        list(vec![record(0, "Photos/2024/a.jpg", "x"), side_by_side], &[(0, 1)], &[]).paths,
        ["Photos/small/a.jpg"]
    );
}

#[test]
fn a_path_that_an_unrelated_picture_shares_is_withheld() {
    let records =
        vec![record(0, "a/1.jpg", "x"), record(1, "DCIM/IMG_1.jpg", "x"), record(2, "DCIM/IMG_1.jpg", "other camera")];
    assert_eq!(list(records, &[], &[]).withheld, [1]);
}

#[test]
fn nothing_is_listed_in_favour_of_a_file_that_is_gone_or_overwritten() {
    let copy = || smaller(record(1, "a/copy.jpg", "y"));
    let gone = Record { absence: Some(Absence::Missing), ..record(0, "a/1.jpg", "x") };
    let withheld = DeletionList { paths: vec![], withheld: vec![1] };
    assert_eq!(list(vec![gone, copy(), record(2, "a/next.jpg", "z")], &[(0, 1)], &[(0, 2)]), withheld);
    assert_eq!(list(vec![record(0, "a/1.jpg", "x"), copy(), record(2, "a/1.jpg", "cut")], &[(0, 1)], &[]), withheld);
}

#[test]
fn a_file_is_kept_rather_than_a_larger_pasted_picture() {
    let pasted = Record { absence: Some(Absence::Unfiled), ..record(0, "image.png", "x") };
    let outcome = list(vec![pasted, smaller(record(1, "a/1.jpg", "y"))], &[(0, 1)], &[]);
    assert_eq!(outcome, DeletionList { paths: vec![], withheld: vec![0] });
}

#[test]
fn a_shared_first_page_makes_no_copy() {
    let document = Record { has_more_frames: true, ..smaller(record(1, "a/scan.tif", "y")) };
    assert_eq!(list(vec![record(0, "a/cover.tif", "x"), document], &[(0, 1)], &[]), DeletionList::default());
}

#[test]
fn not_a_duplicate_dissolves_a_group() {
    let dismissed = |id, path| Record { dismissals: vec![9], ..record(id, path, path) };
    let collection = collection_of(vec![dismissed(0, "a"), dismissed(1, "b")]);
    assert_eq!(groups(&collection.records, &Likenesses { copies: vec![(0, 1)], similar: vec![(0, 1)] }), []);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn whatever_is_marked_something_like_each_listed_picture_stays(
        pictures in prop::collection::vec((0..5u8, 0..3u8, 0..2u32), 8),
        copies in prop::collection::vec((0..8u32, 0..8u32), 0..4),
        similar in prop::collection::vec((0..8u32, 0..8u32), 0..4),
    ) {
        let records: Vec<Record> = (0..).zip(&pictures).map(|(id, (content, verdict, dismissal))| Record {
            verdict: [None, Some(Verdict::Keep), Some(Verdict::Discard)][usize::from(*verdict)],
            dismissals: (0..*dismissal).collect(),
            ..record(id, &format!("a/{id}"), &content.to_string())
        }).collect();
        let collection = collection_of(records.clone());
        let found = groups(&collection.records, &Likenesses { copies, similar });
        let listed = deletion_list(&collection.records, &found).paths;
        for record in records.iter().filter(|record| listed.contains(&record.path)) {
            prop_assert_ne!(record.verdict, Some(Verdict::Keep));
            let mut related = vec![record.id];
            for group in &found {
                if group.ids.iter().any(|id| related.contains(id)) {
                    related.extend(&group.ids);
                }
            }
            prop_assert!(related.iter().any(|id| !listed.contains(&records[*id as usize].path)));
        }
    }
}
