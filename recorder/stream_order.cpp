// SPDX-License-Identifier: MIT
#include "recorder/stream_order.h"

#include <algorithm>
#include <atomic>

namespace packscope::recorder {

uint64_t numberOfThisThread() {
  static std::atomic<uint64_t> threads = 0;
  thread_local const uint64_t number = ++threads;
  return number;
}

void StreamOrder::create(StreamName name, bool blocking) {
  streams_[{nullptr, name.handle, 0}] = {++lastNumber_, name.context, blocking};
}

void StreamOrder::destroy(CUcontext context) {
  finish(of(context));
  contexts_.erase(context);
  std::erase_if(streams_, [&](const auto& entry) { return entry.second.context == context; });
}

Work StreamOrder::aheadIn(StreamName name) {
  const Stream& stream = find(name);
  return stream.blocking ? both(of(name), contexts_[stream.context].legacy) : stream.work;
}

Work StreamOrder::of(StreamName name) {
  return name.handle == CU_STREAM_LEGACY ? contexts_[name.context].blocking : find(name).work;
}

Work StreamOrder::of(CUevent event) const {
  const auto found = events_.find(event);
  return found == events_.end() ? Work{} : found->second.work;
}

Work StreamOrder::of(CUcontext context) const {
  const auto found = contexts_.find(context);
  return found == contexts_.end() ? Work{} : found->second.all;
}

Work StreamOrder::both(Work work, const Work& other) const {
  merge(work, other);
  return work;
}

void StreamOrder::queue(StreamName name, const Work& ahead) {
  Stream& stream = find(name);
  Context& context = contexts_[stream.context];
  merge(stream.work, ahead);
  merge(context.all, ahead);
  if (stream.blocking) merge(context.blocking, ahead);
  if (name.handle == CU_STREAM_LEGACY) merge(context.legacy, ahead);
}

Mark StreamOrder::mark(StreamName name, bool writesToHost) {
  const Mark mark{find(name).id, ++lastNumber_};
  unfinished_.upTo[mark.stream] = mark.number;
  if (writesToHost) unfinishedHostWrites_.upTo[mark.stream] = mark.number;
  queue(name, {{{mark.stream, mark.number}}});
  return mark;
}

void StreamOrder::finish(const Work& work) {
  for (Work* open : {&unfinished_, &unfinishedHostWrites_})
    std::erase_if(open->upTo, [&](const auto& last) { return work.includes({last.first, last.second}); });
}

bool StreamOrder::mayStillWriteToHost(const Work& work) const {
  return std::ranges::any_of(
      work.upTo, [&](const auto& last) { return unfinishedHostWrites_.upTo.contains(last.first); });
}

void StreamOrder::beginCapture(StreamName name) {
  Stream& stream = find(name);
  stream.capture = ++lastNumber_;
  captureOrigins_[stream.capture] = stream.id;
}

void StreamOrder::endCapture(StreamName name) {
  const Stream& origin = find(name);
  const auto capture = captureOrigins_.find(origin.capture);
  if (capture == captureOrigins_.end() || capture->second != origin.id) return;
  for (auto& [key, stream] : streams_) {
    if (stream.capture == capture->first) stream.capture = 0;
  }
  captureOrigins_.erase(capture);
}

void StreamOrder::join(StreamName name, CUevent event) {
  const auto found = events_.find(event);
  if (found != events_.end() && captureOrigins_.contains(found->second.capture))
    find(name).capture = found->second.capture;
}

StreamOrder::Stream& StreamOrder::find(StreamName name) {
  const bool perThread = name.handle == CU_STREAM_PER_THREAD;
  const bool isDefault = perThread || name.handle == CU_STREAM_LEGACY;
  Stream& stream =
      streams_[{isDefault ? name.context : nullptr, name.handle, perThread ? numberOfThisThread() : 0}];
  if (!stream.id) stream = {++lastNumber_, name.context, isDefault};
  return stream;
}

// Streams with nothing unfinished drop out, so the clocks of a long run stay short.
void StreamOrder::merge(Work& into, const Work& other) const {
  for (const auto& [stream, number] : other.upTo) into.upTo[stream] = std::max(into.upTo[stream], number);
  std::erase_if(into.upTo, [&](const auto& last) { return !unfinished_.upTo.contains(last.first); });
}

}  // namespace packscope::recorder
