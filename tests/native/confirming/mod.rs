//! Local features: finding the very thing, and not finding what is not there.

mod edits;
mod made_up;
mod real;
mod shelf;
