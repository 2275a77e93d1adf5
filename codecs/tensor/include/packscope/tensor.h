/* A fast codec for arrays of numbers, which takes any bytes. SPDX-License-Identifier: MIT
 *
 * Buffers may have any alignment, must not overlap, and are not touched outside their stated sizes.
 */
#ifndef PACKSCOPE_TENSOR_H
#define PACKSCOPE_TENSOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The first byte of a stream from packscope_tensor_compress(), of any other lossless one, and of a lossy one.
 */
#define PACKSCOPE_TENSOR_FORMAT 1
#define PACKSCOPE_TENSOR_FORMAT_2 2
#define PACKSCOPE_TENSOR_FORMAT_3 3

typedef enum packscope_tensor_status {
  PACKSCOPE_TENSOR_OK = 0,
  PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL = 1,
  PACKSCOPE_TENSOR_UNKNOWN_FORMAT = 2,
  PACKSCOPE_TENSOR_DAMAGED = 3,
  PACKSCOPE_TENSOR_OUT_OF_MEMORY = 4,
  PACKSCOPE_TENSOR_BAD_OPTIONS = 5,
  PACKSCOPE_TENSOR_OUTSIDE_BOUND = 6,
  PACKSCOPE_TENSOR_NEEDS_BASE = 7,
  PACKSCOPE_TENSOR_WRONG_BASE = 8
} packscope_tensor_status;

/* All are little-endian. */
typedef enum packscope_tensor_type {
  PACKSCOPE_TENSOR_BYTES = 0,
  PACKSCOPE_TENSOR_INT8 = 1,
  PACKSCOPE_TENSOR_UINT8 = 2,
  PACKSCOPE_TENSOR_INT16 = 3,
  PACKSCOPE_TENSOR_UINT16 = 4,
  PACKSCOPE_TENSOR_INT32 = 5,
  PACKSCOPE_TENSOR_UINT32 = 6,
  PACKSCOPE_TENSOR_INT64 = 7,
  PACKSCOPE_TENSOR_UINT64 = 8,
  PACKSCOPE_TENSOR_FLOAT16 = 9,
  PACKSCOPE_TENSOR_BFLOAT16 = 10,
  PACKSCOPE_TENSOR_FLOAT32 = 11,
  PACKSCOPE_TENSOR_FLOAT64 = 12
} packscope_tensor_type;

/* Start from all zeros, which is level 1 without a checksum. Only level 2 reads the fields after `checksum`.
 * The input starts with a whole element, and may be any part of the array: a wrong shape costs only ratio. */
typedef struct packscope_tensor_options {
  uint32_t level;    /* 1 or 2. */
  uint32_t checksum; /* If set, 8 more bytes let the decoder refuse a damaged stream. */
  uint32_t type;     /* A packscope_tensor_type. */
  uint32_t dimension_count;
  const uint64_t* dimensions; /* The last changes fastest. */
  const void* fill;           /* NULL, or the element that stands for "no value". */
  /* How far a finite float may move; at 0 every bit comes back. Above 0 it needs level 2. NaN, infinities,
   * the fill value, outliers and integers always come back exactly, and no other value turns into one of
   * them. Zero stays zero, and floats of which none is negative come back so. */
  double error_bound;
} packscope_tensor_options;

/* The floats that an error bound may touch: the finite ones from `low` to `high`, but for those in `missing`.
 */
typedef struct packscope_tensor_limits {
  double low;
  double high;
  uint64_t missing_count;
  double missing[4];
} packscope_tensor_limits;

/* Working memory for one thread at a time. No stream depends on an earlier call, failed or not. */
typedef struct packscope_tensor_context packscope_tensor_context;

/* NULL when memory ran out. */
packscope_tensor_context* packscope_tensor_create(void);
void packscope_tensor_destroy(packscope_tensor_context* context);

/* The capacity that compressing needs. It includes up to 129 KiB of room to work in. */
size_t packscope_tensor_bound(size_t size);

/* Level 1, in format 1. */
packscope_tensor_status packscope_tensor_compress(packscope_tensor_context* context, const void* input,
                                                  size_t size, void* output, size_t capacity,
                                                  size_t* written);

packscope_tensor_status packscope_tensor_compress_with(packscope_tensor_context* context,
                                                       const packscope_tensor_options* options,
                                                       const void* input, size_t size, void* output,
                                                       size_t capacity, size_t* written);

/* Codes how the input differs from `base`, an earlier version with the same size and layout, such as the last
 * checkpoint's tensor. It is lossless, and both levels use the type. Where the base does not help, the stream
 * is that of packscope_tensor_compress_with(), and needs none. */
packscope_tensor_status packscope_tensor_compress_against(packscope_tensor_context* context,
                                                          const packscope_tensor_options* options,
                                                          const void* base, const void* input, size_t size,
                                                          void* output, size_t capacity, size_t* written);

/* The next four take floats. This one finds their limits and their `range`, without the fill value and
 * without markers and outliers, which stand far from the rest. `declared` is NULL, or what else is known of
 * them. */
packscope_tensor_status packscope_tensor_find_limits(const packscope_tensor_options* options,
                                                     const packscope_tensor_limits* declared,
                                                     const void* input, size_t size,
                                                     packscope_tensor_limits* found, double* range);

/* For a part of an array whose limits are known. With `is_rewritable` all values go to one grid, so they stay
 * within the bound however often what came back is compressed again. That costs ratio on smooth fields. */
packscope_tensor_status packscope_tensor_compress_within(packscope_tensor_context* context,
                                                         const packscope_tensor_options* options,
                                                         const packscope_tensor_limits* limits,
                                                         int is_rewritable, const void* input, size_t size,
                                                         void* output, size_t capacity, size_t* written);

/* Rounds within the bound to multiples of a power of two, for any lossless codec. `output` has `size` bytes.
 */
packscope_tensor_status packscope_tensor_round(const packscope_tensor_options* options,
                                               const packscope_tensor_limits* limits, const void* input,
                                               size_t size, void* output);

/* With PACKSCOPE_TENSOR_OUTSIDE_BOUND, `broken` is the first element that did what it must not. */
packscope_tensor_status packscope_tensor_check(const packscope_tensor_options* options,
                                               const packscope_tensor_limits* limits, const void* original,
                                               const void* restored, size_t size, size_t* broken);

/* What a stream says that it holds. Compare it with a limit of your own before you allocate that much. */
packscope_tensor_status packscope_tensor_original_size(const void* input, size_t size, size_t* original);

/* Takes every format, and is safe on any input. Without a checksum, damage may go unnoticed. */
packscope_tensor_status packscope_tensor_decompress(packscope_tensor_context* context, const void* input,
                                                    size_t size, void* output, size_t capacity,
                                                    size_t* written);

/* Takes any stream too. One that needs a base has its checksum, and refuses another before it looks at the
 * output. So with a capacity of 0, PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL says that the base is right. */
packscope_tensor_status packscope_tensor_decompress_against(packscope_tensor_context* context,
                                                            const void* base, size_t base_size,
                                                            const void* input, size_t size, void* output,
                                                            size_t capacity, size_t* written);

/* 1 if the stream was coded against a base, else 0. */
int packscope_tensor_needs_base(const void* input, size_t size);

const char* packscope_tensor_status_text(packscope_tensor_status status);
const char* packscope_tensor_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
