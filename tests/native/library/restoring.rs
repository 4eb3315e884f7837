//! A restore is all or nothing, on every route.

use crate::tests::library::files::{Visit, contents, file, folder, holiday, zip};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Bytes, World};
use futures::executor::block_on;
use futures::join;
use lookalike::library::{Access, Data, LibraryError};

/// More than one segment, without the large files.
fn many() -> impl Iterator<Item = usize> {
    (0..400).filter(|seed| seed % 7 != 6)
}

#[test]
fn a_cancelled_restore_leaves_only_what_another_tab_added() {
    block_on(async {
        let (world, backup) = (World::new(), holiday(many()).await);
        let (first, second) = (Visit::new(&world).await, Visit::new(&world).await);
        let dropped = vec![file("Holiday.zip", &backup.get().unwrap())];
        let meanwhile = async {
            while !world.keys().iter().any(|key| key.starts_with("pack/")) {
                crate::tests::library::world::pause().await;
            }
            second.library.refresh().await.unwrap();
            assert_eq!(second.library.state().count, 0, "staged pictures are not on show");
            second.add(folder("mine", 0..3)).await;
        };
        let job = Workers::cancelled_at(300);
        let (result, ()) = join!(first.catalogue.add(&job, &first.library, dropped, Default::default()), meanwhile);
        assert_eq!(result.stopped, Some(LibraryError::Cancelled));
        assert_eq!(
            Vec::from_iter(contents(&first.library).await.into_keys()),
            ["mine/0.png", "mine/1.png", "mine/2.png"]
        );
        assert_eq!(first.names().await, ["c"]);
        let packs = world.keys().iter().filter(|key| key.starts_with("pack/")).count();
        assert_eq!(packs, first.library.live_segments().len());
    });
}

#[test]
fn of_two_restores_at_once_one_is_refused() {
    block_on(async {
        let (world, backup) = (World::new(), holiday(0..9).await);
        let tabs = [Visit::new(&world).await, Visit::new(&world).await];
        for name in ["c", "new"] {
            let restore = async |visit: &Visit| {
                visit.catalogue.restore(&Workers::default(), backup.clone(), Some(name), &Access::default()).await
            };
            let (first, second) = join!(restore(&tabs[0]), restore(&tabs[1]));
            let (restored, refused) = if first.is_ok() { (first, second) } else { (second, first) };
            assert_eq!(refused.err(), Some(LibraryError::NotEmpty(name.into())));
            assert_eq!(contents(&restored.unwrap()).await.len(), 9);
        }
        assert_eq!((tabs[0].names().await, world.databases.borrow().len()), (vec!["c".into(), "new".into()], 3));
    });
}

#[test]
fn a_backup_beside_other_pictures_becomes_a_collection_under_its_own_name() {
    block_on(async {
        let (visit, backup) = (Visit::new(&World::new()).await, holiday(0..3).await.get().unwrap());
        visit.add(folder("mine", 5..6)).await;
        for name in ["Holiday", "Holiday 2"] {
            assert_eq!(visit.add(vec![file("b.zip", &backup)]).await.restored, [name]);
        }
    });
}

#[test]
fn a_huge_manifest_is_refused_by_its_stated_size() {
    block_on(async {
        let mut archive = zip(&[("lookalike-backup.json", b"{}".to_vec())]);
        let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[directory + 24..][..4].copy_from_slice(&900_000_000u32.to_le_bytes());
        let visit = Visit::new(&World::new()).await;
        let refused = visit.catalogue.restore(&Workers::default(), Bytes::of(&archive), None, &Access::default()).await;
        assert_eq!(refused.err().unwrap().to_string(), "The backup's manifest is too large: the limit is 250 MB.");
    });
}
