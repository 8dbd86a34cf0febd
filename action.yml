name: ruleslawyer
description: Finds the holes in tabletop scenario rules, and says what an edit changes in play.
branding:
  icon: book-open
  color: purple

inputs:
  paths:
    description: Files and folders to check, one a line. By default, those of the settings file, or all.
    default: ""
  against:
    description: A commit to compare with. What has changed in play goes into the summary of the job.
    default: ""
  sarif:
    description: A file to which the findings are also written as SARIF, for code scanning.
    default: ""
  options:
    description: More options for both `check` and `diff`, such as `--timeout 600`. They are split at spaces.
    default: ""

outputs:
  comment:
    description: The path of the comparison as Markdown, if `against` was given.
    value: ${{ steps.run.outputs.comment }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install ruleslawyer
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    # Inputs reach the script as variables, so that a file name cannot become a command.
    - id: run
      name: Check the rules
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.against }}
        SARIF: ${{ inputs.sarif }}
        OPTIONS: ${{ inputs.options }}
      run: |
        read -r -a words <<< "${OPTIONS//$'\n'/ }"
        words+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then words+=("$path"); fi
        done <<< "$PATHS"
        # -P keeps a Python file of the checked project from standing in for one of ours.
        ruleslawyer() { "$PYTHON" -P -m ruleslawyer "$@" "${words[@]}"; }

        status=0
        ruleslawyer check --format github || status=$?
        if [ -n "$SARIF" ]; then
          ruleslawyer check --format sarif > "$SARIF" || true
        fi
        if [ -n "$AGAINST" ]; then
          comment="$RUNNER_TEMP/ruleslawyer.md"
          # The check has judged the findings, with the baseline. This fails only if it cannot compare.
          ruleslawyer diff --format markdown --against="$AGAINST" > "$comment" || [ $? -eq 1 ] || status=2
          cat "$comment" >> "$GITHUB_STEP_SUMMARY"
          echo "comment=$comment" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
