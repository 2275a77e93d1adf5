// When the bytes of an asynchronous copy are read. Reading too early or too late gives other bytes.
#include <thread>

#include "tests/recorder/played_program.h"

namespace {

using PendingCopies = PlayedProgram;

TEST_F(PendingCopies, KeepTheirPlaceUntilTheirOwnStreamIsFoundIdle) {
  download(0, first);
  upload("cd", second);
  CALL(cuStreamSynchronize, second);
  call("cuStreamQuery", cuStreamQuery_params{first}, CUDA_ERROR_NOT_READY);
  hostHolds("ab");
  CALL(cuStreamQuery, first);
  hostHolds("xx");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab h2d:cd sync sync sync");
  EXPECT_THAT(report, Not(HasSubstr("Not recorded")));
}

TEST_F(PendingCopies, AnEventVouchesOnlyForWhatCameBeforeIt) {
  download(0, first);
  CALL(cuEventRecord, event, first);
  download(2, first);
  hostHolds("ab..");
  CALL(cuEventSynchronize, event);
  CALL(cuEventRecord, event, first);
  download(4, first);
  hostHolds("xxcd");
  CALL(cuEventElapsedTime, nullptr, handle<CUevent>(9), event);
  hostHolds("xxxx");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab d2h:cd sync d2h:.. sync");
}

TEST_F(PendingCopies, FollowAWaitFromStreamToStream) {
  download(0, first);
  CALL(cuEventRecord, event, first);
  CALL(cuStreamWaitEvent, second, event, 0);
  CALL(cuEventDestroy_v2, event);
  hostHolds("ab");
  CALL(cuStreamSynchronize, second);
  EXPECT_EQ(trace(), "d2h:ab sync");
}

TEST_F(PendingCopies, TheLegacyStreamAndBlockingStreamsWaitForEachOther) {
  CUstream blocking = handle<CUstream>(9);
  CALL(cuStreamCreateWithPriority, &blocking, CU_STREAM_DEFAULT, 0);
  download(0, blocking);
  download(2, first);
  hostHolds("ab....ef");
  CALL(cuMemcpyDtoH_v2, &pinned[6], device, 2);
  download(4, nullptr);
  CALL(cuStreamSynchronize, blocking);  // It is empty, so it waits for nothing.
  launch(blocking);
  hostHolds("xx..gh");
  CALL(cuStreamSynchronize, blocking);
  hostHolds("xxcdxx");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab d2h:cd d2h:ef d2h:gh sync launch sync sync");
}

TEST_F(PendingCopies, DefaultStreamsDifferByThreadAndContext) {
  CALL(cuMemcpyDtoHAsync_v2_ptsz, pinned.data(), device, 2, nullptr);
  std::thread([&] { CALL(cuStreamSynchronize_ptsz, nullptr); }).join();
  const CUcontext own = std::exchange(context, handle<CUcontext>(9));
  CALL(cuStreamSynchronize, nullptr);
  synchronizeContext();
  context = own;
  hostHolds("ab");
  CALL(cuStreamSynchronize, CU_STREAM_PER_THREAD);
  EXPECT_EQ(trace(), "d2h:ab sync sync sync sync");
}

TEST_F(PendingCopies, AWaitDoesNotVouchForWhatIsQueuedMeanwhile) {
  const cuStreamSynchronize_params wait{first};
  calls.enter("cuStreamSynchronize", &wait, context);
  std::thread([&] { download(0, first); }).join();
  calls.leave("cuStreamSynchronize", &wait, CUDA_SUCCESS);
  hostHolds("ab");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab sync sync");
}

TEST_F(PendingCopies, OutliveTheirStreamAndIgnoreTheNextWithItsHandle) {
  download(0, first);
  CALL(cuStreamDestroy_v2, first);
  CALL(cuStreamSynchronize, first);
  hostHolds("ab");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab sync sync");
}

TEST_F(PendingCopies, AreAGapIfAnotherCopyOverwritesThem) {
  download(0, first);
  download(3, first);
  download(1, first);
  hostHolds("xabcd");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:cd d2h:ab sync");
  EXPECT_THAT(report, HasSubstr("never certain: 1"));
}

TEST_F(PendingCopies, ColumnsOfOneMatrixDoNotOverwriteEachOther) {
  CUDA_MEMCPY2D column{};
  column.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  column.dstMemoryType = CU_MEMORYTYPE_HOST;
  column.dstHost = pinned.data();
  column.dstPitch = 3;
  column.WidthInBytes = 1;
  column.Height = 2;
  for (const size_t x : {0, 2, 2}) {
    column.dstXInBytes = x;
    CALL(cuMemcpy2DAsync_v2, &column, first);
  }
  hostHolds("a.cb.d");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab d2h:cd sync");
}

TEST_F(PendingCopies, AreAGapIfTheirBufferIsFreed) {
  download(4, first);
  CALL(cuMemHostUnregister, pinned.data());
  synchronizeContext();
  EXPECT_EQ(trace(), "no copies");
  EXPECT_THAT(report, HasSubstr("never certain: 1"));
}

TEST_F(PendingCopies, AreAGapIfAHostFunctionLearnsOfThemFirst) {
  download(0, first);
  download(2, second);
  CALL(cuLaunchHostFunc, first, nullptr, nullptr);
  hostHolds("xxab");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab sync");
  EXPECT_THAT(report, HasSubstr("never certain: 1"));
}

TEST_F(PendingCopies, CountOnlyIfUnchangedSinceACallThatMayHaveWaited) {
  std::string pageable = "abcd";
  for (const size_t offset : {0, 2}) CALL(cuMemcpyDtoHAsync_v2, &pageable[offset], device, 2, first);
  pageable[0] = 'x';
  download(0, nullptr);
  hostHolds("ef");
  CALL(cuMemcpyHtoD_v2, device, "!", 1);
  hostHolds("xxghij");
  download(2, first);
  download(4, first);
  CALL(cuMemFree_v2, device);
  hostHolds("xxxx");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:cd h2d:! d2h:ij sync sync");
  EXPECT_THAT(report, HasSubstr("never certain: 3"));
}

TEST_F(PendingCopies, AnUploadWaitsOnlyIfWorkAheadMayWriteItsSource) {
  hostHolds("ab");
  CALL(cuMemcpyHtoDAsync_v2, device, pinned.data(), 2, first);
  download(0, first);
  CALL(cuMemcpyHtoDAsync_v2, device, pinned.data(), 2, first);
  hostHolds("cd");
  CALL(cuStreamSynchronize, first);
  hostHolds("ef");
  CALL(cuMemcpyHtoDAsync_v2, device, pinned.data(), 2, first);
  EXPECT_EQ(trace(), "h2d:ab d2h:cd h2d:cd sync h2d:ef");
}

TEST_F(PendingCopies, AreFilledAfterTheRecordingHasStopped) {
  download(0, first);
  ledger().stop(recorder::State::TimeUp);
  hostHolds("ab");
  synchronizeContext();
  EXPECT_EQ(trace(), "d2h:ab");
}

}  // namespace
