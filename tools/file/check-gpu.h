/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CHECK_GPU_H
#define CHECK_GPU_H

#include "engine.h"

/* Fails unless @ops seals, opens and rejects chunks of this size exactly as the CPU does. */
bool check_gpu(const struct engine_ops *ops, unsigned int chunk_shift);

#endif /* CHECK_GPU_H */
