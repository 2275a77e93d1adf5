#include "core/worker/job.h"

namespace packscope {

uint64_t Dictionaries::lotOf(uint64_t chunk) {
  uint64_t mixed = (chunk + 1) * 0x9E3779B97F4A7C15;
  for (int round = 0; round < 2; ++round) mixed = (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93;
  return mixed;
}

uint64_t Job::dataBytes() const {
  uint64_t bytes = 0;
  for (const Message& message : *messages) bytes += message.bytes;
  return bytes;
}

CoderSetup coderFor(const Spec& spec) {
  return {spec.codec->module, spec.level, spec.values, spec.steps, spec.codec->libraries};
}

Job nextJobOf(const Row& row, bool alone) {
  Job job{.coder = coderFor(row.spec),
          .messages = {row.dataset, &row.dataset->messages},
          .chunkBytes = row.chunkBytes,
          .isSurvey = !hasExactSize(row.status),
          .isAlone = alone,
          .heapBytes = row.peakMemoryBytes,
          .contexts = row.contextCount(),
          .hasBase = row.usesBase(),
          .bound = row.bound};
  if (row.bound) {
    for (const DatasetItem& item : row.dataset->items)
      job.itemBounds.push_back({item.messages, row.bound.forItem(item), item.spread});
  }
  if (!row.isSequential()) return job;
  for (const Call& call : row.dataset->calls) {
    if (call.bytes) job.comesBack.push_back(call.kind == CallKind::DeviceToHost);
  }
  return job;
}

}  // namespace packscope
