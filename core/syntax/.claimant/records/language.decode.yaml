language.decode:
  name: decode
  signature: '(bytes: Vec<u8>) -> String'
  grammar: claimant/1
  identity:
    form: 1d39f80de751b82a5e8fa29d62db61a2
    sig: 4418e5749de2957ca5f38eb773cbf071
    language: rust
    source_available: true
    pure: null
  claims:
  - name: tells_bytes_apart
    statement: (f([a]) == f([b])) == (a == b)
    grammar: claimant/1
    domain:
      a: int[0, 255]
      b: int[0, 255]
    verdict: holds
    route: probe:proptest
    n: 1000
    condition: a in int[0, 255], b in int[0, 255]
    unproven: '`decode` uses the type `Vec<u8>`'
    counterexample: null
    authored:
      surface: docstring
      ref: src/language.rs
    code: 7412f443d069a79e85ff88bdd39a0a51
  - name: never_grows
    statement: len(f(data)) <= len(data)
    grammar: claimant/1
    verdict: holds
    route: probe:proptest
    n: 1000
    condition: data in list[int[0, 255]]
    unproven: '`decode` uses the type `Vec<u8>`'
    counterexample: null
    authored:
      surface: docstring
      ref: src/language.rs
    code: 7412f443d069a79e85ff88bdd39a0a51
  - name: reads_utf8
    statement: f(text.encode()) == text.removeprefix('\ufeff').replace('\r\n', '\n').replace('\r', '\n')
    grammar: claimant/1
    domain:
      text: str
    verdict: holds
    route: probe:proptest
    n: 1000
    condition: text in str
    unproven: '`decode` uses the type `Vec<u8>`'
    counterexample: null
    pins:
    - text: "\r"
    authored:
      surface: docstring
      ref: src/language.rs
    supersedes: reads_utf8
    code: 7412f443d069a79e85ff88bdd39a0a51
  lineage:
    generated_by: claimant 0.1.0
    CDD_spec_version: 0.2.0
    claimant_format: 1
    timestamp: '2027-01-02T14:32:45Z'
    commit: 15973dcedddf9adbd9d6155f998b35d24a97ddb8
  superseded:
  - name: reads_utf8
    statement: f(text.encode()) == text.removeprefix('\ufeff').replace('\r\n', '\n')
    grammar: claimant/1
    domain:
      text: str
    verdict: invalidated
    route: probe:proptest
    n: 69
    condition: text in str
    counterexample:
      text: "\r"
    pins:
    - text: "\r"
    authored:
      surface: docstring
      ref: src/language.rs
    code: 6f781ed6f195d3e81abf9f74f6687930
    meta:
      previous_verdict: holds
      regressed_to: falsified
    superseded_by: reads_utf8
    accepted:
      as: superseded
      by: a model
      at: '2027-01-02T11:35:32Z'
      note: A carriage return alone now ends a line, as it does in Python and JavaScript
      form: 1d39f80de751b82a5e8fa29d62db61a2
