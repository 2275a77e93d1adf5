// SPDX-License-Identifier: MIT
#include "recorder/driver_calls.h"

#include <algorithm>

namespace packscope::recorder {
namespace {

// A per-thread variant has the parameters of the plain call, and another meaning for the null stream.
std::string_view plainName(std::string_view name) {
  return name.ends_with("_ptds") || name.ends_with("_ptsz") ? name.substr(0, name.size() - 5) : name;
}

bool isUpload(const Copy& copy) { return copy.from && !copy.to; }
bool isDownload(const Copy& copy) { return copy.to && !copy.from; }

}  // namespace

void DriverCalls::enter(std::string_view name, const void* parameters, CUcontext context) {
  const std::string_view plain = plainName(name);
  const std::optional<Arguments> arguments = argumentsOf(plain, parameters, false);
  if (!arguments) return;
  const std::lock_guard guard(mutex_);
  if (done()) return;
  Call call{*arguments, {context, arguments->stream}};
  if (arguments->kind == Kind::Copy) call.copy = decodeCopyCall(plain, parameters, addresses_);
  if (call.copy) call.stream.handle = call.copy->stream.value_or(nullptr);
  if (!call.stream.handle) call.stream.handle = plain == name ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
  prepare(call);
  running_[{numberOfThisThread(), name}] = std::move(call);
}

void DriverCalls::leave(std::string_view name, const void* parameters, CUresult result) {
  const std::optional<Arguments> arguments = argumentsOf(plainName(name), parameters, result == CUDA_SUCCESS);
  if (!arguments) return;
  const std::lock_guard guard(mutex_);
  const auto entry = running_.extract({numberOfThisThread(), name});
  if (!entry) return;
  Call& call = entry.mapped();
  call.arguments = *arguments;
  if (arguments->kind == Kind::PollStream || arguments->kind == Kind::PollEvent) {
    endPoll(call, result);
  } else if (arguments->kind == Kind::EndCapture) {
    // A capture that went wrong ends too.
    if (result != CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD) order_.endCapture(call.stream);
  } else if (result == CUDA_SUCCESS) {
    succeed(call);
  }
}

void DriverCalls::destroy(CUcontext context) {
  const std::lock_guard guard(mutex_);
  pending_.giveUpAll();  // Its pinned memory goes with it, and any context may be copying there.
  addresses_.removeAllOf(context);
  order_.destroy(context);
}

// Whatever spoils a buffer or frees a handle counts from here: another thread may see its effect
// before the call returns.
void DriverCalls::prepare(Call& call) {
  const Arguments& arguments = call.arguments;
  switch (arguments.kind) {
    case Kind::Copy:
      call.work = order_.aheadIn(call.stream);
      if (!call.copy || order_.capturing(call.stream)) break;
      for (const Copy& copy : call.copy->copies) {
        if (copy.to) pending_.giveUp(*copy.to);
      }
      break;
    case Kind::HostFunction:
      call.work = order_.aheadIn(call.stream);
      // It tells the program that the copies ahead are over, and no callback tells the recorder.
      if (!order_.capturing(call.stream)) pending_.giveUp(call.work);
      break;
    case Kind::Launch:
    case Kind::GraphLaunch:
    case Kind::RecordEvent:
      if (arguments.streamKnown) call.work = order_.aheadIn(call.stream);
      break;
    case Kind::WaitForEvent:
      call.work = order_.both(order_.aheadIn(call.stream), order_.of(arguments.event));
      break;
    case Kind::SynchronizeStream:
    case Kind::PollStream: call.work = order_.of(call.stream); break;
    case Kind::SynchronizeEvent:
    case Kind::PollEvent:
    case Kind::TimeEvents:
      call.work = order_.both(order_.of(arguments.event), order_.of(arguments.earlierEvent));
      break;
    case Kind::SynchronizeContext:
    case Kind::RecordContext:
      call.work = order_.of(arguments.context ? arguments.context : call.stream.context);
      break;
    case Kind::Free: call.work = order_.of(call.stream.context); [[fallthrough]];
    case Kind::Release: pending_.giveUp(addresses_.remove(arguments.memory.start)); break;
    case Kind::DestroyEvent:
      order_.destroy(arguments.event);
      foundBusy_.erase(arguments.event);
      break;
    case Kind::DestroyStream:
      order_.destroy(arguments.stream);
      foundBusy_.erase(arguments.stream);
      break;
    default: break;
  }
}

void DriverCalls::succeed(const Call& call) {
  const Arguments& arguments = call.arguments;
  switch (arguments.kind) {
    case Kind::Copy: return recordCopies(call);
    case Kind::GraphLaunch:
      if (writer_.recording()) writer_.count(Gap::GraphLaunch);
      [[fallthrough]];
    case Kind::Launch: writer_.launch(); return queue(call);
    case Kind::HostFunction:
      if (!order_.capturing(call.stream)) order_.mark(call.stream, true);
      return queue(call);
    case Kind::SynchronizeStream:
    case Kind::SynchronizeEvent:
    case Kind::SynchronizeContext: sync(); [[fallthrough]];
    case Kind::TimeEvents: return finish(call.work);
    case Kind::RecordEvent:
      if (!order_.capturing(call.stream)) {
        order_.record(arguments.event, call.work);
      } else if (arguments.flags & CU_EVENT_RECORD_EXTERNAL) {
        order_.record(arguments.event, {});  // The graph records it when it runs.
      } else {
        order_.capture(arguments.event, call.stream);
      }
      return queue(call);
    case Kind::RecordContext: return order_.record(arguments.event, call.work);
    case Kind::WaitForEvent: order_.join(call.stream, arguments.event); return queue(call);
    case Kind::CreateStream:
      return order_.create({call.stream.context, arguments.stream},
                           !(arguments.flags & CU_STREAM_NON_BLOCKING));
    case Kind::BeginCapture: return order_.beginCapture(call.stream);
    case Kind::Allocate: return sync();
    case Kind::Free: sync(); return pending_.mayBeOver(call.work);
    case Kind::Pin: return addresses_.add(arguments.memory, Memory::Pinned, call.stream.context);
    // These two count during the delay too: what is set up then is used after it.
    case Kind::Map: return writer_.count(Gap::MappedMemory);
    case Kind::AllocateManaged:
      writer_.count(Gap::ManagedMemory);
      return addresses_.add(arguments.memory, Memory::Device, call.stream.context);
    default: return;
  }
}

void DriverCalls::recordCopies(const Call& call) {
  if (!call.copy) {
    if (writer_.recording()) writer_.count(Gap::UnknownCopy);
    return;
  }
  queue(call);
  const bool blocks = !call.copy->stream;
  for (const Copy& copy : call.copy->copies) {
    if (!copy.to && !copy.from) {
      writer_.launch();
    } else if (!isUpload(copy) && !isDownload(copy)) {
      if (!blocks && !order_.capturing(call.stream)) order_.mark(call.stream, true);
    } else if (order_.capturing(call.stream)) {
      writer_.count(Gap::GraphCopy);  // During the delay too: graphs are captured early and launched later.
    } else if (!copy.sizeKnown) {
      if (writer_.recording()) writer_.count(Gap::UnknownCopy);
    } else if (!blocks) {
      recordQueuedCopy(call, copy);
    } else if (isDownload(copy)) {
      writer_.copy(Direction::DeviceToHost, *copy.to);
      if (copy.to->bytes()) finish(call.work);
    } else {
      writer_.copy(Direction::HostToDevice, *copy.from);
      if (copy.from->bytes()) pending_.mayBeOver(call.work);  // A small one may return without waiting.
    }
  }
}

void DriverCalls::recordQueuedCopy(const Call& call, const Copy& copy) {
  const Region& host = isDownload(copy) ? *copy.to : *copy.from;
  // With pageable memory the driver is free to finish before it returns, and programs count on that.
  const bool pageable = addresses_.at(host.start) != Memory::Pinned;
  if (isDownload(copy))
    return pending_.add(Direction::DeviceToHost, host, order_.mark(call.stream, true), pageable);
  const bool sourceMayChange = copy.readsInStreamOrder && order_.mayStillWriteToHost(call.work) &&
                               (!pageable || pending_.mayWriteTo(host));
  if (!sourceMayChange) return writer_.copy(Direction::HostToDevice, host);
  pending_.add(Direction::HostToDevice, host, order_.mark(call.stream, false), pageable);
}

void DriverCalls::queue(const Call& call) {
  queuedSinceSync_ = true;
  if (!order_.capturing(call.stream)) order_.queue(call.stream, call.work);
}

void DriverCalls::sync() {
  queuedSinceSync_ = false;
  writer_.sync();
}

void DriverCalls::finish(const Work& work) {
  pending_.finish(work);
  order_.finish(work);
}

// A loop of polls is one wait, however fast it spins, and asking again about the same work is none.
void DriverCalls::endPoll(const Call& call, CUresult result) {
  const void* polled = call.arguments.event;
  if (!polled) polled = call.stream.handle;
  if (result == CUDA_ERROR_NOT_READY) foundBusy_.insert(polled);
  if (result != CUDA_SUCCESS) return;
  if (foundBusy_.erase(polled) || queuedSinceSync_) sync();
  finish(call.work);
}

}  // namespace packscope::recorder
