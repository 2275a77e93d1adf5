#pragma once

#include "core/runs/run.h"

namespace packscope {

// The host of --on, or empty: a site that a merge has named after its CPU may have none.
std::string hostOf(const Dataset& dataset);

// The datasets of a merged run: each once for each host and kind of CPU. Shards count as one host's.
class MergedDatasets {
 public:
  // Throws an Error if one name stands for different bytes.
  MergedDatasets(const std::vector<Run>& runs, const std::vector<std::string>& names);

  struct Joined {
    DatasetPtr dataset;
    DatasetPtr onAnyCpu;  // The same for all CPUs of one host.
  };
  const Joined& of(size_t run, const Row& row) const { return joined_.at({run, row.dataset, row.place > 0}); }

  const Machine& machine() const { return machine_; }
  // The name of each kind.
  const std::vector<std::string>& cpus() const { return cpus_; }

 private:
  std::map<std::tuple<size_t, DatasetPtr, bool>, Joined> joined_;
  Machine machine_;
  std::vector<std::string> cpus_;
};

}  // namespace packscope
