name: patternbench gate
description: Fails a pull request that makes a criterion benchmark slower, or makes it allocate more.

inputs:
  arguments:
    description: More arguments for `patternbench gate --criterion`, separated by spaces
    default: --workspace
  working-directory:
    description: The folder of the cargo workspace
    default: .
  token:
    description: Downloads patternbench, and writes the comment if it has `pull-requests` write access
    default: ${{ github.token }}

outputs:
  folder:
    description: The folder with the summary, `junit.xml`, the chart and the results
    value: ${{ runner.temp }}/patternbench-gate

runs:
  using: composite
  steps:
    - id: install
      name: Install patternbench and valgrind
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/ci/action/install"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        RELEASES: ${{ github.action_repository }}

    - id: base
      name: Find the base commit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/ci/action/base"'
      env:
        TARGET_COMMIT: ${{ github.event.pull_request.base.sha }}

    # Each base commit gets a cache, so that no pull request has to build it again. A pull request starts
    # from that, and saves one of its own.
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: |
          ~/.cargo/registry
          ${{ inputs.working-directory }}/target/patternbench-gate
        key: ${{ steps.install.outputs.cache-prefix }}-${{ steps.base.outputs.commit }}-${{ github.event.pull_request.number }}-${{ hashFiles('**/Cargo.lock', '**/Cargo.toml') }}
        restore-keys: |
          ${{ steps.install.outputs.cache-prefix }}-${{ steps.base.outputs.commit }}-
          ${{ steps.install.outputs.cache-prefix }}-

    # This runs the pull request's code, and so is not given the token.
    - id: gate
      name: Gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/ci/action/gate"'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        BASE_COMMIT: ${{ steps.base.outputs.commit }}

    # Exit code 2 may mean that nothing was built, and a cache cannot be replaced once it is saved.
    - if: steps.cache.outputs.cache-hit != 'true' && steps.gate.outputs.exit-code != '2'
      uses: actions/cache/save@v5
      with:
        path: |
          ~/.cargo/registry
          ${{ inputs.working-directory }}/target/patternbench-gate
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - if: github.event_name == 'pull_request'
      name: Comment
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action/comment"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}

    - name: Verdict
      shell: bash
      run: exit "$EXIT_CODE"
      env:
        EXIT_CODE: ${{ steps.gate.outputs.exit-code }}
