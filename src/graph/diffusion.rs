//! Diffusion profiles: for each picture, where a walk along the neighbour graph tends to lead.
//!
//! With S the normalised graph, a profile is a row of (I - aS)^-1. It is found by *pushing*: a picture keeps what has
//! flowed to it and passes a share on to its neighbours, until all that still waits is too little to matter. That
//! visits only the picture's surroundings, however large the collection.

use super::links::{Link, keep_best, normalise};

/// Entries kept of a profile.
pub const PROFILE_LENGTH: usize = 64;

/// The share that is passed on at each step: the a above.
const PERSISTENCE: f32 = 0.97;
/// What a link counts for when only one of its ends chose it. Such links often lead out of a category.
const ONE_SIDED: f32 = 0.1;
/// The most links followed from a picture, which bounds the work at one that thousands chose.
const MOST_LINKS: usize = 24;
/// Less than this is not passed on.
const LEAST_PUSH: f32 = 0.0025;

/// The weight of the link to the neighbour at `place`, from 0, in a list of nearest pictures.
pub fn affinity(place: usize, cosine: f32) -> f32 {
    let cosine = cosine.max(0.0);
    cosine * cosine * cosine / (place + 1) as f32
}

/// Each picture's profile, a unit vector, from each picture's nearest others.
pub fn profiles(nearest: &[Vec<(u32, f32)>], progress: &mut dyn FnMut(f32)) -> Vec<[Link; PROFILE_LENGTH]> {
    let graph = normalised_graph(nearest, PERSISTENCE);
    let mut flow = Flow { kept: vec![0.0; graph.len()], waiting: vec![0.0; graph.len()] };
    let profile = |source: usize| {
        if source.is_multiple_of(1024) {
            progress(source as f32 / graph.len() as f32);
        }
        let mut reached = flow.spread(&graph, source as u32);
        keep_best(&mut reached, PROFILE_LENGTH);
        // The root lets the many farther pictures count beside the few nearest.
        reached.iter_mut().for_each(|(_, amount)| *amount = amount.sqrt());
        normalise(&mut reached);
        Link::pack(&reached)
    };
    (0..graph.len()).map(profile).collect()
}

/// Each picture's links in aS, where a is the `persistence`, S = D^-1/2 W D^-1/2 and W favours the links that both ends chose.
pub fn normalised_graph(nearest: &[Vec<(u32, f32)>], persistence: f32) -> Vec<Vec<(u32, f32)>> {
    let mut graph = vec![Vec::new(); nearest.len()];
    for (from, list) in (0..).zip(nearest) {
        for (place, &(to, cosine)) in list.iter().enumerate().filter(|(_, (_, cosine))| *cosine > 1e-3) {
            let there = affinity(place, cosine);
            let returned = nearest[to as usize].iter().position(|entry| entry.0 == from);
            let back = returned.map_or(0.0, |place| affinity(place, cosine));
            let weight = (there * back).sqrt() + ONE_SIDED * there.max(back);
            graph[from as usize].push((to, weight));
            if returned.is_none() {
                graph[to as usize].push((from, weight));
            }
        }
    }
    let roots: Vec<f32> = graph.iter().map(|links| links.iter().map(|link| link.1).sum::<f32>().sqrt()).collect();
    for (links, root) in graph.iter_mut().zip(&roots) {
        links.iter_mut().for_each(|(to, weight)| *weight *= persistence / (root * roots[*to as usize]));
        keep_best(links, MOST_LINKS);
    }
    graph
}

/// What each picture has kept and has yet to pass on. All zeros between two diffusions.
struct Flow {
    kept: Vec<f32>,
    waiting: Vec<f32>,
}

impl Flow {
    /// How much reaches each picture from `source`.
    fn spread(&mut self, graph: &[Vec<(u32, f32)>], source: u32) -> Vec<(u32, f32)> {
        let (kept, waiting) = (self.kept.as_mut_slice(), self.waiting.as_mut_slice());
        let (mut queue, mut pushed) = (vec![source], Vec::new());
        waiting[source as usize] = 1.0;
        let (mut next, mut end) = (0, 1);
        while next < end {
            let from = queue[next] as usize;
            next += 1;
            if kept[from] == 0.0 {
                pushed.push(from);
            }
            let amount = std::mem::take(&mut waiting[from]);
            kept[from] += amount;
            if queue.len() < end + MOST_LINKS {
                queue.resize(2 * (end + MOST_LINKS), 0);
            }
            for &(to, weight) in &graph[from] {
                let before = waiting[to as usize];
                let after = before + amount * weight;
                waiting[to as usize] = after;
                // Always written and only sometimes counted, as a branch here could not be predicted.
                queue[end] = to;
                end += usize::from((before < LEAST_PUSH) & (after >= LEAST_PUSH));
            }
        }
        let mut reached = Vec::new();
        for slot in pushed.iter().flat_map(|&from| graph[from].iter().map(|link| link.0)).chain([source]) {
            let amount = std::mem::take(&mut kept[slot as usize]) + std::mem::take(&mut waiting[slot as usize]);
            if amount > 0.0 {
                reached.push((slot, amount));
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_shares_its_flow_and_a_stranger_gets_none() {
        // For a pair, (I - aS)^-1 has the row (1, a) / (1 - a^2).
        let nearest = [vec![(1, 0.8), (2, -0.2)], vec![(0, 0.8), (2, -0.3)], vec![(0, -0.2), (1, -0.3)]];
        let profiles = profiles(&nearest, &mut |_| ());
        let [(0, own), (1, other)] = Link::unpack(&profiles[0]).collect::<Vec<_>>()[..] else { panic!("not the pair") };
        assert!((other / own - PERSISTENCE.sqrt()).abs() < 0.003);
        assert_eq!(Link::unpack(&profiles[2]).collect::<Vec<_>>(), [(2, 1.0)]);
    }
}
