//! A call graph, and the walk from changed code to its callers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use claimant_contract::Span;
use claimant_workspace::problem::{Place, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::name::{At, Name};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    pub id: Json,
    pub name: String,
    pub kind: Kind,
    pub file: Name,
    pub from: u32,
    pub to: u32,
    pub is_test: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    File,
    /// Any definition.
    #[serde(other)]
    Function,
}

impl Default for Node {
    fn default() -> Self {
        let (name, file) = Default::default();
        Self { id: "".into(), name, kind: Kind::Function, file, from: 0, to: 0, is_test: false }
    }
}

impl Node {
    pub(super) fn span(&self) -> Span {
        Span { line: self.from, end_line: self.to }
    }

    pub(super) fn last_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Branch {
    Reached {
        #[serde(rename = "fn")]
        function: Node,
        /// The earliest call in each file of tests.
        tests: Vec<At>,
        callers: Vec<Branch>,
    },
    /// It is expanded elsewhere in the tree.
    Repeated {
        #[serde(rename = "fn")]
        function: Node,
    },
}

pub(super) struct Call {
    pub caller: usize,
    pub line: u32,
    pub is_guess: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// For each node, the calls of it.
    pub calls: Vec<Vec<Call>>,
    /// The files that serve tests and hold none, if that is known.
    pub support: HashSet<Name>,
}

#[derive(Deserialize)]
struct Written {
    nodes: Vec<Node>,
    calls: Vec<WrittenCall>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenCall {
    caller: Json,
    callee: Json,
    line: u32,
}

impl Graph {
    pub fn parse(file: &str, text: &str) -> Result<Self, Problem> {
        let written: Written = serde_json::from_str(text).map_err(|error| {
            Place::new(file, error.line() as u32)
                .problem(format!("this is not a call graph: {error}"))
                .help("it should be JSON like {\"nodes\": [...], \"calls\": [...]}")
        })?;
        let positions: HashMap<_, _> =
            written.nodes.iter().zip(0..).map(|(it, at)| (it.id.to_string(), at)).collect();
        let mut graph = Self::default();
        written.nodes.into_iter().for_each(|node| graph.add(node));
        for WrittenCall { caller, callee, line } in written.calls {
            let [caller, callee] = [caller, callee].map(|id| positions.get(&id.to_string()).copied());
            if let Some((caller, callee)) = caller.zip(callee).filter(|(caller, callee)| caller != callee) {
                graph.calls[callee].push(Call { caller, line, is_guess: false });
            }
        }
        Ok(graph)
    }

    pub fn add(&mut self, node: Node) {
        self.nodes.push(node);
        self.calls.push(Vec::new());
    }

    fn in_order(&self, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut nodes: Vec<_> = nodes.collect();
        nodes.sort_by_key(|&at| (&self.nodes[at].file, self.nodes[at].from, at));
        nodes.dedup();
        nodes
    }

    /// The roots and their callers, `depth` calls away at most, with the tests that call any of those.
    pub fn reached(&self, roots: &[usize], depth: usize) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from_iter(roots.iter().copied());
        let (mut level, mut distance) = (roots.to_vec(), 0);
        while !level.is_empty() {
            let mut next = Vec::new();
            while let Some(at) = level.pop() {
                for &Call { caller, .. } in &self.calls[at] {
                    let is_test = self.nodes[caller].is_test;
                    if (is_test || distance < depth && !self.nodes[at].is_test) && reached.insert(caller) {
                        if is_test { &mut level } else { &mut next }.push(caller);
                    }
                }
            }
            (level, distance) = (next, distance + 1);
        }
        reached
    }

    pub fn tree(&self, roots: &[usize], depth: usize) -> Vec<Branch> {
        let mut expanded = roots.iter().copied().collect();
        self.in_order(roots.iter().copied())
            .into_iter()
            .map(|root| self.branch(root, depth, &mut expanded))
            .collect()
    }

    fn branch(&self, at: usize, depth: usize, expanded: &mut BTreeSet<usize>) -> Branch {
        let (in_tests, in_code): (Vec<_>, Vec<_>) =
            self.calls[at].iter().partition(|call| self.nodes[call.caller].is_test);
        let mut earliest = BTreeMap::new();
        for call in in_tests {
            let line = earliest.entry(self.nodes[call.caller].file.clone()).or_insert(call.line);
            *line = call.line.min(*line);
        }
        let callers = self.in_order(in_code.iter().map(|call| call.caller).filter(|_| depth > 0));
        let follow = |caller| {
            if expanded.insert(caller) {
                self.branch(caller, depth - 1, expanded)
            } else {
                Branch::Repeated { function: self.nodes[caller].clone() }
            }
        };
        Branch::Reached {
            function: self.nodes[at].clone(),
            tests: earliest.into_iter().map(|(file, line)| At { file, line }).collect(),
            callers: callers.into_iter().map(follow).collect(),
        }
    }
}
