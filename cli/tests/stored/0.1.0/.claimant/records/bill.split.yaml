bill.split:
  name: split
  signature: '(cents: int, people: int) -> list[int]'
  grammar: claimant/1
  identity:
    form: cc473af4dd1b5bc7bc11d8b60dfb611b
    sig: 650fddaeb8fb4b4627ec3ac02860cc2e
    language: python
    source_available: true
    pure: true
  claims:
  - name: loses_no_cent
    statement: sum(f(cents, people)) == cents
    grammar: claimant/1
    domain:
      cents: nat
      people: int[1, 20]
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int[0, inf), people in int[1, 20]
    unproven: arithmetic on what is not a number is not lifted
    counterexample: null
    pins:
    - cents: 1
      people: 2
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: c1a2566ab7419b6fa19d72d2c5044acf
  - name: fair
    statement: max(f(cents, people)) - min(f(cents, people)) <= 1
    grammar: claimant/1
    domain:
      cents: nat
      people: int[1, 20]
    verdict: holds
    route: probe:proptest
    n: 120
    condition: cents in int[0, inf), people in int[1, 20]
    unproven: arithmetic on what is not a number is not lifted
    counterexample: null
    pins:
    - cents: 1
      people: 2
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    supersedes: fair
    witness:
      cents: 1
      people: 2
    code: c1a2566ab7419b6fa19d72d2c5044acf
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:44Z'
    commit: d544bb62e28fd2785d13252fc6837b718d46c9ca
  discoveries:
  - name: fair
    statement: max(f(cents, people)) == min(f(cents, people))
    grammar: claimant/1
    domain:
      cents: nat
      people: int[1, 20]
    verdict: invalidated
    route: probe:proptest
    n: 3
    condition: cents in int[0, inf), people in int[1, 20]
    counterexample:
      cents: 1
      people: 2
    pins:
    - cents: 1
      people: 2
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: c1a2566ab7419b6fa19d72d2c5044acf
    meta:
      previous_verdict: holds
      regressed_to: falsified
    superseded_by: fair
    accepted:
      as: discovery
      by: Sample
      at: '2027-01-02T15:32:42Z'
      note: Shares can differ by a cent
      form: cc473af4dd1b5bc7bc11d8b60dfb611b
