//! The index behind `vocabulary`, `quick` and `best`: a graph of near neighbours, and ranking by diffusion on it.
//!
//! Two pictures of one thing may look little alike and still be joined by a chain of pictures that do. So:
//!
//! 1. each descriptor is centred and reduced to the collection's principal components (`space`, `components`);
//! 2. each picture is linked to its nearest others by cosine ([`neighbours`]);
//! 3. each picture's *profile* says where a walk along those links tends to lead (`diffusion`);
//! 4. a search ranks the pictures by how much their profiles overlap the query's (`walks`, `search`).
//!
//! ```
//! use lookalike::graph::{Example, Index, Recipe};
//! use lookalike::{methods::vocabulary, picture::Picture};
//!
//! let flag = |colour| vocabulary::describe(&Picture::from_fn(64, 8, |x, _| [colour, [0; 3]][x as usize / 32]));
//! let rows = [flag([250, 0, 0]), flag([0, 0, 250])].concat();
//! let index = Index::build(Recipe::Vocabulary, &rows, &mut |_| ());
//! let mut scores = Vec::new();
//! index.scores(&[Example::Outside(&flag([0, 10, 240]))], &[], true, &mut scores);
//! assert!(scores[1] > scores[0]);
//! ```

mod cells;
pub(crate) mod components;
mod diffusion;
mod explanation;
mod index;
mod layout;
mod links;
pub mod neighbours;
pub mod overview;
mod search;
mod space;
mod spreading;
mod storage;
mod walks;

pub use explanation::Terms;
pub use index::{Index, NEIGHBOURS};
pub use search::{COPY_SCORE, Example};
pub use space::{Part, Recipe};
pub use spreading::Guess;
pub use walks::Walks;

/// Changes whenever the same rows give another index, or an index other bytes.
pub const VERSION: u32 = 3;

/// For [`Index::similar_pairs`] under [`Recipe::Quick`]: above this, two pictures are most likely shots of one thing.
pub const SAME_SUBJECT: f32 = 0.87;
