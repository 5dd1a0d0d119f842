# Include this file, and extend one job or the pair. Each needs claimant on its PATH, and the first two need the
# project's own packages.

.claimant:
  variables:
    # The base of the change must be in the clone.
    GIT_DEPTH: 0
  cache:
    key: claimant-$CI_JOB_NAME_SLUG
    paths: ["**/.claimant/cache/"]
    when: always
  script:
    - claimant ci --report junit=.claimant/reports/junit.xml
  artifacts:
    when: always
    reports:
      junit: .claimant/reports/junit.xml

# Give it `parallel: N`. The merging job gives the verdict, and fails if a shard wrote no report.
.claimant-shard:
  extends: .claimant
  script:
    - claimant ci --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "json=.claimant/reports/$CI_NODE_INDEX.json" || true
  artifacts:
    paths: [.claimant/reports/]
    reports: null

# Give it `needs:` with the name of the sharded job.
.claimant-merge:
  script:
    - claimant merge .claimant/reports/*.json --report junit=.claimant/reports/junit.xml
  artifacts: !reference [.claimant, artifacts]
