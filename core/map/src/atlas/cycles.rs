//! Cycles in a directed graph, found without recursion.

use std::collections::VecDeque;

/// For each knot of nodes that all reach each other: its size, and the shortest way round from its least node.
pub fn cycles(edges: &[Vec<usize>]) -> Vec<(usize, Vec<usize>)> {
    let mut backwards = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| backwards[to].push(from));
    }
    let (mut knot_of, mut knots) = (vec![None; edges.len()], Vec::new());
    for start in finishing_order(edges).into_iter().rev() {
        let (mut members, mut pending) = (Vec::new(), vec![start]);
        while let Some(node) = pending.pop() {
            if knot_of[node].is_none() {
                knot_of[node] = Some(start);
                members.push(node);
                pending.extend(&backwards[node]);
            }
        }
        knots.extend(members.iter().min().filter(|_| members.len() > 1).map(|least| (*least, members.len())));
    }
    knots.sort_unstable();
    let mut came_from = vec![None; edges.len()];
    let way_round = |(least, size): (usize, usize)| {
        let mut pending = VecDeque::from([least]);
        while let Some(node) = pending.pop_front() {
            for &next in edges[node].iter().filter(|next| **next != node && knot_of[**next] == knot_of[least])
            {
                if came_from[next].is_none() {
                    came_from[next] = Some(node);
                    pending.push_back(next);
                }
            }
        }
        let before = |node: &usize| came_from[*node].filter(|_| *node != least);
        let mut way: Vec<_> = std::iter::successors(came_from[least], before).collect();
        way.reverse();
        (size, way)
    };
    knots.into_iter().map(way_round).collect()
}

fn finishing_order(edges: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; edges.len()]);
    let mut pending: Vec<_> = (0..edges.len()).map(|node| (node, false)).collect();
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            order.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            pending.push((node, true));
            pending.extend(edges[node].iter().map(|next| (*next, false)));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::cycles;

    #[test]
    fn each_knot_is_told_once_by_its_shortest_way_round() {
        let edges = [vec![1], vec![2, 4], vec![3, 1], vec![1], vec![5, 4], vec![6], vec![4], vec![7]];
        assert_eq!(cycles(&edges), [(3, vec![1, 2]), (3, vec![4, 5, 6])]);
    }

    #[test]
    fn a_long_ring_needs_no_stack() {
        let ring: Vec<_> = (0..100_000).map(|node| vec![(node + 1) % 100_000]).collect();
        assert_eq!(cycles(&ring), [(100_000, (0..100_000).collect())]);
    }
}
