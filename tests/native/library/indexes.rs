//! The background work, and the freshness of indexes.

use crate::tests::library::files::{Visit, folder};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Fault, World};
use futures::executor::block_on;
use lookalike::library::{Example, LibraryError, SearchOptions, UNDO_MILLISECONDS, Work};
use lookalike::methods::{Kind, Method};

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
fn quick_answers_for_best_until_the_deep_pass_ends_and_again_after_an_import() {
    block_on(async {
        let visit = Visit::new(&World::new()).await;
        let answer = async |method: &str| {
            let options = SearchOptions { method: Some(method.into()), provisional: Some(true), ..Default::default() };
            let like = [Example { id: Some(0), file: None, region: None }];
            visit.library.search(&Workers::default(), &like, &[], &options).await.unwrap()
        };
        for numbers in [0..60, 70..72] {
            visit.add(folder("a", numbers)).await;
            visit.library.settle(&Workers::default()).await.unwrap();
            assert!(visit.library.deepen(&Workers::cancelled_at(0)).await.is_err());
            let (best, quick) = (answer("best").await, answer("quick").await);
            assert_eq!((best.method, best.provisional, quick.provisional), (Method::Quick, true, false));
            assert_eq!(best.hits, quick.hits);
            visit.settle().await;
            let best = answer("best").await;
            assert_eq!((best.method, best.provisional), (Method::Best, false));
            assert_ne!(best.hits, quick.hits);
        }
    });
}

#[test]
fn a_picture_that_is_purged_during_the_deep_pass_leaves_no_descriptor() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..60)).await;
        visit.library.settle(&Workers::default()).await.unwrap();
        visit.library.remove(&(0..59).collect::<Vec<_>>()).await.unwrap();
        world.time.update(|time| time + UNDO_MILLISECONDS);
        let workers = Workers::default();
        let (deepened, settled) = futures::join!(visit.library.deepen(&workers), visit.library.settle(&workers));
        deepened.and(settled).unwrap();
        let deep = visit.library.gather_all(&workers, vec![Kind::Deep]).await.unwrap();
        assert_eq!(deep.stored[0].get().unwrap().len(), size_of::<u32>() + Kind::Deep.bytes());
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
        let next = |tried| visit.library.next_work(tried);
        assert_eq!((next(&[]), next(&[Work::Purge])), (Some(Work::Purge), Some(Work::Deepen)));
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
