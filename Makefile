# make         builds build/bin/visbuf, with tools and libraries from an environment that it makes in ./.env
# make demo    renders build/demo.png
# make test    runs every test on lavapipe, then the CPU tests again under the sanitizers
# make lint    checks the format, the compiler's warnings and clang-tidy's
# make dist    makes a relocatable bundle in build/dist
# make format  formats the sources; make clean removes ./build

BUILD ?= build
JOBS ?= $(shell nproc)
CONDA ?= $(firstword $(foreach tool,micromamba $(MAMBA_EXE) mamba conda $(CONDA_EXE),$(shell command -v $(tool))))

PREFIX_DIR := $(CURDIR)/.env
ENVIRONMENT := .env/environment.yml
IN_ENV := env PATH="$(PREFIX_DIR)/bin:$$PATH"
CONFIGURE := $(IN_ENV) cmake --fresh -S . -G Ninja -DCMAKE_PREFIX_PATH="$(PREFIX_DIR)" \
  -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++
COMPILE := $(IN_ENV) cmake --build
CTEST := $(IN_ENV) VISBUF_CACHE="$(abspath $(BUILD))/cache" \
  VK_DRIVER_FILES="$$(echo "$(PREFIX_DIR)"/share/vulkan/icd.d/lvp_icd*.json)" \
  VK_LAYER_PATH="$(PREFIX_DIR)/share/vulkan/explicit_layer.d" \
  ctest --output-on-failure --no-tests=error --parallel $(JOBS)
SOURCES := find $(wildcard apps bench examples include src tests)

# Tests run in their own folders.
ifdef VISBUF_CORPUS
  override VISBUF_CORPUS := $(shell realpath -m "$(VISBUF_CORPUS)")
  export VISBUF_CORPUS
endif

.PHONY: all demo test lint format dist clean outdated
.NOTPARALLEL: # Ninja uses the cores

all: $(BUILD)/configured
	$(COMPILE) $(BUILD) -j $(JOBS) --target visbuf_cli

demo: all
	$(BUILD)/bin/visbuf render demo:town -o $(BUILD)/demo.png
	@echo "Wrote $(BUILD)/demo.png"

test: $(BUILD)/configured $(BUILD)/sanitized/configured
	$(COMPILE) $(BUILD) -j $(JOBS)
	$(CTEST) --test-dir $(BUILD)
	$(COMPILE) $(BUILD)/sanitized -j $(JOBS) --target cpu_tests
	$(CTEST) --test-dir $(BUILD)/sanitized --label-regex cpu

# The environment's compiler finds the environment's headers by itself; clang-tidy has to be told.
lint: $(BUILD)/strict/configured
	$(SOURCES) -name '*.[ch]' -o -name '*.cpp' | $(IN_ENV) xargs clang-format --dry-run --Werror
	$(COMPILE) $(BUILD)/strict -j $(JOBS)
	$(SOURCES) -name '*.c' | $(IN_ENV) xargs -P $(JOBS) -n 1 clang-tidy -p $(BUILD)/strict --quiet \
	  --extra-arg=-Wno-error --extra-arg=-fno-caret-diagnostics --extra-arg=-isystem"$(PREFIX_DIR)/include"

format: $(ENVIRONMENT)
	$(SOURCES) -name '*.[ch]' -o -name '*.cpp' | $(IN_ENV) xargs clang-format -i

dist: all
	rm -rf $(BUILD)/dist
	$(IN_ENV) cmake --install $(BUILD) --prefix $(BUILD)/dist --component dist

clean:
	rm -rf $(BUILD)

$(BUILD)/sanitized/configured: OPTIONS := -DVISBUF_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
$(BUILD)/strict/configured: OPTIONS := -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
$(BUILD)/configured $(BUILD)/sanitized/configured $(BUILD)/strict/configured: $(ENVIRONMENT)
	$(CONFIGURE) -B $(@D) $(OPTIONS)
	@touch $@

# The copy marks an environment that was made to the end. A changed one is made anew, since updating in place can leave
# the solver with conflicts that a fresh start does not have.
$(ENVIRONMENT): $(shell cmp -s environment.yml $(ENVIRONMENT) || echo outdated)
	@test -n "$(CONDA)" || { \
	  echo "visbuf gets its compiler and libraries with micromamba, mamba or conda, and none is on the PATH."; \
	  echo "Install one, as https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html explains,"; \
	  echo "then run make again. If yours is somewhere else: make CONDA=/path/to/micromamba"; exit 1; } >&2
	if test -d .env/conda-meta; then rm -rf .env; fi
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env create --prefix "$(PREFIX_DIR)" --file environment.yml
	@cp environment.yml $@
