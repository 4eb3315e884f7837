use crate::building::{seeded, with_paths};
use lookalike::exchange::archive::{frames, list};
use lookalike::exchange::backup::Manifest;
use proptest::prelude::*;
use std::io::Cursor;

fn files() -> Vec<(String, Vec<u8>)> {
    let manifest = Manifest::new("Mine", &with_paths(&["é/a.jpg", "É/A.jpg"]), |_| false);
    let mut files = vec![("manifest".to_owned(), serde_json::to_vec(&manifest).unwrap())];
    files.extend(
        manifest.pictures.into_iter().map(|picture| (picture.original.unwrap(), vec![picture.record.id as u8; 300])),
    );
    files
}

fn archive() -> Vec<u8> {
    let frames = frames(files().into_iter().map(Ok)).unwrap();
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
