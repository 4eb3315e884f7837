//! Whether one picture shows what another does, step by step.

use crate::methods::local::{Proof, prove};
use crate::picture::Picture;
use serde::Serialize;
use tsify::Tsify;

/// Two pictures, and the way from their keypoints to a verdict.
#[derive(Debug, Serialize, Tsify)]
pub struct MatchLesson {
    /// PNGs of the query and the hit, as they were compared.
    #[tsify(type = "[Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>]")]
    pub pictures: [serde_bytes::ByteBuf; 2],
    /// The width and height of each, in fractions of its longer side.
    pub shapes: [[f32; 2]; 2],
    /// The steps.
    pub proof: Proof,
}

/// Lays `query` on `hit`. Both are working copies, or parts of them.
pub fn match_lesson(query: &Picture, hit: &Picture) -> MatchLesson {
    let shape = |picture: &Picture| {
        let sides = [picture.width(), picture.height()];
        sides.map(|side| side as f32 / sides[0].max(sides[1]) as f32)
    };
    let pictures = [query, hit].map(|picture| picture.to_png().into());
    MatchLesson { pictures, shapes: [query, hit].map(shape), proof: prove(query, hit) }
}
