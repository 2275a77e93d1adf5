/* A complete Packscope codec: run-length coding. SPDX-License-Identifier: MIT
 *
 *   cc -O2 -shared -fPIC runs.c -o runs.so        (add -Icodecs/include if Packscope is not installed)
 *   packscope-cli bench embedding-training --plugin runs.so -c runs,lz4
 *
 * The stream is a series of groups, each of which starts with a byte n. Below 128, n + 1 literal
 * bytes follow. Otherwise one byte follows, which stands for n - 127 of itself.
 */
#include <packscope/codec.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_GROUP = 128 };

typedef struct {
  size_t shortest_run;
} context_t;

static const char* version(void) { return "1.0"; }

static packscope_status fail(packscope_error* error, const char* reason) {
  snprintf(error->message, sizeof error->message, "%s", reason);
  return PACKSCOPE_FAILED;
}

static packscope_status create(const packscope_settings* settings, void** made, packscope_error* error) {
  context_t* context = malloc(sizeof *context);
  if (!context) return fail(error, "out of memory");
  context->shortest_run = (size_t)settings->values[0];
  *made = context;
  return PACKSCOPE_OK;
}

/* A run of three or more pays for the literal group that it interrupts. */
static size_t bound(void* context, size_t size) {
  (void)context;
  return size + size / LONGEST_GROUP + 1;
}

static size_t run_length(const uint8_t* from, const uint8_t* end) {
  size_t length = 1;
  while (length < LONGEST_GROUP && from + length < end && from[length] == *from) ++length;
  return length;
}

static packscope_status compress(void* context, const packscope_block* block, size_t* written,
                                 packscope_error* error) {
  (void)error;
  const size_t shortest_run = ((context_t*)context)->shortest_run;
  const uint8_t* end = block->input + block->input_size;
  uint8_t* out = block->output;
  uint8_t* literals = NULL; /* The first byte of the literal group that is open. */
  for (const uint8_t* in = block->input; in < end;) {
    const size_t length = run_length(in, end);
    if (length >= shortest_run) {
      *out++ = (uint8_t)(length + 127);
      literals = NULL;
    } else if (literals && *literals < LONGEST_GROUP - 1) {
      ++*literals;
    } else {
      literals = out++;
      *literals = 0;
    }
    *out++ = *in;
    in += literals ? 1 : length;
  }
  *written = (size_t)(out - block->output);
  return PACKSCOPE_OK;
}

static packscope_status decompress(void* context, const packscope_block* block, size_t* written,
                                   packscope_error* error) {
  (void)context;
  *written = 0;
  for (size_t at = 0; at < block->input_size;) {
    const uint8_t head = block->input[at++];
    const size_t length = head % LONGEST_GROUP + 1;
    const size_t stored = head < LONGEST_GROUP ? length : 1;
    if (stored > block->input_size - at || length > block->output_capacity - *written)
      return fail(error, "the stream is damaged");
    if (head < LONGEST_GROUP) {
      memcpy(block->output + *written, block->input + at, length);
    } else {
      memset(block->output + *written, block->input[at], length);
    }
    at += stored;
    *written += length;
  }
  return PACKSCOPE_OK;
}

const packscope_codec* packscope_codec_entry(void) {
  static const packscope_parameter parameters[] = {
      {"shortest", "The shortest run that is coded as one", 3, LONGEST_GROUP, 4, NULL}};
  static const packscope_codec codec = {
      .abi = PACKSCOPE_CODEC_ABI,
      .name = "runs",
      .library = "example",
      .description = "Run-length coding",
      .version = version,
      .parameter_count = 1,
      .parameters = parameters,
      .create = create,
      .destroy = free,
      .bound = bound,
      .compress = compress,
      .decompress = decompress,
  };
  return &codec;
}
