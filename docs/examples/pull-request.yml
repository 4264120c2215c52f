# Copy to .github/workflows/qfuzz-pull-request.yml. Change the lines marked CHANGE.
name: qfuzz on pull requests

on: pull_request

permissions:
  contents: read

concurrency:
  group: qfuzz-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45 # mostly the time that your compiler takes to build, twice
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the pull request as merged, and the branch that it is merged into
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install qfuzz
        run: pip install "qfuzz @ git+https://example.com/qfuzz.git@main" # CHANGE: where qfuzz lives, and a commit

      - name: Take the diff, and the code without it
        run: |
          git diff HEAD^1 HEAD > "$RUNNER_TEMP/change.diff"
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1

      - name: Build the compiler with and without the change
        run: | # CHANGE: how your compiler is built
          build() {
            python -m venv "$1"
            "$1/bin/pip" install "$2"
            # Qiskit's simulators and OpenQASM 3 importer are packages of their own. For Cirq install ply, for TKET nothing.
            "$1/bin/pip" install qiskit-aer qiskit-qasm3-import
          }
          build build-env .
          build base-env "$RUNNER_TEMP/base"

      - name: Fuzz the changed code
        id: fuzz
        run: | # CHANGE: qiskit, tket or cirq. Status 1 is a new bug, and 3 an inconclusive run.
          qfuzz run --target qiskit@build-env/bin/python --reference qiskit@base-env/bin/python \
            --changed "$RUNNER_TEMP/change.diff" --time 2m \
            --junit qfuzz-out/junit.xml --summary "$GITHUB_STEP_SUMMARY"

      - name: Write the report
        if: ${{ failure() && steps.fuzz.outcome == 'failure' }}
        run: qfuzz report

      - name: Upload the findings
        if: ${{ failure() && steps.fuzz.outcome == 'failure' }}
        uses: actions/upload-artifact@v7
        with:
          name: qfuzz-out
          path: qfuzz-out
