maths.square:
  name: square
  signature: '(n: int) -> int'
  grammar: mathema
  identity:
    form: efcddb824996e0c4c8614e82ad57d360
    sig: d521b523faac073d340d8b6022ffef7f
    language: python
    source_available: true
    pure: true
  claims:
  - name: squares
    statement: f(n) == n^2
    grammar: mathema
    verdict: holds
    route: probe:proptest
    n: 120
    condition: n in int
    counterexample: null
    meta:
      mathema.recorded_statement: f(n) = n^2
    authored:
      surface: claims-file
      ref: maths.claims.yaml
    code: c183515fd361f1a9a99c359f4207633b
  lineage:
    CDD_spec_version: 0.2.0
    generated_by: claimant 0.1.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:39Z'
  imported:
    identity:
      form: aaa
      sig: bbb
    lineage:
      CDD_spec_version: 0.2.0
