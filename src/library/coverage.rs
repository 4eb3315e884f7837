//! The one record of which computed rows exist, and of what each covers.
//!
//! A computed row's key names everything that it was computed from. So the keys alone tell what is up to date, the
//! record cannot disagree with the store after a crash, and tabs may write such rows without a lock.

use super::commit::Writes;
use super::key::COMPUTED_PREFIXES;
use super::{Data, Host, Key, Library, LibraryError, NewRow, Result, Row, Segment, Store, Turn};
use crate::collection::content_hash;
use crate::methods::{Kind, Method};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub(super) struct Coverage<D> {
    stored: BTreeSet<Key>,
    /// Rows that a full disk refused. They serve for this visit.
    unsaved: BTreeMap<Key, D>,
    /// False if another tab may have changed the rows since their keys were listed.
    is_listed: bool,
    /// For each method, the stamp of the stored graph that its index in memory was loaded from.
    pub loaded_graphs: HashMap<Method, String>,
    /// For each method without a graph, the stamp of the order that its index in memory holds all of.
    pub filled_indexes: HashMap<Method, String>,
}

impl<D> Default for Coverage<D> {
    fn default() -> Self {
        Self {
            stored: BTreeSet::new(),
            unsaved: BTreeMap::new(),
            is_listed: false,
            loaded_graphs: HashMap::new(),
            filled_indexes: HashMap::new(),
        }
    }
}

impl<D: Data> Coverage<D> {
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.stored.iter().chain(self.unsaved.keys())
    }

    fn has(&self, key: &Key) -> bool {
        self.stored.contains(key) || self.unsaved.contains_key(key)
    }

    /// Those of `kinds` that `segment` has no descriptors of.
    pub fn lacking(&self, kinds: &[Kind], segment: Segment) -> Vec<Kind> {
        kinds.iter().filter(|kind| !self.has(&Key::Descriptors { kind: kind.key(), segment })).cloned().collect()
    }

    /// The stamps under which the derived row `name` is stored. Two tabs can leave more than one.
    pub fn stamps(&self, name: &str) -> impl Iterator<Item = &String> {
        self.keys().filter_map(move |key| match key {
            Key::Derived { name: other, stamp } if other == name => Some(stamp),
            _ => None,
        })
    }

    pub fn unsaved(&self, key: &Key) -> Option<Row<D>> {
        self.unsaved.get(key).map(|value| Row { value: value.clone(), file: None })
    }

    pub fn doubt(&mut self) {
        self.is_listed = false;
    }

    pub fn note_written(&mut self, rows: &[(Key, Option<NewRow<D>>)]) {
        for (key, row) in rows.iter().filter(|(key, _)| key.is_computed()) {
            self.unsaved.remove(key);
            if row.is_some() {
                self.stored.insert(key.clone());
            } else {
                self.stored.remove(key);
            }
        }
    }
}

impl<H: Host> Library<H> {
    /// Lists the computed rows, unless that has been done since another tab last changed anything.
    pub(super) async fn know_coverage(&self) -> Result<()> {
        let is_listed = self.coverage.borrow().is_listed;
        if is_listed { Ok(()) } else { self.list_coverage().await }
    }

    /// Lists the computed rows. Another tab may have stored some without a commit.
    pub(super) async fn list_coverage(&self) -> Result<()> {
        self.check_open()?;
        let (home, before) = (self.home(), self.coverage.borrow().stored.clone());
        let mut listed = BTreeSet::new();
        for prefix in COMPUTED_PREFIXES {
            listed.extend(home.store.keys(prefix).await?.iter().filter_map(|text| Key::computed(text)));
        }
        // What this tab wrote or deleted while the store was answering is newer than the answer.
        let mut coverage = self.coverage.borrow_mut();
        listed.retain(|key| coverage.stored.contains(key) || !before.contains(key));
        listed.extend(coverage.stored.difference(&before).cloned());
        (coverage.stored, coverage.is_listed) = (listed, true);
        Ok(())
    }

    /// Stores rows that can be computed again. On a full disk they are held in memory instead.
    pub(super) async fn cache(&self, rows: Writes<H::Data>) -> Result<()> {
        match self.write(&rows).await {
            Err(LibraryError::Full) => {
                let mut coverage = self.coverage.borrow_mut();
                for (key, row) in rows {
                    coverage.stored.remove(&key);
                    coverage.unsaved.remove(&key);
                    coverage.unsaved.extend(row.map(|row| (key, row.value)));
                }
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// A stamp that changes whenever pictures come or go, or `version` changes.
    pub fn stamp(&self, version: &str) -> String {
        content_hash(format!("{} {version}", self.collection().records.order().stamp).as_bytes())
    }

    /// The derived row `name`, if it was stored with this `stamp`.
    pub async fn derived(&self, name: &str, stamp: &str) -> Result<Option<H::Data>> {
        let key = Key::Derived { name: name.into(), stamp: stamp.into() };
        let row = self.read_one(key.clone()).await?;
        if row.is_none() {
            self.coverage.borrow_mut().stored.remove(&key);
        }
        Ok(row.map(|row| row.value))
    }

    /// Stores the derived row `name`, in place of those with other stamps. A stamp holds no `/`.
    pub async fn set_derived(&self, name: &str, stamp: &str, value: Option<H::Data>) -> Result<()> {
        self.know_coverage().await?;
        let key = |stamp: &str| Key::Derived { name: name.into(), stamp: stamp.into() };
        let mut rows: Writes<H::Data> = self.coverage.borrow().stamps(name).map(|old| (key(old), None)).collect();
        rows.push((key(stamp), value.map(NewRow::value)));
        self.cache(rows).await
    }

    /// The derived row `name` with this `stamp`, which `compute` makes if no tab has yet.
    pub async fn derive(
        &self,
        name: &str,
        stamp: &str,
        compute: impl AsyncFnOnce() -> Result<H::Data>,
    ) -> Result<H::Data> {
        let _turn = self.take_turn(Turn::Derive(name.into())).await?;
        if let Some(value) = self.derived(name, stamp).await? {
            return Ok(value);
        }
        let value = compute().await?;
        self.set_derived(name, stamp, Some(value.clone())).await?;
        Ok(value)
    }
}
