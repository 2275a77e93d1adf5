#include "readers/unpackers/chunk_decoder.h"

#include <lz4.h>
#include <packscope/tensor.h>
#ifdef HAS_blosc
#include <blosc.h>
#endif
#ifdef HAS_deflate
#include <libdeflate.h>
#endif
#ifdef HAS_lzf
#include <lzf.h>
#endif
#ifdef HAS_zfp
#include <zfp.h>
#endif

#include <map>
#include <vector>

#include "core/base/error.h"
#include "readers/unpackers/stream_decoder.h"

namespace packscope {
namespace {

// Each returns the bytes that it wrote, or a negative number.
using Decode = int64_t (*)(const std::string& method, PackedChunk packed, std::span<uint8_t> room);

// Several streams may follow each other, and some writers pad the last with zeros.
int64_t decodeStreams(const std::string& method, PackedChunk packed, std::span<uint8_t> room) {
  std::span<uint8_t> left = room;
  do {
    if (!makeStreamDecoder(method)->step(packed.bytes, left)) return -1;
  } while (!packed.bytes.empty() && packed.bytes[0] != 0);
  return std::ssize(room) - std::ssize(left);
}

// libdeflate is thrice as fast as zlib, which is left with several streams and with saying what is wrong.
int64_t decodeDeflate(const std::string& method, PackedChunk packed, std::span<uint8_t> room) {
#ifdef HAS_deflate
  static libdeflate_decompressor* const context = libdeflate_alloc_decompressor();
  const bool isGzip = !packed.bytes.empty() && packed.bytes[0] == 0x1F;
  const auto decode = isGzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
  size_t used = 0;
  size_t written = 0;
  if (context &&
      decode(context, packed.bytes.data(), packed.bytes.size(), room.data(), room.size(), &used, &written) ==
          LIBDEFLATE_SUCCESS &&
      used == packed.bytes.size())
    return static_cast<int64_t>(written);
#endif
  return decodeStreams(method, packed, room);
}

int64_t decodeLz4(const std::string& /*method*/, PackedChunk packed, std::span<uint8_t> room) {
  return LZ4_decompress_safe(reinterpret_cast<const char*>(packed.bytes.data()),
                             reinterpret_cast<char*>(room.data()), static_cast<int>(packed.bytes.size()),
                             static_cast<int>(room.size()));
}

int64_t decodeTensor(const std::string& /*method*/, PackedChunk packed, std::span<uint8_t> room) {
  static packscope_tensor_context* const context = packscope_tensor_create();
  size_t written = 0;
  const auto status = !context
                          ? PACKSCOPE_TENSOR_OUT_OF_MEMORY
                          : packscope_tensor_decompress(context, packed.bytes.data(), packed.bytes.size(),
                                                        room.data(), room.size(), &written);
  if (status == PACKSCOPE_TENSOR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == PACKSCOPE_TENSOR_UNKNOWN_FORMAT) throw Error("it is damaged, or needs a newer Packscope");
  return status == PACKSCOPE_TENSOR_OK ? static_cast<int64_t>(written) : -1;
}

#ifdef HAS_blosc
int64_t decodeBlosc(const std::string& /*method*/, PackedChunk packed, std::span<uint8_t> room) {
  size_t bytes = 0;
  if (blosc_cbuffer_validate(packed.bytes.data(), packed.bytes.size(), &bytes) != 0) return -1;
  const int written = blosc_decompress_ctx(packed.bytes.data(), room.data(), room.size(), 1);
  if (constexpr int lacksCodec = -5; written == lacksCodec)
    throw Error("it needs a codec that this build of Blosc lacks");
  return written;
}
#endif

#ifdef HAS_lzf
int64_t decodeLzf(const std::string& /*method*/, PackedChunk packed, std::span<uint8_t> room) {
  const int64_t written = lzf_decompress(packed.bytes.data(), packed.bytes.size(), room.data(), room.size());
  return written > 0 ? written : -1;
}
#endif

#ifdef HAS_zfp
// zfp reads whole words, and never looks where its input ends.
class ZfpBits {
 public:
  ZfpBits(zfp_stream* zfp, std::span<const uint8_t> packed, size_t mostReadBytes)
      : bytes_(packed.begin(), packed.end()) {
    bytes_.resize(packed.size() + mostReadBytes + sizeof(uint64_t));
    bits_.reset(stream_open(bytes_.data(), bytes_.size()));
    zfp_stream_set_bit_stream(zfp, bits_.get());
  }
  operator bitstream*() const { return bits_.get(); }

 private:
  std::vector<uint8_t> bytes_;
  std::unique_ptr<bitstream, void (*)(bitstream*)> bits_{nullptr, stream_close};
};

int64_t decodeZfp(const std::string& /*method*/, PackedChunk packed, std::span<uint8_t> room) {
  const std::unique_ptr<zfp_stream, void (*)(zfp_stream*)> zfp(zfp_stream_open(nullptr), zfp_stream_close);
  const std::unique_ptr<zfp_field, void (*)(zfp_field*)> field(zfp_field_alloc(), zfp_field_free);
  const bool hasHeader = packed.zfpHeader.empty();
  const ZfpBits header(zfp.get(), hasHeader ? packed.bytes : packed.zfpHeader, ZFP_HEADER_MAX_BITS / 8);
  const size_t headerBits = zfp_read_header(zfp.get(), field.get(), ZFP_HEADER_FULL);
  const size_t bytes = zfp_field_size(field.get(), nullptr) * zfp_type_size(zfp_field_type(field.get()));
  if (headerBits == 0 || bytes > room.size()) return -1;
  const ZfpBits body(zfp.get(), packed.bytes, zfp_stream_maximum_size(zfp.get(), field.get()));
  stream_rseek(body, hasHeader ? headerBits : 0);
  zfp_field_set_pointer(field.get(), room.data());
  const size_t used = zfp_decompress(zfp.get(), field.get());
  return used > 0 && used < packed.bytes.size() + sizeof(uint64_t) ? static_cast<int64_t>(bytes) : -1;
}
#endif

const std::map<std::string, Decode> decoders{
    {"gzip", decodeDeflate},  {"zstd", decodeStreams},  {"xz", decodeStreams},
    {"lz4", decodeLz4},       {"tensor", decodeTensor},
#ifdef HAS_bz2
    {"bzip2", decodeStreams},
#endif
#ifdef HAS_blosc
    {"blosc", decodeBlosc},
#endif
#ifdef HAS_lzf
    {"lzf", decodeLzf},
#endif
#ifdef HAS_zfp
    {"zfp", decodeZfp},
#endif
};

}  // namespace

bool canDecodeChunks(const std::string& method) { return decoders.contains(method); }

size_t decodeChunk(const std::string& method, PackedChunk packed, std::span<uint8_t> room) {
  const int64_t written = decoders.at(method)(method, packed, room);
  if (written < 0) throw Error("{} finds it cut short, damaged or too long", method);
  return written;
}

}  // namespace packscope
