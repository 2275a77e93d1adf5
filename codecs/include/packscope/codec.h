/* Packscope's codec interface. SPDX-License-Identifier: MIT
 *
 * A codec is a shared library that exports packscope_codec_entry(). Packscope loads it with local
 * symbols, and only in worker processes, so a crash costs one row of results.
 *
 * Threads: a context is used by one thread at a time, and several contexts may be in use at once.
 * A codec starts no threads unless its parameter named "threads" is above 1.
 *
 * Failure: after any status but PACKSCOPE_OK the output's content is undefined, and the context is
 * only destroyed.
 */
#ifndef PACKSCOPE_CODEC_H
#define PACKSCOPE_CODEC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A module built for version 2 loads too, and is not told a bound's limits. Any other is refused. */
#define PACKSCOPE_CODEC_ABI 3

/* This many bytes after every input can be read, because several libraries read a word too far. */
#define PACKSCOPE_INPUT_SLACK 64

typedef enum packscope_status {
  PACKSCOPE_OK = 0,
  PACKSCOPE_UNSUPPORTED = 1, /* The library cannot take this input or these settings. */
  PACKSCOPE_FAILED = 2
} packscope_status;

typedef enum packscope_element {
  PACKSCOPE_UNTYPED = 0,
  PACKSCOPE_INT8 = 1, /* Integers are signed or unsigned. All types are little-endian. */
  PACKSCOPE_INT16 = 2,
  PACKSCOPE_INT32 = 3,
  PACKSCOPE_INT64 = 4,
  PACKSCOPE_FLOAT16 = 5,
  PACKSCOPE_BFLOAT16 = 6,
  PACKSCOPE_FLOAT32 = 7,
  PACKSCOPE_FLOAT64 = 8
} packscope_element;

typedef enum packscope_sign {
  PACKSCOPE_SIGN_UNKNOWN = 0,
  PACKSCOPE_SIGNED = 1,
  PACKSCOPE_UNSIGNED = 2
} packscope_sign;

#define PACKSCOPE_MAX_DIMENSIONS 8

#define PACKSCOPE_MOST_MISSING 4

/* The floats that an error bound may touch: the finite ones from `low` to `high`, but for those in `missing`.
 * All others, such as NaN, fill values and outliers, come back bit for bit, and no value may turn into one.
 */
typedef struct packscope_limits {
  double low;
  double high;
  uint64_t missing_count;
  double missing[PACKSCOPE_MOST_MISSING];
} packscope_limits;

/* The array, or the chunk of one, that a block is all or a part of. Only floats get an error bound, and
 * their block then starts with a whole element. Any bytes after the last have to come back as they were. */
typedef struct packscope_array {
  uint32_t sign; /* A packscope_sign, for integers. */
  uint32_t has_fill;
  uint8_t fill[8];          /* The element that stands for "no value", if the file declares one. */
  double error_bound;       /* How far a value may move. At 0, every bit has to come back. */
  uint64_t dimension_count; /* 0 if they are not known. Any beyond the most are folded into the first. */
  uint64_t dimensions[PACKSCOPE_MAX_DIMENSIONS]; /* The last changes fastest. */
  packscope_limits limits;                       /* With an error bound. */
} packscope_array;

/* What the dataset knows about a block; 0 where it knows nothing. It is a hint: a block may start or
 * end inside a row or an element, and must come back bit for bit all the same, unless its array has
 * an error bound. */
typedef struct packscope_shape {
  uint32_t element;             /* A packscope_element. */
  uint32_t channels;            /* Elements in a pixel. */
  uint32_t width;               /* Pixels in a row. */
  const packscope_array* array; /* Or NULL. Valid during the call. */
} packscope_shape;

/* Why a call did not return PACKSCOPE_OK, for the user: a string that ends in a zero byte. */
typedef struct packscope_error {
  char message[256];
} packscope_error;

/* One block to compress or decompress. The buffers do not overlap and may have any alignment. */
typedef struct packscope_block {
  const uint8_t* input;
  size_t input_size; /* At least 1. */
  uint8_t* output;
  size_t output_capacity; /* To compress, bound(input_size). To decompress, the original's size. */
  packscope_shape shape;  /* The original's, in both directions. */
  /* With PACKSCOPE_TAKES_BASE: NULL, or an earlier version of the original, with its size and layout. */
#ifdef __cplusplus
  const uint8_t* base = nullptr;
#else
  const uint8_t* base;
#endif
} packscope_block;

typedef struct packscope_parameter {
  const char* name; /* Lower-case letters, digits and '_'. */
  const char* description;
  int64_t min_value;
  int64_t max_value;
  int64_t default_value; /* May lie outside the range, to mean that the library chooses. */
  const char* choices;   /* NULL, or names for min_value, min_value + 1, ... with '|' between. */
} packscope_parameter;

typedef struct packscope_settings {
  int32_t level;
  const int64_t* values; /* One for each parameter, in range or the default. Valid in create(). */
  size_t largest_block;  /* No original that this context sees is larger. */
  /* NULL, or what every block is coded against. Valid until destroy(). Never given for a stream. */
  const uint8_t* dictionary;
  size_t dictionary_size; /* At most max_dictionary. */
  /* If set, compress() appends each block to one stream and flushes it, and decompress() gets the blocks of
   * a stream in order. Those are two streams, and neither may keep a pointer into a block. */
  uint32_t is_stream;
} packscope_settings;

enum {
  PACKSCOPE_VERSION_FROM_BUILD = 1, /* version() repeats a header: the library does not tell. */
  PACKSCOPE_LEVEL_0_IS_ALIAS = 2,   /* Level 0 repeats another, so ranges leave it out. */
  /* Its dictionary is in zstd's format. Others get typical bytes, the best last. */
  PACKSCOPE_ZSTD_DICTIONARY = 4,
  /* From lowest_bounded_level up it makes use of an array's error_bound. No other codec is given one. */
  PACKSCOPE_TAKES_ERROR_BOUND = 8,
  /* It once had no levels, so its name alone goes on standing for the default in every table. */
  PACKSCOPE_DEFAULT_LEVEL_IS_UNNAMED = 16,
  /* It has only lossy rows. Within one, it still gets the blocks that have to come back exactly. */
  PACKSCOPE_NEEDS_ERROR_BOUND = 32,
  /* It lacks something on this machine, and its description says what. */
  PACKSCOPE_IS_UNAVAILABLE = 64,
  /* It codes a block against its base by itself, so prev+ takes no difference for it. */
  PACKSCOPE_TAKES_BASE = 128
};

/* Fields marked optional may be 0 or NULL. */
typedef struct packscope_codec {
  uint32_t abi; /* PACKSCOPE_CODEC_ABI. */
  uint32_t flags;
  const char* name; /* Lower-case letters, digits, '-' and '_'. */
  const char* library;
  const char* description; /* Optional. */
  const char* family;      /* Optional: the heading that it is listed under. */
  const char* (*version)(void);

  int32_t min_level; /* All three are equal in a codec without levels. */
  int32_t max_level;
  int32_t default_level;
  uint32_t parameter_count;
  const packscope_parameter* parameters;
  uint64_t max_input;     /* Optional: the largest block that it takes. */
  uint32_t element_types; /* Optional: bit n is set if it models packscope_element n. */
  uint32_t marker;        /* Optional: picks its colour and shape, which the name does otherwise. */
  float min_level_mb_s;   /* Optional: rough compression speeds, to measure cheap jobs first. */
  float max_level_mb_s;

  /* Optional, as a pair. Neither is timed, so all set-up that can be reused belongs here. */
  packscope_status (*create)(const packscope_settings* settings, void** context, packscope_error* error);
  void (*destroy)(void* context);

  /* The most that compress() writes for `size` bytes. It never falls as `size` grows. */
  size_t (*bound)(void* context, size_t size);

  /* Both set *written. Outside a stream, no block may rely on what an earlier one held. */
  packscope_status (*compress)(void* context, const packscope_block* block, size_t* written,
                               packscope_error* error);
  packscope_status (*decompress)(void* context, const packscope_block* block, size_t* written,
                                 packscope_error* error);

  /* Optional: the most bytes of a dictionary that it can use. */
  uint64_t max_dictionary;
  /* Optional, and a codec that has it takes streams. Starts both afresh, and comes before the first block.
   * It is timed in both directions, so costly work is better left to that block. */
  packscope_status (*restart)(void* context, packscope_error* error);
  /* Optional: NULL, or what a reader of the result should know, such as a setting that has had no effect.
   * The string stays valid until the context's next call. */
  const char* (*remark)(void* context);

  int32_t lowest_bounded_level; /* With PACKSCOPE_TAKES_ERROR_BOUND. */

  /* Optional: how many bytes back it looks for repeats. It narrows the interval of an estimated ratio. */
  uint64_t (*window)(void* context);
} packscope_codec;

/* The descriptor and its strings stay valid while the module is loaded. */
__attribute__((visibility("default"))) const packscope_codec* packscope_codec_entry(void);

#ifdef __cplusplus
}
#endif

#endif
