quiz.answer:
  name: answer
  grammar: claimant/1
  identity:
    form: 9f3c
    sig: 41aa
    language: toy
    source_available: true
    pure: null
  claims:
  - name: is_wide
    statement: 'f(n) == (2 ** 64, b"a", {n: None})'
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 1
    condition: n in int[3, 3]
    unproven: its language is not lifted
    counterexample: null
    authored:
      surface: docstring
      ref: quiz.toy
    code: 104244e9bb7eddeda4cbda92c2e4f639
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:39Z'
