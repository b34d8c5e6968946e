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
        # Platforms have .NET's names. A container with an older glibc builds for more machines.
        include:
          - { platform: win-x64, os: windows-latest, target: x86_64-pc-windows-msvc }
          - { platform: linux-x64, os: ubuntu-24.04, image: "rust:1-bookworm", target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, image: "rust:1-bookworm", target: aarch64-unknown-linux-gnu }
          - { platform: osx, os: macos-latest, target: aarch64-apple-darwin x86_64-apple-darwin }
          - { platform: android-arm64, os: ubuntu-latest, target: aarch64-linux-android }
          - { platform: ios-arm64, os: macos-latest, target: aarch64-apple-ios }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    timeout-minutes: 30
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGETS: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
      CARGO_PROFILE_RELEASE_LTO: true
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: matrix.platform == 'android-arm64'
        run: |
          linker=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android23-clang
          echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$linker" >>"$GITHUB_ENV"
      - name: Build
        working-directory: bindings/c
        run: |
          for target in $TARGETS; do
            rustup target add "$target"
            cargo build --locked --release -p hitlock-c --target "$target"
          done
      - name: The DLL needs no Visual C++ runtime
        if: matrix.platform == 'win-x64'
        run: test "$(grep -aci vcruntime140 "target/$TARGETS/release/hitlock_c.dll")" -eq 0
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
          dotnet-version: 8.0.x
      - uses: actions/download-artifact@v8
        with:
          pattern: library-*
          merge-multiple: true
          path: packages/c
      - name: Pack
        run: |
          # The package serves the version of .NET that packs it, and all later ones.
          dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
          bindings/dotnet/pack packages packages/c
          cp -R bindings/c/include LICENSE-* packages/c
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: packages
          if-no-files-found: error
