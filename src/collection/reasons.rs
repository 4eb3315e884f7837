//! Why a search on a graph gives one picture its score and its rank.

use super::{Collection, CollectionError, Id, Request};
use crate::graph::Part;
use serde::Serialize;
use tsify::Tsify;

/// The neighbours that are named one by one.
const NAMED_CARRIERS: usize = 6;

/// Where a share of a score comes from.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "from", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each variant names its fields")]
pub enum Origin {
    /// The picture's own cosine with the examples.
    Cosine,
    /// A picture that walks along the graph reach from both the query and the hit.
    Neighbour { id: Id, path: String },
    /// So many more of those.
    OtherNeighbours { count: usize },
    /// Its likeness to the unwanted examples.
    Unwanted,
    /// Being an example, a copy of one, or its nearest picture.
    Lead,
    /// What local features found of it, or of the pictures ahead of it.
    Confirming,
}

/// One share of a score.
#[derive(Debug, Serialize, Tsify)]
pub struct Term {
    /// Where it comes from.
    pub origin: Origin,
    /// How much it adds.
    pub value: f64,
}

/// One part's share of a cosine.
#[derive(Debug, Serialize, Tsify)]
pub struct PartShare {
    /// The part of the descriptor.
    pub part: Part,
    /// How much it adds.
    pub value: f64,
}

/// A picture's score and rank, taken apart.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reasons {
    /// As the search gives it.
    pub score: f64,
    /// Its place in the results, from 1.
    pub rank: usize,
    /// They add up to `score`.
    pub terms: Vec<Term>,
    /// Its place without diffusion and confirming.
    pub plain_rank: usize,
    /// The mean plain cosine with the wanted examples.
    pub cosine: f64,
    /// They add up to `cosine`.
    pub parts: Vec<PartShare>,
}

impl Collection {
    /// The reasons of the picture `id`, given its `row` and those of the wanted `examples`. Nothing, if the method has no
    /// graph or the search leaves that picture out.
    pub fn reasons(
        &mut self,
        request: &Request,
        examples: &[&[u8]],
        id: Id,
        row: &[u8],
    ) -> Result<Option<Reasons>, CollectionError> {
        let whole = Request { limit: self.records.count(), ..request.clone() };
        let mut place = |request: &Request| {
            let hits = self.search(request)?.hits;
            Ok((1..).zip(hits).find(|(_, hit)| hit.id == id).map(|(rank, hit)| (rank, hit.score)))
        };
        let unconfirmed = Request { leads: None, ..whole.clone() };
        let places = (place(&whole)?, place(&unconfirmed)?, place(&Request { rerank: false, ..unconfirmed.clone() })?);
        let index = self.index(request.method)?;
        let (Some(graph), Some(slot), (Some((rank, score)), Some((_, unconfirmed_score)), Some((plain_rank, _)))) =
            (index.graph(), index.slot(id), places)
        else {
            return Ok(None);
        };

        let own = request.with_query(index, |query| graph.terms(query.like, query.unlike, query.rerank, slot))?;
        let mut terms = vec![(Origin::Cosine, f64::from(own.cosine))];
        let (mut others, mut others_value) = (0, 0.0);
        for &(carrier, value) in &own.carriers {
            // A graph that is not yet rebuilt may still lead through a picture that was removed.
            match self.records.get(index.ids()[carrier as usize]).filter(|_| terms.len() <= NAMED_CARRIERS) {
                Some(record) => {
                    terms.push((Origin::Neighbour { id: record.id, path: record.path.clone() }, value.into()))
                }
                None => (others, others_value) = (others + 1, others_value + f64::from(value)),
            }
        }
        terms.extend([
            (Origin::OtherNeighbours { count: others }, others_value),
            (Origin::Unwanted, own.unwanted.into()),
        ]);
        // A stored example is put first with a score of 1, whatever the graph says.
        let is_example = request.like.iter().any(|example| example.id == Some(id));
        let lead =
            if is_example { unconfirmed_score - terms.iter().map(|term| term.1).sum::<f64>() } else { own.lead.into() };
        terms.extend([(Origin::Lead, lead), (Origin::Confirming, score - unconfirmed_score)]);
        terms.retain(|(origin, value)| *origin == Origin::Cosine || *value != 0.0);

        let share = |(part, value): (Part, f32)| PartShare { part, value: value.into() };
        let parts: Vec<PartShare> = graph.part_shares(examples, slot, row).into_iter().map(share).collect();
        let terms = terms.into_iter().map(|(origin, value)| Term { origin, value }).collect();
        Ok(Some(Reasons { score, rank, terms, plain_rank, cosine: parts.iter().map(|part| part.value).sum(), parts }))
    }
}
