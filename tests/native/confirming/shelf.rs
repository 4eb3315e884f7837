//! A collection in memory.

use std::convert::Infallible;

use futures::executor::block_on;
use lookalike::methods::local::{Description, Findings, Index, Query, Scope, Shelf, describe};
use lookalike::picture::Picture;

/// Descriptions by id.
#[derive(Default)]
pub struct Pictures {
    pub descriptions: Vec<Description>,
    pub index: Index,
}

impl Shelf for Pictures {
    type Error = Infallible;

    async fn words(&self, ids: &[u32]) -> Result<Vec<u8>, Infallible> {
        Ok(ids.iter().flat_map(|id| &self.descriptions[*id as usize].words).copied().collect())
    }

    async fn descriptions(&self, ids: &[u32]) -> Result<Vec<Description>, Infallible> {
        Ok(ids.iter().map(|id| self.descriptions[*id as usize].clone()).collect())
    }
}

impl Pictures {
    pub fn new(pictures: impl IntoIterator<Item = Picture>) -> Self {
        Self { descriptions: pictures.into_iter().map(|picture| describe(&picture)).collect(), ..Self::default() }
    }

    pub fn search(&self, query: &Picture) -> Findings {
        self.search_among(query, &|_| true)
    }

    pub fn search_among(&self, query: &Picture, is_wanted: &dyn Fn(u32) -> bool) -> Findings {
        let pictures: Vec<u32> = (0..self.descriptions.len() as u32).collect();
        let scope = Scope { pictures: &pictures, is_wanted, lookalikes: &[] };
        block_on(self.index.confirm(self, &Query::new(query), scope)).unwrap()
    }
}

pub fn confirmed(findings: &Findings) -> Vec<u32> {
    findings.matches.iter().map(|(id, _)| *id).collect()
}
