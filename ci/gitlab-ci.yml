# Gates your criterion benches on GitLab. Copy it to .gitlab-ci.yml, and set the CI variable
# PATTERNBENCH_GIT to the git address that you got patternbench from.
gate:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key:
      files: [Cargo.lock]
    paths: [target]
    when: always
  script:
    - apt-get update && apt-get install -y valgrind
    # A merged results pipeline holds the target's newest commit, and only it sets the first variable.
    - BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - cargo install --locked --root target/tools --git "$PATTERNBENCH_GIT" patternbench
    - target/tools/bin/patternbench gate --criterion --against "$BASE" --out reports/gate
  artifacts:
    when: always
    paths: [reports/gate]
    reports:
      junit: reports/gate/junit.xml
