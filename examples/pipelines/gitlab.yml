# Comments on each merge request with its plan. Keep it in another project, where a merge request cannot change it;
# README.md has the set-up. The request's files are only read: never add a command that runs or builds them.
tutti-plan:
  image: debian:bookworm-slim
  interruptible: true
  timeout: 10m
  rules:
    # A plan names nodes and agents, which is not for whoever can fork the project.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_PROJECT_ID
  variables:
    GIT_DEPTH: "0"
  before_script:
    - apt-get update -q && apt-get install -qy --no-install-recommends ca-certificates curl git default-jre-headless
  script:
    - |
      cd "$(mktemp -d)"
      curl -fsSL -o tutti.tar.gz "$TUTTI_URL"
      echo "$TUTTI_SHA256  tutti.tar.gz" | sha256sum -c
      tar -xzf tutti.tar.gz
      export TUTTI_HOME="$PWD/home"
      tutti/bin/tutti org join "$TUTTI_VIEWER"
      git -C "$CI_PROJECT_DIR" branch -f tutti-proposed HEAD
      status=0
      env -u COMMENT_TOKEN tutti/bin/tutti plan --git "$CI_PROJECT_DIR" --branch tutti-proposed \
        --format markdown --timeout 300 > plan.md || status=$?
      test -s plan.md
      curl -fsS -o /dev/null -H "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@plan.md \
        "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      exit "$status"
