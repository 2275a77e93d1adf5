// Both header parsers must either refuse a file, or give tensors that lie end to end inside it.
#include <cstdlib>

#include "core/base/error.h"
#include "core/datasets/dataset.h"
#include "core/datasets/tensor_header.h"

using namespace packscope;

namespace {

void check(const std::vector<Tensor>& tensors, uint64_t offset, uint64_t fileBytes) {
  for (const Tensor& tensor : tensors) {
    if (tensor.extent.offset != offset || tensor.extent.bytes == 0 ||
        tensor.extent.bytes > fileBytes - offset || tensor.extent.bytes % bytesOf(tensor.element) != 0 ||
        tensor.shape().element != tensor.element)
      std::abort();
    offset = tensor.extent.end();
  }
  if (offset != fileBytes) std::abort();
}

template <class Measure, class Parse>
void tryFormat(std::span<const uint8_t> file, Measure headerBytes, Parse parse) {
  try {
    check(parse(file, file.size()), headerBytes(file, file.size()), file.size());
  } catch (const Error&) {
    // Refusing is right; any other exception ends the fuzzer.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tryFormat({data, size}, npyHeaderBytes, parseNpyHeader);
  tryFormat({data, size}, safetensorsHeaderBytes, parseSafetensorsHeader);
  return 0;
}
