//! A browser in memory: databases and locks that several tabs share, and a write that can be made to go wrong.

use futures::lock::{Mutex, OwnedMutexGuard};
use lookalike::library::{Broadcast, Catalogue, Data, Host, LibraryError, NewRow, Result, Row, Seal, Store};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

/// Bytes that can be lost, as those of a Blob can.
#[derive(Clone)]
pub struct Bytes {
    all: Rc<[u8]>,
    span: Range<usize>,
    pub is_lost: Rc<Cell<bool>>,
}

impl Bytes {
    pub fn get(&self) -> Result<Vec<u8>> {
        if self.is_lost.get() { Err(LibraryError::Unreadable) } else { Ok(self.all[self.span.clone()].to_vec()) }
    }
}

impl Data for Bytes {
    fn of(bytes: &[u8]) -> Self {
        Self { all: bytes.into(), span: 0..bytes.len(), is_lost: Rc::default() }
    }

    fn size(&self) -> u64 {
        self.span.len() as u64
    }

    fn slice(&self, span: Range<u64>) -> Self {
        let at = |offset: u64| self.span.end.min(self.span.start + offset as usize);
        Self { span: at(span.start)..at(span.end), ..self.clone() }
    }

    async fn bytes(&self) -> Result<Vec<u8>> {
        self.get()
    }

    async fn joined(pieces: &[Self]) -> Result<Vec<u8>> {
        Ok(pieces.iter().map(Self::get).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// What goes wrong at a write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It is refused, as on a full disk.
    Full,
    /// It fails for another reason.
    Broken,
    /// It happens, but is reported as failed.
    Unconfirmed,
    /// The tab ends just before it.
    DiesBefore,
    /// The tab ends just after it.
    DiesAfter,
}

#[derive(Default)]
pub struct Database {
    pub rows: BTreeMap<String, Row<Bytes>>,
    /// The key that it was sealed with.
    pub key: Option<u32>,
    is_deleted: bool,
}

#[derive(Default)]
pub struct World {
    pub databases: RefCell<BTreeMap<String, Rc<RefCell<Database>>>>,
    locks: RefCell<HashMap<String, Arc<Mutex<()>>>>,
    /// The number of writes so far, deletions of databases included.
    pub writes: Cell<usize>,
    /// The write that goes wrong, and how.
    pub fault: Cell<Option<(usize, Fault)>>,
    /// Whether every write is refused for lack of room.
    pub is_full: Cell<bool>,
    pub time: Cell<f64>,
    numbers: Cell<u32>,
}

impl World {
    pub fn new() -> Rc<Self> {
        Rc::new(Self { time: Cell::new(1e12), ..Self::default() })
    }

    /// The keys of every row in the collections' databases.
    pub fn keys(&self) -> Vec<String> {
        let databases = self.databases.borrow();
        let collections = databases.iter().filter(|(name, _)| name.contains('/'));
        collections.flat_map(|(_, database)| database.borrow().rows.keys().cloned().collect::<Vec<_>>()).collect()
    }

    /// Makes the files of the rows under `prefix` unreadable, or readable again.
    pub fn lose(&self, prefix: &str, is_lost: bool) {
        for database in self.databases.borrow().values() {
            let database = database.borrow();
            let files = database.rows.iter().filter(|(key, _)| key.starts_with(prefix)).flat_map(|(_, row)| &row.file);
            files.for_each(|file| file.is_lost.set(is_lost));
        }
    }
}

/// One tab. Once it is dead, nothing that it still tries has any effect.
#[derive(Clone)]
pub struct Tab {
    world: Rc<World>,
    pub is_dead: Rc<Cell<bool>>,
    /// What it has told the other tabs.
    pub news: Rc<RefCell<Vec<Broadcast>>>,
}

/// Lets the other tab run, as every call to a real database does.
pub async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl Tab {
    pub fn open(world: &Rc<World>) -> (Self, Catalogue<Self>) {
        let tab = Self { world: world.clone(), is_dead: Rc::default(), news: Rc::default() };
        (tab.clone(), Catalogue::new(tab))
    }

    async fn step(&self) -> Result<()> {
        pause().await;
        if self.is_dead.get() { Err(LibraryError::Failed("The tab is gone".into())) } else { Ok(()) }
    }

    async fn write(&self, apply: impl FnOnce() -> Result<()>) -> Result<()> {
        self.step().await?;
        let number = self.world.writes.replace(self.world.writes.get() + 1);
        let fault = self.world.fault.get().filter(|(at, _)| *at == number).map(|(_, fault)| fault);
        match fault.or(self.world.is_full.get().then_some(Fault::Full)) {
            None => apply(),
            Some(Fault::Full) => Err(LibraryError::Full),
            Some(fault) => {
                if matches!(fault, Fault::Unconfirmed | Fault::DiesAfter) {
                    apply()?;
                }
                self.is_dead.set(matches!(fault, Fault::DiesBefore | Fault::DiesAfter));
                Err(LibraryError::Failed("The write failed".into()))
            }
        }
    }

    fn mutex(&self, name: &str) -> Arc<Mutex<()>> {
        self.world.locks.borrow_mut().entry(name.into()).or_default().clone()
    }
}

pub struct MemoryStore {
    /// Absent for a temporary collection, which no fault reaches.
    tab: Option<Tab>,
    database: Rc<RefCell<Database>>,
    is_closed: Cell<bool>,
}

impl MemoryStore {
    fn check(&self) -> Result<()> {
        let is_closed = self.is_closed.get() || self.database.borrow().is_deleted;
        if is_closed { Err(LibraryError::Failed("The database is closed".into())) } else { Ok(()) }
    }

    async fn step(&self) -> Result<()> {
        if let Some(tab) = &self.tab {
            tab.step().await?;
        }
        self.check()
    }
}

impl Store for MemoryStore {
    type Data = Bytes;

    async fn read(&self, keys: &[String]) -> Result<Vec<Option<Row<Bytes>>>> {
        self.step().await?;
        let rows = keys.iter().map(|key| self.database.borrow().rows.get(key).cloned()).collect();
        pause().await;
        Ok(rows)
    }

    async fn keys(&self, prefix: &str) -> Result<Vec<String>> {
        self.step().await?;
        let keys = self.database.borrow().rows.keys().filter(|key| key.starts_with(prefix)).cloned().collect();
        pause().await;
        Ok(keys)
    }

    async fn write(&self, rows: Vec<(String, Option<NewRow<Bytes>>)>) -> Result<()> {
        let apply = || {
            self.check()?;
            let mut all = self.database.borrow().rows.clone();
            for (key, row) in rows {
                all.remove(&key);
                if let Some(NewRow { value, pieces }) = row {
                    let file = pieces.iter().map(Bytes::get).collect::<Result<Vec<_>>>()?.concat();
                    all.insert(key, Row { value, file: (!pieces.is_empty()).then(|| Bytes::of(&file)) });
                }
            }
            self.database.borrow_mut().rows = all;
            Ok(())
        };
        match &self.tab {
            Some(tab) => tab.write(apply).await,
            None => apply(),
        }
    }

    fn close(&self) {
        self.is_closed.set(true);
    }
}

impl Host for Tab {
    type Data = Bytes;
    type Store = MemoryStore;
    type Lock = OwnedMutexGuard<()>;
    type Key = u32;

    async fn open(&self, name: &str, key: Option<u32>) -> Result<MemoryStore> {
        self.step().await?;
        let create = || Rc::new(RefCell::new(Database { key, ..Database::default() }));
        let database = self.world.databases.borrow_mut().entry(name.into()).or_insert_with(create).clone();
        assert_eq!(database.borrow().key, key, "a database opens only with its own key");
        Ok(MemoryStore { tab: Some(self.clone()), database, is_closed: Cell::new(false) })
    }

    fn in_memory(&self) -> MemoryStore {
        MemoryStore { tab: None, database: Rc::default(), is_closed: Cell::new(false) }
    }

    async fn destroy(&self, name: &str) -> Result<()> {
        self.write(|| {
            self.world.databases.borrow_mut().remove(name).inspect(|database| database.borrow_mut().is_deleted = true);
            Ok(())
        })
        .await
    }

    async fn lock(&self, name: &str) -> Result<Self::Lock> {
        Ok(self.mutex(name).lock_owned().await)
    }

    async fn try_lock(&self, name: &str) -> Result<Option<Self::Lock>> {
        Ok(self.mutex(name).try_lock_owned())
    }

    async fn new_seal(&self, passphrase: &str) -> Result<Seal<u32>> {
        let key = self.random();
        Ok(Seal { key, wrapped: [&key.to_le_bytes(), passphrase.as_bytes()].concat() })
    }

    async fn unwrap_key(&self, wrapped: &[u8], passphrase: &str) -> Result<u32> {
        let (key, own) = wrapped.split_first_chunk().unwrap();
        if own == passphrase.as_bytes() { Ok(u32::from_le_bytes(*key)) } else { Err(LibraryError::WrongPassphrase) }
    }

    fn broadcast(&self, news: Broadcast) {
        self.news.borrow_mut().push(news);
    }

    fn announce(&self, _: Option<u32>) {}

    fn now(&self) -> f64 {
        self.world.time.get()
    }

    fn zone_offset(_: f64) -> f64 {
        0.0
    }

    /// Runs fast, so that an import of a few pictures is stored in several segments.
    fn stopwatch(&self) -> f64 {
        f64::from(self.random()) * 200.0
    }

    fn random(&self) -> u32 {
        self.world.numbers.replace(self.world.numbers.get() + 1)
    }
}
