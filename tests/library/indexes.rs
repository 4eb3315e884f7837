//! The background work, and the freshness of indexes.

use crate::files::{Visit, folder};
use crate::workers::Workers;
use crate::world::{Fault, World};
use futures::executor::block_on;
use lookalike::library::{Example, LibraryError, SearchOptions, UNDO_MILLISECONDS, Work};

async fn ranking(visit: &Visit, id: u32, provisional: bool) -> (Vec<(String, f64)>, bool) {
    let options = SearchOptions { limit: Some(100.0), provisional: Some(provisional), ..SearchOptions::default() };
    let like = [Example { id: Some(id), file: None, region: None }];
    let found = visit.library.search(&Workers::default(), &like, &[], &options).await.unwrap();
    (found.hits.into_iter().map(|hit| (hit.path, hit.score)).collect(), found.provisional)
}

#[test]
fn a_picture_that_came_and_went_leaves_no_trace_in_the_rankings() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..60)).await;
        visit.settle().await;
        visit.add(folder("guest", 70..71)).await;
        assert!(ranking(&visit, 0, true).await.1, "the guest is patched in");
        visit.library.remove(&[visit.id("guest/70.png")]).await.unwrap();
        visit.settle().await;
        let reloaded = Visit::new(&world).await;
        for id in 0..60 {
            assert_eq!(ranking(&visit, id, false).await, ranking(&reloaded, id, false).await);
        }
    });
}

#[test]
fn a_failed_purge_is_reported_holds_nothing_up_and_is_still_due() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..7)).await;
        visit.library.remove(&[visit.id("a/6.png")]).await.unwrap();
        world.time.update(|time| time + UNDO_MILLISECONDS);
        world.fault.set(Some((world.writes.get(), Fault::Broken)));
        assert!(matches!(visit.library.settle(&Workers::default()).await, Err(LibraryError::Failed(_))));
        assert_eq!((visit.library.next_work(&[]), visit.library.next_work(&[Work::Purge])), (Some(Work::Purge), None));
        visit.settle().await;
        assert!(!world.keys().iter().any(|key| key.starts_with("original/")));
    });
}

#[test]
fn only_a_full_disk_keeps_computed_rows_in_memory() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..3)).await;
        world.fault.set(Some((world.writes.get(), Fault::Broken)));
        assert!(visit.library.settle(&Workers::default()).await.is_err());
        visit.add(folder("b", 10..13)).await;
        world.is_full.set(true);
        visit.settle().await;
        assert_eq!((ranking(&visit, 0, true).await.0.len(), visit.library.next_work(&[])), (6, None));
    });
}

#[test]
fn a_region_that_covers_nothing_is_refused() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        visit.add(folder("a", 0..1)).await;
        for region in [[0.2, 0.2, 0.0, 0.5], [f64::NAN, 0.0, 1.0, 1.0], [0.0, 0.0, 1.0, f64::NAN], [1.0, 0.0, 1.0, 1.0]]
        {
            let like = [Example { id: Some(0), file: None, region: Some(region) }];
            let found = visit.library.search(&Workers::default(), &like, &[], &SearchOptions::default()).await;
            assert!(found.unwrap_err().to_string().starts_with("The region"));
        }
    });
}
