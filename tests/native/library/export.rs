//! Getting files out.

use crate::tests::library::files::{Visit, file, picture};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::World;
use futures::executor::block_on;
use lookalike::exchange::archive;
use lookalike::exchange::naming::Folders;
use lookalike::library::{ImportOptions, Picked};
use std::io::Cursor;

#[test]
fn an_export_keeps_bytes_and_dates_and_names_what_it_lacks() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        let dated = |path, seed| Picked { modified: 1_438_385_401_000.0, ..file(path, &picture(seed)) };
        let dropped = vec![dated("a/x.png", 0), dated("b/X.png", 1), dated("b/large.png", 4)];
        let options = ImportOptions { originals: false, ..ImportOptions::default() };
        visit.catalogue.add(&Workers::default(), &visit.library, dropped, options).await;

        let export = visit.library.export(&Workers::default(), &[2, 1, 0, 0], Folders::None).await.unwrap();
        let zip: Vec<u8> = export.pieces.iter().flat_map(|piece| piece.get().unwrap()).collect();
        let entries = archive::list(Cursor::new(&zip)).unwrap();
        let names: Vec<&str> = entries.iter().map(|entry| entry.path.as_str()).collect();
        assert_eq!(names, ["x.png", "large (working copy).jpg", "X (2).png", "Not the originals.txt"]);
        let content = |at: usize| entries[at].unpack(zip[entries[at].start as usize..entries[at].end as usize].into());
        assert_eq!([content(0).unwrap(), content(2).unwrap()], [picture(0), picture(1)]);
        assert_eq!((entries[0].modified, export.working_copies), (1_438_385_401_000.0, vec!["b/large.png".into()]));
        assert!(visit.library.export(&Workers::default(), &[9], Folders::None).await.is_err());
    });
}
