#include "core/reading/formats.h"

#include <algorithm>
#include <bit>

#include "core/base/text.h"

namespace packscope {
namespace {

using namespace std::string_view_literals;
using Start = std::string_view;

bool hasAt(Start start, size_t offset, std::string_view magic) {
  return offset <= start.size() && start.substr(offset).starts_with(magic);
}

bool startsWithAny(Start start, std::initializer_list<std::string_view> magics) {
  return std::ranges::any_of(magics, [&](std::string_view magic) { return start.starts_with(magic); });
}

// It may follow a block of the user's own.
bool isHdf5(Start start) {
  return std::ranges::any_of(std::initializer_list<size_t>{0, 512, 1024, 2048, 4096},
                             [&](size_t offset) { return hasAt(start, offset, "\x89HDF\r\n\x1A\n"); });
}

// ONNX has no magic number. A model starts with its small version and its producer's name.
bool isOnnx(Start start) {
  if (start.size() < 8 || start[0] != 0x08 || start[1] < 1 || start[1] > 30) return false;
  const size_t length = static_cast<uint8_t>(start[3]);
  return start[2] == 0x12 && length < 64 && start.size() > 4 + length &&
         printable(start.substr(4, length)) == start.substr(4, length) &&
         "\x1A\x22\x28\x32\x3A"sv.find(start[4 + length]) != Start::npos;
}

bool hasEnding(const Format& format, const std::string& name) {
  return format.kind != Format::Kind::Folder &&
         std::ranges::any_of(format.names, [&](std::string_view ending) { return name.ends_with(ending); });
}

}  // namespace

std::span<const Format> formats() {
  using enum Format::Kind;
  static const std::vector<Format> all{
      // A tar comes first, since any other signature could be the name or the start of its first file.
      {"a tar archive",
       "archive",
       [](Start start) { return hasAt(start, 257, "ustar\0"sv) || hasAt(start, 257, "ustar  \0"sv); },
       Wrapper,
       {".tar"}},
      {"a zip archive", "archive",
       [](Start start) {
         return startsWithAny(start, {"PK\3\4", "PK\5\6"});
       },
       Wrapper},
      {"a gzip file", "archive", [](Start start) { return start.starts_with("\x1F\x8B\x08"); }, Wrapper},
      {"a zstd file", "archive",
       [](Start start) {
         return startsWithAny(start, {"\x28\xB5\x2F\xFD", "\x50\x2A\x4D\x18"});
       },
       Wrapper},
      {"an xz file", "archive",
       [](Start start) {
         return start.starts_with(
             "\xFD"
             "7zXZ\0"sv);
       },
       Wrapper},
      {"a bzip2 file", "archive",
       [](Start start) { return start.starts_with("BZh") && hasAt(start, 4, "1AY&SY"); }, Wrapper},
      {"a file of packscope-tensor", "pst", [](Start start) { return start.starts_with("\x89PST"); },
       Wrapper},
      {"a NumPy file", "npy", [](Start start) { return start.starts_with("\x93NUMPY"); }, Items, {".npy"}},
      {"a safetensors file",
       "safetensors",
       [](Start start) { return hasAt(start, 4, "\0\0\0\0{\""sv); },
       Items,
       {".safetensors"}},
      {"a PNG image", "png", [](Start start) { return start.starts_with("\x89PNG\r\n"); }, Items, {".png"}},
      {"a JPEG image",
       "jpeg",
       [](Start start) { return start.starts_with("\xFF\xD8\xFF"); },
       Items,
       {".jpg", ".jpeg"}},
      {"an index of shards",
       "safetensors",
       [](Start start) {
         return trimmed(start.substr(0, 8)).starts_with('{') &&
                start.substr(0, 300).find("\"weight_map\"") != Start::npos;
       },
       Index,
       {".safetensors.index.json", ".bin.index.json"}},
      {"a distributed checkpoint's index", "pytorch",
       [](Start start) {
         return start.starts_with('\x80') &&
                start.substr(0, 64).find("torch.distributed.checkpoint.metadata") != Start::npos;
       },
       Index},
      {"a PyTorch file", "pytorch",
       [](Start start) {
         // One number, as the newer and the older protocols pickle it.
         return (start.starts_with('\x80') &&
                 start.substr(0, 24).find("\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8") != Start::npos) ||
                start.starts_with("L119547037146038801333356L\n");
       }},
      {"a PyTorch file", "pytorch", nullptr, Folder, {"data.pkl"}},
      {"a GGUF file", "gguf",
       [](Start start) { return start.starts_with("GGUF") && hasAt(start, 5, "\0\0"sv); }},
      {"an HDF5 or NetCDF 4 file", "hdf5", isHdf5},
      {"a NetCDF 3 file", "netcdf",
       [](Start start) {
         return startsWithAny(start, {"CDF\1", "CDF\2", "CDF\5"});
       }},
      {"a Zarr store", "zarr", nullptr, Folder, {".zgroup", ".zarray", "zarr.json"}},
      {"a FITS file", "fits", [](Start start) { return start.starts_with("SIMPLE  = "); }},
      {"a TIFF image", "tiff",
       [](Start start) {
         return startsWithAny(start, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv});
       }},
      {"a WAV file", "audio",
       [](Start start) {
         return startsWithAny(start, {"RIFF", "RIFX", "RF64"}) && hasAt(start, 8, "WAVE");
       }},
      {"a FLAC file", "audio",
       [](Start start) { return start.starts_with("fLaC") && hasAt(start, 5, "\0\0"sv); }},
      {"a Parquet file", "parquet", [](Start start) { return start.starts_with("PAR1\x15"); }},
      {"an ONNX model", "onnx", isOnnx, Items, {".onnx"}},
  };
  return all;
}

const Format* formatOfFile(std::string_view name, std::string_view start) {
  for (const Format& format : formats()) {
    if (format.hasSignature && format.hasSignature(start)) return &format;
  }
  // macOS keeps a file's attributes in another of the same ending.
  if (start.starts_with("\0\5\x16\7"sv)) return nullptr;
  const auto named = std::ranges::find_if(
      formats(), [name = lowercase(name)](const Format& format) { return hasEnding(format, name); });
  return named == formats().end() ? nullptr : &*named;
}

const Format* formatBehindUserBlock(uint64_t fileBytes, const std::function<std::string(uint64_t)>& textAt) {
  for (uint64_t offset = std::bit_ceil(signatureBytes); offset < fileBytes; offset *= 2) {
    if (isHdf5(textAt(offset))) return &*std::ranges::find(formats(), &isHdf5, &Format::hasSignature);
  }
  return nullptr;
}

bool isGitLfsPointer(std::string_view start) {
  return start.size() < 1024 && start.starts_with("version https://") &&
         start.find("\noid sha256:") != Start::npos;
}

}  // namespace packscope
