engine: proptest
solver: off
trials: 120
seed: 7
timeout: 30
memory: 1024
exclude: [/adapter, /ignored.py]
coverage: {min: 99}
adapters:
  - {command: [sh, adapter/replay.sh], name: toy, timeout: 60}
tests: {framework: unittest, paths: [tests], timeout: 300}
grade: {min: 99, operators: [cmp-boundary, call-removal], exclude: [/web]}
gates:
  silent-failure: block
  cohesion: off
  paths: {legacy/: warn}
spec: {specs: [specs], tests: [tests]}
map: {agent: "true", timeout: 60}
remediate:
  provider: mend
  providers:
    mend: {command: "sed -i '0,/pass/s//raise/' jobs.py", timeout: 60, partial: true}
  discard: ["*.log"]
ci: {skip: [verify, grade], lenient: true, grade_by: both}
