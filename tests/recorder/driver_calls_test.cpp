#include "tests/recorder/played_program.h"

namespace {

using DriverCalls = PlayedProgram;

TEST_F(DriverCalls, ALoopOfPollsIsOneSync) {
  const CUevent later = handle<CUevent>(9);
  upload("ab", first);
  CALL(cuEventRecord, event, first);
  CALL(cuEventRecord, later, second);
  for (int i = 0; i < 3; ++i) call("cuEventQuery", cuEventQuery_params{event}, CUDA_ERROR_NOT_READY);
  for (int i = 0; i < 3; ++i) {
    CALL(cuEventQuery, event);
    call("cuEventQuery", cuEventQuery_params{later}, CUDA_ERROR_NOT_READY);
  }
  for (int i = 0; i < 3; ++i) CALL(cuEventQuery, later);
  launch(first);
  for (int i = 0; i < 3; ++i) CALL(cuStreamQuery_ptsz, first);
  EXPECT_EQ(trace(), "h2d:ab sync sync launch sync");
}

TEST_F(DriverCalls, ACaptureSpreadsThroughEventsAndEndsEverywhere) {
  for (const CUresult ending : {CUDA_SUCCESS, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED}) {
    CALL(cuStreamBeginCapture_v2, first, CU_STREAM_CAPTURE_MODE_GLOBAL);
    upload("xx", first);
    CALL(cuEventRecord, event, first);
    upload("ab", second);
    CALL(cuStreamWaitEvent, second, event, 0);
    call("cuStreamEndCapture", cuStreamEndCapture_params{second, nullptr},
         CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    download(0, second);
    call("cuStreamEndCapture", cuStreamEndCapture_params{first, nullptr}, ending);
    CALL(cuStreamWaitEvent, second, event, 0);
    upload("cd", second);
  }
  EXPECT_EQ(trace(), "h2d:ab h2d:cd h2d:ab h2d:cd");
  EXPECT_THAT(report, HasSubstr("captured into a CUDA graph: 4"));
}

TEST_F(DriverCalls, AnExternalEventDoesNotSpreadACapture) {
  CALL(cuStreamBeginCapture_v2, first, CU_STREAM_CAPTURE_MODE_GLOBAL);
  CALL(cuEventRecordWithFlags, event, first, CU_EVENT_RECORD_EXTERNAL);
  CALL(cuStreamWaitEvent, second, event, 0);
  upload("ab", second);
  EXPECT_EQ(trace(), "h2d:ab");
}

TEST_F(DriverCalls, TheDelayHidesNothingThatIsMissingAfterIt) {
  ledger().startNs = INT64_MAX;
  CALL(cuStreamBeginCapture_v2, first, CU_STREAM_CAPTURE_MODE_GLOBAL);
  upload("xx", first);
  CALL(cuStreamEndCapture, first, nullptr);
  CALL(cuGraphLaunch, nullptr, first);
  CALL(cuMemHostGetDevicePointer_v2, nullptr, pinned.data(), 0);
  download(0, first);
  ledger().startNs = 0;
  CALL(cuMemcpyHtoDAsync_v2, device, pinned.data(), 2, first);
  for (int i = 0; i < 2; ++i) CALL(cuGraphLaunch_ptsz, nullptr, first);
  hostHolds("ab");
  synchronizeContext();
  EXPECT_EQ(trace(), "h2d:ab launch launch sync");
  EXPECT_THAT(report, AllOf(HasSubstr("captured into a CUDA graph: 1"), HasSubstr("any, are invisible: 2"),
                            HasSubstr("mappings of host memory"), Not(HasSubstr("never certain"))));
}

}  // namespace
