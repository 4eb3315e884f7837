//! The head row, and the commit: the one way in which the user's data changes.
//!
//! A commit takes the collection's lock, takes in what other tabs have stored, plans its change on that state, writes
//! the change together with a new head in one transaction, and only then shows it.

use super::catalogue::is_retired;
use super::{Broadcast, Data, Host, Key, Library, LibraryError, NewRow, Result, Segment, Turn};
use crate::collection::{Id, Record, Settings};
use crate::own::OwnMethod;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The one row that every commit rewrites.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Head {
    pub revision: u32,
    pub next_id: Id,
    /// For each segment, the revision that last changed its records, or [`HIDDEN`].
    pub stamps: Vec<u32>,
    pub settings: Settings,
    /// Segments that an unfinished restore has written. They are no part of the collection yet.
    #[serde(default)]
    pub staged: Vec<Segment>,
    /// The user's own methods.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub methods: Vec<OwnMethod>,
}

const HIDDEN: u32 = 0;

impl Head {
    /// Sets a segment's number aside. It stays hidden until a commit gives it records.
    pub fn new_segment(&mut self) -> Segment {
        self.stamps.push(HIDDEN);
        self.stamps.len() as Segment - 1
    }

    pub fn new_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }
}

/// Rows to write or, where there is none, to delete.
pub(super) type Writes<D> = Vec<(Key, Option<NewRow<D>>)>;

/// All that one commit changes, besides the head.
pub(super) struct Change<D> {
    /// The new records of some segments. An empty list drops the segment.
    pub segments: BTreeMap<Segment, Vec<Record>>,
    pub rows: Writes<D>,
}

impl<D> Change<D> {
    pub fn of_records(segments: BTreeMap<Segment, Vec<Record>>) -> Option<Self> {
        (!segments.is_empty()).then_some(Self { segments, rows: Vec::new() })
    }

    pub fn of_rows(rows: Writes<D>) -> Option<Self> {
        Some(Self { segments: BTreeMap::new(), rows })
    }
}

impl<H: Host> Library<H> {
    /// Takes in what other tabs have changed.
    pub async fn refresh(&self) -> Result<()> {
        self.commit(async |_| Ok(None)).await
    }

    /// Stores what `plan` makes of the latest state. The plan may edit the head, and gives `None` to change nothing.
    pub(super) async fn commit(
        &self,
        plan: impl AsyncFnOnce(&mut Head) -> Result<Option<Change<H::Data>>>,
    ) -> Result<()> {
        let _still = self.take_turn(Turn::Stillness).await?;
        self.commit_despite_stillness(plan).await
    }

    /// For changes that are made on the way to an answer of [`Self::steadily`], which would wait for itself otherwise.
    pub(super) async fn commit_despite_stillness(
        &self,
        plan: impl AsyncFnOnce(&mut Head) -> Result<Option<Change<H::Data>>>,
    ) -> Result<()> {
        let _turn = self.take_turn(Turn::Commit).await?;
        self.catch_up().await?;
        let mut head = self.head.borrow().clone();
        let Some(Change { segments, mut rows }) = plan(&mut head).await? else { return Ok(()) };
        // A plan reads rows, and closing empties the collection: what it then made of it must not be stored.
        self.check_open()?;
        self.check_not_retired().await?;
        head.revision += 1;
        for (segment, records) in &segments {
            head.stamps[*segment as usize] = head.revision;
            rows.push((Key::Records(*segment), (!records.is_empty()).then(|| NewRow::json(records)).transpose()?));
        }
        rows.push((Key::Head, Some(NewRow::json(&head)?)));
        self.write(&rows).await?;
        self.host.broadcast(Broadcast::Committed(self.home().database.clone()));
        self.show(head, segments)
    }

    /// Fails if a sealed database has taken this one's place. The caller holds [`Turn::Commit`].
    pub(super) async fn check_not_retired(&self) -> Result<()> {
        let home = self.home();
        if let Some(catalogue) = &home.catalogue
            && is_retired(&**catalogue, &home.database).await?
        {
            return Err(self.closing(format!("The collection “{}” was sealed in another tab.", self.name())));
        }
        Ok(())
    }

    /// Loads the segments that other tabs have changed. The caller holds [`Turn::Commit`].
    pub(super) async fn catch_up(&self) -> Result<()> {
        let head: Head = match self.read_one(Key::Head).await? {
            Some(row) => serde_json::from_slice(&row.value.bytes().await?)?,
            None => Head::default(),
        };
        let known = self.head.borrow().clone();
        if head.revision < known.revision {
            return Err(self.closing(format!("The browser has cleared the collection “{}”.", self.name())));
        }
        if head.revision == known.revision {
            return Ok(());
        }
        let stamp = |head: &Head, segment: Segment| head.stamps.get(segment as usize).copied().unwrap_or(HIDDEN);
        let changed: Vec<Segment> =
            (0..head.stamps.len() as Segment).filter(|at| stamp(&head, *at) != stamp(&known, *at)).collect();
        let segments = self.stored_records(&changed).await?;
        self.coverage.borrow_mut().doubt();
        self.show(head, segments)
    }

    pub(super) async fn stored_records(&self, segments: &[Segment]) -> Result<BTreeMap<Segment, Vec<Record>>> {
        let rows = self.read(&segments.iter().copied().map(Key::Records).collect::<Vec<_>>()).await?;
        let mut stored = BTreeMap::new();
        for (segment, row) in segments.iter().zip(rows) {
            let records = match row {
                Some(row) => serde_json::from_slice(&row.value.bytes().await?)?,
                None => Vec::new(),
            };
            stored.insert(*segment, records);
        }
        Ok(stored)
    }

    fn show(&self, head: Head, segments: BTreeMap<Segment, Vec<Record>>) -> Result<()> {
        self.check_open()?;
        self.collection_mut().configure(head.settings.clone());
        for (segment, records) in segments {
            self.collection_mut().records.set_segment(segment, records);
            self.open_packs.borrow_mut().forget(segment);
        }
        self.head.replace(head);
        self.host.announce(Some(self.number));
        Ok(())
    }

    fn closing(&self, reason: String) -> LibraryError {
        self.close(reason.clone());
        LibraryError::Closed(reason)
    }

    /// Gives what `attempt` gives. If the collection changes under it, it runs again while commits wait.
    pub async fn steadily<T>(&self, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        match attempt().await {
            Err(LibraryError::Changed) => {
                let _still = self.take_turn(Turn::Stillness).await?;
                attempt().await
            }
            answer => answer,
        }
    }
}
