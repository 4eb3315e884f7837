//! What an import learns about the files of the pictures that are there, and what it makes of archives.

use crate::files::{Visit, file, folder, picture, zip};
use crate::workers::Workers;
use crate::world::World;
use futures::executor::block_on;
use lookalike::collection::Absence;

/// The absence of `Photos/2024/0.png`, after its folder is added again with a file of these bytes at `path`.
fn absence_after(path: &str, bytes: &[u8]) -> Option<Absence> {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        visit.add(folder("Photos/2024", 0..2)).await;
        visit.add(vec![file(path, bytes)]).await;
        visit.library.collection().records.get(0).unwrap().absence
    })
}

#[test]
fn a_picture_counts_as_there_only_if_its_very_bytes_were_met() {
    for path in ["Photos/2024/0.png", "2024/0.png", "Home/Photos/2024/0.png"] {
        assert_eq!(absence_after(path, &picture(0)), None, "{path}");
        for other in [picture(1), picture(3), Vec::new(), b"text".to_vec()] {
            assert_eq!(absence_after(path, &other), Some(Absence::Changed), "{path}");
        }
    }
}

#[test]
fn a_picture_is_missing_once_its_folder_comes_without_it() {
    for path in ["Photos/b.png", "2024/b.png", "Home/Photos/2024/b.png", "Photos/.DS_Store"] {
        assert_eq!(absence_after(path, &picture(3)), Some(Absence::Missing), "{path}");
    }
    for path in ["Other/2024/b.png", "b.png"] {
        assert_eq!(absence_after(path, &picture(3)), None, "{path}");
    }
}

#[test]
fn an_import_that_is_cut_short_leaves_the_rest_in_doubt_until_the_next() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        let absences = || visit.library.collection().records.live().map(|record| record.absence).collect::<Vec<_>>();
        visit.add(folder("a", 0..60)).await;
        visit.catalogue.add(&Workers::cancelled_at(1), &visit.library, folder("a", 0..60), true).await;
        assert_eq!((absences()[0], absences()[59]), (None, Some(Absence::Unchecked)));
        visit.add(folder("a", 0..60)).await;
        assert_eq!(absences(), [None; 60]);
    });
}

#[test]
fn an_empty_archive_and_the_inner_files_of_an_unpacked_backup_are_named() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        let mut files = vec![file("empty.zip", &zip(&[])), file("b/lookalike-backup.json", b"{}")];
        let pictures = ["b/pictures/trip/a.png", "b/working-copies/0", "b/base-image", "other/working-copies/1"];
        files.extend(pictures.iter().enumerate().map(|(seed, path)| file(path, &picture(seed))));
        let result = visit.add(files).await;
        let skipped: Vec<_> = result.skipped.iter().map(|file| (&*file.path, &file.reason[..21])).collect();
        let inner = ["b/base-image", "b/lookalike-backup.json", "b/working-copies/0"]
            .map(|path| (path, "The file is part of a"));
        assert_eq!((result.added, skipped), (2, [&inner[..], &[("empty.zip", "The ZIP file is empty")]].concat()));
    });
}
