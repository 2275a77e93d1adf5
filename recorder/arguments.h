// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <optional>
#include <string_view>

#include "recorder/region.h"

namespace packscope::recorder {

enum class Kind {
  Copy,
  Launch,
  GraphLaunch,
  HostFunction,
  SynchronizeStream,
  SynchronizeEvent,
  SynchronizeContext,
  PollStream,
  PollEvent,
  TimeEvents,
  RecordEvent,
  RecordContext,
  WaitForEvent,
  DestroyEvent,
  CreateStream,
  DestroyStream,
  BeginCapture,
  EndCapture,
  Allocate,
  AllocateManaged,
  Pin,
  Map,
  Free,
  Release,  // Of pinned or managed memory, without a wait.
};

// What the recorder needs of a driver call. Each kind sets only what it has.
struct Arguments {
  Kind kind{};
  CUstream stream = nullptr;
  CUevent event = nullptr;
  CUcontext context = nullptr;
  unsigned flags = 0;
  Region memory{};
  CUevent earlierEvent = nullptr;
  bool streamKnown = true;
};

// From the name without its per-thread suffix, and CUPTI's parameters. What the call itself hands out
// is read only if it `succeeded`. None for a call that does not matter to a trace.
std::optional<Arguments> argumentsOf(std::string_view name, const void* parameters, bool succeeded);

}  // namespace packscope::recorder
