name: Build the app

on:
  workflow_dispatch:
    inputs:
      gpu:
        description: Build llama.cpp for Vulkan on Linux and Windows. Without a GPU it uses the CPU.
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
          # The app runs on systems at least as new as the one it was built on. For Linux that is the container,
          # Ubuntu 22.04 with its compilers, which stays as it is when a runner is retired.
          - { os: ubuntu-latest, container: "buildpack-deps:jammy", usual: cpu, gpu: vulkan }
          - { os: windows-2022, usual: cpu, gpu: vulkan }
          - { os: macos-15, usual: metal, gpu: metal }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
      STACKROOM_GPU: ${{ inputs.gpu && matrix.gpu || matrix.usual }}
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: ${{ !matrix.container && 'pip' || '' }} # In a container pip does not own its cache folder.
          cache-dependency-path: constraints.txt
      - if: runner.os == 'Linux'
        name: Install the system packages
        run: python scripts/environment.py --system-only build
      - if: env.STACKROOM_GPU == 'vulkan'
        uses: jakoch/install-vulkan-sdk-action@v1
        with:
          cache: true
      - run: scripts/build
      - name: Start the app
        run: build/app/stackroom/stackroom models measure
      - uses: actions/upload-artifact@v4
        with:
          name: stackroom-${{ runner.os }}-${{ env.STACKROOM_GPU }}
          path: dist/
          compression-level: 0
