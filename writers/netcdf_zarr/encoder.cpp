#include "writers/netcdf_zarr/encoder.h"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#ifdef HAS_blosc
#include <blosc.h>
#endif
#ifdef HAS_bz2
#include <bzlib.h>
#endif

#include "codecs/tensor/hdf5/chunks.h"
#include "readers/support/file_view.h"

namespace packscope::netcdf_zarr {
namespace {

size_t deflated(std::string& bytes, bool isGzip, std::string& room) {
  z_stream stream{};
  constexpr int asGzip = 16;
  if (deflateInit2(&stream, 4, Z_DEFLATED, MAX_WBITS + (isGzip ? asGzip : 0), 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(room.data());
  stream.avail_out = room.size();
  const size_t written = deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0;
  deflateEnd(&stream);
  return written;
}

// A decoder need not know the level. Returns 0 or more than `room` has if it fails.
size_t compressed(const ChunkCoding& coding, std::string& bytes, [[maybe_unused]] uint64_t elementBytes,
                  std::string& room) {
  const std::string& codec = coding.codec;
  if (codec == "zlib" || codec == "gzip") return deflated(bytes, codec == "gzip", room);
  if (codec == "zstd") return ZSTD_compress(room.data(), room.size(), bytes.data(), bytes.size(), 1);
  if (codec == "tensor") {  // Without a type, that is a plain stream with a checksum.
    room.resize(packscope_tensor_bound(bytes.size()));
    return tensor::encodeHdf5Chunk({.level = 1}, asBytes(bytes),
                                   {reinterpret_cast<uint8_t*>(room.data()), room.size()});
  }
  if (codec == "lz4")
    return LZ4_compress_default(bytes.data(), room.data(), static_cast<int>(bytes.size()),
                                static_cast<int>(room.size()));
  if (size_t written = 0;
      codec == "xz" &&
      lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr, asBytes(bytes).data(), bytes.size(),
                              reinterpret_cast<uint8_t*>(room.data()), &written, room.size()) == LZMA_OK)
    return written;
#ifdef HAS_bz2
  if (unsigned written = room.size();
      codec == "bzip2" &&
      BZ2_bzBuffToBuffCompress(room.data(), &written, bytes.data(), bytes.size(), 1, 0, 0) == BZ_OK)
    return written;
#endif
#ifdef HAS_blosc
  if (codec == "blosc") {
    return blosc_compress_ctx(5, coding.bloscShuffle, elementBytes, bytes.size(), bytes.data(), room.data(),
                              room.size(), coding.bloscCodec.c_str(), 0, 1);
  }
#endif
  return 0;
}

}  // namespace

std::string encodeChunk(const ChunkCoding& coding, std::string bytes, uint64_t elementBytes) {
  if (coding.isShuffled) {
    const std::string elements = bytes;
    const size_t count = bytes.size() / elementBytes;
    for (size_t plane = 0; plane < elementBytes; ++plane) {
      for (size_t i = 0; i < count; ++i) bytes[plane * count + i] = elements[i * elementBytes + plane];
    }
  }
  if (coding.codec.empty()) return bytes;
  std::string room(bytes.size() + bytes.size() / 64 + KiB, '\0');
  const size_t written = compressed(coding, bytes, elementBytes, room);
  if (written == 0 || written > room.size()) throw Error("{} cannot compress a chunk", coding.codec);
  return room.substr(0, written);
}

}  // namespace packscope::netcdf_zarr
