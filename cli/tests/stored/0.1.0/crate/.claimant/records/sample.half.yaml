sample.half:
  name: half
  signature: '(n: u32) -> u32'
  grammar: claimant/1
  identity:
    form: 938a078578c98d12638c84cacae9a615
    sig: 70fb85c404eda92c2788de35b209be69
    language: rust
    source_available: true
    pure: true
  claims:
  - name: shrinks
    statement: f(n) <= n
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: n in int[0, 4294967295]
    counterexample: null
    authored:
      surface: docstring
      ref: src/lib.rs
    code: 266e5c136c3a420922fced08184c7809
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:45Z'
    commit: d544bb62e28fd2785d13252fc6837b718d46c9ca
  locked:
    by: Sample
    at: '2027-01-02T15:32:45Z'
    form: 938a078578c98d12638c84cacae9a615
