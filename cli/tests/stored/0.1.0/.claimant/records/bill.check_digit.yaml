bill.check_digit:
  name: check_digit
  signature: '(number: int) -> int'
  grammar: claimant/1
  identity:
    form: d878715a0e66db4257998429146a071e
    sig: df9ba30ed2facfe5f68268b3354c7002
    language: python
    source_available: true
    pure: true
  claims:
  - name: is_a_digit
    statement: 0 <= f(number) <= 9
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 120
    condition: number in int
    counterexample: null
    pins:
    - number:
        int: '918273645546372819'
    authored:
      surface: claims-file
      ref: bill.claims.yaml
    code: ae4d3213e59b7380a9814ad3cddf355d
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T15:32:42Z'
    commit: 27e5781de76ff4de99ce85a76f716015dc3bdfdb
