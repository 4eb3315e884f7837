//! A folder that is added again, and one that only looks like it.

use crate::tests::library::files::{Visit, file, folder, picture};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Bytes, World};
use futures::executor::block_on;
use lookalike::collection::Absence::{self, Changed, Missing, Unchecked};
use lookalike::collection::duplicates::{Findings, Suspects, review};
use lookalike::collection::{Edit, Record, Verdict};
use lookalike::library::{ImportOptions, Imported, Picked, Whereabouts};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use std::collections::BTreeMap;

type Files = Vec<Picked<Bytes>>;

/// Files by path and seed.
fn files(seeds: &[(&str, usize)]) -> Files {
    seeds.iter().map(|(path, seed)| file(path, &picture(*seed))).collect()
}

struct Shelf(Visit);

impl Shelf {
    fn of(files: Files) -> Self {
        let shelf = Self(block_on(Visit::new(&World::new())));
        shelf.add(files);
        shelf
    }

    fn add_with(&self, files: Files, options: ImportOptions) -> Imported {
        let result = block_on(self.0.catalogue.add(&Workers::default(), &self.0.library, files, options));
        assert_eq!(result.stopped, None);
        result
    }

    /// The numbers of new, changed, moved, gone and unsure files.
    fn answer(&self, files: Files, unsure: Option<Whereabouts>) -> [usize; 5] {
        let result = self.add_with(files, ImportOptions { unsure, ..ImportOptions::default() });
        [result.changes.new.len(), result.changed, result.moved, result.gone, result.changes.unsure.len()]
    }

    fn add(&self, files: Files) -> [usize; 5] {
        self.answer(files, None)
    }

    fn record(&self, id: u32) -> Record {
        self.0.library.collection().records.get(id).unwrap().clone()
    }

    fn absences(&self) -> Vec<Option<Absence>> {
        self.0.library.collection().records.live().map(|record| record.absence).collect()
    }

    fn listed(&self) -> Vec<String> {
        review(&self.0.library.collection().records, &Suspects::default(), &Findings::default()).list.paths
    }
}

#[test]
fn a_folder_added_again_tells_what_is_new_changed_moved_and_gone_and_tells_it_once() {
    let shelf = Shelf::of(folder("P/a", 0..4));
    block_on(shelf.0.library.edit(&[1, 2], Edit::Label { label: Some("mine".into()) })).unwrap();
    block_on(shelf.0.library.edit(&[2], Edit::Judge { verdict: Some(Verdict::Keep) })).unwrap();
    let now = || files(&[("P/a/0.png", 0), ("P/a/1.png", 11), ("P/b/renamed.png", 2), ("P/new.png", 12)]);
    assert_eq!(shelf.add(now()), [1, 1, 1, 1, 0]);
    assert_eq!([0, 1, 2, 3].map(|id| shelf.record(id).absence), [None, Some(Changed), None, Some(Missing)]);
    let Record { path, label, verdict, .. } = shelf.record(2);
    assert_eq!((&*path, label.as_deref(), verdict), ("P/b/renamed.png", Some("mine"), Some(Verdict::Keep)));
    assert_eq!(shelf.record(4).label.as_deref(), Some("mine"), "the new version takes the label");
    assert_eq!(shelf.add(now()), [0; 5]);
    assert_eq!(shelf.add(files(&[("Elsewhere/found.png", 3)])), [0, 0, 1, 0, 0]);
}

#[test]
fn two_files_that_swap_their_names_have_both_moved() {
    let shelf = Shelf::of(folder("P", 0..3));
    assert_eq!(shelf.add(files(&[("P/0.png", 0), ("P/1.png", 2), ("P/2.png", 1)])), [0, 0, 2, 0, 0]);
}

#[test]
fn a_picture_counts_as_there_only_if_its_very_bytes_were_met() {
    for place in ["Photos/2024", "2024", "Home/Photos/2024"] {
        let absence_with = |bytes: Option<&[u8]>| {
            let shelf = Shelf::of(folder("Photos/2024", 0..3));
            let again = folder(place, 1..3).into_iter().chain(bytes.map(|b| file(&format!("{place}/0.png"), b)));
            shelf.answer(again.collect(), Some(Whereabouts::Moved));
            shelf.record(0).absence
        };
        assert_eq!([absence_with(Some(&picture(0))), absence_with(None)], [None, Some(Missing)], "{place}");
        for other in [picture(1), picture(3), Vec::new(), b"text".to_vec()] {
            assert_eq!(absence_with(Some(&other)), Some(Changed), "{place}");
        }
    }
}

#[test]
fn a_folder_inside_says_nothing_of_the_rest_and_loose_files_nothing_of_each_other() {
    let shelf = Shelf::of([folder("Photos/2024", 0..2), folder("Photos/old/2024", 2..4)].concat());
    assert_eq!(shelf.add(folder("2024", 0..1)), [0, 0, 0, 1, 0]);
    assert_eq!(shelf.add(files(&[("0.png", 0)])), [0; 5]);
    let loose = Shelf::of(files(&[("a.png", 0), ("b.png", 1), ("c.png", 2)]));
    assert_eq!(loose.add(files(&[("a.png", 0), ("b.png", 3)])), [0, 1, 0, 0, 0]);
}

#[test]
fn a_second_card_takes_nothing_from_the_first_even_with_a_file_in_common() {
    let card = |first: usize, count| -> Files {
        (0..count).map(|n| file(&format!("DCIM/{n}.png"), &picture(if n == 0 { 0 } else { first + n }))).collect()
    };
    let shelf = Shelf::of(card(0, 9));
    assert_eq!(shelf.add(card(20, 7)), [6, 0, 0, 0, 0]);
    assert_eq!(shelf.add(card(0, 8)), [0, 0, 0, 1, 0]);
    assert_eq!(shelf.add(card(20, 7)), [0; 5]);
}

#[test]
fn a_second_batch_calls_nothing_gone_but_nothing_is_listed_in_favour_of_what_it_lacks() {
    let (first, second) = (|| files(&[("P/a.png", 0), ("P/a copy.png", 0)]), || folder("P", 1..3));
    let shelf = Shelf::of(first());
    assert_eq!(shelf.add(second()), [2, 0, 0, 0, 0]);
    assert_eq!((shelf.record(0).absence, shelf.listed()), (Some(Unchecked), vec![]));
    assert_eq!(shelf.add(first()), [0; 5]);
    let result = shelf.add_with(folder("P", 1..2), ImportOptions { partial: true, ..ImportOptions::default() });
    assert_eq!((result.gone, shelf.listed().len()), (0, 1));
    assert_eq!(shelf.add([first(), second()].concat()), [0; 5]);
    assert_eq!(shelf.add(first()), [0, 0, 0, 2, 0], "seen together, they are one folder");
}

#[test]
fn a_folder_that_was_moved_or_copied_waits_for_the_answer() {
    for place in ["Photos copy", "Backup/Photos"] {
        let shelf = Shelf::of(folder("Photos", 0..4));
        assert_eq!(shelf.add(folder(place, 0..3)), [0, 0, 0, 0, 3]);
        assert_eq!(shelf.answer(folder(place, 0..3), Some(Whereabouts::Moved)), [0, 0, 3, 1, 0]);
        assert_eq!((shelf.record(0).path, shelf.listed()), (format!("{place}/0.png"), vec![]));
    }
    let shelf = Shelf::of(folder("Photos", 0..4));
    assert_eq!(shelf.answer(folder("Photos copy", 0..3), Some(Whereabouts::Copied)), [3, 0, 0, 0, 0]);
    assert_eq!([shelf.add(folder("Photos", 0..4)), shelf.add(folder("Photos copy", 0..3))], [[0; 5]; 2]);
    assert_eq!((shelf.listed().len(), shelf.absences()), (3, vec![None; 7]));
}

#[test]
fn new_files_beside_the_unsure_ones_settle_nothing_but_those_of_a_folder_inside_raise_no_question() {
    let shelf = Shelf::of(folder("Photos", 0..3));
    assert_eq!(shelf.add(folder("Backup/Photos", 0..4)), [1, 0, 0, 0, 3]);
    assert_eq!(shelf.answer(folder("Backup/Photos", 0..4), Some(Whereabouts::Copied)), [3, 0, 0, 0, 0]);
    let shelf = Shelf::of(folder("Photos/2024", 0..3));
    assert_eq!([shelf.add(folder("2024", 0..4)), shelf.add(folder("Photos/2024", 0..4))], [[1, 0, 0, 0, 0], [0; 5]]);
}

#[test]
fn a_few_files_that_were_moved_out_leave_the_rest_alone() {
    let shelf = Shelf::of(folder("Photos", 0..6));
    assert_eq!(shelf.answer(folder("Best", 0..2), Some(Whereabouts::Moved)), [0, 0, 2, 0, 0]);
}

#[test]
fn another_file_with_the_same_bytes_is_added() {
    let is_added = |dropped: &[&str], modified| {
        let dropped = dropped.iter().map(|path| Picked { modified, ..file(path, &picture(0)) });
        Shelf::of(files(&[("Photos/2024/a.png", 0)])).add(dropped.collect()) == [1, 0, 0, 0, 0]
    };
    assert!(is_added(&["Backup/a.png"], 5.0));
    assert!(is_added(&["Photos/2024/a copy.png"], 0.0));
    assert!(is_added(&["Photos/2024/a.png", "Backup/a.png"], 0.0), "both were seen side by side");
    assert!(is_added(&["Photos/2024/a.png", "Photos/old/Photos/2024/a.png"], 0.0));
    assert!(!is_added(&["Photos/2024/a.png", "2024/a.png"], 0.0));
    assert!(!is_added(&["a.png"], 0.0));
}

#[test]
fn deleting_the_list_loses_nothing_after_any_changes_to_a_folder() {
    let mut listed = 0;
    for seed in 0..150 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let (shelf, mut disk) = (Shelf::of(Vec::new()), BTreeMap::<String, usize>::new());
        for _ in 0..8 {
            for _ in 0..random.random_range(1..5) {
                let path = format!("P/{}/{}.png", random.random_range(0..2), random.random_range(0..4));
                match (random.random_range(0..4), disk.keys().choose(&mut random).cloned()) {
                    (0, Some(old)) => drop(disk.remove(&old)),
                    (1, Some(old)) => drop(disk.remove(&old).map(|content| disk.insert(path, content))),
                    _ => drop(disk.insert(path, random.random_range(0..4))),
                }
            }
            let pictures = disk.iter().map(|(path, content)| file(path, &picture(*content)));
            shelf.answer(pictures.chain([file("P/.DS_Store", b"x")]).collect(), Some(Whereabouts::Moved));
            let list = shelf.listed();
            for path in &list {
                let is_kept = disk.iter().any(|(other, content)| *content == disk[path] && !list.contains(other));
                assert!(is_kept, "seed {seed}: {path} would be lost");
            }
            listed += list.len();
        }
    }
    assert!(listed > 200, "an empty list would keep the rule too: {listed}");
}
