#pragma once

#include "core/scenarios/booth.h"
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

// Gray has one channel. It and the blur have the arithmetic of the kernels in datasets/h100/measure.cu, and
// pop art is that gray looked up in a table of six colours.
Picture filtered(const Picture& picture, Treatment filter);

struct PictureJob {
  PictureJob(const std::string& name, const Picture& original, const Picture& result, Treatment filter);

  DatasetPtr dataset;  // The strips that go up, then those that come back, a message each.
  std::shared_ptr<const Workload> workload;
};

}  // namespace packscope
