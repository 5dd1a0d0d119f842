//! One machine's share of a job.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        parts
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write it as I/N, with I from 1 to N")
    }
}

impl Shard {
    /// The pieces that fall to this shard when each, the largest first, goes to the shard that has least.
    pub fn share<K: Ord>(self, sizes: BTreeMap<K, usize>) -> BTreeSet<K> {
        let mut pieces: Vec<_> = sizes.into_iter().collect();
        pieces.sort_by_key(|(_, size)| Reverse(*size));
        let mut loads = vec![0; self.count.min(pieces.len())];
        let mut ours = BTreeSet::new();
        for (piece, size) in pieces {
            let lightest = (0..loads.len()).min_by_key(|&shard| loads[shard]).unwrap_or(0);
            loads[lightest] += size;
            ours.extend((lightest + 1 == self.index).then_some(piece));
        }
        ours
    }
}
