#pragma once

#include <vector>

#include "core/recording/recording.h"

namespace packscope {

struct CudaRecorder {
  std::filesystem::path module{};
  std::string gpu{};

  // Throws an Error that names what is missing: the module, the driver, a GPU or CUPTI.
  static CudaRecorder find(const std::filesystem::path& libraries);
};

struct RecordedRun {
  int status = 0;  // The program's.
  std::string report{};
};

RecordedRun recordProgram(const std::vector<std::string>& command, const CudaRecorder& cuda,
                          const RecordingSettings& settings);

}  // namespace packscope
