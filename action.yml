name: rpc-parity
description: Run the project's installed rpc-parity, annotate what fails, and upload the report and the recording.
branding: { icon: check-circle, color: green }

inputs:
  arguments:
    description: What follows `rpc-parity`. Quotes group words; nothing is expanded, and no shell runs them.
    default: run
  recordings:
    description: For `report`, a folder. Every recording in it or one level below is added to the arguments.
    default: ""
  working-directory:
    description: Where to run. The rpc-parity package has to be installed there or in a folder above.
    default: .
  artifact-name:
    description: The name of the upload. Each job of a matrix needs its own. Empty uploads nothing.
    default: rpc-parity

outputs:
  folder:
    description: Holds report.html, report.json, junit.xml and, if calls were made, recording.jsonl.
    value: ${{ steps.rpc-parity.outputs.folder }}

runs:
  using: composite
  steps:
    - id: rpc-parity
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, and so never as code.
      env:
        PARITY_ARGUMENTS: ${{ inputs.arguments }}
        PARITY_RECORDINGS: ${{ inputs.recordings }}
      run: |
        if ! manifest=$(node -p 'require.resolve("rpc-parity/package.json")' 2>/dev/null); then
          echo "::error::rpc-parity is not installed here. Set up Node and install it in an earlier step."
          exit 2
        fi
        folder=$(mktemp -d "$RUNNER_TEMP/rpc-parity.XXXXXX")
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

        # xargs knows quotes and expands nothing.
        printf '%s\n' "${PARITY_ARGUMENTS:-run}" | xargs printf '%s\0' > "$folder.words" || exit 2
        words=()
        while IFS= read -r -d '' word; do words+=("$word"); done < "$folder.words"

        ours=(--html "$folder/report.html" --report-json "$folder/report.json" --junit "$folder/junit.xml")
        if [ "${words[0]}" != report ]; then
          ours+=(--record "$folder/recording.jsonl")
        elif [ -n "$PARITY_RECORDINGS" ]; then
          shopt -s nullglob
          ours+=("$PARITY_RECORDINGS"/*.jsonl "$PARITY_RECORDINGS"/*/*.jsonl)
        fi

        # What follows `--` belongs to the program under test.
        end=0
        while [ "$end" -lt "${#words[@]}" ] && [ "${words[end]}" != -- ]; do end=$((end + 1)); done
        node "${manifest%package.json}dist/rpc-parity.js" "${words[@]:0:end}" "${ours[@]}" "${words[@]:end}"

    - if: ${{ !cancelled() && inputs.artifact-name != '' && steps.rpc-parity.outputs.folder != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.rpc-parity.outputs.folder }}
        if-no-files-found: ignore
