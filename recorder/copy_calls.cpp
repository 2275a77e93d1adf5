// SPDX-License-Identifier: MIT
#include "recorder/copy_calls.h"

#include <cupti.h>

namespace packscope::recorder {
namespace {

using End = std::optional<Region>;

struct Triple {
  size_t x, y, z;
};

End shaped(const End& end, const Triple& extent, size_t pitch, size_t height, const Triple& offset = {}) {
  if (!end) return end;
  if (pitch == 0) pitch = extent.x;
  if (height == 0) height = extent.y;
  const uintptr_t start = end->first() + (offset.z * height + offset.y) * pitch + offset.x;
  return Region{reinterpret_cast<const void*>(start), extent.x, extent.y, pitch, extent.z, pitch * height};
}

// It runs before the driver has checked the parameters, so any pointer among them may be null.
struct Decoder {
  const AddressSpace& addresses;

  End locate(CUdeviceptr unified, size_t bytes = 0) const {
    const auto* address = reinterpret_cast<const void*>(unified);
    return addresses.at(address) == Memory::Device ? End{} : Region{address, bytes};
  }

  End locate(CUmemorytype type, const void* host, CUdeviceptr unified) const {
    if (type == CU_MEMORYTYPE_HOST) return Region{host};
    return type == CU_MEMORYTYPE_UNIFIED ? locate(unified) : End{};
  }

  Copy copyOf(const CUDA_MEMCPY2D& copy) const {
    const Triple extent{copy.WidthInBytes, copy.Height, 1};
    return {shaped(locate(copy.dstMemoryType, copy.dstHost, copy.dstDevice), extent, copy.dstPitch, 0,
                   {copy.dstXInBytes, copy.dstY, 0}),
            shaped(locate(copy.srcMemoryType, copy.srcHost, copy.srcDevice), extent, copy.srcPitch, 0,
                   {copy.srcXInBytes, copy.srcY, 0})};
  }

  // CUDA_MEMCPY3D or CUDA_MEMCPY3D_PEER.
  template <class Copy3D>
  Copy copyOf(const Copy3D& copy) const {
    const Triple extent{copy.WidthInBytes, copy.Height, copy.Depth};
    return {shaped(locate(copy.dstMemoryType, copy.dstHost, copy.dstDevice), extent, copy.dstPitch,
                   copy.dstHeight, {copy.dstXInBytes, copy.dstY, copy.dstZ}),
            shaped(locate(copy.srcMemoryType, copy.srcHost, copy.srcDevice), extent, copy.srcPitch,
                   copy.srcHeight, {copy.srcXInBytes, copy.srcY, copy.srcZ})};
  }

#if CUDA_VERSION >= 12080
  Copy copyOf(const CUDA_MEMCPY3D_BATCH_OP& copy) const {
    bool hasArray = false;  // Then the extent counts its elements, and not bytes.
    const auto endOf = [&](const CUmemcpy3DOperand& operand) {
      if (operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY) {
        hasArray = true;
        return End{};
      }
      return shaped(locate(operand.op.ptr.ptr), {copy.extent.width, copy.extent.height, copy.extent.depth},
                    operand.op.ptr.rowLength, operand.op.ptr.layerHeight);
    };
    return {endOf(copy.dst), endOf(copy.src), copy.srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
            !hasArray};
  }

  Copy copyOf(CUdeviceptr to, CUdeviceptr from, size_t bytes, const CUmemcpyAttributes* attributes) const {
    return {locate(to, bytes), locate(from, bytes),
            !attributes || attributes->srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  }
#endif

  template <class Parameters>
  CopyCall decode(const Parameters& call) const {
    CopyCall decoded;
    std::vector<Copy>& copies = decoded.copies;
    if constexpr (requires { call.hStream; }) decoded.stream = call.hStream;
    if constexpr (requires { call.srcHost; }) {
      copies.push_back({.from = Region{call.srcHost, call.ByteCount}});
    } else if constexpr (requires { call.dstHost; }) {
      copies.push_back({.to = Region{call.dstHost, call.ByteCount}});
    } else if constexpr (requires { call.pCopy; }) {
      if (call.pCopy) copies.push_back(copyOf(*call.pCopy));
    } else if constexpr (requires { call.op; }) {
      if (call.op) copies.push_back(copyOf(*call.op));
    } else if constexpr (requires { call.opList; }) {
      for (size_t i = 0; call.opList && i < call.numOps; ++i) copies.push_back(copyOf(call.opList[i]));
    } else if constexpr (requires { call.dsts; }) {
      decltype(call.attrs) attributes = nullptr;  // Each holds from its index up to the next one's.
      for (size_t i = 0, next = 0; call.dsts && call.srcs && call.sizes && i < call.count; ++i) {
        while (call.attrs && call.attrsIdxs && next < call.numAttrs && call.attrsIdxs[next] <= i)
          attributes = &call.attrs[next++];
        copies.push_back(copyOf(call.dsts[i], call.srcs[i], call.sizes[i], attributes));
      }
    } else if constexpr (requires { call.attr; }) {
      copies.push_back(copyOf(call.dst, call.src, call.size, call.attr));
    } else {
      copies.push_back({locate(call.dst, call.ByteCount), locate(call.src, call.ByteCount)});
    }
    return decoded;
  }
};

}  // namespace

std::optional<CopyCall> decodeCopyCall(std::string_view name, const void* parameters,
                                       const AddressSpace& addresses) {
#define DECODE(function) \
  if (name == #function) return Decoder{addresses}.decode(*static_cast<const function##_params*>(parameters))
  DECODE(cuMemcpy);
  DECODE(cuMemcpyAsync);
  DECODE(cuMemcpyHtoD_v2);
  DECODE(cuMemcpyHtoDAsync_v2);
  DECODE(cuMemcpyDtoH_v2);
  DECODE(cuMemcpyDtoHAsync_v2);
  DECODE(cuMemcpyHtoA_v2);
  DECODE(cuMemcpyHtoAAsync_v2);
  DECODE(cuMemcpyAtoH_v2);
  DECODE(cuMemcpyAtoHAsync_v2);
  DECODE(cuMemcpy2D_v2);
  DECODE(cuMemcpy2DAsync_v2);
  DECODE(cuMemcpy3D_v2);
  DECODE(cuMemcpy3DAsync_v2);
  DECODE(cuMemcpy2DUnaligned_v2);
  DECODE(cuMemcpy3DPeer);
  DECODE(cuMemcpy3DPeerAsync);
#if CUDA_VERSION >= 12080
  DECODE(cuMemcpyBatchAsync);
  DECODE(cuMemcpy3DBatchAsync);
#endif
#if CUDA_VERSION >= 13000
  DECODE(cuMemcpyBatchAsync_v2);
  DECODE(cuMemcpy3DBatchAsync_v2);
#endif
#if CUDA_VERSION >= 13020
  DECODE(cuMemcpyWithAttributesAsync);
  DECODE(cuMemcpy3DWithAttributesAsync);
#endif
#undef DECODE
  return {};
}

}  // namespace packscope::recorder
