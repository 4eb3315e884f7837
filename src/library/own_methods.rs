//! Keeping the user's own methods, and searching with them. The head lists them, and each has a row of numbers.

use super::commit::{Change, Head, Writes};
use super::searching::{DEFAULT_LIMIT, whole_number};
use super::{Data, Host, Key, Library, LibraryError, NewRow, Result, SearchOptions};
use crate::collection::dates::Period;
use crate::collection::{CategoryScore, Collection, Hit, Id, MethodIndex, QueryPicture, Request, content_hash};
use crate::own::{self, OwnMethod, Ranking};
use crate::search::Ranker;
use serde::Serialize;
use std::collections::HashMap;
use std::rc::Rc;
use tsify::Tsify;

const MOST_METHODS: usize = 40;

/// The indexes that searches have used, by their methods' hashes, and the stamp of the order that they are for.
#[derive(Default)]
pub(super) struct Loaded {
    stamp: String,
    indexes: HashMap<String, Rc<MethodIndex>>,
}

/// The answer to a search with one of the user's methods.
#[derive(Debug, Serialize, Tsify)]
pub struct OwnResult {
    /// Nearest first.
    pub hits: Vec<Hit>,
    /// How many records were compared.
    pub compared: usize,
    /// The number of pictures in the collection.
    pub total: usize,
    /// The time of the comparison itself.
    pub milliseconds: f64,
}

/// Reads the stored form of a method's numbers.
pub fn own_index(bytes: &[u8]) -> Result<own::Index> {
    own::Index::from_bytes(bytes).ok_or_else(|| LibraryError::Failed("The method's stored numbers are damaged".into()))
}

fn ranking_of(index: &MethodIndex) -> Result<&Ranking> {
    if let Ranker::Own(ranking) = &index.ranker { Ok(ranking) } else { Err(LibraryError::Changed) }
}

/// Gives `head` these `methods`, and the writes that delete the rows which none of them uses any more.
pub(super) fn replace_methods<D>(head: &mut Head, methods: Vec<OwnMethod>) -> Writes<D> {
    let old = std::mem::replace(&mut head.methods, methods);
    let unused = old.into_iter().filter(|old| head.methods.iter().all(|kept| kept.hash != old.hash));
    unused.map(|OwnMethod { hash, .. }| (Key::Own { hash }, None)).collect()
}

impl<H: Host> Library<H> {
    fn own_method(&self, name: &str) -> Result<OwnMethod> {
        let found = self.head.borrow().methods.iter().find(|method| method.name == name).cloned();
        found.ok_or_else(|| LibraryError::Refused(format!("This collection has no method “{name}” of your own.")))
    }

    /// Refuses a method before any work is done for it.
    pub fn check_method(&self, name: &str, source: Option<&str>) -> Result<()> {
        own::check(name, source).map_err(LibraryError::Refused)?;
        if self.own_method(name).is_err() && self.head.borrow().methods.len() >= MOST_METHODS {
            return Err(LibraryError::Refused(format!("A collection holds {MOST_METHODS} methods. Delete one first.")));
        }
        Ok(())
    }

    /// Keeps a method with the stored form of its linked index, in place of any that has its name.
    pub async fn set_method(&self, name: &str, source: Option<String>, stored: H::Data) -> Result<OwnMethod> {
        let (hash, distance, dimensions) = {
            let bytes = stored.bytes().await?;
            let index = own_index(&bytes)?;
            (content_hash(&bytes), index.metric(), index.dimensions())
        };
        let method = OwnMethod { name: name.into(), source, distance, dimensions, hash };
        self.commit(async |head| {
            self.check_method(name, method.source.as_deref())?;
            let mut methods = head.methods.clone();
            match methods.iter_mut().find(|other| other.name == name) {
                Some(other) => *other = method.clone(),
                None => methods.push(method.clone()),
            }
            let mut rows = replace_methods(head, methods);
            rows.push((Key::Own { hash: method.hash.clone() }, Some(NewRow::file(stored))));
            Ok(Change::of_rows(rows))
        })
        .await?;
        self.own_indexes.take();
        Ok(method)
    }

    /// Deletes a method and its numbers.
    pub async fn remove_method(&self, name: &str) -> Result<()> {
        self.commit(async |head| {
            self.own_method(name)?;
            let others = head.methods.iter().filter(|method| method.name != name).cloned().collect();
            Ok(Change::of_rows(replace_methods(head, others)))
        })
        .await?;
        self.own_indexes.take();
        Ok(())
    }

    /// The row of a method's numbers.
    pub(super) async fn stored_method(&self, method: &OwnMethod) -> Result<H::Data> {
        let row = self.read_one(Key::Own { hash: method.hash.clone() }).await?;
        row.and_then(|row| row.file).ok_or(LibraryError::Changed)
    }

    /// The index of `name` for the pictures that it knows, of those that are in the collection now.
    async fn loaded_method(&self, name: &str) -> Result<Rc<MethodIndex>> {
        let method = self.own_method(name)?;
        let stamp = || self.collection().records.order().stamp.clone();
        if self.own_indexes.borrow().stamp == stamp()
            && let Some(index) = self.own_indexes.borrow().indexes.get(&method.hash)
        {
            return Ok(index.clone());
        }
        let whole = own_index(&self.stored_method(&method).await?.bytes().await?)?;
        let records = &self.collection().records;
        let slots = records.order().ids.iter().zip(whole.slots_of(records.live()));
        let (ids, slots): (Vec<Id>, Vec<usize>) = slots.filter_map(|(id, slot)| Some((*id, slot?))).unzip();
        let mut index = MethodIndex::new(Ranker::Own(Box::new(Ranking::new(whole.picked(&slots)))), &ids);
        index.follow(records.order());
        let mut loaded = self.own_indexes.borrow_mut();
        if loaded.stamp != stamp() {
            *loaded = Loaded { stamp: stamp(), indexes: HashMap::new() };
        }
        Ok(loaded.indexes.entry(method.hash).or_insert(Rc::new(index)).clone())
    }

    /// The pictures that `name` has no vector for, as they came later.
    pub async fn lacking_in_method(&self, name: &str) -> Result<Vec<Id>> {
        let index = self.loaded_method(name).await?;
        Ok(self.collection().records.order().ids.iter().copied().filter(|id| index.slot(*id).is_none()).collect())
    }

    /// The vectors that `name` searches among, one after another.
    pub async fn method_vectors(&self, name: &str) -> Result<Vec<f32>> {
        Ok(ranking_of(&*self.loaded_method(name).await?)?.values().to_vec())
    }

    /// The stored form of the index of `name` for `ids` alone. It must know them all.
    pub async fn method_for(&self, name: &str, ids: &[Id]) -> Result<H::Data> {
        let (method, index) = (self.own_method(name)?, self.loaded_method(name).await?);
        let slot = |id: &Id| {
            index.slot(*id).map(|slot| slot as usize).ok_or_else(|| {
                let path = self.collection().records.get(*id).map(|record| record.path.clone()).unwrap_or_default();
                let remedy = if method.source.is_some() { "Run its code again." } else { "Add its vectors again." };
                LibraryError::Refused(format!("“{name}” has no vector for “{path}”, which came later. {remedy}"))
            })
        };
        let slots = ids.iter().map(slot).collect::<Result<Vec<_>>>()?;
        Ok(H::Data::of(&ranking_of(&index)?.picked(&slots).to_bytes()))
    }

    /// Gives `answer` the index of `name`, and a request for it. An example that it lacks comes with its row.
    async fn ask_method<T>(
        &self,
        name: &str,
        [like, unlike]: [Vec<QueryPicture>; 2],
        options: &SearchOptions,
        answer: impl FnOnce(&Collection, &MethodIndex, &Request) -> Result<T>,
    ) -> Result<T> {
        let limit = whole_number("The limit", options.limit, 0)?.unwrap_or(DEFAULT_LIMIT);
        let index = self.loaded_method(name).await?;
        for row in like.iter().chain(&unlike).filter_map(|example| example.row.as_deref()) {
            ranking_of(&index)?.check_probe(&bytemuck::pod_collect_to_vec(row)).map_err(LibraryError::Refused)?;
        }
        let collection = self.collection();
        let request = Request {
            like,
            unlike,
            limit: collection.records.count().min(limit as usize),
            rerank: options.rerank == Some(true),
            category: options.category.clone(),
            period: Period::new(options.from.as_deref(), options.to.as_deref(), H::zone_offset)?,
            ..Request::default()
        };
        collection.check(&request)?;
        answer(&collection, &index, &request)
    }

    /// The pictures nearest to the wanted `examples` by the method `name`.
    pub async fn search_own(
        &self,
        name: &str,
        examples: [Vec<QueryPicture>; 2],
        options: &SearchOptions,
    ) -> Result<OwnResult> {
        self.ask_method(name, examples, options, |collection, index, request| {
            let start = self.host.stopwatch();
            let found = collection.search_in(index, request)?;
            let (total, milliseconds) = (collection.records.count(), self.host.stopwatch() - start);
            Ok(OwnResult { hits: found.hits, compared: found.compared, total, milliseconds })
        })
        .await
    }

    /// All categories by the method `name`, nearest first.
    pub async fn search_own_categories(
        &self,
        name: &str,
        examples: [Vec<QueryPicture>; 2],
        options: &SearchOptions,
    ) -> Result<Vec<CategoryScore>> {
        self.ask_method(name, examples, options, |collection, index, request| {
            Ok(collection.search_categories_in(index, request)?)
        })
        .await
    }
}
