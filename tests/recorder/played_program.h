// Plays a CUDA program's driver calls to the recorder, with hand-made CUPTI parameters.
#pragma once

#include <cupti.h>
#include <fcntl.h>

#include "core/datasets/loader.h"
#include "core/recording/recording.h"
#include "recorder/driver_calls.h"
#include "tests/support/core_test.h"

constexpr CUdeviceptr device = 0x100;  // No process can read it.

template <class Handle>
Handle handle(uintptr_t number) {
  return reinterpret_cast<Handle>(0x1000 + number);
}

inline CUdeviceptr unified(const void* host) { return reinterpret_cast<CUdeviceptr>(host); }

#define CALL(function, ...) call(#function, function##_params{__VA_ARGS__})

class PlayedProgram : public testing::Test {
 protected:
  PlayedProgram() {
    CALL(cuMemHostRegister_v2, pinned.data(), pinned.size(), 0);
    for (CUstream stream : {first, second}) CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  }

  template <class Parameters>
  void call(const char* name, const Parameters& parameters, CUresult result = CUDA_SUCCESS) {
    calls.enter(name, &parameters, context);
    calls.leave(name, &parameters, result);
  }
  void synchronizeContext() { call("cuCtxSynchronize", 0); }
  void launch(CUstream stream) { CALL(cuLaunchKernel, {}, 1, 1, 1, 1, 1, 1, 0, stream, {}, {}); }
  void upload(const char* text, CUstream stream) {
    CALL(cuMemcpyHtoDAsync_v2, device, text, std::strlen(text), stream);
  }
  // Of two bytes, which the test puts there when the GPU would.
  void download(size_t offset, CUstream stream) {
    CALL(cuMemcpyDtoHAsync_v2, &pinned[offset], device, 2, stream);
  }
  void hostHolds(std::string_view bytes) { std::ranges::copy(bytes, pinned.begin()); }

  recorder::Ledger& ledger() { return *reinterpret_cast<recorder::Ledger*>(ledgerMemory.bytes().data()); }

  // Ends the recording and opens the trace. A copy is followed by its bytes: "h2d:ab launch sync".
  std::string trace() {
    const Recorded recorded = recording.finish();
    report = reportOf(recorded, {});
    if (!recorded.totals.copies) return "no copies";
    const Dataset dataset = loadDataset(scratch.path("trace"));
    std::string text, payload = bytesOf(dataset);
    for (const Call& row : dataset.calls) {
      text += fmt::format(" {}{}{}", nameOf(row.kind), row.bytes ? ":" : "", payload.substr(0, row.bytes));
      payload.erase(0, row.bytes);
    }
    return text.substr(1);
  }

  const Scratch scratch;
  Recording recording{{scratch.path("trace")}, "program", "GPU"};
  const Descriptor ledgerFile{open(recording.ledgerPath().c_str(), O_RDWR)};
  Mapping ledgerMemory = Mapping::writable(ledgerFile, sizeof(recorder::Ledger));
  recorder::TraceWriter writer{recording.ledgerPath().c_str()};
  recorder::DriverCalls calls{writer};
  std::string report;

  CUcontext context = handle<CUcontext>(1);
  const CUstream first = handle<CUstream>(2), second = handle<CUstream>(3);
  const CUevent event = handle<CUevent>(4);
  std::string pinned = std::string(32, '.');
};
