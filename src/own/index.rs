//! A method's numbers: checking them as they come, and the form in which they are stored.

use super::{LONGEST_VECTOR, MOST_NUMBERS, MOST_TABULATED, Metric};
use crate::collection::Record;
use crate::distance::{Distance, squared};
use crate::graph::NEIGHBOURS;
use crate::search::{EXCLUDED, Nearest};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Hashes of a picture's content and of its path. Unlike its id, they outlast a backup.
type PictureKey = [u64; 2];

fn key_of(record: &Record) -> PictureKey {
    [&record.hash, &record.path].map(|text| xxh3_64(text.as_bytes()))
}

/// Larger numbers would overflow when their squares are summed.
const LARGEST_NUMBER: f32 = 1e15;

/// Says what is wrong with a number that `subject` has, if anything.
fn check_numbers(values: &[f32], subject: impl FnOnce(usize) -> String) -> Result<(), String> {
    let Some(at) = values.iter().position(|value| value.is_nan() || value.abs() > LARGEST_NUMBER) else {
        return Ok(());
    };
    let fault = if values[at].is_nan() { "NaN" } else { "infinite, or beyond 1e15" };
    Err(format!("{} is {fault}.", subject(at)))
}

/// A method's numbers for some pictures. A picture's *slot* is its place among them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Index {
    pub(super) metric: Metric,
    pub(super) dimensions: usize,
    keys: Vec<PictureKey>,
    pub(super) values: Vec<f32>,
    /// Under [`Metric::Own`], a row for each picture as the query, with its distance to every picture.
    table: Vec<f32>,
    /// Each picture's nearest others with their distances, nearest first.
    pub(super) neighbours: Vec<Vec<(u32, f32)>>,
}

/// A method's numbers as they come in, picture by picture.
#[derive(Default)]
pub struct Draft {
    index: Index,
    paths: Vec<String>,
    slots: HashMap<u32, usize>,
}

impl Draft {
    /// For vectors that are compared by `metric`, of `count` pictures.
    pub fn new(metric: Metric, count: usize) -> Result<Self, String> {
        if count == 0 {
            return Err("A method needs some pictures.".into());
        }
        if metric == Metric::Own && count > MOST_TABULATED {
            return Err(format!(
                "A distance of your own is worked out for every pair, and so takes at most {MOST_TABULATED} pictures, not {count}. Leave distance(a, b) out, and choose a built-in distance."
            ));
        }
        Ok(Self { index: Index { metric, ..Index::default() }, paths: Vec::new(), slots: HashMap::new() })
    }

    /// Takes the vector of one of `count` pictures.
    pub fn add(&mut self, record: &Record, vector: &[f32], count: usize) -> Result<(), String> {
        let (path, length) = (&record.path, vector.len());
        if self.paths.is_empty() {
            let longest = LONGEST_VECTOR.min(MOST_NUMBERS / count.max(1));
            if !(1..=longest).contains(&length) {
                return Err(format!(
                    "The vector of “{path}” has {length} numbers. Here it can have from 1 to {longest}."
                ));
            }
            self.index.dimensions = length;
        } else if length != self.index.dimensions {
            let (first, expected) = (&self.paths[0], self.index.dimensions);
            return Err(format!(
                "The vector of “{path}” has {length} numbers, but that of “{first}” has {expected}. All need one length."
            ));
        }
        check_numbers(vector, |at| format!("Number {} in the vector of “{path}”", at + 1))?;
        if self.slots.insert(record.id, self.paths.len()).is_some() {
            return Err(format!("“{path}” has more than one vector."));
        }
        self.paths.push(path.clone());
        self.index.keys.push(key_of(record));
        self.index.values.extend(vector);
        Ok(())
    }

    /// The vectors so far, one after another.
    pub fn values(&self) -> &[f32] {
        &self.index.values
    }

    /// Takes the next picture's distance to every picture.
    pub fn add_distances(&mut self, row: &[f32]) -> Result<(), String> {
        let from = self.paths.get(self.index.table.len() / self.paths.len().max(1));
        let from = from.filter(|_| row.len() == self.paths.len()).ok_or("The distances do not fit the pictures.")?;
        check_numbers(row, |to| format!("The distance from “{from}” to “{}”", self.paths[to]))?;
        self.index.table.extend(row);
        Ok(())
    }

    /// The index of `pictures` in their order, yet to be [linked](Index::link). Each must have a vector.
    pub fn finish<'a>(self, pictures: impl Iterator<Item = &'a Record>) -> Result<Index, String> {
        let (known, lacking): (Vec<&Record>, Vec<&Record>) = pictures.partition(|one| self.slots.contains_key(&one.id));
        match lacking[..] {
            [] => Ok(self.index.picked(&known.iter().map(|record| self.slots[&record.id]).collect::<Vec<_>>())),
            [only] => Err(format!("“{}” has no vector. Every picture needs one.", only.path)),
            [first, ..] => Err(format!(
                "{} pictures have no vector, such as “{}”. Every picture needs one.",
                lacking.len(),
                first.path
            )),
        }
    }
}

impl Index {
    /// The number of slots.
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// The numbers in each vector.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// How its vectors are compared.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// All vectors, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The distance of every pair, if it is the user's own.
    pub fn table(&self) -> Option<&[f32]> {
        (self.metric == Metric::Own).then_some(&self.table)
    }

    fn vector(&self, slot: usize) -> &[f32] {
        &self.values[slot * self.dimensions..][..self.dimensions]
    }

    /// What [`Self::distances`] needs to know of the picture in `slot`: its vector, or its row of the table.
    pub(super) fn probe(&self, slot: usize) -> &[f32] {
        self.table().map_or_else(|| self.vector(slot), |table| &table[slot * self.count()..][..self.count()])
    }

    /// Refuses what the user's code gave for an example that is not in the index.
    pub fn check_probe(&self, probe: &[f32]) -> Result<(), String> {
        let expected = if self.metric == Metric::Own { self.count() } else { self.dimensions };
        if probe.len() != expected {
            return Err(format!(
                "The vector of the example has {} numbers, but the others have {expected}.",
                probe.len()
            ));
        }
        check_numbers(probe, |at| format!("Number {} that the code gave for the example", at + 1))
    }

    /// From the picture with this `probe` to every slot.
    pub(super) fn distances(&self, probe: &[f32]) -> Vec<f32> {
        let others = self.values.chunks_exact(self.dimensions);
        let distance = match self.metric {
            Metric::Own => return probe.to_vec(),
            Metric::Cosine => {
                let zeros = vec![0.0; self.dimensions];
                let length = |vector: &[f32]| squared(vector, &zeros).sqrt();
                let (own, mut scaled) = (length(probe), zeros.clone());
                let direction: Vec<f32> = probe.iter().map(|value| value / own).collect();
                // Half the squared distance of two directions, which keeps its digits where they are all but equal.
                let between = |other: &[f32]| {
                    let theirs = length(other);
                    scaled.iter_mut().zip(other).for_each(|(scaled, value)| *scaled = value / theirs);
                    if own > 0.0 && theirs > 0.0 { squared(&direction, &scaled) / 2.0 } else { 1.0 }
                };
                return others.map(between).collect();
            }
            Metric::Euclidean => Distance::Euclidean,
            Metric::Cityblock => Distance::Cityblock,
            Metric::Chessboard => Distance::Chessboard,
        };
        others.map(|other| distance.between(probe, other)).collect()
    }

    /// The nearest slots by `distances`, apart from `own`.
    pub(super) fn nearest(distances: &[f32], own: Option<usize>) -> Vec<(u32, f32)> {
        let ranks: Vec<u32> = (0..distances.len() as u32).collect();
        let mut nearest = Nearest::new(&ranks, NEIGHBOURS);
        let others = (0..).zip(distances).filter(|(slot, _)| Some(*slot as usize) != own);
        others.for_each(|(slot, distance)| nearest.offer(slot, *distance));
        nearest.into_sorted()
    }

    /// Finds the neighbours of the pictures that lack any, and tells `progress` of each.
    pub fn link(&mut self, progress: &mut dyn FnMut(usize)) {
        self.neighbours.resize(self.count(), Vec::new());
        for slot in 0..self.count() {
            if self.neighbours[slot].len() < NEIGHBOURS.min(self.count() - 1) {
                self.neighbours[slot] = Self::nearest(&self.distances(self.probe(slot)), Some(slot));
            }
            progress(slot + 1);
        }
    }

    /// The pictures in `slots`. They keep those of their neighbours that are among them.
    pub fn picked(&self, slots: &[usize]) -> Self {
        let mut places = vec![EXCLUDED; self.count()];
        (0..).zip(slots).for_each(|(place, slot)| places[*slot] = place);
        let staying = |list: &Vec<(u32, f32)>| {
            let renumbered = list.iter().map(|(other, distance)| (places[*other as usize], *distance));
            renumbered.filter(|(place, _)| *place != EXCLUDED).collect()
        };
        let row = |from: &usize| {
            let row = self.probe(*from);
            slots.iter().map(move |to| row[*to])
        };
        Self {
            metric: self.metric,
            dimensions: self.dimensions,
            keys: slots.iter().map(|slot| self.keys[*slot]).collect(),
            values: slots.iter().flat_map(|slot| self.vector(*slot)).copied().collect(),
            table: if self.metric == Metric::Own { slots.iter().flat_map(row).collect() } else { Vec::new() },
            neighbours: slots.iter().filter_map(|slot| self.neighbours.get(*slot)).map(staying).collect(),
        }
    }

    /// The slot of each of `pictures`, if it has one. A picture that has moved is known by its content.
    pub fn slots_of<'a>(&self, pictures: impl Iterator<Item = &'a Record>) -> Vec<Option<usize>> {
        let exact: HashMap<PictureKey, usize> = self.keys.iter().copied().zip(0..).collect();
        let by_content: HashMap<u64, usize> = self.keys.iter().map(|[content, _]| *content).zip(0..).collect();
        pictures.map(key_of).map(|key| exact.get(&key).or_else(|| by_content.get(&key[0])).copied()).collect()
    }

    /// Its stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("memory takes any length")
    }

    /// Reads [`Self::to_bytes`], unless the sizes in it disagree.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let index: Self = postcard::from_bytes(bytes).ok()?;
        let count = index.count();
        let is_whole = index.dimensions > 0
            && count.checked_mul(index.dimensions) == Some(index.values.len())
            && index.table().is_none_or(|table| count.checked_mul(count) == Some(table.len()))
            && index.neighbours.iter().flatten().all(|(slot, _)| (*slot as usize) < count);
        is_whole.then_some(index)
    }
}
