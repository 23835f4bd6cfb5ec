# SPDX-License-Identifier: GPL-2.0-only
# Builds silver-cpfb-file, here or in OUT=.  silver-cpfb-file-mpi and the GPU's engine are built
# if pkg-config finds Open MPI and OpenCL; MPI=y|n and OPENCL=y|n overrule it.

REQUIRES := libcrypto:libssl-dev
include ../tool.mk

MPI ?= $(call found,ompi-c)
OPENCL ?= $(call found,OpenCL)

FLAGS += -fopenmp
LIBS := -fopenmp -ldl

SHARED := cpu-engine.c diagnose.c draft.c fail.c header.c input.c job.c key.c load-gpu.c
SHARED += options.c output.c pipeline.c progress.c
MPI_SRCS := mpi/main.c mpi/mpi-io.c

all: $(OUT)/silver-cpfb-file $(if $(filter y,$(MPI)),$(OUT)/silver-cpfb-file-mpi) \
	$(if $(filter y,$(OPENCL)),gpu)

$(OUT)/silver-cpfb-file: $(call objects,main.c $(SHARED)) $(CORE)
	$(call link,libcrypto)

$(call objects,$(MPI_SRCS)): FLAGS += $(shell $(PKG_CONFIG) --cflags ompi-c)
$(OUT)/silver-cpfb-file-mpi: $(call objects,$(MPI_SRCS) $(SHARED)) $(CORE)
	$(call link,libcrypto ompi-c)

gpu:
	@$(MAKE) -C gpu OUT=$(if $(filter .,$(OUT)),.,$(abspath $(OUT))/gpu)

clean:
	rm -rf $(OBJ) $(OUT)/silver-cpfb-file $(OUT)/silver-cpfb-file-mpi
	@$(MAKE) -C gpu clean

.PHONY: all gpu clean
