name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # The system that ./dev is tested on. Chromium needs more shared memory than Docker gives.
    container:
      image: debian:12
      options: --init --shm-size=2g
    steps:
      - name: Install what the actions need
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git xz-utils zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/stridescope
          key: dev-${{ hashFiles('cmake/versions.env') }}-${{ github.sha }}
          restore-keys: dev-${{ hashFiles('cmake/versions.env') }}-
      - name: Lint, test and package
        run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package/
      - name: Unpack the site
        run: python3 -m zipfile --extract build/package/*-site.zip build/pages
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/pages

  publish:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
