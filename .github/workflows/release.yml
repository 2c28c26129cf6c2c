name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  bundle:
    needs: test
    strategy:
      matrix:
        include:
          # The oldest Linux with WebKitGTK 4.1, as a package runs on no older glibc than it was built on.
          - { os: ubuntu-22.04, formats: deb rpm appimage }
          - { os: macos-15, formats: app dmg }
          - { os: macos-15-intel, formats: app dmg }
          - { os: windows-2025, formats: nsis }
    runs-on: ${{ matrix.os }}
    environment: release
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        shell: bash
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup default 1.95
      - name: Install what an AppImage carries for dictation
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes gstreamer1.0-plugins-good patchelf xdg-utils
      - name: Import the Windows certificate
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          Add-Content $env:GITHUB_ENV "WHITTLE_WINDOWS_THUMBPRINT=$($imported.Thumbprint)"
      - run: cargo xtask bundle ${{ matrix.formats }}
        env:
          WHITTLE_RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases
          WHITTLE_RELEASE_KEY: ${{ vars.WHITTLE_RELEASE_KEY }}
          WHITTLE_RPM_KEY: ${{ vars.WHITTLE_RPM_KEY }}
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
          TAURI_SIGNING_RPM_KEY: ${{ secrets.TAURI_SIGNING_RPM_KEY }}
          TAURI_SIGNING_RPM_KEY_PASSPHRASE: ${{ secrets.TAURI_SIGNING_RPM_KEY_PASSPHRASE }}
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - name: Check the notarisation
        if: runner.os == 'macOS'
        run: spctl --assess --type execute --verbose target/stage/release/bundle/macos/Whittle.app
      - name: Check the installer's signature
        if: runner.os == 'Windows'
        shell: pwsh
        run: if ((Get-AuthenticodeSignature target/packages/*-setup.exe).Status -ne 'Valid') { exit 1 }
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/packages

  publish:
    needs: bundle
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - run: sudo apt-get update && sudo apt-get install --yes minisign rpm
      - run: bundle/verify.sh packages
      - name: Draft the release, with its part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { within = $2 == version; next } within' CHANGELOG.md >notes.md
          test -s notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md packages/*
