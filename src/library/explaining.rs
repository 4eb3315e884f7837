//! "Why this result" for the methods that rank on a graph.

use super::{Example, Host, Job, Library, LibraryError, Result, SearchOptions, in_lanes};
use crate::collection::{CollectionError, Id, QueryPicture, Reasons};
use crate::methods::Method;
use serde::Serialize;
use tsify::Tsify;

/// Why a search ranks one picture as it does.
#[derive(Debug, Serialize, Tsify)]
pub struct Explanation {
    /// The method that answered. It differs from the one asked for only in a provisional answer.
    pub method: Method,
    /// Its score and rank, taken apart.
    pub reasons: Reasons,
}

impl<H: Host> Library<H> {
    /// Repeats a search, and explains the place of `hit` in it.
    pub async fn explain(
        &self,
        job: &impl Job<H::Data>,
        like: &[Example<H::Data>],
        unlike: &[Example<H::Data>],
        options: &SearchOptions,
        hit: Id,
    ) -> Result<Explanation> {
        self.steadily(async || {
            self.collection().records.get(hit).ok_or(CollectionError::NoSuchPicture(hit))?;
            let prepared = self.request(job, like, unlike, options).await?;
            let (request, _) = self.confirmed(job, &prepared, options).await?;
            let method = request.method;
            if method.recipe().is_none() {
                let cause =
                    if prepared.provisional { "Indexing has only just begun" } else { "This method has no graph" };
                return Err(LibraryError::refused(format!("{cause}, so its scores cannot be taken apart.")));
            }
            let stored_row = async |id: Id| {
                Ok(self.gather(job, vec![id], self.kinds_of(method)).await?.into_rows().await?.into_bytes())
            };
            let row_of = async |example: &QueryPicture| match (&example.row, example.id) {
                (Some(row), _) => Ok(row.clone()),
                (None, id) => stored_row(id.ok_or(CollectionError::NoExample)?).await,
            };
            let (rows, row) = (in_lanes(&request.like, job.lanes(), row_of).await?, stored_row(hit).await?);
            let examples: Vec<&[u8]> = rows.iter().map(Vec::as_slice).collect();
            let reasons = self.collection_mut().reasons(&request, &examples, hit, &row)?;
            let reasons = reasons.ok_or_else(|| LibraryError::refused("This search leaves that picture out."))?;
            Ok(Explanation { method, reasons })
        })
        .await
    }
}
