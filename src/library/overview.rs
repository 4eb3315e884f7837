//! The whole collection at a glance: groups and the map, both from the graph of `best`, or of `quick` until that is ready.

use super::indexes::FEW_PICTURES;
use super::{Counter, Data, Host, Job, Library, Result, Task};
use crate::collection::{ClusterCount, Id};

impl<H: Host> Library<H> {
    /// K-means groups, largest first, each starting with its most typical picture.
    pub async fn groups(&self, job: &impl Job<H::Data>, k: ClusterCount) -> Result<Vec<Vec<Id>>> {
        let graph = self.graph(job, self.best_so_far(FEW_PICTURES).await?).await?;
        Ok(serde_json::from_slice(&job.run(Task::Groups { k }, vec![graph]).await?.bytes().await?)?)
    }

    /// The pictures, and the x and y of each.
    pub async fn map(&self, job: &impl Job<H::Data>) -> Result<(Vec<Id>, Vec<f32>)> {
        let method = self.best_so_far(FEW_PICTURES).await?;
        let lay_out = async || {
            let graph = self.graph(job, method).await?;
            Counter::new("Laying out the map", 1).advance(job, 0);
            job.run(Task::Map, vec![graph]).await
        };
        let stored = self.derive("map", &self.graph_stamp(method), lay_out).await?.bytes().await?;
        let (ids, positions) = stored.split_at(stored.len() / 3);
        Ok((bytemuck::pod_collect_to_vec(ids), bytemuck::pod_collect_to_vec(positions)))
    }
}
