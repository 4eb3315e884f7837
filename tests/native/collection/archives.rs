use crate::tests::collection::building::{seeded, with_paths};
use encoding_rs::Encoding;
use lookalike::exchange::archive::list;
use lookalike::exchange::backup::Manifest;
use lookalike::exchange::framing::Framer;
use proptest::prelude::*;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

fn files() -> Vec<(String, Vec<u8>)> {
    let manifest = Manifest::new("Mine", &with_paths(&["é/a.jpg", "É/A.jpg"]), |_| false);
    let mut files = vec![("manifest".to_owned(), serde_json::to_vec(&manifest).unwrap())];
    files.extend(
        manifest.pictures.into_iter().map(|picture| (picture.original.unwrap(), vec![picture.record.id as u8; 300])),
    );
    files
}

fn archive() -> Vec<u8> {
    let mut framer = Framer::default();
    for (name, bytes) in files() {
        framer.start_file(&name).unwrap();
        bytes.chunks(100).for_each(|part| framer.pass(part).unwrap());
    }
    let frames = framer.finish().unwrap();
    let contents = files().into_iter().map(|(_, bytes)| bytes).chain([Vec::new()]);
    frames.into_iter().zip(contents).flat_map(|(frame, bytes)| [frame, bytes].concat()).collect()
}

/// The files that come out whole.
fn unpacked(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let entries = list(Cursor::new(archive)).unwrap_or_default().into_iter();
    entries
        .filter_map(|entry| {
            Some((
                entry.path.clone(),
                entry.unpack(archive.get(entry.start as usize..entry.end as usize)?.to_vec()).ok()?,
            ))
        })
        .collect()
}

#[test]
fn frames_and_files_make_an_archive_whose_names_differ_on_any_system() {
    assert_eq!(unpacked(&archive()), files());
    assert!(files()[2].0.starts_with("same-path/"));
    assert_eq!(Manifest::read(&files()[0].1).unwrap().pictures.len(), 2);
}

/// An archive as old programs write it, of files that hold their own number and date from 14 July 2015, 12:30.
fn with_raw_names(names: &[Vec<u8>]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let time = DateTime::from_date_and_time(2015, 7, 14, 12, 30, 0).unwrap();
    let stand_in = |place: usize| vec![b'A' + place as u8; names[place].len()];
    for place in 0..names.len() {
        let options = SimpleFileOptions::default().last_modified_time(time);
        writer.start_file(String::from_utf8(stand_in(place)).unwrap(), options).unwrap();
        writer.write_all(&[place as u8]).unwrap();
    }
    let mut bytes = writer.finish().unwrap().into_inner();
    for (place, name) in names.iter().enumerate() {
        while let Some(start) = bytes.windows(name.len()).position(|window| window == stand_in(place)) {
            bytes[start..][..name.len()].copy_from_slice(name);
        }
    }
    bytes
}

#[test]
fn names_in_a_local_code_page_are_read() {
    let encoded = |encoding: &'static Encoding, names: &[&str]| -> Vec<Vec<u8>> {
        names.iter().map(|name| encoding.encode(name).0.into_owned()).collect()
    };
    let (japanese, russian) = (["写真/馬/表紙.jpg", "写真/花/ソラ.jpg"], ["Фото/лошади/один.jpg"]);
    let cases: [(_, &[&str]); 5] = [
        (encoded(encoding_rs::SHIFT_JIS, &japanese), &japanese),
        (encoded(encoding_rs::IBM866, &russian), &russian),
        (vec![b"\x82t\x82\\for\x88t.jpg".to_vec(), "写真.jpg".into()], &["été/forêt.jpg", "写真.jpg"]),
        (vec![b"Z\x81rich/1.jpg".to_vec(), b"Z\x81rich/2.jpg".to_vec()], &["Zürich/1.jpg", "Zürich/2.jpg"]),
        (vec![b"folder/".to_vec()], &[]),
    ];
    for (names, expected) in cases {
        let paths: Vec<_> = unpacked(&with_raw_names(&names)).into_iter().map(|(path, _)| path).collect();
        assert_eq!(paths, expected);
    }
}

#[test]
fn entries_that_share_a_name_are_all_listed_with_their_dates() {
    let archive = with_raw_names(&[b"same.jpg".to_vec(), b"same.jpg".to_vec()]);
    assert_eq!(unpacked(&archive), [("same.jpg".to_owned(), vec![0]), ("same.jpg".to_owned(), vec![1])]);
    assert_eq!(list(Cursor::new(archive)).unwrap()[0].modified, 1_436_877_000_000.0);
}

#[test]
fn a_bad_entry_costs_only_itself_and_an_empty_archive_is_no_error() {
    let mut damaged = archive();
    damaged[..4].fill(0);
    assert_eq!(unpacked(&damaged), files()[1..]);
    assert_eq!(list(Cursor::new(damaged)).unwrap()[0].refusal.as_deref(), Some("Damaged inside the ZIP file"));
    assert!(list(Cursor::new(with_raw_names(&[]))).unwrap().is_empty());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_cut_or_corrupt_archive_never_gives_wrong_bytes(place: prop::sample::Index, byte: u8, is_cut: bool) {
        let mut damaged = archive();
        let place = place.index(damaged.len());
        if is_cut { damaged.truncate(place) } else { damaged[place] = byte }
        for (_, bytes) in unpacked(&damaged) {
            prop_assert!(files().iter().any(|(_, original)| *original == bytes));
        }
    }
}
