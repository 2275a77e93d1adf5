// Decodes hand-made CUPTI parameters against a driver that this file plays.
#include "recorder/driver_calls.h"

#include <cupti.h>

#include "core/recording/recording.h"
#include "tests/support/core_test.h"

namespace {

constexpr CUdeviceptr device = 0x100;
const auto capturing = reinterpret_cast<CUstream>(0x200);
std::vector<CUstream> drained;

CUdeviceptr unified(const char* host) { return reinterpret_cast<CUdeviceptr>(host); }

class DriverCalls : public testing::Test {
 protected:
  DriverCalls() { drained.clear(); }

  template <class Parameters>
  void call(const char* name, const Parameters& parameters) {
    recorder::recordDriverCall(writer, name, &parameters);
  }
  std::string written(const std::string& name) const { return contentOf(scratch.path("trace/" + name)); }

  const Scratch scratch;
  Recording recording{{scratch.path("trace")}, "program", "GPU"};
  recorder::TraceWriter writer{recording.ledgerPath().c_str()};
};

TEST_F(DriverCalls, FindsDirectionsAndThePerThreadStream) {
  call("cuMemcpyHtoD_v2_ptds", cuMemcpyHtoD_v2_ptds_params{device, "ab", 2});
  call("cuMemcpyAsync_ptsz", cuMemcpyAsync_ptsz_params{unified("cde"), device, 3, nullptr});
  call("cuMemcpy", cuMemcpy_params{device, device, 9});
  call("cuMemcpy", cuMemcpy_params{unified("x"), unified("y"), 1});
  call("cuCtxSynchronize_v2", 0);
  EXPECT_EQ(written("payload.bin"), "abcde");
  EXPECT_THAT(written("calls.csv"), testing::ContainsRegex("h2d,2\n.*d2h,3\n.*launch,0\n.*sync,0\n$"));
  EXPECT_THAT(drained, ElementsAre(CU_STREAM_PER_THREAD));
}

TEST_F(DriverCalls, PacksTwoAndThreeDimensions) {
  CUDA_MEMCPY2D plane{};
  plane.srcMemoryType = CU_MEMORYTYPE_HOST;
  plane.srcHost = ".....ab..cd.";
  plane.srcXInBytes = plane.srcY = 1;
  plane.srcPitch = 4;
  plane.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  plane.WidthInBytes = plane.Height = 2;
  call("cuMemcpy2D_v2", cuMemcpy2D_v2_params{&plane});

  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.dstDevice = unified("......e.f...g.h...");
  box.dstZ = box.WidthInBytes = 1;
  box.dstPitch = box.Height = box.Depth = 2;
  box.dstHeight = 3;
  call("cuMemcpy3DAsync_v2", cuMemcpy3DAsync_v2_params{&box, nullptr});
  EXPECT_EQ(written("payload.bin"), "abcdefgh");
}

TEST_F(DriverCalls, SplitsBatchesAndWaitsOnceForEach) {
  CUdeviceptr to[] = {device, unified("cde")}, from[] = {unified("ab"), device};
  size_t sizes[] = {2, 3};
  call("cuMemcpyBatchAsync_v2",
       cuMemcpyBatchAsync_v2_params{to, from, sizes, 2, nullptr, nullptr, 0, nullptr});

  CUDA_MEMCPY3D_BATCH_OP copy{};
  copy.src.type = copy.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  copy.src.op.ptr = {unified("fg.hi."), 3, 0, {}};
  copy.dst.op.ptr.ptr = device;
  copy.extent = {2, 1, 2};
  call("cuMemcpy3DBatchAsync_v2", cuMemcpy3DBatchAsync_v2_params{1, &copy, 0, nullptr});
  EXPECT_EQ(written("payload.bin"), "abcdefghi");
  EXPECT_EQ(drained.size(), 2u);
}

TEST_F(DriverCalls, CountsWhatItCannotRecordAndNeverWaitsForACapture) {
  call("cuMemcpyHtoDAsync_v2", cuMemcpyHtoDAsync_v2_params{device, "ab", 2, capturing});
  call("cuMemcpyOfTheFuture", 0);
  call("cuMemAllocManaged", 0);
  EXPECT_TRUE(drained.empty());
  const Recorded recorded = recording.finish();
  EXPECT_EQ(recorded.totals.calls, 0u);
  EXPECT_THAT(reportOf(recorded, {}),
              AllOf(HasSubstr("graph: 1"), HasSubstr("know: 1"), HasSubstr("managed")));
}

}  // namespace

CUresult cuPointerGetAttribute(void* type, CUpointer_attribute, CUdeviceptr address) {
  if (address != device) return CUDA_ERROR_INVALID_VALUE;
  *static_cast<unsigned*>(type) = CU_MEMORYTYPE_DEVICE;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  *status = stream == capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  drained.push_back(stream);
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }
