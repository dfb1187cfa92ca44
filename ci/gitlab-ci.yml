# An example for GitLab: copy it to .gitlab-ci.yml.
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
  script:
    - apt-get update && apt-get install -y valgrind
    - cargo run --release --locked -- gate --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --out reports/gate
  artifacts:
    when: always
    paths: [reports/gate]
    reports:
      junit: reports/gate/junit.xml
