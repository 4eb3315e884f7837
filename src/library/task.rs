//! Computing that the library hands to a worker. A task takes bytes and gives bytes, so the shell need not know it.

use super::descriptors::rows_from;
use super::scenes::check_pairs;
use super::suggesting::spread;
use super::{Content, LibraryError, Progress, Ready, Result};
use crate::collection::{ClusterCount, Id, MethodIndex, content_hash};
use crate::exchange::archive::ArchiveEntry;
use crate::facts::Facts;
use crate::graph;
use crate::methods::codebook::{self, CodebookSize, DIMENSIONS, Variant};
use crate::methods::{Describer, Kind, Method, Weights};
use crate::picture::{self, Picture};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tsify::Tsify;

/// A graph of fewer pictures is built sooner than a worker starts, and leaves no memory worth giving back.
pub(super) const LARGE_COLLECTION: usize = 2000;
/// A standing worker would keep the memory that a larger file takes.
const LARGE_FILE_BYTES: u64 = 48 << 20;

pub(super) const LINKING: &str = "Linking neighbours";

/// One piece of computing.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[allow(missing_docs, reason = "each variant names its fields")]
pub enum Task {
    /// From a run of a pack, and the base image if there is one. Gives for each working copy at `spans` a byte that
    /// says whether it could be decoded, and then its descriptors.
    Describe { kinds: Vec<Kind>, spans: Vec<Range<u32>> },
    /// From originals, `size` bytes in all. Gives their facts as JSON.
    ReadFacts { size: u64 },
    /// From the stored descriptors of `ids`, kind by kind. Gives the stored form of the graph.
    BuildGraph { method: Method, ids: Vec<Id>, kinds: Vec<Kind> },
    /// From a graph. Gives its K-means groups as JSON.
    Groups { k: ClusterCount },
    /// From a graph. Gives the ids of its pictures, and then the x and y of each.
    Map,
    /// From a graph. Gives the id, category and confidence of each picture that fits one of `categories`.
    Spread { categories: Vec<Vec<Id>> },
    /// From the local features of `ids`, in turn. Gives a byte for each pair, which says whether it shows one scene.
    SameScenes { ids: Vec<Id>, pairs: Vec<[Id; 2]> },
    /// From some pictures' codebooks. Gives their global codebook.
    GlobalCodebook { size: CodebookSize, variant: Variant },
    /// From a file in a ZIP. Gives its bytes, if they match their checksum.
    Unpack(ArchiveEntry),
    /// From a file in a ZIP. Gives its content hash, if it matches its checksum.
    Hash(ArchiveEntry),
}

/// Which worker should do a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    /// Any of those that are always there.
    Standing,
    /// One of its own. Ending that worker cancels the task, and gives its memory back.
    Alone,
    /// One of the few that hold the deep network.
    Deep,
}

impl Task {
    /// Which worker should do it.
    pub fn placement(&self) -> Placement {
        let alone_if = |is_large: bool| if is_large { Placement::Alone } else { Placement::Standing };
        match self {
            Self::Describe { kinds, .. } if kinds.iter().any(Kind::is_deep) => Placement::Deep,
            Self::Describe { .. } | Self::SameScenes { .. } | Self::GlobalCodebook { .. } => Placement::Standing,
            Self::Groups { .. } | Self::Map | Self::Spread { .. } => Placement::Alone,
            Self::BuildGraph { ids, .. } => alone_if(ids.len() >= LARGE_COLLECTION),
            Self::ReadFacts { size }
            | Self::Unpack(ArchiveEntry { size, .. })
            | Self::Hash(ArchiveEntry { size, .. }) => alone_if(*size > LARGE_FILE_BYTES),
        }
    }

    /// The descriptors that it computes.
    pub fn kinds(&self) -> &[Kind] {
        if let Self::Describe { kinds, .. } = self { kinds } else { &[] }
    }
}

/// What a worker holds between tasks.
#[derive(Default)]
pub struct Runner {
    /// Computes descriptors.
    pub describer: Describer,
    /// The feature whose base image the describer has.
    feature: Option<Kind>,
}

/// Reads the stored form of a graph.
pub fn stored_graph(bytes: &[u8]) -> Result<MethodIndex> {
    MethodIndex::from_bytes(bytes).ok_or_else(|| LibraryError::Failed("The stored index is damaged".into()))
}

fn graph_of(index: &MethodIndex) -> Result<&graph::Index> {
    index.graph().ok_or_else(|| LibraryError::refused("This method has no graph"))
}

impl Runner {
    /// The weights that must be loaded before it can compute `kinds`.
    pub fn lacks(&self, kinds: &[Kind]) -> Vec<Weights> {
        kinds.iter().filter_map(Kind::weights).filter(|weights| !self.describer.has(*weights)).collect()
    }

    /// The descriptors of `picture`. `base` is the working copy of a base image that the user chose.
    pub fn describe(&mut self, picture: &Picture, kinds: &[Kind], base: Option<&[u8]>) -> Result<Vec<u8>> {
        let feature = kinds.iter().find(|kind| matches!(kind, Kind::Feature(_)));
        if feature.is_some() && feature != self.feature.as_ref() {
            let base = base.map(|bytes| picture::decode(bytes.into())).transpose()?;
            self.describer.set_base(&base.unwrap_or_else(crate::methods::psnr::default_base));
            self.feature = feature.cloned();
        }
        self.describer.describe(picture, kinds).ok_or_else(|| LibraryError::Failed("The network is not loaded".into()))
    }

    /// What an import keeps of a file, whose content hash is `hash`. The caller adds its bytes if they are wanted.
    pub fn prepare<D: super::Data>(&mut self, file: picture::Source, hash: String, kinds: &[Kind]) -> Result<Ready<D>> {
        let (size, facts) = (file.bytes.len() as u64, Facts::read(file.bytes));
        let picture::Prepared { format, width, height, damaged, has_more_frames, working_copy, thumbnail, picture } =
            picture::prepare(file)?;
        Ok(Ready {
            content: Content { hash, size, width, height, format, damaged, has_more_frames, facts },
            descriptors: self.describe(&picture, kinds, None)?,
            working_copy: working_copy.as_deref().map(D::of),
            thumbnail: thumbnail.as_deref().map(D::of),
            original: None,
        })
    }

    /// Does `task`. It takes its `inputs` one at a time, so that they are never all in the core's memory.
    pub fn run(
        &mut self,
        task: Task,
        mut inputs: impl ExactSizeIterator<Item = Vec<u8>>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<u8>> {
        let mut input = || inputs.next().unwrap_or_default();
        Ok(match task {
            Task::Describe { kinds, spans } => {
                let (run, base) = (input(), inputs.next());
                let mut rows = Vec::new();
                for span in spans {
                    let file = run.get(span.start as usize..span.end as usize);
                    let picture = file.and_then(|file| picture::decode(file.into()).ok());
                    rows.push(u8::from(picture.is_some()));
                    rows.extend(match picture {
                        Some(picture) => self.describe(&picture, &kinds, base.as_deref())?,
                        None => vec![0; kinds.iter().map(Kind::bytes).sum()],
                    });
                }
                rows
            }
            Task::ReadFacts { .. } => serde_json::to_vec(&inputs.map(|file| Facts::read(&file)).collect::<Vec<_>>())?,
            Task::BuildGraph { method, ids, kinds } => {
                let total = ids.len();
                let mut progress =
                    |share: f32| report(Progress { stage: LINKING, done: (share * total as f32) as usize, total });
                MethodIndex::build(method, &rows_from(ids, &kinds, inputs)?, &mut progress)
                    .to_bytes()
                    .unwrap_or_default()
            }
            Task::Groups { k } => {
                let index = stored_graph(&input())?;
                let ids = |slots: &Vec<u32>| slots.iter().map(|slot| index.ids()[*slot as usize]).collect::<Vec<Id>>();
                serde_json::to_vec(
                    &graph::overview::groups(graph_of(&index)?, k.get()).iter().map(ids).collect::<Vec<_>>(),
                )?
            }
            Task::Map => {
                let index = stored_graph(&input())?;
                let places = graph::overview::map(graph_of(&index)?);
                [bytemuck::cast_slice(index.ids()), bytemuck::cast_slice(&places)].concat()
            }
            Task::Spread { categories } => spread(&input(), &categories, report)?,
            Task::SameScenes { ids, pairs } => check_pairs(&pairs, ids, &input()),
            Task::GlobalCodebook { size, variant } => {
                let values: Vec<f32> = bytemuck::pod_collect_to_vec(&input());
                let codebooks: Vec<&[f32]> = values.chunks(size.get() * DIMENSIONS).collect();
                bytemuck::pod_collect_to_vec(&codebook::global_codebook(&codebooks, variant))
            }
            Task::Unpack(entry) => entry.unpack(input())?,
            Task::Hash(entry) => content_hash(&entry.unpack(input())?).into_bytes(),
        })
    }
}
