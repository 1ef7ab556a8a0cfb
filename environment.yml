# What packages.txt has to build, test and lint, for use without root or off Debian:
#   micromamba create -f environment.yml && micromamba activate orrery && make run
name: orrery
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - make
  - cmake >=3.25
  - ninja
  - pkg-config
  - tbb-devel >=2021
  - libhwy >=1.0
  - fmt >=9
  - xxhash >=0.8
  - zstd >=1.4
  - tomlplusplus >=3.3
  - nlohmann_json >=3.11
  - cli11 >=2.1
  - libpng >=1.6
  - pugixml >=1.13
  - sqlite >=3.37
  - zlib
  # The server
  - libboost-devel >=1.81
  - openssl >=3
  - libsodium >=1.0.18
  # Runs over several machines
  - openmpi >=4
  # Tests. conda-forge lacks Chromium and iproute2, without which those of the pages and of MPI skip.
  - gtest
  - gmock
  - procps-ng
  - python >=3.11
  - nodejs >=18
  # The Python package
  - numpy >=1.24
  - pybind11 >=2.10
  - matplotlib-base
  - pandas
  - pytest
  - pip
  - setuptools >=64
  - wheel
  # Lint
  - clang-format-19
  - clang-tools =19
  - shellcheck
  - mypy
  - flake8
  # Benchmarks' peers
  - libev
  - libuv
  - entt
