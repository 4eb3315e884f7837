//! Files made by code, and short ways to get them into a collection and to look at it.

use crate::tests::library::workers::Workers;
use crate::tests::library::world::{Bytes, Tab, World};
use lookalike::exchange::framing::Framer;
use lookalike::library::{Access, Catalogue, Data, Imported, Library, Picked, Source};
use lookalike::picture::Picture;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::OnceLock;

/// Picture number `seed`. Every fifth has a working copy and is packed, and every seventh is stored apart.
pub fn picture(seed: usize) -> Vec<u8> {
    static MADE: [OnceLock<Vec<u8>>; 400] = [const { OnceLock::new() }; 400];
    let make = || {
        let width = if seed % 5 == 4 || seed % 7 == 6 { 800 } else { 8 };
        let mut file =
            Picture::from_fn(width, 8, |x, y| [seed as u8, (seed / 256 + x as usize) as u8, y as u8]).to_png();
        file.resize(if seed % 7 == 6 { 530_000 } else { file.len() }, 0);
        file
    };
    MADE[seed].get_or_init(make).clone()
}

pub fn file(path: &str, bytes: &[u8]) -> Picked<Bytes> {
    Picked { path: path.into(), source: Source { data: Bytes::of(bytes), entry: None }, modified: 0.0, unfiled: false }
}

/// The pictures with these seeds, at `folder/<seed>.png`.
pub fn folder(name: &str, seeds: impl IntoIterator<Item = usize>) -> Vec<Picked<Bytes>> {
    seeds.into_iter().map(|seed| file(&format!("{name}/{seed}.png"), &picture(seed))).collect()
}

pub fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut framer = Framer::default();
    for (name, bytes) in files {
        framer.start_file(name).unwrap();
        framer.pass(bytes).unwrap();
    }
    let contents = files.iter().map(|(_, bytes)| bytes.clone()).chain([Vec::new()]);
    framer.finish().unwrap().into_iter().zip(contents).flat_map(|(frame, bytes)| [frame, bytes].concat()).collect()
}

/// A tab with the collection "c" open.
pub struct Visit {
    pub tab: Tab,
    pub catalogue: Catalogue<Tab>,
    pub library: Rc<Library<Tab>>,
}

impl Visit {
    pub async fn new(world: &Rc<World>) -> Self {
        let (tab, catalogue) = Tab::open(world);
        Self { library: catalogue.open("c", &Access::default(), true).await.unwrap(), tab, catalogue }
    }

    pub async fn add(&self, files: Vec<Picked<Bytes>>) -> Imported {
        let result = self.catalogue.add(&Workers::default(), &self.library, files, Default::default()).await;
        assert_eq!(result.stopped, None);
        result
    }

    pub async fn settle(&self) {
        self.library.settle(&Workers::default()).await.unwrap();
        self.library.deepen(&Workers::default()).await.unwrap();
    }

    pub async fn backup(&self) -> Bytes {
        let pieces = self.library.backup(&Workers::default()).await.unwrap();
        Bytes::of(&pieces.iter().flat_map(|piece| piece.get().unwrap()).collect::<Vec<u8>>())
    }

    pub fn id(&self, path: &str) -> u32 {
        self.library.collection().records.live().find(|record| record.path == path).unwrap().id
    }

    pub async fn names(&self) -> Vec<String> {
        self.catalogue.list().await.unwrap().into_iter().map(|info| info.name).collect()
    }
}

/// The backup of a collection "Holiday" that holds `folder("trip", seeds)`.
pub async fn holiday(seeds: impl IntoIterator<Item = usize>) -> Bytes {
    let visit = Visit::new(&World::new()).await;
    visit.add(folder("trip", seeds)).await;
    visit.catalogue.rename("c", "Holiday").await.unwrap();
    visit.backup().await
}

/// Each picture's own label by its path, after checking that it is there once, and that all its files are whole.
pub async fn contents(library: &Library<Tab>) -> BTreeMap<String, Option<String>> {
    library.refresh().await.unwrap();
    let records: Vec<_> = library.collection().records.live().cloned().collect();
    let mut contents = BTreeMap::new();
    for record in records {
        let seed = record.path.rsplit(['/', '.']).nth(1).unwrap().parse().unwrap();
        assert!(library.original(record.id).await.unwrap().get().unwrap() == picture(seed), "{}", record.path);
        for file in [library.thumbnail(record.id).await, library.working_copy(record.id).await] {
            lookalike::picture::inspect(&file.unwrap().get().unwrap()).unwrap();
        }
        assert_eq!(contents.insert(record.path.clone(), record.label), None, "{} is there twice", record.path);
    }
    contents
}
