#pragma once

#include "app/cli/output.h"
#include "core/request/request.h"
#include "core/rewriting/file_plan.h"

namespace packscope {

// How recommend answers for a whole NetCDF, HDF5 or Zarr file, or a folder of them: with a plan for `apply`.
class PlanAdvice {
 public:
  std::vector<Option> options();
  bool isAskedFor() const { return !given_.empty() || !path_.empty(); }

  // Whether a plan answers that request. If it was asked for and does not, this throws a UsageError with the
  // cause.
  bool takes(const Request& request, const GivenFlags& given, bool wantsRows, const std::stop_token& stop);
  int run(const Request& request, const Output& output, const std::stop_token& stop) const;

 private:
  std::string obstacleIn(const Request& request, const GivenFlags& given, const std::stop_token& stop);

  FilePlan asked_;
  GivenFlags given_;
  std::string path_;
};

// After advice on any codec, whose result is no longer such a file. Empty for other inputs.
std::string hintOnApply(const Request& request, const std::stop_token& stop);

}  // namespace packscope
