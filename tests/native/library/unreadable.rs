//! Pictures whose stored bytes are lost.

use crate::tests::library::files::{Visit, contents, folder};
use crate::tests::library::workers::Workers;
use crate::tests::library::world::World;
use futures::executor::block_on;
use lookalike::collection::{Edit, Unreadable};
use lookalike::library::{Access, UNDO_MILLISECONDS};

fn named(visit: &Visit) -> Vec<(String, Unreadable)> {
    visit.library.unreadable().into_iter().map(|picture| (picture.path, picture.unreadable)).collect()
}

#[test]
fn a_lost_pack_is_named_stops_nothing_and_is_repaired_with_its_labels() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("lost", 0..2)).await;
        world.lose("pack/", true);
        visit.add(folder("whole", 2..5)).await;
        visit.library.edit(&[visit.id("lost/1.png")], Edit::Label { label: Some("mine".into()) }).await.unwrap();

        visit.settle().await;
        assert_eq!(named(&visit), ["lost/0.png", "lost/1.png"].map(|path| (path.into(), Unreadable::Everything)));
        let restored =
            visit.catalogue.restore(&Workers::default(), visit.backup().await, None, &Access::default()).await;
        assert_eq!(contents(&restored.unwrap()).await.len(), 3);

        let result = visit.add(folder("lost", 0..2)).await;
        assert_eq!((result.added, result.repaired, result.skipped), (0, 2, vec![]));
        world.time.update(|time| time + UNDO_MILLISECONDS);
        visit.settle().await;
        assert_eq!((named(&visit), visit.library.next_work(&[])), (vec![], None));
        assert_eq!(contents(&visit.library).await["lost/1.png"], Some("mine".into()));
    });
}

#[test]
fn an_import_finds_the_loss_by_itself_even_from_a_folder_that_has_moved() {
    for name in ["a", "moved"] {
        block_on(async {
            let world = World::new();
            let visit = Visit::new(&world).await;
            visit.add(folder("a", 5..7)).await;
            visit.settle().await;
            world.lose("original/", true);
            assert_eq!(visit.add(folder(name, 5..7)).await.repaired, 1);
            assert!(contents(&visit.library).await.contains_key(&format!("{name}/6.png")));
        });
    }
}

#[test]
fn a_lost_original_is_backed_up_as_its_working_copy() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 6..7)).await;
        world.lose("original/", true);
        let restored =
            visit.catalogue.restore(&Workers::default(), visit.backup().await, None, &Access::default()).await;
        assert_eq!(named(&visit), [("a/6.png".into(), Unreadable::Original)]);
        assert_eq!(restored.unwrap().collection().records.live().map(|r| r.has_original).collect::<Vec<_>>(), [false]);
    });
}

#[test]
fn pictures_come_back_on_the_next_visit_if_the_failure_has_passed() {
    block_on(async {
        let world = World::new();
        let visit = Visit::new(&world).await;
        visit.add(folder("a", 0..3)).await;
        world.lose("pack/", true);
        visit.settle().await;
        assert_eq!(visit.library.state().count, 0);
        world.lose("pack/", false);
        let next = Visit::new(&world).await;
        next.settle().await;
        assert_eq!((contents(&next.library).await.len(), next.library.next_work(&[])), (3, None));
    });
}
