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

}  // namespace

CudaRecorder CudaRecorder::find(const std::filesystem::path& libraries) {
  const std::filesystem::path module = libraries / "libpackscope-recorder.so";
  if (!std::filesystem::exists(module)) {
    throw Error(
        "the recorder {} is missing: install the CUDA toolkit 13 with CUPTI, and build Packscope again",
        module.string());
  }
  const std::string gpu = nameOfFirstGpu();
  try {
    loadSymbol(module, "InitializeInjection");  // The driver would pass over such a failure in silence.
  } catch (const Error& failure) {
    throw Error("the recorder needs the CUPTI library that it was built with: {}", failure.what());
  }
  return {module, gpu};
}

RecordedRun recordProgram(const std::vector<std::string>& command, const CudaRecorder& cuda,
                          const RecordingSettings& settings) {
  const std::string name = std::filesystem::path(command.at(0)).filename();
  Recording recording(settings, name, cuda.gpu);
  const Ending ending = runInForeground(
      command, {{"CUDA_INJECTION64_PATH", cuda.module}, {recorder::ledgerVariable, recording.ledgerPath()}});
  std::string report = reportOf(recording.finish(), settings);
  if (!ending.signal.empty()) report += fmt::format("{} was ended by a signal ({}).\n", name, ending.signal);
  return {ending.status, report};
}

}  // namespace packscope
