name: Build the app

on:
  workflow_dispatch:
    inputs:
      gpu:
        description: Build llama.cpp for Vulkan (Linux, Windows) and Metal (macOS). Without a GPU it uses the CPU.
        type: boolean
        default: false
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app runs on systems at least as new as the one it was built on.
          - { os: ubuntu-22.04, gpu: vulkan }
          - { os: windows-2022, gpu: vulkan }
          - { os: macos-14, gpu: metal }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
      STACKROOM_GPU: ${{ inputs.gpu && matrix.gpu || 'cpu' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - if: runner.os == 'Linux'
        name: Install the system packages
        run: sudo "$(command -v python)" scripts/environment.py --system-only build
      - if: env.STACKROOM_GPU == 'vulkan'
        uses: humbletim/install-vulkan-sdk@v1.2
        with:
          cache: true
      - run: scripts/build
      - name: Start the app
        run: build/app/stackroom/stackroom models list
      - uses: actions/upload-artifact@v4
        with:
          name: stackroom-${{ runner.os }}-${{ env.STACKROOM_GPU }}
          path: dist/
          compression-level: 0
