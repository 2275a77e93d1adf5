#pragma once

#include "core/measuring/engine.h"
#include "core/wire/frames.h"
#include "core/wire/prediction.h"

namespace packscope::wire {

struct ClientSettings {
  Address to{};
  Hello hello{};  // For its token, threads, schedule and pace.
  uint64_t chunkBytes = 0;
  Seconds patience{30};
  EngineSettings engine{.refineBudget = Seconds(6)};  // Its budget is for each codec's rounds.
};

struct Trial {
  std::string spec;
  Link link;
  std::optional<Row> row{};  // None for raw.
  double predictedSeconds = 0;
  double measuredSeconds = 0;
  uint64_t wireBytes = 0;
  bool isDisturbed = false;

  double errorPercent() const { return (predictedSeconds / measuredSeconds - 1) * 100; }
};

// Sends a dataset to a server, and holds the transfer model against it. Failures are Errors.
class Client {
 public:
  // Measures the link.
  Client(ClientSettings settings, DatasetPtr dataset, std::stop_token stop);

  const MeasuredLink& link() const { return link_; }
  const Script& script() const { return script_; }

  // Times the codec here, predicts, and then transfers, in several rounds. No prediction sees a transfer's
  // time. `spec` is null for raw.
  Trial tryOut(const Spec* spec, const std::function<void(double seconds)>& onPrediction = {}) const;

 private:
  Row timeCodec(Trial& trial) const;  // Returns the row with that sample only. It needs a thread of its own.
  void transfer(Trial& trial) const;
  Descriptor greet(Hello hello, Welcome& welcome) const;
  MeasuredLink measureLink() const;  // Needs a thread of its own, whose cores it limits.

  ClientSettings settings_;
  DatasetPtr dataset_;
  std::stop_token stop_;
  Script script_;
  MeasuredLink link_;
};

}  // namespace packscope::wire
