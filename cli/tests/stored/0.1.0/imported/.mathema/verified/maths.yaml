maths.square:
  grammar: mathema
  identity: {form: aaa, sig: bbb}
  claims:
    - {name: squares, statement: "f(n) = n^2", verdict: holds}
  lineage: {CDD_spec_version: 0.2.0}
