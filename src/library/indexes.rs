//! Loading each method's index when it is first used, and keeping it, the graphs and the cluster table up to date.

use super::task::LARGE_COLLECTION;
use super::{Counter, Data, Host, Job, Library, LibraryError, Result, Segment, Task, in_lanes};
use crate::collection::{Id, MethodIndex};
use crate::graph;
use crate::methods::codebook::CodebookSize;
use crate::methods::{Kind, Method};
use std::collections::{HashMap, HashSet};

/// So few pictures are described, or indexed, faster than a user would notice.
pub(super) const FEW_PICTURES: usize = 48;
const SEGMENTS_PER_READ: usize = 32;
/// The best method whose descriptors an import computes at once.
const STAND_IN: Method = Method::Histogram;
/// For rows that carry stamps of their own inside.
const NO_STAMP: &str = "latest";

/// Which index answers, and whether a better answer is coming.
pub(super) struct Readiness {
    pub method: Method,
    pub provisional: bool,
}

/// The name of the row that holds the graph of `method`.
fn graph_name(method: Method) -> String {
    format!("graph-{method:?}").to_lowercase()
}

/// Names all that a graph of `method` depends on, besides the pictures.
pub(super) fn graph_version(method: Method) -> String {
    let kinds: Vec<String> = method.kinds(CodebookSize::default()).iter().map(Kind::key).collect();
    format!("{}+{}", graph::VERSION, kinds.join("+"))
}

impl<H: Host> Library<H> {
    /// The descriptors that make up a row of `method`.
    pub fn kinds_of(&self, method: Method) -> Vec<Kind> {
        method.kinds(self.collection().settings().codebook_size)
    }

    /// The stamp of the graph that today's pictures give.
    pub fn graph_stamp(&self, method: Method) -> String {
        format!("{}@{}", self.collection().records.order().stamp, graph_version(method))
    }

    /// The stamp of a stored graph that this version can read, the current one if there is a choice.
    fn stored_graph_stamp(&self, method: Method) -> Option<String> {
        let (name, version, current) = (graph_name(method), graph_version(method), self.graph_stamp(method));
        let coverage = self.coverage.borrow();
        let readable = coverage.stamps(&name).filter(|stamp| stamp.split_once('@').is_some_and(|(_, v)| v == version));
        readable.max_by_key(|stamp| **stamp == current).cloned()
    }

    /// The methods whose graphs do not match the pictures: those that need the `deep` pass, or the others.
    pub(super) fn unsettled_graphs(&self, deep: bool) -> Vec<Method> {
        let is_unsettled = |method: &Method| self.stored_graph_stamp(*method) != Some(self.graph_stamp(*method));
        let methods = Method::ALL.into_iter().filter(|method| method.recipe().is_some() && method.is_deep() == deep);
        methods.filter(is_unsettled).collect()
    }

    /// The stored form of the graph that a fresh import of today's pictures would give.
    pub async fn graph(&self, job: &impl Job<H::Data>, method: Method) -> Result<H::Data> {
        let kinds = self.kinds_of(method);
        self.describe(job, &kinds, &self.live_segments()).await?;
        let (ids, stamp) = (self.collection().records.order().ids.clone(), self.graph_stamp(method));
        let build = async || self.gather(job, ids, kinds).await?.into_graph(job, method).await;
        self.derive(&graph_name(method), &stamp, build).await
    }

    /// Whether the index in memory is the current graph, with nothing patched in.
    fn has_settled_graph(&self, method: Method) -> bool {
        let collection = self.collection();
        collection.index(method).is_ok_and(|index| index.is_settled(collection.records.order()))
    }

    /// Loads the stored graph if it is newer than the index in memory. Patching cannot be undone, so it is also loaded
    /// again when it has become current again, as after adding a picture and removing it.
    async fn load_graph(&self, method: Method) -> Result<()> {
        self.list_coverage().await?;
        let Some(stamp) = self.stored_graph_stamp(method) else { return Ok(()) };
        let is_loaded = self.coverage.borrow().loaded_graphs.get(&method) == Some(&stamp);
        if self.has_settled_graph(method) || is_loaded && stamp != self.graph_stamp(method) {
            return Ok(());
        }
        let Some(stored) = self.derived(&graph_name(method), &stamp).await? else { return Ok(()) };
        let bytes = stored.bytes().await?;
        // Freed first, so that the two are never in memory together.
        self.collection_mut().drop_index(method);
        let Some(index) = MethodIndex::from_bytes(&bytes) else {
            return self.set_derived(&graph_name(method), &stamp, None).await;
        };
        self.collection_mut().set_index(method, index);
        self.coverage.borrow_mut().loaded_graphs.insert(method, stamp);
        Ok(())
    }

    /// Whether `segments` lack `kinds` for so few pictures that a user in a hurry can wait for them.
    pub(super) fn describes_quickly(&self, kinds: &[Kind], segments: &[Segment]) -> bool {
        self.pictures_in(&self.undescribed(kinds, segments)) <= FEW_PICTURES
    }

    /// `best` if the deep pass has ended once and has seen all pictures since, or all but `few`. Otherwise `quick`.
    pub(super) async fn best_so_far(&self, few: usize) -> Result<Method> {
        self.know_coverage().await?;
        let unseen = self.pictures_in(&self.undescribed(&[Kind::Deep], &self.live_segments()));
        Ok(if unseen <= few && self.stored_graph_stamp(Method::Best).is_some() { Method::Best } else { Method::Quick })
    }

    /// Readies the index of `method` or, if the caller is in a `hurry` and that would take long, one that is ready.
    pub(super) async fn ready(&self, job: &impl Job<H::Data>, method: Method, hurry: bool) -> Result<Readiness> {
        if method == Method::Best && hurry && !self.has_settled_graph(method) {
            let can_answer = self.best_so_far(0).await? == method && {
                self.load_graph(method).await?;
                self.has_graph(method)
            };
            if !can_answer {
                return Ok(Readiness { provisional: true, ..self.ready_index(job, Method::Quick, hurry).await? });
            }
        }
        self.ready_index(job, method, hurry).await
    }

    /// Whether the graph in memory has enough of the pictures to answer for now.
    fn has_graph(&self, method: Method) -> bool {
        let collection = self.collection();
        collection.index(method).is_ok() && collection.unindexed(method).len() <= collection.records.count() / 2
    }

    async fn ready_index(&self, job: &impl Job<H::Data>, method: Method, hurry: bool) -> Result<Readiness> {
        if method.recipe().is_none() {
            return self.fill_index(job, method).await.map(|()| Readiness { method, provisional: false });
        }
        if !self.has_settled_graph(method) {
            self.load_graph(method).await?;
        }
        if self.has_settled_graph(method) {
            return Ok(Readiness { method, provisional: false });
        }
        let (count, lacking) = (self.collection().records.count(), self.collection().unindexed(method));
        let segments = self.collection().records.segments_of(&lacking);
        let describes_quickly = self.describes_quickly(&self.kinds_of(method), &segments);
        let has_graph = self.has_graph(method);
        let hurry = hurry && count > FEW_PICTURES;
        if hurry && !has_graph {
            return self.fill_index(job, STAND_IN).await.map(|()| Readiness { method: STAND_IN, provisional: true });
        }
        if hurry && !describes_quickly {
            return Ok(Readiness { method, provisional: true });
        }
        // A large graph that lacks a few pictures is patched with them, as building it again would keep the user waiting.
        let can_patch = hurry || has_graph && count >= LARGE_COLLECTION && lacking.len() <= count / 20;
        if !can_patch {
            self.graph(job, method).await?;
            self.load_graph(method).await?;
        }
        self.extend_index(job, method).await?;
        Ok(Readiness { method, provisional: !self.has_settled_graph(method) })
    }

    /// Gives the index of a method without a graph every picture.
    async fn fill_index(&self, job: &impl Job<H::Data>, method: Method) -> Result<()> {
        let stamp = self.collection().records.order().stamp.clone();
        let is_filled = self.coverage.borrow().filled_indexes.get(&method) == Some(&stamp);
        if !is_filled || self.collection().index(method).is_err() {
            self.extend_index(job, method).await?;
            if self.collection().unindexed(method).is_empty() {
                self.coverage.borrow_mut().filled_indexes.insert(method, stamp);
            }
        }
        Ok(())
    }

    /// Adds the pictures that the index in memory lacks.
    async fn extend_index(&self, job: &impl Job<H::Data>, method: Method) -> Result<()> {
        let (kinds, lacking) = (self.kinds_of(method), self.collection().unindexed(method));
        let segments = self.collection().records.segments_of(&lacking);
        self.describe(job, &kinds, &segments).await?;
        let wanted: HashSet<Id> = lacking.into_iter().collect();
        let add = async |group: &[Segment]| {
            let ids: Vec<Id> = {
                let records = &self.collection().records;
                let pictures = group.iter().flat_map(|segment| records.in_segment(*segment));
                pictures.filter(|record| record.is_live() && wanted.contains(&record.id)).map(|r| r.id).collect()
            };
            let rows = self.gather(job, ids, kinds.clone()).await?.into_rows().await?;
            if kinds != self.kinds_of(method) {
                return Err(LibraryError::Changed);
            }
            self.collection_mut().extend_index(method, &rows);
            Ok(())
        };
        // An empty collection gets an empty index.
        let groups = segments.chunks(SEGMENTS_PER_READ).chain(segments.is_empty().then_some(&[][..]));
        in_lanes(groups, 2, add).await.map(drop)
    }

    /// Brings the cluster table up to date. Fails with `Changed` if it is outdated again by then.
    pub async fn fit_clusters(&self, job: &impl Job<H::Data>) -> Result<()> {
        let is_current = || self.collection().cluster_table().is_ok();
        if !is_current()
            && let Some(stored) = self.derived("clusters", NO_STAMP).await?
        {
            let stored = stored.bytes().await?;
            if !is_current() {
                self.collection_mut().load_clusters(&stored);
            }
        }
        if is_current() {
            return Ok(());
        }
        let feature = self.collection().settings().feature_kind();
        let features = self.gather_all(job, vec![feature.clone()]).await?.into_rows().await?;
        if feature != self.collection().settings().feature_kind() {
            return Err(LibraryError::Changed);
        }
        let table = self.collection_mut().fit_clusters(&features)?;
        self.set_derived("clusters", NO_STAMP, Some(H::Data::of(&table))).await
    }

    /// Brings the categories' global codebooks up to date.
    pub(super) async fn make_category_codebooks(&self, job: &impl Job<H::Data>) -> Result<()> {
        const NAME: &str = "category-codebooks";
        if self.collection().missing_category_codebooks()?.is_empty() {
            return Ok(());
        }
        if let Some(stored) = self.derived(NAME, NO_STAMP).await? {
            let codebooks = postcard::from_bytes(&stored.bytes().await?).unwrap_or_default();
            self.collection_mut().add_category_codebooks(codebooks);
        }
        let (missing, settings) =
            (self.collection().missing_category_codebooks()?, self.collection().settings().clone());
        if missing.is_empty() {
            return Ok(());
        }
        let counter = Counter::new("Making category codebooks", missing.len());
        let make = async |(stamp, codebooks): (String, Vec<f32>)| {
            job.check()?;
            let task = Task::GlobalCodebook { size: settings.codebook_size, variant: settings.variant };
            let global = job.run(task, vec![H::Data::of(bytemuck::cast_slice(&codebooks))]).await?.bytes().await?;
            counter.advance(job, 1);
            Ok((stamp, bytemuck::pod_collect_to_vec(&global)))
        };
        let made: HashMap<String, Vec<f32>> = in_lanes(missing, job.lanes(), make).await?.into_iter().collect();
        self.collection_mut().add_category_codebooks(made);
        let stored = postcard::to_allocvec(self.collection_mut().current_category_codebooks()).unwrap_or_default();
        self.set_derived(NAME, NO_STAMP, Some(H::Data::of(&stored))).await
    }
}
