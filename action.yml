name: claimant
description: Checks a repository's claims, gates, living spec and changed code. Install the project's packages first.

inputs:
  directory:
    description: Where to run
    default: .
  shard:
    description: I/N, to do one share of the work and upload its report for a later job that merges
    default: ""
  merge:
    description: true, to download the reports of the shards and give their verdict
    default: "false"
  sarif:
    description: A file to write the findings to, for code scanning
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        hash=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* cli core adapters runners wasm-plugins conformance -type f |
          sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/claimant/bin" >>"$GITHUB_PATH"
    - id: binary
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/claimant
        key: claimant-binary-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH/cli" --root "$RUNNER_TEMP/claimant" \
          --target-dir "$RUNNER_TEMP/claimant-build"

    - if: inputs.merge != 'true'
      shell: bash
      run: |
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
          git fetch --quiet --unshallow origin "$GITHUB_SHA" '+refs/heads/*:refs/remotes/origin/*'
        fi
    - if: inputs.merge != 'true'
      uses: actions/cache@v4
      with:
        path: "**/.claimant/cache"
        key: claimant-cache-${{ runner.os }}-${{ inputs.directory }}-${{ inputs.shard }}-${{ github.sha }}
        restore-keys: claimant-cache-${{ runner.os }}-${{ inputs.directory }}-${{ inputs.shard }}-
    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v4
      with:
        pattern: claimant-shard-*
        path: ${{ runner.temp }}/claimant-shards
        merge-multiple: true

    - id: run
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        SARIF: ${{ inputs.sarif }}
      run: |
        shards=$RUNNER_TEMP/claimant-shards
        if [[ -n $SHARD ]]; then
          echo "index=${SHARD%/*}" >>"$GITHUB_OUTPUT"
          # The merging job gives the verdict, and fails if this one wrote no report.
          claimant ci --shard "$SHARD" --report "json=$shards/${SHARD%/*}.json" || true
          exit
        fi
        command=(ci)
        [[ $MERGE == true ]] && command=(merge "$shards"/*.json)
        claimant "${command[@]}" --format github --report "markdown=$GITHUB_STEP_SUMMARY" ${SARIF:+--report "sarif=$SARIF"}
    - if: inputs.shard != ''
      uses: actions/upload-artifact@v4
      with:
        name: claimant-shard-${{ steps.run.outputs.index }}
        path: ${{ runner.temp }}/claimant-shards
        if-no-files-found: error
