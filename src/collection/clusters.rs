//! Keeping the cluster table in step with the pictures and the settings.

use super::{Collection, CollectionError, Id};
use crate::methods::psnr::ClusterTable;
use crate::search::Rows;
use serde::Serialize;
use tsify::Tsify;

/// Raise this when the same features would give another table, so that stored tables are fitted again.
const FITTING_VERSION: u32 = 2;

/// One row of the paper's Table II.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Cluster {
    /// The centroid's PSNR-min.
    pub min: f32,
    /// The centroid's PSNR-max.
    pub max: f32,
    /// Its number of records.
    pub count: usize,
}

/// One row of the paper's Table I.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClusterRecord {
    /// The picture.
    pub id: Id,
    /// Its PSNR-min.
    pub min: f32,
    /// Its PSNR-max.
    pub max: f32,
    /// Its cluster, counted from 0.
    pub cluster: usize,
    /// Whether it is the base image or a copy, and so was left out of fitting.
    pub near_base: bool,
}

/// The cluster table as users see it.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct ClusterReport {
    /// The clusters.
    pub clusters: Vec<Cluster>,
    /// Assignment passes until no record moved.
    pub iterations: usize,
    /// The records, in the collection's order.
    pub records: Vec<ClusterRecord>,
}

impl Cluster {
    /// The clusters of `table`.
    pub fn all(table: &ClusterTable) -> Vec<Self> {
        let clusters = table.centroids.iter().zip(&table.members);
        clusters.map(|([min, max], members)| Self { min: *min, max: *max, count: members.len() }).collect()
    }
}

impl Collection {
    fn clusters_stamp(&self) -> String {
        let (k, feature) = (self.settings.k.get(), self.settings.feature_kind().key());
        format!("{} {k} {feature} {FITTING_VERSION}", self.records.order().stamp)
    }

    /// The cluster table, if it is up to date.
    pub fn cluster_table(&self) -> Result<&ClusterTable, CollectionError> {
        let current = self.clusters.as_ref().filter(|(stamp, _)| *stamp == self.clusters_stamp());
        current.map(|(_, table)| table).ok_or(CollectionError::NotReady)
    }

    /// Fits the table on the `features` of the live records, and returns its stored form.
    pub fn fit_clusters(&mut self, features: &Rows) -> Result<Vec<u8>, CollectionError> {
        if features.ids() != self.records.order().ids {
            return Err(CollectionError::NotReady);
        }
        let table = ClusterTable::fit(bytemuck::pod_collect_to_vec(features.bytes()), self.settings.k.get());
        let stamped = self.clusters.insert((self.clusters_stamp(), table));
        Ok(postcard::to_allocvec(stamped).expect("a vector takes any length"))
    }

    /// Takes a stored table. One that is outdated or damaged is never used.
    pub fn load_clusters(&mut self, stored: &[u8]) {
        self.clusters = postcard::from_bytes(stored).ok();
    }

    /// The cluster table as users see it.
    pub fn cluster_report(&self) -> Result<ClusterReport, CollectionError> {
        let table = self.cluster_table()?;
        let mut records: Vec<ClusterRecord> = (self.records.order().ids.iter().zip(&table.features))
            .map(|(&id, feature)| {
                let [min, max] = feature.decibels;
                ClusterRecord { id, min, max, cluster: 0, near_base: feature.is_near_base() }
            })
            .collect();
        for (cluster, members) in table.members.iter().enumerate() {
            members.iter().for_each(|position| records[*position as usize].cluster = cluster);
        }
        Ok(ClusterReport { clusters: Cluster::all(table), iterations: table.iterations, records })
    }
}
