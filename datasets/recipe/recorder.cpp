// Records a CUDA program's driver calls and the bytes of its host<->device copies, through CUPTI.
//
//   g++ -O2 -shared -fPIC -I$CUDA/include recorder.cpp -L$CUDA/lib64 -lcupti -lcuda -o librecorder.so
//
// Whole program:  TRACE_DIR=out CUDA_INJECTION64_PATH=$PWD/librecorder.so ./program
// One stretch:    load the library and call trace_begin("out"), then trace_end().
#include <cupti.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string_view>

namespace {

using Clock = std::chrono::steady_clock;

std::mutex lock;
std::FILE* calls = nullptr;
std::FILE* payload = nullptr;
CUpti_SubscriberHandle subscriber;
Clock::time_point origin;  // Moves forward by the time spent writing, which is not the program's.
thread_local bool inside = false;

void record(const char* call, const void* data = nullptr, size_t bytes = 0) {
  const auto now = Clock::now();
  std::lock_guard guard(lock);
  if (!calls) return;
  static double last = 0;
  if (std::ftell(calls) < 20) last = 0;
  last = std::max(last, std::chrono::duration<double, std::micro>(now - origin).count());
  std::fprintf(calls, "%.1f,%s,%zu\n", last, call, bytes);
  if (bytes) std::fwrite(data, 1, bytes, payload);
  origin += Clock::now() - now;
}

// The host buffer of an asynchronous copy is only certain to be filled once its stream has drained.
void recordCopy(const char* call, const void* host, size_t bytes, CUstream stream = nullptr) {
  cuStreamSynchronize(stream);
  record(call, host, bytes);
}

bool onDevice(CUdeviceptr pointer) {
  unsigned type = 0;
  return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer) == CUDA_SUCCESS &&
         type == CU_MEMORYTYPE_DEVICE;
}

void recordUnified(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  const bool toDevice = onDevice(to), fromDevice = onDevice(from);
  if (toDevice && fromDevice)
    record("launch");
  else if (toDevice)
    recordCopy("h2d", reinterpret_cast<void*>(from), bytes, stream);
  else if (fromDevice)
    recordCopy("d2h", reinterpret_cast<void*>(to), bytes, stream);
}

void dispatch(std::string_view name, const void* params) {
  const auto is = [&](std::string_view prefix) { return name.substr(0, prefix.size()) == prefix; };
  if (is("cuMemcpyHtoDAsync")) {
    auto* p = static_cast<const cuMemcpyHtoDAsync_v2_params*>(params);
    recordCopy("h2d", p->srcHost, p->ByteCount, p->hStream);
  } else if (is("cuMemcpyHtoD")) {
    auto* p = static_cast<const cuMemcpyHtoD_v2_params*>(params);
    record("h2d", p->srcHost, p->ByteCount);
  } else if (is("cuMemcpyDtoHAsync")) {
    auto* p = static_cast<const cuMemcpyDtoHAsync_v2_params*>(params);
    recordCopy("d2h", p->dstHost, p->ByteCount, p->hStream);
  } else if (is("cuMemcpyDtoH")) {
    auto* p = static_cast<const cuMemcpyDtoH_v2_params*>(params);
    record("d2h", p->dstHost, p->ByteCount);
  } else if (is("cuMemcpyAsync")) {
    auto* p = static_cast<const cuMemcpyAsync_params*>(params);
    recordUnified(p->dst, p->src, p->ByteCount, p->hStream);
  } else if (name == "cuMemcpy" || name == "cuMemcpy_ptds") {
    auto* p = static_cast<const cuMemcpy_params*>(params);
    recordUnified(p->dst, p->src, p->ByteCount, nullptr);
  } else if (is("cuLaunchKernel") || is("cuLaunchCooperative") || is("cuGraphLaunch") || is("cuMemset") ||
             is("cuMemcpyDtoD")) {
    record("launch");
  } else if (is("cuStreamSynchronize") || is("cuCtxSynchronize") || is("cuEventSynchronize") ||
             is("cuMemAlloc_v2") || is("cuMemFree_v2")) {
    record("sync");
  } else if (is("cuMemcpy")) {
    std::fprintf(stderr, "recorder: %.*s is not recorded\n", int(name.size()), name.data());
  }
}

void CUPTIAPI onCall(void*, CUpti_CallbackDomain, CUpti_CallbackId, const void* data) {
  auto* call = static_cast<const CUpti_CallbackData*>(data);
  if (inside || call->callbackSite != CUPTI_API_EXIT) return;
  inside = true;
  dispatch(call->functionName, call->functionParams);
  inside = false;
}

}  // namespace

extern "C" int trace_begin(const char* folder) {
  const std::filesystem::path root(folder);
  std::filesystem::create_directories(root);
  calls = std::fopen((root / "calls.csv").c_str(), "w");
  payload = std::fopen((root / "payload.bin").c_str(), "wb");
  if (!calls || !payload) return -1;
  std::fputs("end_us,call,bytes\n", calls);
  if (const auto status = cuptiSubscribe(&subscriber, onCall, nullptr)) return status;
  const auto status = cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  origin = Clock::now();
  return status;
}

extern "C" void trace_end() {
  cuptiUnsubscribe(subscriber);
  std::lock_guard guard(lock);
  std::fclose(calls);
  std::fclose(payload);
  calls = payload = nullptr;
}

extern "C" int InitializeInjection() {
  const char* folder = std::getenv("TRACE_DIR");
  return folder && trace_begin(folder) == 0;
}
