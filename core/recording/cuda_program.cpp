#include "core/recording/cuda_program.h"

#include "core/base/error.h"
#include "core/os/foreground.h"
#include "core/os/shared_library.h"
#include "core/os/system_library.h"

namespace packscope {
namespace {

template <class Function>
Function* driverFunction(const char* name) {
  try {
    return reinterpret_cast<Function*>(loadSystemSymbol("libcuda.so.1", name));
  } catch (const Error& failure) {
    throw Error("recording needs an NVIDIA GPU and its driver, and the driver is missing: {}",
                failure.what());
  }
}

std::string nameOfFirstGpu() {
  int device = 0;
  std::array<char, 256> name{};
  int failure = driverFunction<int(unsigned)>("cuInit")(0);
  if (!failure) failure = driverFunction<int(int*, int)>("cuDeviceGet")(&device, 0);
  if (!failure)
    failure = driverFunction<int(char*, int, int)>("cuDeviceGetName")(name.data(), name.size() - 1, device);
  if (!failure) return name.data();
  const char* reason = nullptr;
  driverFunction<int(int, const char**)>("cuGetErrorString")(failure, &reason);
  throw Error("recording needs an NVIDIA GPU, and the driver offers none: {} (CUDA error {})",
              reason ? reason : "it does not start", failure);
}

std::string formatCudaVersion(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace

CudaRecorder CudaRecorder::find(const std::filesystem::path& libraries) {
  const std::filesystem::path module = libraries / "libpackscope-recorder.so";
  if (!std::filesystem::exists(module)) {
    throw Error(
        "the recorder {} is missing: install the CUDA toolkit 12 or 13 with CUPTI, and build Packscope again",
        module.string());
  }
  CudaRecorder found{module, nameOfFirstGpu()};
  try {
    // The driver would pass over a module that does not load in silence.
    found.toolkitVersion = *static_cast<const int*>(loadSymbol(module, "packscopeToolkitVersion"));
  } catch (const Error& failure) {
    throw Error("the recorder needs the CUPTI library that it was built with: {}", failure.what());
  }
  driverFunction<int(int*)>("cuDriverGetVersion")(&found.driverVersion);
  // Within a major version CUPTI may accept an older driver, so that is left for it to decide.
  if (found.driverVersion / 1000 < found.toolkitVersion / 1000) {
    throw Error(
        "the driver supports CUDA {}, which is too old for a recorder built with CUDA {}: update the driver, "
        "or build Packscope with an older toolkit",
        formatCudaVersion(found.driverVersion), formatCudaVersion(found.toolkitVersion));
  }
  return found;
}

RecordedRun recordProgram(const std::vector<std::string>& command, const CudaRecorder& cuda,
                          const RecordingSettings& settings) {
  const std::string name = std::filesystem::path(command.at(0)).filename();
  Recording recording(settings, name, cuda.gpu);
  const Process::Ending ending = runInForeground(
      command, {{"CUDA_INJECTION64_PATH", cuda.module}, {recorder::ledgerVariable, recording.ledgerPath()}});
  std::string report = reportOf(recording.finish(), settings);
  if (cuda.driverVersion > cuda.toolkitVersion) {
    report +=
        fmt::format("The recorder was built with CUDA {}, and may miss calls that the driver's {} adds.\n",
                    formatCudaVersion(cuda.toolkitVersion), formatCudaVersion(cuda.driverVersion));
  }
  if (ending.signal)
    report += fmt::format("{} was ended by a signal ({}).\n", name, strsignal(ending.signal));
  return {ending.status.value_or(128 + ending.signal), report};  // As a shell gives it.
}

}  // namespace packscope
