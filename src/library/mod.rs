//! The stored collections, and every rule about what is written when.
//!
//! A [`Catalogue`] lists the collections and opens each as a [`Library`]: a [`Collection`] in memory that is kept in
//! step with its rows in a [`Store`]. The user's data changes only through a *commit*, which is one transaction.
//! Everything else is computed from that data, by [`Library::settle`] or when it is first needed.
//!
//! Nothing here knows of the browser. It reaches databases and locks through a [`Host`], and workers through a [`Job`].

mod admission;
mod backup;
mod catalogue;
mod commit;
mod confirming;
mod course;
mod coverage;
mod descriptors;
mod editing;
mod error;
mod explaining;
mod export;
mod facts;
mod importing;
mod indexes;
mod job;
mod key;
mod notes;
mod overview;
mod own_methods;
mod packed_files;
mod packs;
mod purge;
mod restore;
mod scenes;
mod searching;
mod segment;
mod sighting;
mod store;
mod suggesting;
mod task;
mod unreadable;
mod visits;
mod work;
mod zipping;

pub use catalogue::{Access, Catalogue, CollectionInfo, check_name};
pub use confirming::{Answer, SearchVerdict};
pub use course::CourseOptions;
pub use descriptors::{Gathered, rows_from};
pub use editing::{NewBase, SettingsChange};
pub use error::{ErrorName, LibraryError, Result};
pub use explaining::Explanation;
pub use export::Export;
pub use importing::{ImportOptions, Imported, Picked, Skipped};
pub use job::{Arrival, Content, Counter, Describing, Job, Preparation, Progress, Ready, Region, Source, in_lanes};
pub use key::Segment;
pub use own_methods::{OwnResult, own_index};
pub use purge::UNDO_MILLISECONDS;
pub use restore::is_backup;
pub use searching::{CategoryResult, Example, SearchOptions, SearchResult, check_region, method_named};
pub use sighting::{Changes, Whereabouts};
pub use store::{Broadcast, Data, Host, NewRow, Row, Seal, Store};
pub use suggesting::{SuggestOptions, Suggestion};
pub use task::{Placement, Runner, Task, stored_graph};
pub use unreadable::UnreadablePicture;
pub use work::Work;

use crate::collection::{Collection, Settings};
use crate::methods::local;
use crate::own::OwnMethod;
use commit::Head;
use coverage::Coverage;
use futures::lock::{Mutex, OwnedMutexGuard};
use key::Key;
use serde::Serialize;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use tsify::Tsify;

/// How a collection is kept.
#[derive(Clone)]
enum Protection<K> {
    Open,
    Sealed(Seal<K>),
    Temporary,
}

/// Where a library's rows are. Sealing gives it a new home.
struct Home<H: Host> {
    database: String,
    store: H::Store,
    protection: Protection<H::Key>,
    /// The catalogue's own store. A temporary collection is not in it.
    catalogue: Option<Rc<H::Store>>,
}

/// Something that only one piece of work may do at a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Turn {
    /// Changing the records, or taking in another tab's changes.
    Commit,
    /// The same, for an answer that needs the records to stand still while it is computed.
    Stillness,
    Restore,
    Background,
    DeepPass,
    /// Computing or rewriting a segment's descriptors.
    Describe(Segment),
    /// Computing its deep ones, which takes too long to hold up the others.
    DescribeDeeply(Segment),
    Derive(String),
}

/// A [`Turn`], held until this is dropped.
struct Held<H: Host> {
    _among_tabs: Option<H::Lock>,
    _in_this_tab: OwnedMutexGuard<()>,
}

/// One open collection.
pub struct Library<H: Host> {
    host: Rc<H>,
    number: u32,
    name: RefCell<String>,
    home: RefCell<Rc<Home<H>>>,
    head: RefCell<Head>,
    collection: RefCell<Collection>,
    local_index: local::Index,
    own_indexes: RefCell<own_methods::Loaded>,
    coverage: RefCell<Coverage<H::Data>>,
    open_packs: RefCell<packs::OpenPacks<H::Data>>,
    turns: RefCell<HashMap<Turn, Arc<Mutex<()>>>>,
    /// Whether the work that is due once a visit has been done.
    has_looked_over: Cell<bool>,
    /// Why it can no longer be used.
    closed: RefCell<Option<String>>,
}

/// What the page shows of a library.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct State {
    /// Its name.
    pub name: String,
    /// Held in memory only, and gone when the page closes.
    pub temporary: bool,
    /// Encrypted under a passphrase.
    pub sealed: bool,
    /// The number of pictures.
    pub count: usize,
    /// The number of pictures whose stored bytes cannot be read.
    pub unreadable: usize,
    /// The settings in force.
    pub settings: Settings,
    /// The user's own methods.
    pub methods: Vec<OwnMethod>,
    /// Rises with every change to the pictures, their labels, the settings or those methods.
    pub revision: u32,
    /// Why the collection can no longer be used, if so.
    #[tsify(optional)]
    pub closed: Option<String>,
}

impl<H: Host> Library<H> {
    fn new(host: Rc<H>, number: u32, name: String, home: Home<H>) -> Self {
        Self {
            host,
            number,
            name: RefCell::new(name),
            home: RefCell::new(Rc::new(home)),
            head: RefCell::default(),
            collection: RefCell::default(),
            local_index: local::Index::default(),
            own_indexes: RefCell::default(),
            coverage: RefCell::default(),
            open_packs: RefCell::default(),
            turns: RefCell::default(),
            has_looked_over: Cell::new(false),
            closed: RefCell::default(),
        }
    }

    /// Tells it from the other libraries of this tab.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its name.
    pub fn name(&self) -> String {
        self.name.borrow().clone()
    }

    /// Its records, settings and loaded indexes. Let go of this before any `await`.
    pub fn collection(&self) -> Ref<'_, Collection> {
        self.collection.borrow()
    }

    fn collection_mut(&self) -> RefMut<'_, Collection> {
        self.collection.borrow_mut()
    }

    /// What the page shows of it.
    pub fn state(&self) -> State {
        let (collection, home) = (self.collection(), self.home());
        State {
            name: self.name(),
            temporary: matches!(home.protection, Protection::Temporary),
            sealed: matches!(home.protection, Protection::Sealed(_)),
            count: collection.records.count(),
            unreadable: collection.records.unreadable().count(),
            settings: collection.settings().clone(),
            methods: self.head.borrow().methods.clone(),
            revision: self.head.borrow().revision,
            closed: self.closed.borrow().clone(),
        }
    }

    /// Ends its use for this `reason`, and frees its memory.
    pub fn close(&self, reason: String) {
        if self.check_open().is_ok() {
            self.closed.replace(Some(reason));
            self.home().store.close();
            self.collection.take();
            self.local_index.clear();
            self.own_indexes.take();
            self.coverage.take();
            self.open_packs.take();
            self.host.announce(Some(self.number));
        }
    }

    fn check_open(&self) -> Result<()> {
        self.closed.borrow().clone().map_or(Ok(()), |reason| Err(LibraryError::Closed(reason)))
    }

    fn home(&self) -> Rc<Home<H>> {
        self.home.borrow().clone()
    }

    /// The name of the lock by which tabs share `turn`, unless it matters in this tab only.
    fn lock_name(&self, turn: &Turn) -> Option<String> {
        let home = self.home();
        let suffix = match turn {
            Turn::Commit => "",
            Turn::Restore => "/restore",
            Turn::Background => "/background",
            Turn::DeepPass => "/deep",
            Turn::Stillness | Turn::Describe(_) | Turn::DescribeDeeply(_) | Turn::Derive(_) => return None,
        };
        home.catalogue.is_some().then(|| format!("{}{suffix}", home.database))
    }

    fn mutex(&self, turn: &Turn) -> Arc<Mutex<()>> {
        self.turns.borrow_mut().entry(turn.clone()).or_default().clone()
    }

    async fn take_turn(&self, turn: Turn) -> Result<Held<H>> {
        let _in_this_tab = self.mutex(&turn).lock_owned().await;
        let _among_tabs = match self.lock_name(&turn) {
            Some(name) => Some(self.host.lock(&name).await?),
            None => None,
        };
        self.check_open().map(|()| Held { _among_tabs, _in_this_tab })
    }

    /// The turn, if nobody has it.
    async fn try_turn(&self, turn: Turn) -> Result<Option<Held<H>>> {
        let Some(_in_this_tab) = self.mutex(&turn).try_lock_owned() else { return Ok(None) };
        let Some(name) = self.lock_name(&turn) else { return Ok(Some(Held { _among_tabs: None, _in_this_tab })) };
        Ok(self.host.try_lock(&name).await?.map(|lock| Held { _among_tabs: Some(lock), _in_this_tab }))
    }

    async fn read(&self, keys: &[Key]) -> Result<Vec<Option<Row<H::Data>>>> {
        self.check_open()?;
        let rows = self.home().store.read(&keys.iter().map(Key::to_string).collect::<Vec<_>>()).await?;
        let coverage = self.coverage.borrow();
        Ok(keys.iter().zip(rows).map(|(key, row)| coverage.unsaved(key).or(row)).collect())
    }

    async fn read_one(&self, key: Key) -> Result<Option<Row<H::Data>>> {
        Ok(self.read(&[key]).await?.pop().flatten())
    }

    async fn write(&self, rows: &[(Key, Option<NewRow<H::Data>>)]) -> Result<()> {
        self.check_open()?;
        self.home().store.write(rows.iter().map(|(key, row)| (key.to_string(), row.clone())).collect()).await?;
        self.coverage.borrow_mut().note_written(rows);
        Ok(())
    }
}
