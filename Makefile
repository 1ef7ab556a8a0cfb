# A thin front to the CMake presets. Each target first installs the packages that it misses.

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

BUILD := build/release
NEED := scripts/install-packages

.PHONY: run serve program test asan tsan clang fuzz limits lint bench survival endurance install wheel deb packages clean
.NOTPARALLEL:

## run: evolve the meadow; ARGS="--seed 2" adds options
run: program
	$(BUILD)/bin/orrery run scenarios/meadow.toml $(ARGS)

## serve: watch the meadow in a browser; ARGS as for run
serve:
	@$(NEED) build serve
	cmake --preset release -DORRERY_TESTS=OFF -DORRERY_PYTHON=OFF -DORRERY_MPI=OFF -DORRERY_BENCHMARKS=OFF --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target orrery
	@$(BUILD)/bin/orrery serve scenarios/meadow.toml $(ARGS)

## program: build only build/release/bin/orrery
program: $(BUILD)/build.ninja
	@$(NEED) build
	cmake --build --preset release -j $(JOBS) --target orrery

$(BUILD)/build.ninja:
	@$(NEED) build
	cmake --preset release -DORRERY_TESTS=OFF -DORRERY_PYTHON=OFF -DORRERY_SERVER=OFF -DORRERY_MPI=OFF --log-level=WARNING

define test_preset
	@$(NEED) build serve mpi test
	cmake --preset $(1) -DORRERY_BENCHMARKS=OFF --log-level=WARNING
	cmake --build --preset $(1) -j $(JOBS)
	ctest --preset $(1) -j $(JOBS)
endef

## test: every test, the examples and the installed package
test:
	@$(NEED) extra || echo "Going on without: the test of the pages skips without Chromium, and that of MPI without ip."
	$(call test_preset,release)

## asan, tsan: the tests under sanitizers, which clang builds in half the time of g++
asan tsan:
	@$(NEED) clang
	$(call test_preset,$@)

## clang: the pinned digests with clang's optimiser and libc++
clang:
	@$(NEED) libc++
	$(call test_preset,$@)

## fuzz: every parser under libFuzzer, for FUZZ_SECONDS each; FUZZERS="scenario set" chooses some
FUZZ_SECONDS ?= 60
fuzz:
	@$(NEED) build serve clang
	cmake --preset fuzz --log-level=WARNING
	cmake --build --preset fuzz -j $(JOBS)
	scripts/fuzz $(FUZZ_SECONDS) $(FUZZERS)

## limits: every stated limit, just below and past it, under caps on memory and time
limits:
	@$(NEED) build serve mpi test
	cmake --preset release --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target orrery epidemic schelling
	tests/limits/check.py $(BUILD)

## lint: format, floors, docs, scripts and clang-tidy
lint:
	@$(NEED) build serve mpi test bench lint
	@$(NEED) tidy || echo "Going on without: clang-tidy then takes three times as long."
	scripts/lint
	scripts/tidy

## bench: the benchmarks beside their peers
bench:
	@$(NEED) build serve mpi test extra bench
	@if [ ! -d build/entt ] && command -v micromamba >/dev/null; then micromamba create -qy -p ./build/entt -c conda-forge entt; fi
	cmake --preset release -DORRERY_BENCHMARKS=ON --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target bench/all orrery orrery_python
	$(BUILD)/bench/meadow $(BUILD)/bench/baseline_meadow
	$(BUILD)/bench/actors
	bench/survey $(BUILD)/bin/orrery
	bench/recording $(BUILD)/bin/orrery
	bench/sweep $(BUILD)/bin/orrery
	scripts/own-network bench/ranks $(BUILD)/bin/orrery $(BUILD)/examples/models/foragers $(BUILD)/examples/models/epidemic
	$(BUILD)/bench/snapshots $(BUILD)
	$(BUILD)/bench/viewer
	$(BUILD)/bench/timers
	$(BUILD)/bench/entities
	$(BUILD)/bench/bench_scripts
	$(BUILD)/bench/replication
	$(BUILD)/bench/mail
	$(BUILD)/bench/game_survey
	node web/client/bench.js
	@if [ -x $(BUILD)/bench/tables ]; then $(BUILD)/bench/tables; else echo "Tables skipped: EnTT was not found, nor micromamba to get it."; fi
	$(BUILD)/bench/abm_compare
	$(BUILD)/bench/modelling_survey
	bench/python $(BUILD)
	bench/game $(BUILD)/bin/orrery

## survival: every shipped scenario is alive at tick 10,000 in 9 seeds of 10
survival: program
	scripts/survival $(BUILD)/bin/orrery scenarios/*.toml

## endurance: memory holds steady over 100,000 ticks and 20 minutes of logins; the example game survives greedy players
endurance:
	@$(NEED) build serve mpi test bench
	cmake --preset release -DORRERY_BENCHMARKS=ON --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target endurance orrery
	bench/long-run $(BUILD)/bin/orrery
	$(BUILD)/bench/endurance
	bench/churn $(BUILD)/bin/orrery

## install: the program, libraries, headers, CMake package and scenarios, under PREFIX
install:
	@$(NEED) build serve mpi
	cmake --preset release -DORRERY_TESTS=OFF -DORRERY_PYTHON=OFF -DORRERY_BENCHMARKS=OFF --log-level=WARNING
	cmake --build --preset release -j $(JOBS)
	cmake --install $(BUILD) --prefix $(if $(filter ~%,$(PREFIX)),$(PREFIX),"$(PREFIX)")

## wheel: the Python package with the libraries and the program, in build/dist
wheel:
	@$(NEED) build serve mpi test
	cmake --preset release -DORRERY_TESTS=OFF -DORRERY_BENCHMARKS=OFF --log-level=WARNING
	cmake --build --preset release -j $(JOBS)
	ORRERY_BUILD_DIR=$(BUILD) $$(scripts/python-of $(BUILD)) -m pip wheel --no-build-isolation --no-deps --no-index -w build/dist .

## deb: a Debian package of all that `make install` gives, in build/dist
deb:
	@$(NEED) build serve mpi deb
	cmake --preset release -DORRERY_TESTS=OFF -DORRERY_PYTHON=OFF -DORRERY_BENCHMARKS=OFF --log-level=WARNING
	cmake --build --preset release -j $(JOBS)
	cd $(BUILD) && cpack

## packages: the main job runs from the .deb, the wheel, and a git URL by pip and by FetchContent
packages: deb wheel
	tests/packages/check.sh $(BUILD) $$(scripts/python-of $(BUILD))

clean:
	rm -rf build
