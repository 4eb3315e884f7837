//! Seeded operations from two tabs at once, with each write in turn made to fail or to end its tab.
//!
//! The tabs work on different folders of one collection, so a simple model knows the outcome however they interleave.

use crate::tests::library::files::{contents, file, folder, holiday};
use crate::tests::library::model::Model;
use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Bytes, Fault, Tab, World};
use futures::executor::block_on;
use lookalike::collection::{Edit, Id};
use lookalike::library::UNDO_MILLISECONDS;
use lookalike::library::{Access, Catalogue, Data, Library, LibraryError, NewBase, Result, SettingsChange};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const FAULTS: [Fault; 5] = [Fault::Full, Fault::Broken, Fault::Unconfirmed, Fault::DiesBefore, Fault::DiesAfter];
const STEPS_PER_TAB: usize = 9;
const IN_BACKUP: [usize; 4] = [40, 41, 42, 44];
const PASSPHRASE: &str = "secret";

struct Run {
    world: Rc<World>,
    backup: Bytes,
    model: RefCell<Model>,
    /// Whether a restore under a name of its own has reported success.
    has_copy: Cell<bool>,
    is_sealed: Cell<bool>,
}

async fn open(catalogue: &Catalogue<Tab>, name: &str) -> Result<Rc<Library<Tab>>> {
    match catalogue.open(name, &Access::default(), true).await {
        Err(LibraryError::PassphraseNeeded(_)) => {
            catalogue.open(name, &Access { passphrase: Some(PASSPHRASE.into()), ..Access::default() }, true).await
        }
        opened => opened,
    }
}

fn paths_of(name: &str, seeds: impl IntoIterator<Item = usize>) -> Vec<String> {
    seeds.into_iter().map(|seed| format!("{name}/{seed}.png")).collect()
}

impl Run {
    async fn tab(&self, name: &str, first_seed: usize, mut random: Pcg32) {
        let (mut tab, mut catalogue) = Tab::open(&self.world);
        for step in 0..STEPS_PER_TAB {
            // Drawn whatever happens, so that a fault does not change the later operations.
            let choices = Pcg32::from_rng(&mut random);
            if tab.is_dead.get() {
                (tab, catalogue) = Tab::open(&self.world);
                catalogue.sweep().await.ok();
            }
            let Ok(library) = open(&catalogue, "c").await else { continue };
            self.step(&catalogue, &library, (name, first_seed, step), choices).await;
        }
    }

    async fn step(
        &self,
        catalogue: &Catalogue<Tab>,
        library: &Rc<Library<Tab>>,
        at: (&str, usize, usize),
        mut random: Pcg32,
    ) {
        let ((name, first_seed, step), job) = (at, Workers::default());
        let own = library
            .collection()
            .records
            .live()
            .filter(|record| record.path.starts_with(name))
            .cloned()
            .collect::<Vec<_>>();
        let (ids, paths): (Vec<Id>, Vec<String>) =
            own.into_iter().choose_multiple(&mut random, 3).into_iter().map(|record| (record.id, record.path)).unzip();
        match random.random_range(if step == 0 { 0..4 } else { 1..12 }) {
            0 | 1 => {
                let result = catalogue
                    .add(&job, library, vec![file("backup.zip", &self.backup.get().unwrap())], Default::default())
                    .await;
                let (mut model, paths) = (self.model.borrow_mut(), paths_of("trip", IN_BACKUP));
                model.apply(&paths, result.restored == ["c"], |_| Some(None));
                model.expect_all_or_none(paths, Some(None));
            }
            2..=4 => {
                let seeds = (first_seed..first_seed + 12).choose_multiple(&mut random, 6);
                let result = catalogue.add(&job, library, folder(name, seeds.clone()), Default::default()).await;
                let is_sure =
                    result.stopped.is_none() && result.skipped.iter().all(|file| file.reason.starts_with("Already"));
                self.model.borrow_mut().apply(&paths_of(name, seeds), is_sure, |old| old.clone().or(Some(None)));
            }
            5 => {
                let label = Some(format!("{name} {step}"));
                let is_sure = library.edit(&ids, Edit::Label { label: label.clone() }).await.is_ok();
                self.model.borrow_mut().apply(&paths, is_sure, |old| old.as_ref().map(|_| label.clone()));
                self.model.borrow_mut().expect_all_or_none(paths, Some(label));
            }
            6 | 7 => {
                let is_sure = library.remove(&ids).await.is_ok();
                self.model.borrow_mut().apply(&paths, is_sure, |_| None);
                self.model.borrow_mut().expect_all_or_none(paths, None);
                self.world.time.update(|time| time + UNDO_MILLISECONDS);
                library.settle(&job).await.ok();
            }
            8 => {
                // The other tab may let a minute pass in between, and then the Undo fails.
                let labels: Vec<_> =
                    ids.iter().filter_map(|id| Some(library.collection().records.get(*id)?.label.clone())).collect();
                let is_removed = library.remove(&ids).await.is_ok();
                let is_back = library.undo_remove(&ids).await.is_ok();
                self.model.borrow_mut().apply(&paths, is_removed, |_| None);
                for (path, label) in paths.into_iter().zip(labels) {
                    self.model.borrow_mut().apply(&[path], is_back, |_| Some(label.clone()));
                }
            }
            9 => {
                let base = NewBase::Picture {
                    name: "base".into(),
                    working_copy: Bytes::of(&crate::tests::library::files::picture(step)),
                };
                library.configure(SettingsChange::default(), Some(base)).await.ok();
                library.settle(&job).await.ok();
                library.deepen(&job).await.ok();
            }
            10 => {
                let restored = catalogue.restore(&job, self.backup.clone(), Some("copy"), &Access::default()).await;
                self.has_copy.update(|before| before || restored.is_ok());
            }
            _ => {
                let sealed = catalogue.seal(&job, library, PASSPHRASE).await;
                self.is_sealed.update(|before| before || sealed.is_ok());
            }
        }
    }

    /// Looks at everything from a new tab, as on the next day.
    async fn check(&self) -> std::result::Result<(), String> {
        self.world.fault.set(None);
        self.world.time.update(|time| time + UNDO_MILLISECONDS);
        let (_, catalogue) = Tab::open(&self.world);
        catalogue.sweep().await.unwrap();
        let library = open(&catalogue, "c").await.unwrap();
        let found = contents(&library).await;
        self.model.borrow().check(&found)?;
        assert!(library.state().sealed || !self.is_sealed.get());

        let list = catalogue.list().await.unwrap();
        assert!(list.iter().any(|info| info.name == "copy") || !self.has_copy.get());
        let (mut rows, mut segments) = (0, 0);
        for info in &list {
            let library = open(&catalogue, &info.name).await.unwrap();
            let before = contents(&library).await;
            assert!(info.name == "c" || before.keys().eq(&paths_of("trip", IN_BACKUP)), "{} is not whole", info.name);
            library.settle(&Workers::default()).await.unwrap();
            library.deepen(&Workers::default()).await.unwrap();
            assert_eq!((library.next_work(&[]), contents(&library).await), (None, before));
            library.base_image().await.unwrap();
            let records = &library.collection().records;
            segments += records.segments().count();
            rows += records.live().filter(|record| record.size > 512 << 10).count();
        }
        // Nothing is left behind: no database without a name, and no bytes without a picture.
        let count = |prefix: &str| self.world.keys().iter().filter(|key| key.starts_with(prefix)).count();
        assert_eq!(self.world.databases.borrow().len(), 1 + list.len());
        assert_eq!([count("records/"), count("pack/"), count("original/")], [segments, segments, rows]);
        Ok(())
    }
}

/// Gives the number of writes.
fn play(seed: u64, backup: &Bytes, fault: Option<(usize, Fault)>) -> usize {
    let (model, has_copy, is_sealed) = Default::default();
    let run = Run { world: World::new(), backup: backup.clone(), model, has_copy, is_sealed };
    run.world.fault.set(fault);
    let mut random = Pcg32::seed_from_u64(seed);
    let tabs = [("left", 0), ("right", 20)].map(|(name, first)| run.tab(name, first, Pcg32::from_rng(&mut random)));
    block_on(futures::future::join_all(tabs));
    let writes = run.world.writes.get();
    let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| block_on(run.check())));
    assert_eq!(checked.ok(), Some(Ok(())), "with seed {seed} and {fault:?}");
    writes
}

#[test]
fn nothing_reported_as_done_is_lost_whichever_write_fails() {
    let backup = block_on(holiday(IN_BACKUP));
    let mut crashes = 0;
    for seed in 0..6 {
        for write in 0..play(seed, &backup, None) {
            for fault in FAULTS {
                play(seed, &backup, Some((write, fault)));
                crashes += 1;
            }
        }
    }
    println!("{crashes} crashes");
    assert!(crashes >= 1000, "only {crashes} crashes were tried");
}
