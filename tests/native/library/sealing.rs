//! Sealed and temporary collections, and the catalogue's names.

use crate::tests::library::files::{Visit, contents, file, folder, holiday};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Fault, Tab, World};
use futures::executor::block_on;
use lookalike::library::{Access, LibraryError};

fn with(passphrase: &str) -> Access {
    Access { passphrase: Some(passphrase.into()), ..Access::default() }
}

const TEMPORARY: Access = Access { temporary: true, passphrase: None };

#[test]
fn a_sealed_collection_opens_only_with_its_passphrase_and_a_wrong_one_writes_nothing() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..8)).await;
        visit.catalogue.seal(&Workers::default(), &visit.library, "right").await.unwrap();
        let is_sealed = |name: &String| world.databases.borrow()[name].borrow().key.is_some();
        assert_eq!(world.databases.borrow().keys().map(is_sealed).collect::<Vec<_>>(), [false, true]);

        let writes = world.writes.get();
        for catalogue in [&visit.catalogue, &Tab::open(&world).1] {
            let open = async |access| catalogue.open("c", &access, true).await;
            assert_eq!(open(Access::default()).await.err(), Some(LibraryError::PassphraseNeeded("c".into())));
            assert_eq!(open(with("wrong")).await.err(), Some(LibraryError::WrongPassphrase));
            assert_eq!(contents(&open(with("right")).await.unwrap()).await.len(), 8);
        }
        assert_eq!(world.writes.get(), writes);
    });
}

#[test]
fn another_tab_cannot_write_into_the_database_that_sealing_left_behind() {
    block_on(async {
        let world = World::new();
        let (first, second) = (Visit::new(&world).await, Visit::new(&world).await);
        first.add(folder("a", 0..2)).await;
        // Noting the new database, filling it, and giving it the name.
        world.fault.set(Some((world.writes.get() + 2, Fault::DiesAfter)));
        assert!(first.catalogue.seal(&Workers::default(), &first.library, "right").await.is_err());
        let result =
            second.catalogue.add(&Workers::default(), &second.library, folder("b", 5..6), Default::default()).await;
        assert_eq!(result.stopped.unwrap().to_string(), "The collection “c” was sealed in another tab.");
    });
}

#[test]
fn a_backup_dropped_on_a_sealed_collection_is_sealed_too() {
    block_on(async {
        let (_, catalogue) = Tab::open(&World::new());
        let library = catalogue.open("mine", &with("right"), true).await.unwrap();
        let files = [folder("a", 0..1), vec![file("b.zip", &holiday(1..3).await.get().unwrap())]].concat();
        assert_eq!(catalogue.add(&Workers::default(), &library, files, Default::default()).await.restored, ["Holiday"]);
        assert!(catalogue.open("Holiday", &with("right"), false).await.unwrap().state().sealed);
    });
}

#[test]
fn a_temporary_collection_gives_way_to_a_stored_one_of_its_name() {
    block_on(async {
        let world = World::new();
        let (_, catalogue) = Tab::open(&world);
        let temporary = catalogue.open("c", &TEMPORARY, true).await.unwrap();
        assert_eq!(world.writes.get(), 0);
        let other = Visit::new(&world).await;
        for news in other.tab.news.take() {
            catalogue.hear(news).await.unwrap();
        }
        assert_eq!(temporary.name(), "c 2");
        catalogue.delete("c 2").await.unwrap();
        assert_eq!(other.names().await, ["c"]);
    });
}

#[test]
fn erasing_everything_reaches_the_temporary_collections_of_other_tabs() {
    block_on(async {
        let world = World::new();
        let (eraser, (_, other)) = (Visit::new(&world).await, Tab::open(&world));
        let temporary = other.open("private", &TEMPORARY, true).await.unwrap();
        eraser.catalogue.erase_everything().await.unwrap();
        for news in eraser.tab.news.take() {
            other.hear(news).await.unwrap();
        }
        assert!(temporary.state().closed.is_some());
        assert_eq!((other.list().await.unwrap(), world.databases.borrow().len()), (vec![], 1));
    });
}
