# Installs what is missing and drives CMake.
#   make         build build/surefoot, and its Coq library if Coq is installed
#   make demo    build it and check the examples
#   make test    build and run every test
#   make lint    check formatting, clang-tidy and the layering of src/
#   make install build everything, and install it under PREFIX
#   make package build a Debian package in build/

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
PREFIX ?= /usr/local

BUILD_PACKAGES = cmake pkg-config gcc g++ make libclang-19-dev llvm-19-dev libglib2.0-dev \
                 libgmp-dev libjansson-dev libyaml-dev libz3-4
TEST_PACKAGES = $(BUILD_PACKAGES) libcmocka-dev csmith libcsmith-dev gcc-multilib python3 \
                $(shell cat tests/*/packages.txt 2>/dev/null)
LINT_PACKAGES = $(TEST_PACKAGES) clang-format clang-tidy

# Requiring the standard puts -std in the compile commands, where clang-tidy needs it.
# A build folder keeps the generator that made it. One that no longer configures starts afresh.
CMAKE = cmake -S . -B '$(BUILD)' --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CXX_STANDARD_REQUIRED=ON -DSUREFOOT_SANITIZE=OFF -DSUREFOOT_TESTS=$(1) \
        $(CMAKE_FLAGS)
CONFIGURE = $(CMAKE) || $(CMAKE) --fresh
COMPILE = MAKEFLAGS=--no-print-directory cmake --build '$(BUILD)' -j $(JOBS)

.PHONY: install package all demo test lint
.NOTPARALLEL:

all:
	@scripts/install-packages.sh $(BUILD_PACKAGES)
	@$(call CONFIGURE,OFF)
	@$(COMPILE) --target surefoot coq_library

demo: all
	@scripts/demo.sh '$(BUILD)/surefoot'

test:
	@scripts/install-packages.sh $(TEST_PACKAGES)
	@$(call CONFIGURE,ON)
	@$(COMPILE)
	ctest --test-dir '$(BUILD)' -j $(JOBS) --output-on-failure --no-tests=error

lint:
	@scripts/install-packages.sh $(LINT_PACKAGES)
	@$(call CONFIGURE,ON)
	@scripts/lint.sh '$(BUILD)' $(JOBS)

install: all
	@$(COMPILE)
	cmake --install '$(BUILD)' --prefix '$(PREFIX)'

package: all
	@scripts/install-packages.sh dpkg-dev file
	@$(COMPILE)
	cd '$(BUILD)' && cpack
