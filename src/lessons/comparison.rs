//! Why one picture is, or is not, near another under the papers' methods.

use crate::distance::{Distance, squared};
use crate::methods::codebook::{self, CodebookSize, Codevector};
use crate::methods::psnr::{self, Psnr, SIDE};
use crate::picture::Picture;
use serde::Serialize;
use tsify::Tsify;

/// One of the three distances between two codebooks, taken apart.
#[derive(Debug, Serialize, Tsify)]
pub struct DistanceShares {
    /// Which one.
    pub distance: Distance,
    /// Its value.
    pub value: f32,
    /// Each codevector's percentage of it. For Euclidean, of its square.
    pub shares: Vec<f32>,
}

/// Two pictures side by side.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// PNGs at 512x512: the query, the hit, and their absolute difference.
    #[tsify(type = "[Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>]")]
    pub pictures: [serde_bytes::ByteBuf; 3],
    /// Of red, green and blue, at 512x512.
    pub mse: [f64; 3],
    /// At 512x512.
    pub psnr: Psnr,
    /// Between the 32x32 reductions, by which `psnr` ranks.
    pub reduced_psnr: Psnr,
    /// The query's and the hit's.
    #[tsify(type = "[number[][], number[][]]")]
    pub codebooks: [Vec<Codevector>; 2],
    /// Between the codebooks.
    pub distances: Vec<DistanceShares>,
}

fn shares(a: &[Codevector], b: &[Codevector], distance: Distance) -> DistanceShares {
    let value = distance.between(a.as_flattened(), b.as_flattened());
    let part = |(x, y): (&Codevector, &Codevector)| match distance {
        Distance::Euclidean => squared(x, y),
        Distance::Cityblock => distance.between(x, y),
        // The largest difference is the whole distance.
        Distance::Chessboard => Some(distance.between(x, y)).filter(|part| *part == value).unwrap_or(0.0),
    };
    let parts: Vec<f32> = a.iter().zip(b).map(part).collect();
    let whole = parts.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    DistanceShares { distance, value, shares: parts.iter().map(|part| 100.0 * (part / whole)).collect() }
}

/// Compares two working copies.
pub fn compare(query: &Picture, hit: &Picture, size: CodebookSize) -> Comparison {
    let [a, b] = [query, hit].map(|picture| picture.stretched(SIDE, SIDE));
    let difference = Picture::new(SIDE, SIDE, a.rgb().iter().zip(b.rgb()).map(|(x, y)| x.abs_diff(*y)).collect());
    let mse = psnr::mse(&a, &b);
    let codebooks = [query, hit].map(|picture| codebook::describe(picture, size));
    Comparison {
        pictures: [a, b, difference].map(|picture| picture.to_png().into()),
        mse,
        psnr: Psnr::from_mse(mse),
        reduced_psnr: Psnr::between(&psnr::reduction(query), &psnr::reduction(hit)),
        distances: Distance::ALL.map(|distance| shares(&codebooks[0], &codebooks[1], distance)).into(),
        codebooks,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_of_1_and_3_share_out_as_squares_sums_and_all_or_nothing() {
        let of = |distance| shares(&[[0.0; 12]; 2], &[[1.0; 12], [3.0; 12]], distance).shares;
        assert_eq!(Distance::ALL.map(of), [[10.0, 90.0], [25.0, 75.0], [0.0, 100.0]]);
    }
}
