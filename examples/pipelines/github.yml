# Comments on each pull request with its plan. Copy it to .github/workflows/tutti-plan.yml; README.md has the set-up.
name: tutti plan

# This runs the workflow as the default branch has it, so a pull request cannot change it.
# The request's files are only read: never add a step that runs or builds them.
on:
  pull_request_target:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: tutti-plan-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  plan:
    # A plan names nodes and agents, which is not for whoever can fork the repository.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: tutti-plan
    steps:
      - uses: actions/checkout@v4
        with:
          ref: refs/pull/${{ github.event.pull_request.number }}/merge
          path: proposed
          fetch-depth: 0
          persist-credentials: false

      - name: Install
        env:
          TUTTI_URL: ${{ vars.TUTTI_URL }}
          TUTTI_SHA256: ${{ vars.TUTTI_SHA256 }}
        run: |
          curl -fsSL -o tutti.tar.gz "$TUTTI_URL"
          echo "$TUTTI_SHA256  tutti.tar.gz" | sha256sum -c
          tar -xzf tutti.tar.gz

      - name: Plan
        env:
          TUTTI_VIEWER: ${{ secrets.TUTTI_VIEWER }}
        run: |
          export TUTTI_HOME="$RUNNER_TEMP/tutti-home"
          printenv TUTTI_VIEWER | tutti/bin/tutti org join -
          unset TUTTI_VIEWER
          git -C proposed branch -f tutti-proposed HEAD
          tutti/bin/tutti plan --git proposed --branch tutti-proposed --format markdown --timeout 300 > plan.md

      - name: Comment
        if: ${{ !cancelled() }}
        env:
          TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          test -s plan.md
          jq -Rs '{body: .}' plan.md | curl -fsS -o /dev/null -H "Authorization: Bearer $TOKEN" --data-binary @- \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments"
