#pragma once

#include <vector>

#include "core/recording/recording.h"

namespace packscope {

struct CudaRecorder {
  std::filesystem::path module{};
  std::string gpu{};
  // As CUDA counts them: 12080 is 12.8.
  int driverVersion = 0;
  int toolkitVersion = 0;

  // Throws an Error that names what is missing: the module, the driver, a GPU, CUPTI, or a driver
  // that is new enough for it.
  static CudaRecorder find(const std::filesystem::path& libraries);
};

struct RecordedRun {
  int status = 0;  // The program's.
  std::string report{};
};

RecordedRun recordProgram(const std::vector<std::string>& command, const CudaRecorder& cuda,
                          const RecordingSettings& settings);

}  // namespace packscope
