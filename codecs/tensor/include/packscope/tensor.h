/* A fast lossless codec for tensors, which takes any bytes and no type. SPDX-License-Identifier: MIT
 *
 * Buffers may have any alignment, must not overlap, and are not touched outside their stated sizes.
 */
#ifndef PACKSCOPE_TENSOR_H
#define PACKSCOPE_TENSOR_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The first byte of every stream that this library writes. */
#define PACKSCOPE_TENSOR_FORMAT 1

typedef enum packscope_tensor_status {
  PACKSCOPE_TENSOR_OK = 0,
  PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL = 1,
  PACKSCOPE_TENSOR_UNKNOWN_FORMAT = 2,
  PACKSCOPE_TENSOR_DAMAGED = 3,
  PACKSCOPE_TENSOR_OUT_OF_MEMORY = 4
} packscope_tensor_status;

/* Working memory for one thread at a time. No stream depends on an earlier call, failed or not. */
typedef struct packscope_tensor_context packscope_tensor_context;

/* NULL when memory ran out. */
packscope_tensor_context* packscope_tensor_create(void);
void packscope_tensor_destroy(packscope_tensor_context* context);

/* The capacity that packscope_tensor_compress() needs. It includes up to 129 KiB of room to work in. */
size_t packscope_tensor_bound(size_t size);

packscope_tensor_status packscope_tensor_compress(packscope_tensor_context* context, const void* input,
                                                  size_t size, void* output, size_t capacity,
                                                  size_t* written);

/* What a stream says that it holds. Compare it with a limit of your own before you allocate that much. */
packscope_tensor_status packscope_tensor_original_size(const void* input, size_t size, size_t* original);

/* Safe on any input. Streams have no checksum, so damage may also give wrong bytes without an error. */
packscope_tensor_status packscope_tensor_decompress(packscope_tensor_context* context, const void* input,
                                                    size_t size, void* output, size_t capacity,
                                                    size_t* written);

const char* packscope_tensor_status_text(packscope_tensor_status status);
const char* packscope_tensor_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
