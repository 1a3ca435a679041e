name: Catalog

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: catalog

jobs:
  plan:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      builds: ${{ steps.list.outputs.builds }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: list
        name: Take the builds from nox
        run: |
          builds=$(pipx run nox --list --json --session verify | jq --compact-output 'map(.call_spec.build)')
          echo "builds=$builds" >> "$GITHUB_OUTPUT"
        shell: bash

  verify:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        build: ${{ fromJSON(needs.plan.outputs.builds) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: .ci/prepare-host
      - run: pipx run 'nox[uv]' --session "verify($BUILD)" -- --heavy
        env:
          BUILD: ${{ matrix.build }}
      # What a failed job did finish still counts, and `merge` leaves the rest as it was.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: evidence-${{ matrix.build }}
          path: catalog/evidence

  merge:
    needs: verify
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.merge.outputs.changed }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - run: pip install --editable '.[site]'
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: evidence-*
          path: shards
      - id: merge
        name: Merge the evidence
        run: |
          # A lone artifact is unpacked without a folder of its own.
          if [ -d shards/builds ]; then set -- shards; else set -- shards/*; fi
          mxnet-issues merge "$@" > summary.md
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          if [ -s summary.md ]; then echo changed=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: merged
          path: |
            catalog/evidence
            summary.md
      - name: Build the site
        run: mxnet-issues site _build/html --base-url "${SITE_URL:-https://$GITHUB_REPOSITORY_OWNER.github.io/${GITHUB_REPOSITORY#*/}}"
        env:
          SITE_URL: ${{ vars.SITE_URL }}
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: _build/html

  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.result == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write # to deploy
      id-token: write # to prove where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0

  propose:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.changed == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: merged
      - name: Open or update the pull request
        run: |
          git switch --create changed-verdicts
          git add catalog/evidence
          git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message 'Record changed verdicts'
          gh auth setup-git
          git push --force origin changed-verdicts
          if [ "$(gh pr list --head changed-verdicts --json number --jq length)" = 0 ]; then
            gh pr create --head changed-verdicts --title 'Record changed verdicts' --body-file summary.md
          else
            gh pr edit changed-verdicts --body-file summary.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
