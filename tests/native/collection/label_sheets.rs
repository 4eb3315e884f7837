use crate::tests::collection::building::{collection_of, record, seeded, with_paths};
use lookalike::collection::labelling::{LabelChange, LabelError};
use lookalike::collection::{Collection, Id, Labelling, Record};
use lookalike::exchange::label_sheet::{LabelSheet, LabelSheetError, SheetOptions, read, write};
use proptest::prelude::*;

fn collection() -> Collection {
    with_paths(&["set/0.jpg", "set/1.jpg", "set/x/twin.jpg", "set/y/twin.jpg"])
}

fn sheet_with(bytes: impl AsRef<[u8]>, options: SheetOptions) -> Result<LabelSheet, LabelSheetError> {
    read(bytes.as_ref(), &collection(), &options)
}

fn sheet(bytes: impl AsRef<[u8]>) -> Result<LabelSheet, LabelSheetError> {
    sheet_with(bytes, SheetOptions::default())
}

fn with_numbers(bytes: impl AsRef<[u8]>) -> LabelSheet {
    sheet_with(bytes, SheetOptions { numbers: true, ..Default::default() }).unwrap()
}

fn labels(sheet: &LabelSheet) -> Vec<(Id, &str)> {
    sheet.changes.iter().map(|change| (change.id, change.to.as_str())).collect()
}

fn apply(collection: &mut Collection, changes: &[LabelChange]) {
    for (segment, records) in collection.records.edited(&changes.iter().map(LabelChange::edit).collect::<Vec<_>>()) {
        collection.records.set_segment(segment, records);
    }
}

fn label(collection: &mut Collection, ids: &[Id], label: Option<&str>) {
    let changes = collection.label_changes(ids, label).unwrap();
    apply(collection, &changes);
}

#[test]
fn every_way_of_saving_gives_the_same_labels() {
    let clean = "path,label\nset/0.jpg,café crème\nset/1.jpg,\"1,5\"\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 13] = [
        clean.as_bytes(),
        "No,image_id,label\n1,0,café crème\n0,1,\"1,5\"".as_bytes(),
        "file,group,label\n0.jpg,train,café crème\n1.jpg,test,\"1,5\"".as_bytes(),
        "path, label\n0.jpg, café crème\n \"1.jpg\" ,  \"1,5\" ".as_bytes(),
        &utf16,
        b"path;label\r\nset/0.jpg;caf\xe9 cr\xe8me\r\nset/1.jpg;1,5\r\n",
        "\u{feff}sep=;\nMy labels;\n;\nLabel;Note;File\ncafé crème;a;0.JPG\n;;\n1,5;b;1.jpg".as_bytes(),
        "0.jpg\tcafé crème\r1.jpg\t1,5\r".as_bytes(),
        "path,label\nC:\\Users\\me\\set\\0.jpg, café crème \n./set/1.jpg,\"1,5\"".as_bytes(),
        "image,class\n0,café crème\n1,\"1,5\"".as_bytes(),
        ",path,label\n1,set/0.jpg,café crème\n0,set/1.jpg,\"1,5\"".as_bytes(),
        "Bild;Art\n0.jpg;cafe\u{301} crème\n1.jpg;1,5".as_bytes(),
        "Title\n\npath|label|\n0.jpg|café crème|\n1.jpg|1,5|".as_bytes(),
    ];
    for variant in variants {
        let text = String::from_utf8_lossy(variant);
        assert_eq!(labels(&with_numbers(variant)), [(0, "café crème"), (1, "1,5")], "{text}");
    }
}

#[test]
fn numeric_labels_are_not_taken_for_file_names() {
    assert_eq!(labels(&sheet("1,0.jpg\n0,1.jpg").unwrap()), [(0, "1"), (1, "0")]);
    assert_eq!(labels(&with_numbers("label,id\n1,0\n0,1")), [(0, "1"), (1, "0")]);
    assert_eq!(labels(&with_numbers("label,id\n1,0")), [(0, "1")]);
}

#[test]
fn bare_numbers_and_other_folders_match_only_when_confirmed() {
    let numbered = sheet("id,label\n0,a\n1,b").unwrap();
    assert_eq!((numbered.changes.len(), numbered.bare_numbers, numbered.unmatched.len()), (0, 2, 2));
    let elsewhere = sheet("Wedding/0.jpg,a").unwrap();
    assert_eq!((elsewhere.changes.len(), elsewhere.other_folders, elsewhere.unmatched.len()), (0, 1, 1));
    let confirmed = sheet_with("Wedding/0.jpg,a", SheetOptions { ignore_folders: true, ..Default::default() });
    assert_eq!(labels(&confirmed.unwrap()), [(0, "a")]);
}

#[test]
fn a_blank_cell_leaves_a_label_alone() {
    assert_eq!(labels(&sheet("path,label\n0.jpg,  \n1.jpg,\n1.jpg,b\nx/twin.jpg").unwrap()), [(1, "b")]);
}

#[test]
fn a_guessed_encoding_is_named_and_can_be_overruled() {
    let mac_roman = b"file,label\r0.jpg,for\x90t\r1.jpg,\x8et\x8e\r";
    assert!(sheet(mac_roman).unwrap().encoding_guessed);
    assert!(!sheet("0.jpg,été").unwrap().encoding_guessed);
    let told =
        sheet_with(mac_roman, SheetOptions { encoding: Some("macintosh".into()), ..Default::default() }).unwrap();
    assert_eq!((labels(&told), told.encoding_guessed), (vec![(0, "forêt"), (1, "été")], false));
}

#[test]
fn an_unclosed_quote_is_refused_with_its_line() {
    for text in ["path,label\n0.jpg,\"red\n1.jpg,blue", "a;b\r\n0.jpg; \"red\r\n1.jpg;\"blue\"", "\n\"0.jpg,red\n"] {
        assert_eq!(sheet(text), Err(LabelSheetError::UnclosedQuote(2)), "{text}");
    }
    assert_eq!(labels(&sheet("0.jpg,7\" disc\n1.jpg,\"two\nlines\"").unwrap()), [(0, "7\" disc"), (1, "two\nlines")]);
}

#[test]
fn what_is_too_long_is_refused() {
    assert_eq!(sheet("0.jpg,a\n".repeat(300_001)), Err(LabelSheetError::TooLarge));
    assert_eq!(sheet("a".repeat(20_000_001)), Err(LabelSheetError::TooLarge));
    let long = "é".repeat(1001);
    assert_eq!(collection().label_changes(&[0], Some(&long)), Err(LabelError));
    let outcome = sheet(format!("0.jpg,{long}\n1.jpg,b")).unwrap();
    assert_eq!((labels(&outcome), outcome.unmatched[0].line), (vec![(1, "b")], 1));
}

#[test]
fn undo_goes_back_to_the_rule_or_the_earlier_label_and_spares_a_newer_one() {
    let mut collection = collection();
    label(&mut collection, &[1], Some("mine"));
    let changes = read(b"0.jpg,a\n1.jpg,a\nx/twin.jpg,a", &collection, &SheetOptions::default()).unwrap().changes;
    apply(&mut collection, &changes);
    label(&mut collection, &[2], Some("newer"));
    let undoing = collection.undoing(&changes);
    apply(&mut collection, &undoing);
    let own: Vec<_> = collection.records.live().map(|record| record.label.as_deref()).collect();
    assert_eq!(own, [None, Some("mine"), Some("newer"), None]);
}

#[test]
fn a_preview_of_a_rule_counts_the_labels_that_override_it() {
    let mut collection = collection();
    label(&mut collection, &[0], Some("mine"));
    assert_eq!(collection.categories_under(&Labelling::Level { level: 1.try_into().unwrap() }).labels, ["mine", "set"]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_export_changes_nothing_when_imported_and_brings_back_lost_labels(
        pictures in prop::collection::vec(
            (
                "([aA =;,\"é]{1,2}/){0,2}(path|label|7|a|A)(\\.jpg)?",
                prop::option::of("|label|7|a.jpg|[a ,;|'=\"\t\r\n\0é]{1,5}"),
            ),
            1..8,
        )
    ) {
        let labelled = |(id, (path, label)): (Id, &(String, Option<String>))| Record {
            label: label.as_ref().map(|label| label.trim().to_owned()),
            ..record(id, path, &id.to_string())
        };
        let mut collection = collection_of((0..).zip(&pictures).map(labelled).collect());
        let exported = write(&collection.records);
        let again = read(&exported, &collection, &SheetOptions::default()).unwrap();
        prop_assert_eq!((again.changes, again.unmatched), (vec![], vec![]));

        let ids = collection.records.order().ids.clone();
        label(&mut collection, &ids, Some("lost"));
        let back = read(&exported, &collection, &SheetOptions::default()).unwrap();
        prop_assert_eq!(back.changes.len(), again.labelled);
    }
}

#[test]
fn unknown_ambiguous_and_conflicting_rows_are_reported_by_line() {
    let outcome = sheet("path,label\n0.jpg,a\n\ngone.jpg,b\ntwin.jpg,c\n1.jpg,d\n1.jpg,e").unwrap();
    assert_eq!(labels(&outcome), [(0, "a")]);
    assert_eq!(outcome.unmatched.iter().map(|row| row.line).collect::<Vec<_>>(), [4, 5, 6, 7]);
}

#[test]
fn a_sheet_that_cannot_be_understood_names_the_cause() {
    assert_eq!(sheet("a,b\n0.jpg,x,y"), Err(LabelSheetError::NoLabelColumn));
    assert_eq!(sheet("path,label\nother.jpg,x"), Err(LabelSheetError::NoPaths));
    assert_eq!(sheet(b"PK\x03\x04\0\0"), Err(LabelSheetError::NotText));
}
