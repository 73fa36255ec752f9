//! Which nodes of a graph lie on every path from its root to another node, by Lengauer and Tarjan's algorithm.

/// The dominator tree of a graph whose nodes are numbers.
#[derive(Debug, Clone)]
pub struct Dominators {
    immediate: Vec<Option<usize>>,
    /// For each node that the root reaches, its place in a preorder of the tree and the size of its subtree.
    spans: Vec<Option<(usize, usize)>>,
}

impl Dominators {
    /// The tree of any graph, given each node's successors.
    pub fn new(successors: &[Vec<usize>], root: usize) -> Self {
        let search = Search::new(successors, root);
        let dominators = search.immediate_dominators();
        // A dominator comes earlier in the search, so one pass each way lays the tree out.
        let mut sizes = vec![1; dominators.len()];
        for rank in (1..dominators.len()).rev() {
            sizes[dominators[rank]] += sizes[rank];
        }
        let mut tree = Self { immediate: vec![None; successors.len()], spans: vec![None; successors.len()] };
        let mut next_free = vec![1; dominators.len()];
        tree.spans[root] = Some((0, sizes[0]));
        for (rank, &dominator) in dominators.iter().enumerate().skip(1) {
            let place = next_free[dominator];
            next_free[dominator] += sizes[rank];
            next_free[rank] = place + 1;
            tree.immediate[search.nodes[rank]] = Some(search.nodes[dominator]);
            tree.spans[search.nodes[rank]] = Some((place, sizes[rank]));
        }
        tree
    }

    /// The nearest other node that dominates this one. The root and nodes that it does not reach have none.
    pub fn immediate(&self, node: usize) -> Option<usize> {
        self.immediate[node]
    }

    /// Whether every path to `node` passes through `dominator`. A node that is reached dominates itself.
    pub fn dominates(&self, dominator: usize, node: usize) -> bool {
        let spans = self.spans[dominator].zip(self.spans[node]);
        spans.is_some_and(|((start, size), (place, _))| (start..start + size).contains(&place))
    }
}

/// A depth-first search. Its lists go by rank, which is the order in which nodes were found.
struct Search {
    nodes: Vec<usize>,
    parents: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
}

impl Search {
    fn new(successors: &[Vec<usize>], root: usize) -> Self {
        let mut search = Self { nodes: Vec::new(), parents: Vec::new(), predecessors: Vec::new() };
        let mut ranks = vec![None; successors.len()];
        let mut pending = vec![(root, 0)];
        while let Some((node, from)) = pending.pop() {
            let rank = *ranks[node].get_or_insert(search.nodes.len());
            if rank == search.nodes.len() {
                search.nodes.push(node);
                search.parents.push(from);
                search.predecessors.push(Vec::new());
                pending.extend(successors[node].iter().map(|&next| (next, rank)));
            }
            search.predecessors[rank].push(from);
        }
        search
    }

    fn immediate_dominators(&self) -> Vec<usize> {
        let count = self.nodes.len();
        let mut forest =
            Forest { ancestors: vec![None; count], best: (0..count).collect(), semi: (0..count).collect() };
        let mut dominators = vec![0; count];
        let mut buckets = vec![Vec::new(); count];
        for rank in (1..count).rev() {
            for &predecessor in &self.predecessors[rank] {
                let lowest = forest.lowest_above(predecessor);
                forest.semi[rank] = forest.semi[rank].min(forest.semi[lowest]);
            }
            let parent = self.parents[rank];
            buckets[forest.semi[rank]].push(rank);
            forest.ancestors[rank] = Some(parent);
            for waiting in std::mem::take(&mut buckets[parent]) {
                let lowest = forest.lowest_above(waiting);
                dominators[waiting] = if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent };
            }
        }
        for rank in 1..count {
            if dominators[rank] != forest.semi[rank] {
                dominators[rank] = dominators[dominators[rank]];
            }
        }
        dominators
    }
}

/// The part of the search's tree that has been dealt with.
struct Forest {
    ancestors: Vec<Option<usize>>,
    best: Vec<usize>,
    /// The semidominator of each node.
    semi: Vec<usize>,
}

impl Forest {
    /// The node with the lowest semidominator on the way up from this one. The way is shortened for next time.
    fn lowest_above(&mut self, node: usize) -> usize {
        let way: Vec<usize> = std::iter::successors(Some(node), |&lower| self.ancestors[lower]).collect();
        for pair in way[..way.len() - 1].windows(2).rev() {
            let (lower, upper) = (pair[0], pair[1]);
            if self.semi[self.best[upper]] < self.semi[self.best[lower]] {
                self.best[lower] = self.best[upper];
            }
            self.ancestors[lower] = self.ancestors[upper];
        }
        self.best[node]
    }
}
