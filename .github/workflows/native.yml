# The C library for each platform, and the C# packages that hold them all.
name: native

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        # Platforms have .NET's names. An older Linux builds for more machines.
        include:
          - { platform: win-x64, os: windows-latest, target: x86_64-pc-windows-msvc }
          - { platform: linux-x64, os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: osx, os: macos-latest, target: aarch64-apple-darwin x86_64-apple-darwin }
          - { platform: android-arm64, os: ubuntu-latest, target: aarch64-linux-android }
          - { platform: ios-arm64, os: macos-latest, target: aarch64-apple-ios }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGETS: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
      CARGO_PROFILE_RELEASE_LTO: true
      # Android 15 may have pages of 16 KB.
      CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS: -C link-arg=-Wl,-z,max-page-size=16384
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: matrix.platform == 'android-arm64'
        run: |
          linker=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android23-clang
          echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$linker" >>"$GITHUB_ENV"
      - name: Build
        run: |
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --locked --release -p hitlock-c --target "$target"
          done
      - name: Collect
        run: |
          shopt -s extglob
          mkdir -p "libraries/$PLATFORM"
          if [[ $PLATFORM == osx ]]; then
            for file in libhitlock_c.dylib libhitlock_c.a; do
              lipo -create target/*/release/"$file" -output "libraries/osx/$file"
            done
          elif [[ $PLATFORM == ios-arm64 ]]; then
            cp "target/$TARGETS/release/libhitlock_c.a" "libraries/$PLATFORM"
          else
            cp "target/$TARGETS"/release/*hitlock_c.@(so|a|dll|dll.lib|lib) "libraries/$PLATFORM"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: library-${{ matrix.platform }}
          path: libraries
          if-no-files-found: error

  packages:
    needs: library
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 9.0.x
      - uses: actions/download-artifact@v8
        with:
          pattern: library-*
          merge-multiple: true
          path: packages/c
      - name: Pack
        run: |
          # The runner has newer SDKs too.
          dotnet new globaljson --sdk-version 9.0.100 --roll-forward latestFeature
          bindings/dotnet/pack packages packages/c
          cp -R bindings/c/include LICENSE-* packages/c
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: packages
          if-no-files-found: error
