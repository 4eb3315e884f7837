//! A picture's features: in full for a query, and packed into two rows for a stored picture.

use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};
use glam::{Vec2, vec2};

use super::FRAME;
use super::codebook::{CODEBOOK, Code, DIMENSIONS, Vector};
use super::gradients::{Histogram, directions, histogram, mirrored};
use super::keypoints::Pyramid;
use crate::picture::Picture;

/// Features kept of a stored picture, and the longer side at which they are looked for.
const STORED: usize = 448;
const STORED_SIDE: u32 = 640;
/// The same for a query. It looks closer, as the stored picture may be only a small part of it.
const QUERY: usize = 1000;
const QUERY_SIDE: u32 = 1024;
/// A query with fewer features than this often fails to confirm the very picture that it was cut from.
const LEAST_DETAIL: usize = 50;
/// And one with fewer than this sometimes does.
const AMPLE_DETAIL: usize = 200;

/// The length of the row that voting needs: an [`Entry`] for each feature, and then zeros.
pub const WORDS_BYTES: usize = STORED * size_of::<Entry>();
/// The length of the row that only confirming needs: the picture's far corner, and then each feature's place.
pub const PLACES_BYTES: usize = (1 + STORED) * size_of::<[u16; 2]>();
/// Stored steps in a unit of the frame.
const PLACE_STEPS: f32 = 64.0;

/// Where a feature lies, how large it is, and which way it points.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Keypoint {
    x: f32,
    y: f32,
    /// The binary logarithm of its blur.
    pub octave: f32,
    /// Its angle, in turns.
    pub turn: f32,
}

impl Keypoint {
    pub fn place(&self) -> Vec2 {
        vec2(self.x, self.y)
    }
}

/// A feature without its place. From the lowest bit: signature, turn, size, and a word or a picture.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry(u64);

impl Entry {
    /// Steps in a full turn, and in all sizes.
    pub const STEPS: u32 = 32;
    /// Steps of size in an octave.
    pub const SIZE_STEPS: f32 = 4.0;
    const KEY_SHIFT: usize = DIMENSIONS + 10;

    pub fn new(code: Code, keypoint: &Keypoint) -> Self {
        let turn = (keypoint.turn * Self::STEPS as f32).round() as i64 as u64 % u64::from(Self::STEPS);
        let size = ((keypoint.octave * Self::SIZE_STEPS).round() as u64 + 1).min(u64::from(Self::STEPS) - 1);
        Self(code.signature | turn << DIMENSIONS | size << (DIMENSIONS + 5)).with_key(code.word)
    }

    /// The entries of a row of [`WORDS_BYTES`].
    pub fn all(row: &[u8]) -> impl Iterator<Item = Self> {
        row.as_chunks().0.iter().map(|&bytes| Self(u64::from_le_bytes(bytes))).take_while(|entry| entry.size() > 0)
    }

    /// Its word. In an inverted list, where the word is known, its picture.
    pub fn key(self) -> usize {
        (self.0 >> Self::KEY_SHIFT) as usize
    }

    pub fn with_key(self, key: u16) -> Self {
        Self(self.0 & ((1 << Self::KEY_SHIFT) - 1) | u64::from(key) << Self::KEY_SHIFT)
    }

    pub fn signature(self) -> u64 {
        self.0 & ((1 << DIMENSIONS) - 1)
    }

    pub fn turn(self) -> u32 {
        (self.0 >> DIMENSIONS) as u32 % Self::STEPS
    }

    /// From 1 up.
    pub fn size(self) -> u32 {
        (self.0 >> (DIMENSIONS + 5)) as u32 % Self::STEPS
    }
}

/// Keypoints with their histograms, before any codebook.
pub struct Detected {
    frame: Vec2,
    keypoints: Vec<Keypoint>,
    pub histograms: Vec<Histogram>,
}

impl Detected {
    pub fn stored(picture: &Picture) -> Self {
        Self::new(picture, STORED_SIDE, STORED, false)
    }

    /// With `both_ways`, a blob that has two directions gives two features, as the stored one may have either.
    fn new(picture: &Picture, side: u32, blobs: usize, both_ways: bool) -> Self {
        let pyramid = Pyramid::new(picture, side);
        let (mut keypoints, mut histograms) = (Vec::new(), Vec::new());
        for blob in pyramid.strongest(blobs) {
            let (plane, Vec2 { x, y }, octave) =
                (pyramid.plane(&blob), pyramid.place(&blob), libm::log2f(pyramid.size(&blob)));
            let (first, second) = directions(plane, &blob);
            for turn in std::iter::once(first).chain(second.filter(|_| both_ways)) {
                keypoints.push(Keypoint { x, y, octave, turn });
                histograms.push(histogram(plane, &blob, turn));
            }
        }
        Self { frame: pyramid.frame, keypoints, histograms }
    }

    fn features(&self) -> Features {
        let vectors = CODEBOOK.learnt.projection.vectors(self.histograms.iter().copied());
        Features { frame: self.frame, keypoints: self.keypoints.clone(), vectors }
    }

    fn mirror(&mut self) {
        for keypoint in &mut self.keypoints {
            (keypoint.x, keypoint.turn) = (self.frame.x - keypoint.x, 0.5 - keypoint.turn);
        }
        self.histograms.iter_mut().for_each(|values| *values = mirrored(values));
    }
}

/// What is stored of a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// [`WORDS_BYTES`] long.
    pub words: Vec<u8>,
    /// [`PLACES_BYTES`] long.
    pub places: Vec<u8>,
}

impl Description {
    /// Splits a row that holds the words and then the places.
    pub fn from_row(row: &[u8]) -> Self {
        let (words, places) = row.split_at(WORDS_BYTES);
        Self { words: words.to_vec(), places: places.to_vec() }
    }
}

/// The stored form of a picture's features.
pub fn describe(picture: &Picture) -> Description {
    let Features { frame, keypoints, vectors } = Detected::stored(picture).features();
    let codes = CODEBOOK.codes::<1>(&vectors);
    let mut entries: Vec<Entry> =
        codes.iter().zip(&keypoints).map(|([code], point)| Entry::new(*code, point)).collect();
    entries.resize(STORED, Entry::default());
    let places = std::iter::once(frame).chain(keypoints.iter().map(Keypoint::place));
    let mut places: Vec<[u16; 2]> =
        places.map(|place| place.to_array().map(|at| (at * PLACE_STEPS).round() as u16)).collect();
    places.resize(1 + STORED, [0; 2]);
    Description { words: cast_slice(&entries).to_vec(), places: cast_slice(&places).to_vec() }
}

/// Keypoints, and what each looks like.
#[derive(Clone)]
pub struct Features {
    /// The picture's size. Its longer side is [`FRAME`].
    pub frame: Vec2,
    pub keypoints: Vec<Keypoint>,
    pub vectors: Vec<Vector>,
}

impl Features {
    /// Unpacks a stored picture's two rows.
    pub fn stored(Description { words, places }: &Description) -> Self {
        let places: Vec<[u16; 2]> = pod_collect_to_vec(places);
        let mut places = places.into_iter().map(|place| Vec2::from(place.map(f32::from)) / PLACE_STEPS);
        let frame = places.next().unwrap_or(Vec2::splat(FRAME));
        let feature = |(entry, Vec2 { x, y }): (Entry, Vec2)| {
            let (octave, turn) =
                ((entry.size() - 1) as f32 / Entry::SIZE_STEPS, entry.turn() as f32 / Entry::STEPS as f32);
            (
                Keypoint { x, y, octave, turn },
                CODEBOOK.vector(Code { word: entry.key() as u16, signature: entry.signature() }),
            )
        };
        let (keypoints, vectors) = Entry::all(words).zip(places).map(feature).unzip();
        Self { frame, keypoints, vectors }
    }
}

/// A picture to look for.
#[derive(Clone)]
pub struct Query {
    /// Its features, and those of its mirror image.
    pub(super) sides: [Features; 2],
}

impl Query {
    /// Finds the features of a working copy, or of a part of one.
    pub fn new(picture: &Picture) -> Self {
        let mut detected = Detected::new(picture, QUERY_SIDE, QUERY, true);
        let plain = detected.features();
        detected.mirror();
        Self { sides: [plain, detected.features()] }
    }

    /// Whether it has enough features for a failed search to mean that it is not there.
    pub fn has_detail(&self) -> bool {
        self.sides[0].keypoints.len() >= LEAST_DETAIL
    }

    /// Whether it has so few features that the picture which it was cut from may go unconfirmed.
    pub fn is_smooth(&self) -> bool {
        self.sides[0].keypoints.len() < AMPLE_DETAIL
    }

    /// The form in which it passes between workers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let side = |side: &Features| {
            [cast_slice::<_, u8>(&side.frame.to_array()), cast_slice(&side.keypoints), cast_slice(&side.vectors)]
                .concat()
        };
        self.sides.each_ref().map(side).concat()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let side = |bytes: &[u8]| {
            let (frame, rest) = bytes.split_first_chunk::<8>()?;
            let count = rest.len() / (size_of::<Keypoint>() + size_of::<Vector>());
            let (keypoints, vectors) = rest.split_at(count * size_of::<Keypoint>());
            let frame = Vec2::from_array(bytemuck::cast(*frame));
            (vectors.len() == count * size_of::<Vector>()).then(|| Features {
                frame,
                keypoints: pod_collect_to_vec(keypoints),
                vectors: pod_collect_to_vec(vectors),
            })
        };
        let (plain, mirrored) = bytes.split_at(bytes.len() / 2);
        Some(Self { sides: [side(plain)?, side(mirrored)?] })
    }
}
