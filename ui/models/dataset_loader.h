#pragma once

#include "core/datasets/loader.h"
#include "core/remote/remote_machine.h"
#include "ui/models/input.h"
#include "ui/support/throttle.h"

namespace packscope {

// Reads inputs and their items beside the GUI thread. Of each, only the latest request counts.
class DatasetLoader : public QObject {
  Q_OBJECT

 public:
  struct Part {
    Input source;
    std::optional<std::string> item{};  // Without one, the whole input.

    auto operator<=>(const Part&) const = default;
  };
  struct Arrival : Part {
    Loaded loaded{};
    std::string failure{};
    bool hasBytes = false;  // In spite of the failure.
    bool isUnreachable = false;

    bool isPreview() const { return !loaded.datasets.empty() && loaded.datasets[0].isPreview(); }
  };

  // What an input may take before a preview of it is shown.
  Seconds patience{0.35};

  // `machine` is null for this one. Where that takes long and `mayPreview`, a preview arrives first, and the
  // part goes on loading.
  void load(const Part& part, const std::string& name, const Reading& reading, const ContentsPtr& earlier,
            std::shared_ptr<RemoteMachine> machine, bool mayPreview);
  void cancel(const Part& part) { pending_.erase(part); }
  bool isLoading(const Part& part) const { return pending_.contains(part); }
  bool hasArrivals() const { return !arrived_.empty(); }

 signals:
  // Each change has every view plan again, so what is read close together arrives in one batch.
  void arrived(packscope::DatasetLoader::Arrival& arrival);
  void batchEnded();

 private:
  struct Pending {
    LatestJob job;
    std::optional<Arrival> arrival;
    std::function<void(const Arrival& preview)> goOn;
  };

  void start(const Part& part, std::function<Arrival(const std::stop_token&)> read);

  void handOver();

  std::map<Part, Pending> pending_;
  std::vector<Part> arrived_;
  Throttle batcher_{this, [this] { handOver(); }};
};

}  // namespace packscope
