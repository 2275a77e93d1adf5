// SPDX-License-Identifier: MIT
#include "recorder/driver_calls.h"

#include <cupti.h>

#include <algorithm>
#include <initializer_list>

namespace packscope::recorder {
namespace {

// One end of a copy. `host` counts only if it is not on the device.
struct End {
  bool onDevice = true;
  Region host{};
};

End onHost(const void* address, size_t bytes) { return {false, {address, bytes}}; }

// The driver does not know ordinary host memory, and fails the query.
End locate(CUdeviceptr address, size_t bytes = 0) {
  unsigned type = 0;
  const bool known = cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS;
  return known && type != CU_MEMORYTYPE_HOST ? End{} : onHost(reinterpret_cast<const void*>(address), bytes);
}

End locate(CUmemorytype type, const void* host, CUdeviceptr unified) {
  if (type == CU_MEMORYTYPE_HOST) return onHost(host, 0);
  return type == CU_MEMORYTYPE_UNIFIED ? locate(unified) : End{};
}

End shaped(End end, const CUextent3D& extent, size_t pitch, size_t height, const CUoffset3D& offset = {}) {
  if (end.onDevice) return end;
  if (pitch == 0) pitch = extent.width;
  if (height == 0) height = extent.height;
  const char* start =
      static_cast<const char*>(end.host.start) + (offset.z * height + offset.y) * pitch + offset.x;
  return {false, {start, extent.width, extent.height, pitch, extent.depth, pitch * height}};
}

// The copies of one call.
class Copies {
 public:
  explicit Copies(TraceWriter& writer) : writer_(writer) {}

  void queuedOn(CUstream stream) {
    stream_ = stream;
    pending_ = true;
  }

  void add(const End& to, const End& from) {
    if (to.onDevice && from.onDevice) return writer_.launch();
    if (!to.onDevice && !from.onDevice) return;
    if (pending_) pending_ = !drain();
    if (pending_) return;
    writer_.copy(to.onDevice ? Direction::HostToDevice : Direction::DeviceToHost,
                 (to.onDevice ? from : to).host);
  }

  void add(const CUDA_MEMCPY2D& copy) {
    const CUextent3D extent{copy.WidthInBytes, copy.Height, 1};
    add(shaped(locate(copy.dstMemoryType, copy.dstHost, copy.dstDevice), extent, copy.dstPitch, 0,
               {copy.dstXInBytes, copy.dstY, 0}),
        shaped(locate(copy.srcMemoryType, copy.srcHost, copy.srcDevice), extent, copy.srcPitch, 0,
               {copy.srcXInBytes, copy.srcY, 0}));
  }

  // CUDA_MEMCPY3D or CUDA_MEMCPY3D_PEER.
  template <class Copy3D>
  void add(const Copy3D& copy) {
    const CUextent3D extent{copy.WidthInBytes, copy.Height, copy.Depth};
    add(shaped(locate(copy.dstMemoryType, copy.dstHost, copy.dstDevice), extent, copy.dstPitch,
               copy.dstHeight, {copy.dstXInBytes, copy.dstY, copy.dstZ}),
        shaped(locate(copy.srcMemoryType, copy.srcHost, copy.srcDevice), extent, copy.srcPitch,
               copy.srcHeight, {copy.srcXInBytes, copy.srcY, copy.srcZ}));
  }

  void add(const CUDA_MEMCPY3D_BATCH_OP& copy) {
    const auto isArray = [](const CUmemcpy3DOperand& operand) {
      return operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY;
    };
    const auto endOf = [&](const CUmemcpy3DOperand& operand) {
      if (isArray(operand)) return End{};
      return shaped(locate(operand.op.ptr.ptr), copy.extent, operand.op.ptr.rowLength,
                    operand.op.ptr.layerHeight);
    };
    const End to = endOf(copy.dst), from = endOf(copy.src);
    // With an array the extent counts its elements, and not bytes.
    if ((isArray(copy.dst) || isArray(copy.src)) && to.onDevice != from.onDevice)
      return writer_.count(Gap::UnknownCopy);
    add(to, from);
  }

 private:
  // The host buffer of an asynchronous copy is only certain to be filled once its stream has drained.
  bool drain() {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (cuStreamIsCapturing(stream_, &capture) != CUDA_SUCCESS) return miss(Gap::UnreadableCopy);
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE) return miss(Gap::GraphCopy);
    // In the stricter modes, waiting could invalidate the capture of another stream.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cuThreadExchangeStreamCaptureMode(&mode);
    const CUresult result = cuStreamSynchronize(stream_);
    cuThreadExchangeStreamCaptureMode(&mode);
    return result == CUDA_SUCCESS || miss(Gap::UnreadableCopy);
  }

  bool miss(Gap gap) {
    writer_.count(gap);
    return false;
  }

  TraceWriter& writer_;
  CUstream stream_ = nullptr;
  bool pending_ = false;
};

// A per-thread variant has the parameters of the plain call, and another meaning for the null stream.
struct DriverCall {
  TraceWriter& writer;
  std::string_view name;
  const void* parameters;
  bool perThread;

  template <class Parameters>
  bool decode(std::string_view wanted) const {
    if (name != wanted) return false;
    const auto& call = *static_cast<const Parameters*>(parameters);
    Copies copies(writer);
    if constexpr (requires { call.hStream; })
      copies.queuedOn(!call.hStream && perThread ? CU_STREAM_PER_THREAD : call.hStream);
    if constexpr (requires { call.srcHost; }) {
      copies.add({}, onHost(call.srcHost, call.ByteCount));
    } else if constexpr (requires { call.dstHost; }) {
      copies.add(onHost(call.dstHost, call.ByteCount), {});
    } else if constexpr (requires { call.pCopy; }) {
      copies.add(*call.pCopy);
    } else if constexpr (requires { call.opList; }) {
      for (size_t i = 0; i < call.numOps; ++i) copies.add(call.opList[i]);
    } else if constexpr (requires { call.dsts; }) {
      for (size_t i = 0; i < call.count; ++i)
        copies.add(locate(call.dsts[i], call.sizes[i]), locate(call.srcs[i], call.sizes[i]));
    } else {
      copies.add(locate(call.dst, call.ByteCount), locate(call.src, call.ByteCount));
    }
    return true;
  }

  bool decodeCopy() const {
#define DECODE(function) decode<function##_params>(#function)
    return DECODE(cuMemcpy) || DECODE(cuMemcpyAsync) || DECODE(cuMemcpyHtoD_v2) ||
           DECODE(cuMemcpyHtoDAsync_v2) || DECODE(cuMemcpyDtoH_v2) || DECODE(cuMemcpyDtoHAsync_v2) ||
           DECODE(cuMemcpyHtoA_v2) || DECODE(cuMemcpyHtoAAsync_v2) || DECODE(cuMemcpyAtoH_v2) ||
           DECODE(cuMemcpyAtoHAsync_v2) || DECODE(cuMemcpy2D_v2) || DECODE(cuMemcpy2DUnaligned_v2) ||
           DECODE(cuMemcpy2DAsync_v2) || DECODE(cuMemcpy3D_v2) || DECODE(cuMemcpy3DAsync_v2) ||
           DECODE(cuMemcpy3DPeer) || DECODE(cuMemcpy3DPeerAsync) || DECODE(cuMemcpyBatchAsync) ||
           DECODE(cuMemcpyBatchAsync_v2) || DECODE(cuMemcpy3DBatchAsync) || DECODE(cuMemcpy3DBatchAsync_v2);
#undef DECODE
  }

  bool startsWithAny(std::initializer_list<std::string_view> prefixes) const {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  }
};

}  // namespace

void recordDriverCall(TraceWriter& writer, std::string_view name, const void* parameters) {
  const bool perThread = name.ends_with("_ptds") || name.ends_with("_ptsz");
  if (perThread) name.remove_suffix(5);
  // What is set up during the delay is used after it.
  if (name == "cuMemAllocManaged") return writer.count(Gap::ManagedMemory);
  if (name.starts_with("cuMemHostGetDevicePointer")) return writer.count(Gap::MappedMemory);
  if (!writer.recording()) return;

  const DriverCall call{writer, name, parameters, perThread};
  if (call.startsWithAny({"cuLaunchKernel", "cuLaunchCooperative", "cuGraphLaunch", "cuMemset",
                          "cuMemcpyDtoD", "cuMemcpyDtoA", "cuMemcpyAtoD", "cuMemcpyAtoA", "cuMemcpyPeer"})) {
    writer.launch();
  } else if (call.startsWithAny({"cuStreamSynchronize", "cuCtxSynchronize", "cuEventSynchronize",
                                 "cuMemAlloc_v2", "cuMemAllocPitch_v2", "cuMemFree_v2"})) {
    writer.sync();
  } else if (name.starts_with("cuMemcpy") && !call.decodeCopy()) {
    writer.count(Gap::UnknownCopy);
  }
}

}  // namespace packscope::recorder
