//! Categories from paths, and the labels that users give in their place.

mod changes;

pub use changes::LabelChange;

use super::path::{file_name, natural_key, stem};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::num::NonZeroU32;
use tsify::Tsify;

/// Four times the longest name of a folder.
const LONGEST_LABEL: usize = 1000;

/// A label that is too long.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("A label can have at most {LONGEST_LABEL} characters")]
pub struct LabelError;

/// Whether a user may give this label.
pub fn check_label(label: &str) -> Result<(), LabelError> {
    label.chars().nth(LONGEST_LABEL).map_or(Ok(()), |_| Err(LabelError))
}

/// How a picture without a label of its own gets its category.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", tag = "from")]
pub enum Labelling {
    /// The folder that holds it, so that `train/cat` and `test/cat` are one.
    #[default]
    Parent,
    /// A folder counted from the top.
    Level {
        /// 1 is the dropped folder itself.
        #[tsify(type = "number")]
        level: NonZeroU32,
    },
    /// The file name's text before a separator.
    Prefix {
        /// `__` makes `obj7` of `obj7__85.png`.
        separator: String,
    },
    /// The file name's last number, divided by a group size.
    Number {
        /// 100 makes `7` of `785.jpg`.
        #[tsify(type = "number")]
        group: NonZeroU32,
    },
}

impl Labelling {
    /// The category of `path`, if the rule gives one.
    pub fn label(&self, path: &str) -> Option<String> {
        let mut folders = path[..path.len() - file_name(path).len()].split_terminator('/');
        let label = match self {
            Self::Parent => folders.next_back()?.to_owned(),
            Self::Level { level } => folders.nth(level.get() as usize - 1)?.to_owned(),
            Self::Prefix { separator } => stem(path).split_once(separator.as_str())?.0.trim().to_owned(),
            Self::Number { group } => {
                let digits = stem(path).rsplit(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?;
                (digits.parse::<u64>().ok()? / u64::from(group.get())).to_string()
            }
        };
        (!label.is_empty()).then_some(label)
    }

    /// The category of a picture at `path`: its `own` label, or else the rule's.
    pub fn category(&self, path: &str, own: Option<&str>) -> Option<String> {
        own.map(str::to_owned).or_else(|| self.label(path)).filter(|label| !label.is_empty())
    }

    /// The rule from file names that fits a flat set best, if any gives several categories of several pictures.
    pub fn suggest(paths: &[&str]) -> Option<Self> {
        let prefixes = ["__", "_", "-", " ", "."].map(|separator| Self::Prefix { separator: separator.into() });
        // Wang's groups hold 100 and UKBench's 4. Only the latter's names have letters.
        let bare_numbers = paths.iter().all(|path| stem(path).bytes().all(|byte| byte.is_ascii_digit()));
        let group = NonZeroU32::new(if bare_numbers { 100 } else { 4 })?;
        prefixes.into_iter().chain([Self::Number { group }]).find(|rule| {
            let categories = Categories::new(paths.iter().map(|path| rule.label(path)));
            let labelled: usize = categories.members.iter().map(Vec::len).sum();
            // A camera's numbered files also divide into groups, but they do not start from 0 without a gap.
            let counted_from_zero = (0..).zip(&categories.labels).all(|(number, label)| *label == number.to_string());
            categories.labels.len() > 1
                && 10 * labelled >= 9 * paths.len()
                && labelled >= 2 * categories.labels.len()
                && (matches!(rule, Self::Prefix { .. }) || counted_from_zero)
        })
    }
}

/// The category of a record that has none.
pub const NO_CATEGORY: u32 = u32::MAX;

/// Records grouped by label. A record is known by its position, a category by its place in `labels`.
#[derive(Default)]
pub struct Categories {
    /// In natural order.
    pub labels: Vec<String>,
    /// Each category's records, in order.
    pub members: Vec<Vec<u32>>,
    /// Each record's category, or [`NO_CATEGORY`].
    pub of: Vec<u32>,
}

impl Categories {
    /// Groups records that have these `labels`.
    pub fn new(labels: impl ExactSizeIterator<Item = Option<String>>) -> Self {
        let mut of = vec![NO_CATEGORY; labels.len()];
        let mut groups: HashMap<String, Vec<u32>> = HashMap::new();
        for (position, label) in (0..).zip(labels) {
            if let Some(label) = label {
                groups.entry(label).or_default().push(position);
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_cached_key(|(label, _)| (natural_key(label), label.clone()));
        for (category, (_, members)) in (0..).zip(&groups) {
            members.iter().for_each(|position| of[*position as usize] = category);
        }
        let (labels, members) = groups.into_iter().unzip();
        Self { labels, members, of }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(group: u32) -> Labelling {
        Labelling::Number { group: group.try_into().unwrap() }
    }

    #[test]
    fn each_rule_reads_its_part_of_the_path() {
        let level = Labelling::Level { level: 2.try_into().unwrap() };
        let prefix = Labelling::Prefix { separator: "__".into() };
        let labels = [Labelling::Parent, level, prefix, number(4)].map(|rule| rule.label("set/train/cat/obj7__85.png"));
        assert_eq!(labels.map(Option::unwrap), ["cat", "train", "obj7", "21"]);
        assert_eq!(Labelling::Parent.label("loose.png"), None);
    }

    #[test]
    fn known_sets_get_their_rule_and_camera_files_get_none() {
        let suggest = |name: fn(u32) -> String| {
            let names: Vec<String> = (0..400).map(name).collect();
            Labelling::suggest(&names.iter().map(String::as_str).collect::<Vec<_>>())
        };
        assert_eq!(suggest(|n| format!("obj{}__{n}.png", n / 72)), Some(Labelling::Prefix { separator: "__".into() }));
        assert_eq!(suggest(|n| format!("wang/{n}.jpg")), Some(number(100)));
        assert_eq!(suggest(|n| format!("ukbench{n:05}.jpg")), Some(number(4)));
        assert_eq!(suggest(|n| format!("IMG_{}.jpg", 2000 + n)), None);
    }
}
