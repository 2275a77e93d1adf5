#pragma once

#include "core/measuring/engine.h"

namespace packscope {

// Another machine's engine, for the datasets whose bytes are there. Each call throws an Error if it cannot be
// reached.
class RowSource {
 public:
  virtual ~RowSource() = default;

  virtual void measureInto(ResultStore& store, const std::vector<RowKey>& keys,
                           const EngineSettings& settings, const EngineListener& listener,
                           const std::stop_token& stop) = 0;

  // What a search needs beside rows, and only the bytes can tell.
  virtual std::vector<Steps> promisingSteps(const DatasetPtr& dataset, uint64_t chunkBytes,
                                            const std::stop_token& stop) = 0;
};

// This machine's engine.
void measureHere(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                 const EngineListener& listener, const std::stop_token& stop);

}  // namespace packscope
