// SPDX-License-Identifier: MIT
#include "recorder/arguments.h"

#include <cupti.h>

#include <algorithm>
#include <cstring>

namespace packscope::recorder {
namespace {

// For families of calls that start with the same handles, so that their newer members need no guard.
template <class Handle>
Handle handleAt(const void* parameters, size_t index) {
  void* handle = nullptr;
  std::memcpy(&handle, static_cast<const char*>(parameters) + index * sizeof handle, sizeof handle);
  return static_cast<Handle>(handle);
}

}  // namespace

std::optional<Arguments> argumentsOf(std::string_view name, const void* parameters, bool succeeded) {
  const auto among = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  const auto onStream = [&](Kind kind) { return Arguments{kind, handleAt<CUstream>(parameters, 0)}; };
  const auto onEvent = [&](Kind kind) { return Arguments{kind, {}, handleAt<CUevent>(parameters, 0)}; };
  const auto onMemory = [](Kind kind, auto start, size_t bytes = 0) {
    return Arguments{.kind = kind, .memory = {reinterpret_cast<const void*>(start), bytes}};
  };
  using enum Kind;
#define AS(function) (name == #function ? static_cast<const function##_params*>(parameters) : nullptr)

  if (auto* call = AS(cuLaunchKernel)) return Arguments{Launch, call->hStream};
  if (auto* call = AS(cuLaunchKernelEx))
    return Arguments{Launch, call->config ? call->config->hStream : nullptr};
  if (auto* call = AS(cuLaunchCooperativeKernel)) return Arguments{Launch, call->hStream};
  if (auto* call = AS(cuGraphLaunch)) return Arguments{GraphLaunch, call->hStream};
  if (among({"cuGraphLaunch"})) return Arguments{.kind = GraphLaunch, .streamKnown = false};
  if (among({"cuLaunchKernel", "cuLaunchCooperative", "cuMemset", "cuMemcpyDtoD", "cuMemcpyDtoA",
             "cuMemcpyAtoD", "cuMemcpyAtoA", "cuMemcpyPeer"}))
    return Arguments{.kind = Launch, .streamKnown = false};
  if (among({"cuMemcpy"})) return Arguments{Copy};
  if (among({"cuLaunchHostFunc", "cuStreamAddCallback"})) return onStream(HostFunction);

  if (name == "cuStreamSynchronize") return onStream(SynchronizeStream);
  if (name == "cuEventSynchronize") return onEvent(SynchronizeEvent);
  if (name == "cuCtxSynchronize") return Arguments{SynchronizeContext};
  if (name == "cuCtxSynchronize_v2")
    return Arguments{.kind = SynchronizeContext, .context = handleAt<CUcontext>(parameters, 0)};
  if (name == "cuStreamQuery") return onStream(PollStream);
  if (name == "cuEventQuery") return onEvent(PollEvent);
  if (among({"cuEventElapsedTime"})) {
    return Arguments{.kind = TimeEvents,
                     .event = handleAt<CUevent>(parameters, 2),
                     .earlierEvent = handleAt<CUevent>(parameters, 1)};
  }

  if (auto* call = AS(cuEventRecord)) return Arguments{RecordEvent, call->hStream, call->hEvent};
  if (auto* call = AS(cuEventRecordWithFlags))
    return Arguments{RecordEvent, call->hStream, call->hEvent, {}, call->flags};
  if (among({"cuCtxRecordEvent", "cuGreenCtxRecordEvent"}))
    return Arguments{RecordContext, {}, handleAt<CUevent>(parameters, 1), handleAt<CUcontext>(parameters, 0)};
  if (auto* call = AS(cuStreamWaitEvent)) return Arguments{WaitForEvent, call->hStream, call->hEvent};
  if (among({"cuEventDestroy"})) return onEvent(DestroyEvent);

  if (auto* call = AS(cuStreamCreate))
    return Arguments{CreateStream, succeeded ? *call->phStream : nullptr, {}, {}, call->Flags};
  if (auto* call = AS(cuStreamCreateWithPriority))
    return Arguments{CreateStream, succeeded ? *call->phStream : nullptr, {}, {}, call->flags};
  if (among({"cuStreamDestroy"})) return onStream(DestroyStream);
  if (among({"cuStreamBeginCapture"})) return onStream(BeginCapture);
  if (among({"cuStreamEndCapture"})) return onStream(EndCapture);

  if (among({"cuMemAlloc_v2", "cuMemAllocPitch_v2"})) return Arguments{Allocate};
  if (auto* call = AS(cuMemAllocManaged))
    return onMemory(AllocateManaged, succeeded ? *call->dptr : 0, call->bytesize);
  if (auto* call = AS(cuMemAllocHost_v2))
    return onMemory(Pin, succeeded ? *call->pp : nullptr, call->bytesize);
  if (auto* call = AS(cuMemHostAlloc)) return onMemory(Pin, succeeded ? *call->pp : nullptr, call->bytesize);
  if (auto* call = AS(cuMemHostRegister_v2)) return onMemory(Pin, call->p, call->bytesize);
  if (among({"cuMemHostGetDevicePointer"})) return Arguments{Map};
  if (auto* call = AS(cuMemFree_v2)) return onMemory(Free, call->dptr);
  if (auto* call = AS(cuMemFreeAsync)) return onMemory(Release, call->dptr);
  if (auto* call = AS(cuMemFreeHost)) return onMemory(Release, call->p);
  if (auto* call = AS(cuMemHostUnregister)) return onMemory(Release, call->p);
#undef AS
  return {};
}

}  // namespace packscope::recorder
