# claimant's claims about its own functions. The example and the benchmarks are checked by their own scripts.
exclude: [/bench, /cli/tests/stored, /conformance, /examples, /tools]
