name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    # The oldest Node that is supported, on the Debian whose packages the tests install. --init reaps ended brokers.
    container:
      image: node:20-bookworm
      options: --init --shm-size 1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.npm
            ~/.cache/kafka-headroom
          key: test-${{ hashFiles('package-lock.json', 'src/lab/install/*.ts') }}
      - run: .ci/run

  # Apart, because it takes Helm and a Kubernetes API server from conda-forge.
  chart:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: echo "$CONDA/condabin" >> "$GITHUB_PATH"
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends prometheus
      - run: npm ci && npm run build:runner
      - run: npx jest --runInBand tests/extended/chart.test.ts

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, chart]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: echo "$CONDA/condabin" >> "$GITHUB_PATH"
      - run: npm ci
      - name: Build the tarball, the plugin and the chart
        run: npm run release -- --tag "$GITHUB_REF_NAME" ${ROOT_URLS:+--rootUrls "$ROOT_URLS"}
        env:
          # Without the token, the plugin is unsigned.
          GRAFANA_ACCESS_POLICY_TOKEN: ${{ secrets.GRAFANA_ACCESS_POLICY_TOKEN }}
          ROOT_URLS: ${{ vars.GRAFANA_ROOT_URLS }}
      - name: Publish them, with the changelog's first section as the notes
        run: |
          awk '/^## / { sections++; next } sections == 1' CHANGELOG.md |
            sed "s|](docs/|]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/docs/|g" > dist/notes.md
          gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes-file dist/notes.md
        env:
          GH_TOKEN: ${{ github.token }}
