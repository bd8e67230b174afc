# Builds and tests each binary on its own platform. A tag such as v1.2.3 also publishes them.
name: Release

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

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-msvc, runner: windows-latest }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-latest }
          # napi's toolchain links against glibc 2.17, not the runner's.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-latest, flags: --use-napi-cross }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, flags: --use-napi-cross }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-latest, flags: --cross-compile, musl: true }
    steps:
      # Windows would otherwise change the line ends of fixtures and generated files.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: matrix.musl
        uses: actions/setup-python@v6
        with:
          python-version: '3.13'
      - if: matrix.musl
        run: pip install ziglang==0.17.1 cargo-zigbuild==0.24.1
      - run: npm ci
      - run: npm run build -- --target ${{ matrix.target }} ${{ matrix.flags }}

      - name: Test the binary that will be published
        if: ${{ !matrix.musl }}
        run: npm test -- --built
      - name: Test the binary that will be published, on Alpine
        if: matrix.musl
        # DSH's packages can be imported there, but its command is installed for glibc.
        run: |
          node -e "import('./scripts/tools.js').then(tools => tools.hostPackages())"
          find __test__ -maxdepth 1 -name '*.test.js' ! -name 'headless*' ! -name 'web*' -print0 |
            xargs -0 docker run --rm --volume "$PWD:$PWD" --workdir "$PWD" node:24-alpine node --test --test-skip-pattern='DSH \d'

      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.target }}
          path: js/*.node
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
          path: dist/binaries
          merge-multiple: true
      - name: Name this repository in every package, as trusted publishing requires
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npx napi create-npm-dirs
      - run: npm run dist:pack
      - run: npm run test:install
        env:
          BINARIES: dist/binaries
      - uses: actions/upload-artifact@v7
        with:
          name: tarballs
          path: dist/*.tgz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
      # npm trusts this workflow by its OIDC token, so there is no secret. See docs/releasing.md.
      - name: Publish to npm
        run: |
          version=${GITHUB_REF_NAME#v}
          if [ ! -f "dsh-cot-guard-$version.tgz" ]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in package.json"
            exit 1
          fi
          if [[ $version == *-* ]]; then channel=next; else channel=latest; fi

          # The main package goes last, so nobody gets it without its binary. A second run skips what is there.
          for tarball in dsh-cot-guard-{win32,darwin,linux}-*.tgz "dsh-cot-guard-$version.tgz"; do
            if [ -z "$(npm view "${tarball%"-$version.tgz"}@$version" version 2>/dev/null)" ]; then
              npm publish "./$tarball" --access public --tag "$channel"
            fi
          done
      - uses: actions/attest@v4
        with:
          subject-path: '*-offline.tgz'
      - name: Attach the offline tarball to a GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if [[ $GITHUB_REF_NAME == *-* ]]; then early=true; else early=false; fi
          gh release create "$GITHUB_REF_NAME" ./*-offline.tgz --verify-tag --generate-notes --prerelease="$early"
