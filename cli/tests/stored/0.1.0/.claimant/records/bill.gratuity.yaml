bill.gratuity:
  name: gratuity
  signature: '(cents: int) -> int'
  grammar: claimant/1
  identity:
    form: 6143e6d5e339bc9b2a722d9276ad3564
    sig: 4d0e4000a12469389c48da3840c55358
    language: python
    source_available: true
    pure: true
  claims:
  - name: modest
    statement: f(cents) <= cents
    grammar: claimant/1
    domain:
      cents: nat
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int[0, inf)
    counterexample: null
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: 9c61aca3a0b505daca0f6ec6f7299147
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:44Z'
    commit: d544bb62e28fd2785d13252fc6837b718d46c9ca
  former_keys:
  - bill.tip
