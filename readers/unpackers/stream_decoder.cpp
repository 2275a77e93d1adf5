#include "readers/unpackers/stream_decoder.h"

#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>
#ifdef HAS_bz2
#include <bzlib.h>
#endif

#include "core/base/error.h"

namespace packscope {
namespace {

using Packed = std::span<const uint8_t>;
using Room = std::span<uint8_t>;

// zlib, liblzma and libbz2 name their fields alike.
template <class Stream>
auto runOn(Stream& stream, Packed& packed, Room& room, auto decode) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<uint8_t*>(packed.data()));
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(room.data());
  stream.avail_out = room.size();
  const auto status = decode();
  packed = packed.last(stream.avail_in);
  room = room.last(stream.avail_out);
  return status;
}

class GzipDecoder : public StreamDecoder {
 public:
  GzipDecoder() {
    constexpr int zlibOrGzip = 32;
    if (inflateInit2(&stream_, MAX_WBITS + zlibOrGzip) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

  bool step(Packed& packed, Room& room) override {
    const int status = runOn(stream_, packed, room, [this] { return inflate(&stream_, Z_NO_FLUSH); });
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_NEED_DICT) throw Error("it needs the dictionary that it was compressed with");
    if (status != Z_DATA_ERROR) return status == Z_STREAM_END;
    const std::string_view cause = stream_.msg ? stream_.msg : "zlib cannot decode it";
    throw Error("it is damaged: {}", cause == "incorrect data check" ? "its checksum is wrong" : cause);
  }

 private:
  z_stream stream_{};
};

class ZstdDecoder : public StreamDecoder {
 public:
  ZstdDecoder() {
    if (!context_) throw std::bad_alloc();
    // By default the library refuses the windows of zstd --long.
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  bool step(Packed& packed, Room& room) override {
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{room.data(), room.size(), 0};
    const size_t status = ZSTD_decompressStream(context_, &output, &input);
    packed = packed.subspan(input.pos);
    room = room.subspan(output.pos);
    switch (ZSTD_getErrorCode(status)) {
      case ZSTD_error_no_error: return status == 0;
      case ZSTD_error_memory_allocation: throw std::bad_alloc();
      case ZSTD_error_dictionary_wrong: throw Error("it needs the dictionary that it was compressed with");
      case ZSTD_error_frameParameter_windowTooLarge: throw Error("its window is past zstd's limit of 2 GiB");
      case ZSTD_error_checksum_wrong: throw Error("it is damaged: its checksum is wrong");
      default: throw Error("it is damaged: {}", ZSTD_getErrorName(status));
    }
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class XzDecoder : public StreamDecoder {
 public:
  XzDecoder() {
    if (lzma_auto_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~XzDecoder() override { lzma_end(&stream_); }

  bool step(Packed& packed, Room& room) override {
    switch (runOn(stream_, packed, room, [this] { return lzma_code(&stream_, LZMA_RUN); })) {
      case LZMA_STREAM_END: return true;
      case LZMA_OK:
      case LZMA_BUF_ERROR: return false;
      case LZMA_MEM_ERROR: throw std::bad_alloc();
      case LZMA_OPTIONS_ERROR: throw Error("it needs a filter that liblzma {} lacks", lzma_version_string());
      default: throw Error("it is damaged: xz cannot decode it, or its checksum is wrong");
    }
  }

 private:
  lzma_stream stream_{};
};

#ifdef HAS_bz2
class Bzip2Decoder : public StreamDecoder {
 public:
  Bzip2Decoder() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  bool step(Packed& packed, Room& room) override {
    const int status = runOn(stream_, packed, room, [this] { return BZ2_bzDecompress(&stream_); });
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status < 0) throw Error("it is damaged: bzip2 cannot decode it, or its checksum is wrong");
    return status == BZ_STREAM_END;
  }

 private:
  bz_stream stream_{};
};
#endif

}  // namespace

std::unique_ptr<StreamDecoder> makeStreamDecoder(std::string_view method) {
  if (method == "gzip") return std::make_unique<GzipDecoder>();
  if (method == "zstd") return std::make_unique<ZstdDecoder>();
  if (method == "xz") return std::make_unique<XzDecoder>();
#ifdef HAS_bz2
  if (method == "bzip2") return std::make_unique<Bzip2Decoder>();
#endif
  throw Error("it needs {}, whose library was not there when Packscope was built", method);
}

}  // namespace packscope
