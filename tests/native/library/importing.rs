//! Imports that are cut short, and what an import makes of archives.

use crate::tests::library::files::{Visit, file, folder, picture, zip};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::World;
use futures::executor::block_on;
use lookalike::collection::Absence;

#[test]
fn an_import_that_is_cut_short_leaves_the_rest_in_doubt_until_the_next() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        let absences = || visit.library.collection().records.live().map(|record| record.absence).collect::<Vec<_>>();
        visit.add(folder("a", 0..60)).await;
        visit.catalogue.add(&Workers::cancelled_at(1), &visit.library, folder("a", 0..60), Default::default()).await;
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
