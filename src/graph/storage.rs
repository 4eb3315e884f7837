//! An index as bytes: its parts in postcard's format, and then their hash.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::links::Link;
use super::space::{Axes, Space};
use super::{Index, VERSION};

/// The large parts are the bytes of their arrays, so that loading them is a copy.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    axes: Axes,
    built: usize,
    #[serde(with = "serde_bytes")]
    vectors: &'a [u8],
    #[serde(with = "serde_bytes")]
    miniatures: &'a [u8],
    #[serde(with = "serde_bytes")]
    neighbours: &'a [u8],
    #[serde(with = "serde_bytes")]
    profiles: &'a [u8],
}

impl Index {
    /// The whole index, appended rows included.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = Stored {
            axes: self.space.axes.clone(),
            built: self.built,
            vectors: self.vectors.as_flattened(),
            miniatures: self.miniatures.as_flattened(),
            neighbours: cast_slice(self.neighbours.as_flattened()),
            profiles: cast_slice(self.walks.profiles.as_flattened()),
        };
        let mut bytes = postcard::to_allocvec(&stored).expect("memory takes any length");
        bytes.extend(hash(&bytes));
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote, or gives `None` if it is damaged or of another [`VERSION`].
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (content, _) = bytes.split_last_chunk().filter(|(content, expected)| hash(content) == **expected)?;
        let Stored { axes, built, vectors, miniatures, neighbours, profiles } = postcard::from_bytes(content).ok()?;
        let (vectors, miniatures) = (vectors.as_chunks().0.to_vec(), miniatures.as_chunks().0.to_vec());
        let (neighbours, profiles) = (lists(neighbours, vectors.len())?, lists(profiles, vectors.len())?);
        let fits = axes.is_whole() && built <= vectors.len() && miniatures.len() == vectors.len();
        fits.then(|| Self::assemble(Space::new(axes), built, vectors, miniatures, neighbours, profiles))
    }
}

fn hash(content: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(content, VERSION.into()).to_le_bytes()
}

/// A list for each of `count` slots, if that is what `bytes` hold.
fn lists<const LENGTH: usize>(bytes: &[u8], count: usize) -> Option<Vec<[Link; LENGTH]>>
where
    [Link; LENGTH]: Pod,
{
    let lists: Vec<[Link; LENGTH]> = pod_collect_to_vec(bytes);
    let inside = lists.iter().all(|list| Link::unpack(list).all(|(slot, _)| (slot as usize) < count));
    (inside && lists.len() == count).then_some(lists)
}
