bill.fee:
  name: fee
  signature: '(cents: int) -> int'
  grammar: claimant/1
  identity:
    form: 3a3cde13bf43ef953e7f17db7dc39e54
    sig: 4d0e4000a12469389c48da3840c55358
    language: python
    source_available: true
    pure: true
  claims:
  - name: rare
    statement: f(cents) == 0
    grammar: claimant/1
    premise: cents * cents == 2
    verdict: skipped:unknown_but_accepted
    route: null
    n: 0
    counterexample: null
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: 37892b93a18e90a827be197e3e31c44b
    accepted:
      as: risk
      by: Sample
      at: '2027-01-02T15:32:43Z'
      note: No input meets the premise
      form: 3a3cde13bf43ef953e7f17db7dc39e54
      code: 37892b93a18e90a827be197e3e31c44b
  - name: small
    statement: f(cents) < 500
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int
    counterexample: null
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    supersedes: small
    code: 37892b93a18e90a827be197e3e31c44b
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:44Z'
    commit: d544bb62e28fd2785d13252fc6837b718d46c9ca
  superseded:
  - name: small
    statement: f(cents) < 1000
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int
    counterexample: null
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: 37892b93a18e90a827be197e3e31c44b
    superseded_by: small
    accepted:
      as: superseded
      by: Sample
      at: '2027-01-02T15:32:42Z'
      note: A tighter bound
      form: 3a3cde13bf43ef953e7f17db7dc39e54
  historical:
  - name: natural
    statement: f(cents) >= 0
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int
    counterexample: null
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: 37892b93a18e90a827be197e3e31c44b
    accepted:
      as: historical
      by: Sample
      at: '2027-01-02T15:32:43Z'
      note: Refunds are coming
      form: 3a3cde13bf43ef953e7f17db7dc39e54
  locked:
    by: Sample
    at: '2027-01-02T15:32:44Z'
    form: 3a3cde13bf43ef953e7f17db7dc39e54
