# Gates your criterion benches on GitLab. Copy it to .gitlab-ci.yml, and fill in `variables`.
gate:
  image: rust:1.95.0
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # These stand in the file, since a merge request gets no protected variable, and a fork's none of yours.
  variables:
    # In your checkout of patternbench: git remote get-url origin
    PATTERNBENCH_GIT: ""
    # In the same place: git rev-parse HEAD
    PATTERNBENCH_REVISION: ""
    GIT_DEPTH: "0"
  cache:
    key:
      files: [Cargo.lock]
    paths: [target]
    when: always
  script:
    - apt-get update && apt-get install -y valgrind
    # The image's toolchain builds patternbench only. Your benches are built with your project's own.
    - >
      cargo +1.95.0 install --locked --root target/tools patternbench
      --git "${PATTERNBENCH_GIT:?fill it in at the top of this job}"
      --rev "${PATTERNBENCH_REVISION:?fill it in at the top of this job}"
    # A merged results pipeline holds the target's newest commit, and only it sets the first variable.
    - BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - target/tools/bin/patternbench gate --criterion --workspace --against "$BASE" --out reports/gate
  artifacts:
    when: always
    paths: [reports/gate]
    reports:
      junit: reports/gate/junit.xml
