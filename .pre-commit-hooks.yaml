- id: claimant-check
  name: claimant check
  description: Runs the gates over what is staged.
  entry: claimant check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: claimant-spec
  name: claimant spec check
  description: Fails when the living spec and the tests disagree.
  entry: claimant spec check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

# pre-commit activates an environment of its own, which has none of the project's packages.
- id: claimant-verify
  name: claimant verify
  description: Checks the claims, and that their records are up to date.
  entry: env -u VIRTUAL_ENV claimant verify --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
