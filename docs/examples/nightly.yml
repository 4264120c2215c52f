# Copy to .github/workflows/qfuzz.yml. Change the lines marked CHANGE.
name: qfuzz

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: qfuzz

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 90 # --time, and the time that your compiler takes to build
    steps:
      - uses: actions/checkout@v5

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install qfuzz
        run: pip install "qfuzz @ git+https://example.com/qfuzz.git@main" # CHANGE: where qfuzz lives, and a commit

      - name: Build the compiler in an environment of its own
        run: | # CHANGE: how your compiler is built
          python -m venv build-env
          build-env/bin/pip install .
          # Qiskit's simulators and OpenQASM 3 importer are packages of their own. For Cirq install ply, for TKET nothing.
          build-env/bin/pip install qiskit-aer qiskit-qasm3-import

      - name: Restore the corpus
        uses: actions/cache/restore@v5
        with:
          path: qfuzz-corpus
          key: qfuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: qfuzz-corpus-

      - name: Load the corpus
        continue-on-error: true # a file that no longer loads must not cost the night
        run: |
          if compgen -G "qfuzz-corpus/*.qasm" > /dev/null; then
            qfuzz corpus add qfuzz-corpus
          fi

      - name: Fuzz
        id: fuzz
        run: | # CHANGE: qiskit, tket or cirq. Status 1 is a new bug, and 3 an inconclusive run.
          # Until you commit a baseline, the upstream bugs that qfuzz lists are the known ones.
          if [ -e qfuzz-baseline.toml ]; then set -- --baseline qfuzz-baseline.toml; fi
          qfuzz run --target qiskit@build-env/bin/python --time 45m "$@" \
            --junit qfuzz-out/junit.xml --summary "$GITHUB_STEP_SUMMARY"

      - name: Write the report and the corpus
        id: report
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        run: |
          qfuzz report
          rm -rf qfuzz-corpus
          qfuzz corpus export --to qfuzz-corpus

      - name: Save the corpus
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: qfuzz-corpus
          key: qfuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Upload the findings
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: qfuzz-out
          path: qfuzz-out
