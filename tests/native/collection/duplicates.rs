use crate::tests::collection::building::{collection_of, record, seeded};
use lookalike::collection::duplicates::{
    Check, DeletionList, DuplicateKind, Findings, Review, Standing, Suspects, dismissals, pending, review,
};
use lookalike::collection::{Absence, Edit, Id, Record, Records, Verdict, content_hash};
use lookalike::copies::{Alignment, Candidate, Difference, Reduction, Relation, Symmetry};
use proptest::prelude::*;
use proptest::sample::Index;

const SMALLER: Relation = Relation::SecondIsReduction(Reduction::Smaller);
const TONED: Relation = Relation::Versions(Difference::Tone);

fn suspects(pairs: impl IntoIterator<Item = (Id, Id)>, similar: &[(Id, Id)]) -> Suspects {
    let alignment = Alignment { symmetry: Symmetry::default(), edges: [0.0, 0.0, 1.0, 1.0] };
    let candidates = pairs.into_iter().map(|(first, second)| Candidate { first, second, alignment }).collect();
    Suspects { candidates, similar: similar.to_vec(), ..Suspects::default() }
}

/// Makes the pending checks, in which all working copies agree, and gives their number.
fn settle(
    records: &Records,
    suspects: &Suspects,
    findings: &mut Findings,
    compare: impl Fn(&Record, &Record) -> Relation,
) -> usize {
    let checks = pending(records, suspects, findings);
    for check @ &Check { first, second, alignment, .. } in &checks {
        let on_originals = || compare(records.get(first).unwrap(), records.get(second).unwrap());
        let relation = alignment.map_or_else(on_originals, |_| Relation::Versions(Difference::Unchecked));
        findings.note(records, check, Some(relation));
    }
    if checks.is_empty() { 0 } else { checks.len() + settle(records, suspects, findings, compare) }
}

/// The review where the `known` pairs are the candidates, and nothing can be said of any other pair.
fn reviewed(records: Vec<Record>, known: &[(Id, Id, Relation)], similar: &[(Id, Id)]) -> Review {
    let records = collection_of(records).records;
    let (suspects, mut findings) = (suspects(known.iter().map(|&(a, b, _)| (a, b)), similar), Findings::default());
    settle(&records, &suspects, &mut findings, |first, second| {
        let mut both_ways = known.iter().flat_map(|&(a, b, relation)| [(a, b, relation), (b, a, relation.reversed())]);
        let is = |id, record: &Record| records.get(id).unwrap().hash == record.hash;
        let found = both_ways.find(|&(a, b, _)| is(a, first) && is(b, second));
        found.map_or(Relation::Versions(Difference::Unclear), |(.., relation)| relation)
    });
    review(&records, &suspects, &findings)
}

fn list(records: Vec<Record>, known: &[(Id, Id, Relation)], similar: &[(Id, Id)]) -> DeletionList {
    reviewed(records, known, similar).list
}

/// Different files `a/0`, `a/1` and so on.
fn files(count: Id) -> Vec<Record> {
    (0..count).map(|id| record(id, &format!("a/{id}"), &id.to_string())).collect()
}

#[test]
fn the_three_kinds_stay_apart_and_the_source_is_kept_though_it_is_smaller() {
    let enlarged = Record { width: 500, size: 9000, ..record(0, "a/enlarged", "x") };
    let records = vec![enlarged, record(1, "a/source", "y"), record(2, "a/source 2", "y"), record(3, "a/next", "z")];
    let how = Reduction::Enlarged;
    let Review { groups, list } = reviewed(records, &[(0, 1, Relation::FirstIsReduction(how))], &[(0, 1), (0, 3)]);
    let summary: Vec<_> = groups.iter().map(|group| (group.kind, group.ids.clone())).collect();
    let expected = [
        (DuplicateKind::Identical, vec![1, 2]),
        (DuplicateKind::Copy, vec![1, 2, 0]),
        (DuplicateKind::Similar, vec![1, 3]),
    ];
    assert_eq!(summary, expected);
    assert_eq!(list.paths, ["a/enlarged", "a/source 2"]);
    let standings: Vec<Standing> = groups[1].members.iter().filter_map(|member| member.standing).collect();
    assert_eq!(
        standings,
        [Standing::Source { of: 0, how }, Standing::Twin { of: 1 }, Standing::Reduction { of: 1, how }]
    );
}

#[test]
fn an_edit_or_a_similar_picture_is_listed_only_when_marked() {
    for (known, similar) in [(&[(0, 1, TONED)][..], &[][..]), (&[], &[(0, 1)])] {
        let mut records = files(2);
        let Review { groups, list: unreviewed } = reviewed(records.clone(), known, similar);
        assert_eq!((groups.len(), unreviewed), (1, DeletionList::default()));
        records[1].verdict = Some(Verdict::Discard);
        assert_eq!(list(records, known, similar).paths, ["a/1"]);
    }
}

#[test]
fn frames_from_a_tripod_are_one_similar_group_with_the_sharpest_first() {
    let groups_with = |sharpness: [f32; 3]| {
        let (records, mut findings) = (collection_of(files(3)).records, Findings::default());
        let suspects = Suspects { sharpness: (0..).zip(sharpness).collect(), ..suspects([(0, 1), (1, 2)], &[]) };
        settle(&records, &suspects, &mut findings, |_, _| TONED);
        review(&records, &suspects, &findings)
            .groups
            .into_iter()
            .map(|group| (group.kind, group.ids))
            .collect::<Vec<_>>()
    };
    assert_eq!(groups_with([1.0, 1.1, 2.0]), [(DuplicateKind::Similar, vec![2, 1, 0])]);
    assert_eq!(groups_with([1.0, 1.1, 1.2]), [(DuplicateKind::Copy, vec![0, 1, 2])]);
}

#[test]
fn nothing_goes_in_favour_of_a_file_that_goes() {
    let chain: Vec<_> = (0..9).map(|id| (id, id + 1, SMALLER)).collect();
    assert_eq!(list(files(10), &chain, &[]).paths, ["a/1", "a/3", "a/5", "a/7", "a/9"]);
    let mut records = files(2);
    records[0].verdict = Some(Verdict::Discard);
    assert_eq!(list(records, &[(0, 1, SMALLER)], &[]).paths, ["a/0"]);
}

#[test]
fn a_copy_of_two_different_screenshots_does_not_join_them() {
    let Review { groups, .. } =
        reviewed(files(3), &[(0, 1, Relation::Different), (0, 2, SMALLER), (1, 2, SMALLER)], &[]);
    assert!(matches!(&groups[..], [group] if group.ids.len() == 2));
}

#[test]
fn without_its_original_a_large_picture_is_grouped_but_not_listed() {
    let sized = |width| files(2).into_iter().map(|record| Record { width, has_original: false, ..record }).collect();
    let Review { groups, list: unchecked } = reviewed(sized(3000), &[(0, 1, SMALLER)], &[]);
    assert_eq!((groups.len(), unchecked), (1, DeletionList::default()));
    assert_eq!(list(sized(300), &[(0, 1, SMALLER)], &[]).paths, ["a/1"]);
}

#[test]
fn a_new_picture_needs_only_its_own_checks_and_a_failed_check_is_tried_again() {
    let reloaded = |findings: &Findings| serde_json::from_str(&serde_json::to_string(findings).unwrap()).unwrap();
    let mut findings = Findings::default();
    let before = collection_of(files(2)).records;
    assert_eq!(settle(&before, &suspects([(0, 1)], &[]), &mut findings, |_, _| TONED), 2);
    let (after, more) = (collection_of(files(4)).records, suspects([(0, 1), (2, 3)], &[]));
    findings = reloaded(&findings);
    let checks = pending(&after, &more, &findings);
    assert!(matches!(checks[..], [Check { first: 2, second: 3, .. }]));
    findings.note(&after, &checks[0], None);
    assert_eq!(pending(&after, &more, &findings), []);
    assert_eq!(pending(&after, &more, &reloaded(&findings)), checks);
}

#[test]
fn a_path_that_may_be_the_kept_file_is_withheld() {
    let later = |path, content| Record { sighting: 2, ..record(1, path, content) };
    let cases = [
        later("Photos/2024/a.jpg", "edited in place"),
        later("2024/A.JPG", "edited, then seen through a subfolder"),
        later("Moved/a.jpg", "moved, then edited"),
        Record { modified: 0.0, ..later("Photos/2024/renamed.jpg", "x") },
    ];
    for case in cases {
        let outcome = list(vec![record(0, "Photos/2024/a.jpg", "x"), case], &[(0, 1, SMALLER)], &[]);
        assert_eq!(outcome, DeletionList { paths: vec![], withheld: vec![1] });
    }
    let side_by_side = vec![record(0, "Photos/2024/a.jpg", "x"), record(1, "Photos/small/a.jpg", "y")];
    assert_eq!(list(side_by_side, &[(0, 1, SMALLER)], &[]).paths, ["Photos/small/a.jpg"]);
}

#[test]
fn a_path_that_an_unrelated_picture_shares_is_withheld() {
    let records =
        vec![record(0, "a/1.jpg", "x"), record(1, "DCIM/IMG_1.jpg", "x"), record(2, "DCIM/IMG_1.jpg", "other camera")];
    assert_eq!(list(records, &[], &[]).withheld, [1]);
}

#[test]
fn nothing_is_listed_in_favour_of_a_file_that_is_gone_or_overwritten() {
    let withheld = DeletionList { paths: vec![], withheld: vec![1] };
    let with_source = |absence| {
        let mut records = files(3);
        records[0].absence = Some(absence);
        reviewed(records, &[(0, 1, SMALLER), (1, 2, TONED)], &[])
    };
    assert_eq!(with_source(Absence::Unchecked).list, withheld);
    for absence in [Absence::Missing, Absence::Changed] {
        let Review { groups, list } = with_source(absence);
        assert_eq!((&groups[0].ids, list), (&vec![1, 2], DeletionList::default()));
    }
    let overwritten = vec![record(0, "a/1.jpg", "x"), record(1, "a/copy.jpg", "y"), record(2, "a/1.jpg", "cut")];
    assert_eq!(list(overwritten, &[(0, 1, SMALLER)], &[]), withheld);
}

#[test]
fn no_file_goes_in_favour_of_a_pasted_picture() {
    let pasted = |content| Record { absence: Some(Absence::Unfiled), ..record(0, "image.png", content) };
    assert_eq!(list(vec![pasted("x"), record(1, "a/1.jpg", "y")], &[(0, 1, SMALLER)], &[]), DeletionList::default());
    assert_eq!(
        list(vec![pasted("y"), record(1, "a/1.jpg", "y")], &[], &[]),
        DeletionList { paths: vec![], withheld: vec![0] }
    );
}

#[test]
fn a_shared_first_page_makes_no_copy() {
    let mut records = files(2);
    records[1].has_more_frames = true;
    assert_eq!(reviewed(records, &[(0, 1, SMALLER)], &[]).groups, []);
}

#[test]
fn not_duplicates_holds_when_a_third_copy_comes() {
    let mut records = files(3);
    records[..2].iter_mut().for_each(|record| record.dismissals.push(9));
    assert_eq!(reviewed(records[..2].to_vec(), &[(0, 1, SMALLER)], &[(0, 1)]).groups, []);
    let Review { groups, list } =
        reviewed(records.clone(), &[(0, 1, SMALLER), (2, 0, SMALLER), (2, 1, SMALLER)], &[(0, 1), (1, 2)]);
    assert_eq!(list, DeletionList::default());
    assert!(matches!(&groups[..], [group] if group.ids.len() == 2 && group.ids[0] == 2));
    assert!(
        matches!(&dismissals(&collection_of(records).records)[..], [only] if only.number == 9 && only.ids == [0, 1])
    );
}

/// What a made-up file shows: a subject, an edit of it, and how much detail and metadata it has.
type Content = [u8; 4];

fn can_be_made_from([subject, edit, detail, metadata]: Content, source: Content) -> bool {
    [subject, edit] == source[..2] && detail <= source[2] && metadata <= source[3]
}

/// Something that happens to a folder, or that its owner decides.
#[derive(Clone, Debug)]
enum Step {
    Write { name: u8, content: Content },
    Delete { name: u8 },
    Import,
    Judge(Index, Option<Verdict>),
    Dismiss(Index),
    Undismiss(Index),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let verdict = prop::sample::select(vec![None, Some(Verdict::Keep), Some(Verdict::Discard)]);
    let step = prop_oneof![
        8 => (0..12u8, [0..2u8, 0..2, 0..4, 0..2]).prop_map(|(name, content)| Step::Write { name, content }),
        1 => (0..12u8).prop_map(|name| Step::Delete { name }),
        3 => Just(Step::Import),
        2 => (any::<Index>(), verdict).prop_map(|(picture, verdict)| Step::Judge(picture, verdict)),
        1 => any::<Index>().prop_map(Step::Dismiss),
        1 => any::<Index>().prop_map(Step::Undismiss),
    ];
    prop::collection::vec(step, 10..60)
}

/// A folder, and the collection that it is added to.
#[derive(Default)]
struct World {
    /// The files as they are, and as they were at the latest import.
    disk: std::collections::BTreeMap<String, Content>,
    imported: std::collections::BTreeMap<String, Content>,
    records: Vec<Record>,
    contents: Vec<Content>,
    findings: Findings,
}

impl World {
    fn import(&mut self) {
        self.imported = self.disk.clone();
        for (path, content) in &self.disk {
            let hash = content_hash(content);
            if !self.records.iter().any(|known| known.path == *path && known.hash == hash) {
                // The size says nothing of which is the source.
                let size = u64::from(hash.as_bytes()[0]);
                self.records.push(Record { hash, size, ..record(self.records.len() as Id, path, "") });
                self.contents.push(*content);
            }
        }
        for (record, content) in self.records.iter_mut().zip(&self.contents) {
            let found = self.disk.get(&record.path);
            record.absence =
                found.map_or(Some(Absence::Missing), |found| (found != content).then_some(Absence::Changed));
        }
    }

    fn edit(&mut self, ids: &[Id], edit: &Edit) {
        let edits: Vec<(Id, Edit)> = ids.iter().map(|id| (*id, edit.clone())).collect();
        if let Some(edited) = collection_of(self.records.clone()).records.edited(&edits).remove(&0) {
            self.records = edited;
        }
    }

    /// The review, where candidates only chain the pictures of a subject, and some true reductions go unrecognised.
    fn review(&mut self) -> Review {
        let (records, contents) = (collection_of(self.records.clone()).records, &self.contents);
        let mut ids = lookalike::collection::duplicates::distinct(&records);
        ids.sort_by_key(|id| contents[*id as usize][0]);
        let (copies, similar): (Vec<_>, Vec<_>) = ids
            .windows(2)
            .map(|pair| (pair[0], pair[1]))
            .partition(|(a, b)| contents[*a as usize][0] == contents[*b as usize][0]);
        let suspects = suspects(copies, &similar);
        let compare = |first: &Record, second: &Record| match [first, second].map(|record| contents[record.id as usize])
        {
            [a, b] if a[2].abs_diff(b[2]) == 3 => Relation::Versions(Difference::Unclear),
            [a, b] if can_be_made_from(b, a) => SMALLER,
            [a, b] if can_be_made_from(a, b) => SMALLER.reversed(),
            _ => TONED,
        };
        let mut fresh = Findings::default();
        settle(&records, &suspects, &mut fresh, compare);
        settle(&records, &suspects, &mut self.findings, compare);
        let outcome = review(&records, &suspects, &self.findings);
        assert_eq!(outcome, review(&records, &suspects, &fresh), "earlier findings change nothing");
        outcome
    }

    fn take(&mut self, step: Step, number: u32) {
        let everything: Vec<Id> = (0..self.records.len() as Id).collect();
        match step {
            Step::Write { name, content } => drop(self.disk.insert(format!("a/{name}"), content)),
            Step::Delete { name } => drop(self.disk.remove(&format!("a/{name}"))),
            Step::Import => self.import(),
            _ if everything.is_empty() => {}
            Step::Judge(picture, verdict) => self.edit(&[*picture.get(&everything)], &Edit::Judge { verdict }),
            Step::Undismiss(earlier) => self.edit(&everything, &Edit::Undismiss { number: earlier.index(60) as u32 }),
            Step::Dismiss(group) => {
                let (before, groups) = (self.records.clone(), self.review().groups);
                let ids = if groups.is_empty() { &[][..] } else { &group.get(&groups).ids };
                self.edit(ids, &Edit::Dismiss { number });
                self.edit(ids, &Edit::Undismiss { number });
                assert_eq!(self.records, before, "undoing is exact");
                self.edit(ids, &Edit::Dismiss { number });
            }
        }
    }

    /// Checks the rule, and gives the number of files listed without a review.
    fn check(&mut self) -> usize {
        let Review { groups, list } = self.review();
        let staying =
            || self.imported.iter().filter(|(path, _)| !list.paths.contains(path)).map(|(_, content)| *content);
        let mut suggested = 0;
        for path in &list.paths {
            let record = self.records.iter().find(|record| record.path == *path && record.absence.is_none()).unwrap();
            assert_ne!(record.verdict, Some(Verdict::Keep));
            assert!(staying().next().is_some());
            if record.verdict.is_none() {
                assert!(staying().any(|source| can_be_made_from(self.imported[path], source)), "{path} would be lost");
                assert_eq!(record.dismissals, [0; 0]);
                suggested += 1;
            }
        }
        for group in &groups {
            let members = || group.ids.iter().map(|id| &self.records[*id as usize]);
            let told_apart = |a: &Record, b: &Record| a.dismissals.iter().any(|number| b.dismissals.contains(number));
            assert!(!members().any(|a| members().any(|b| a.hash != b.hash && told_apart(a, b))));
        }
        suggested
    }
}

#[test]
fn deleting_the_list_loses_nothing_after_any_edits_imports_and_verdicts() {
    let suggested = std::cell::Cell::new(0);
    let outcome = proptest::test_runner::TestRunner::new(seeded(300)).run(&steps(), |steps| {
        let mut world = World::default();
        for (number, step) in (0..).zip(steps) {
            world.take(step, number);
            suggested.set(suggested.get() + world.check());
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(suggested.get() > 1000, "an empty list would keep the rule too");
}
