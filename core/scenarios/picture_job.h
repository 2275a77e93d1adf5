#pragma once

#include "core/transfer/workload.h"

// The demo's work: a picture goes to the GPU in strips, is filtered there and comes back.
namespace packscope {

// Rows of 8-bit pixels, with nothing between them.
struct Picture {
  int width = 0;
  int height = 0;
  int channels = 3;
  std::vector<uint8_t> pixels{};
};

// The same arithmetic as the kernels of datasets/h100/measure.cu. Gray has one channel.
Picture grayscale(const Picture& rgb);
Picture boxBlur(const Picture& picture);

struct PictureJob {
  PictureJob(const std::string& name, const Picture& original, Kernel filter);

  Picture filtered;
  DatasetPtr dataset;  // The strips that go up, then those that come back, a message each.
  std::shared_ptr<const Workload> workload;
  std::vector<int> rowsBack;  // How many rows of the result there are once each strip is back.
};

}  // namespace packscope
