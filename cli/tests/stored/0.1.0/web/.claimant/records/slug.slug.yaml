slug.slug:
  name: slug
  signature: '(name: string): string'
  grammar: claimant/1
  identity:
    form: ca4eb45a80d272722571e443465d132f
    sig: 83af68b6e563ce58486de6852c35ec0d
    language: typescript
    source_available: true
    pure: true
  claims:
  - name: idempotent
    statement: f(f(name)) == f(name)
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: name in str
    unproven: the domain of `name` is not lifted
    counterexample: null
    authored:
      surface: docstring
      ref: slug.ts
    code: 678421c52e93e41d55aad420d3260e93
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:45Z'
    commit: d544bb62e28fd2785d13252fc6837b718d46c9ca
  locked:
    by: Sample
    at: '2027-01-02T15:32:45Z'
    form: ca4eb45a80d272722571e443465d132f
