#include <sys/mman.h>

#include "tests/recorder/played_program.h"

namespace {

using CopyCalls = PlayedProgram;

TEST_F(CopyCalls, FindsDirectionsWithoutTheDriver) {
  void* reserved =
      mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);  // As a GPU's memory is.
  errno = EDOM;
  CALL(cuMemcpyHtoD_v2_ptds, device, "ab", 2);
  CALL(cuMemcpy, unified("cde"), unified(reserved), 3);
  CALL(cuMemcpy, device, unified(reserved), 9);
  CALL(cuMemcpy, unified("x"), unified("y"), 1);
  EXPECT_EQ(errno, EDOM);
  munmap(reserved, 4096);
  EXPECT_EQ(trace(), "h2d:ab d2h:cde launch");
}

TEST_F(CopyCalls, ManagedMemoryIsOnTheDeviceUntilItIsFreed) {
  for (const bool withItsContext : {false, true}) {
    CUdeviceptr managed = unified("abcd");
    CALL(cuMemAllocManaged, &managed, 3, 0);
    CALL(cuMemcpy, device, managed + 2, 1);
    CALL(cuMemcpy, device, managed + 3, 1);
    withItsContext ? calls.destroy(context) : CALL(cuMemFree_v2, managed);
    CALL(cuMemcpy, device, managed, 1);
  }
  EXPECT_EQ(trace(), "launch h2d:d sync h2d:a launch h2d:d h2d:a");
  EXPECT_THAT(report, HasSubstr("managed memory, whose traffic is invisible: 2"));
}

TEST_F(CopyCalls, PacksTwoAndThreeDimensions) {
  CUDA_MEMCPY2D plane{};
  plane.srcMemoryType = CU_MEMORYTYPE_HOST;
  plane.srcHost = ".....ab..cd.";
  plane.srcXInBytes = plane.srcY = 1;
  plane.srcPitch = 4;
  plane.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  plane.WidthInBytes = plane.Height = 2;
  CALL(cuMemcpy2D_v2, &plane);

  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.dstDevice = unified(pinned.data());
  box.dstZ = box.WidthInBytes = 1;
  box.dstPitch = box.Height = box.Depth = 2;
  box.dstHeight = 3;
  CALL(cuMemcpy3DAsync_v2, &box, first);
  hostHolds("......e.f...g.h...");
  synchronizeContext();
  EXPECT_EQ(trace(), "h2d:abcd d2h:efgh sync");
}

TEST_F(CopyCalls, LeavesOutFailedCallsAndCountsUnknownOnes) {
  call("cuMemcpyHtoD_v2", cuMemcpyHtoD_v2_params{device, "ab", 2}, CUDA_ERROR_INVALID_VALUE);
  call("cuMemcpy2D_v2", cuMemcpy2D_v2_params{nullptr}, CUDA_ERROR_INVALID_VALUE);
  call("cuMemHostAlloc", cuMemHostAlloc_params{nullptr, 1, 0}, CUDA_ERROR_INVALID_VALUE);
  call("cuMemcpyOfTheFuture", 0);
  EXPECT_EQ(trace(), "no copies");
  EXPECT_THAT(report, HasSubstr("does not know: 1"));
}

#if CUDA_VERSION >= 12080
CUDA_MEMCPY3D_BATCH_OP boxFrom(const char* rowsOfThree) {
  CUDA_MEMCPY3D_BATCH_OP copy{};
  copy.src.type = copy.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  copy.src.op.ptr = {unified(rowsOfThree), 3, 0, {}};
  copy.dst.op.ptr.ptr = device;
  copy.extent = {2, 1, 2};
  return copy;
}

TEST_F(CopyCalls, SplitsBatches) {
  CUdeviceptr to[] = {unified(pinned.data()), device}, from[] = {device, unified("ab")};
  size_t sizes[] = {3, 2};
  CALL(cuMemcpyBatchAsync, to, from, sizes, 2, nullptr, nullptr, 0, nullptr, first);
  std::array boxes{boxFrom("fg.hi."), boxFrom("jk.lm.")};
  boxes[1].dst.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
  CALL(cuMemcpy3DBatchAsync, 2, boxes.data(), nullptr, 0, first);
  hostHolds("cde");
  CALL(cuStreamSynchronize, first);
  EXPECT_EQ(trace(), "d2h:cde h2d:ab h2d:fghi sync");
  EXPECT_THAT(report, HasSubstr("does not know: 1"));
}

TEST_F(CopyCalls, ReadsEachSourceOfABatchWhenItsAttributesSay) {
  CALL(cuLaunchHostFunc, first, nullptr, nullptr);
  CUdeviceptr to[] = {device, device, device}, from[3];
  for (size_t i = 0; i < 3; ++i) from[i] = unified(&pinned[i]);
  size_t sizes[] = {1, 1, 1}, starts[] = {0, 2};
  CUmemcpyAttributes attributes[2]{};
  attributes[0].srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
  attributes[1].srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  hostHolds("ab.");
  CALL(cuMemcpyBatchAsync, to, from, sizes, 3, attributes, starts, 2, nullptr, first);
  hostHolds("..c");
  synchronizeContext();
  EXPECT_EQ(trace(), "h2d:a h2d:b h2d:c sync");
}
#endif

#if CUDA_VERSION >= 13000
TEST_F(CopyCalls, KnowsTheCallsOfCuda13) {
  CUdeviceptr to = unified(pinned.data()), from = device;
  size_t size = 2;
  CALL(cuMemcpyBatchAsync_v2, &to, &from, &size, 1, nullptr, nullptr, 0, first);
  CUDA_MEMCPY3D_BATCH_OP box = boxFrom("cd.ef.");
  CALL(cuMemcpy3DBatchAsync_v2, 1, &box, 0, first);
  CALL(cuCtxSynchronize_v2, handle<CUcontext>(9));
  hostHolds("ab");
  CALL(cuCtxSynchronize_v2, context);
  EXPECT_EQ(trace(), "d2h:ab h2d:cdef sync sync");
}
#endif

#if CUDA_VERSION >= 13020
TEST_F(CopyCalls, KnowsTheCopiesWithAttributes) {
  CUmemcpyAttributes attributes{};
  CALL(cuMemcpyWithAttributesAsync, unified(pinned.data()), device, 2, &attributes, first);
  CUDA_MEMCPY3D_BATCH_OP box = boxFrom("cd.ef.");
  CALL(cuMemcpy3DWithAttributesAsync_ptsz, &box, 0, nullptr);
  hostHolds("ab");
  CALL(cuStreamSynchronize, first);
  EXPECT_EQ(trace(), "d2h:ab h2d:cdef sync");
}
#endif

}  // namespace
