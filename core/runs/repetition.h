#pragma once

#include "core/base/options.h"
#include "core/runs/run.h"

// Measuring a saved run again. The run may be someone else's, so what it names is only ever read as data.
namespace packscope {

// The datasets of a run that came from one input, read in one way.
struct RunInput {
  std::string name;
  InputRequest asked;
  std::vector<DatasetPtr> datasets;
};
std::vector<RunInput> inputsOf(const Run& run);

// Where an input of this machine lies now: where it did or, in the current folder, under as much of its path
// as is there. Empty if it is in neither place, or was a pipe or a device.
std::string findAgain(const std::string& path);

// `now` under the name and the title that `saved` has.
DatasetPtr inPlaceOf(const Dataset& saved, Dataset now);

// A saved run's dataset with its bytes and contents, if its input is on this machine and still gives just
// those bytes. Otherwise, and if it has them already, it is returned as it is.
DatasetPtr withBytesAgain(const DatasetPtr& saved, const std::stop_token& stop = {});

// What the caller has to name again for the run's plug-ins, builds and hosts. For a text that others read, no
// folder or host is told.
Words argumentsToNameAgain(Request request, bool isForOthers);

}  // namespace packscope
