#include <packscope/tensor.h>

#include "codecs/support/adapter.h"

namespace {

class Tensor {
 public:
  static size_t bound(size_t size) { return packscope_tensor_bound(size); }
  size_t compress(const Block& block) const { return run(packscope_tensor_compress, block); }
  size_t decompress(const Block& block) const { return run(packscope_tensor_decompress, block); }

 private:
  size_t run(decltype(packscope_tensor_compress) direction, const Block& block) const {
    size_t written = 0;
    const packscope_tensor_status status =
        direction(context_, block.input, block.input_size, block.output, block.output_capacity, &written);
    require(status == PACKSCOPE_TENSOR_OK, packscope_tensor_status_text(status));
    return written;
  }

  Handle<packscope_tensor_context, packscope_tensor_destroy> context_{packscope_tensor_create()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Tensor>({
      .library = "packscope-tensor",
      .version = packscope_tensor_version(),
      .summary = "Picks byte planes, differences, a dictionary or LZ for each block, with no type hint",
      .family = family::numeric,
      .marker = 9,
      .roughSpeed = {3000},
  });
}
