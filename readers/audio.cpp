// Needs: PACKAGE libsndfile1-dev CONDA libsndfile HEADER sndfile.h LINK sndfile
// WAV and FLAC. Samples of 24 bits become 32-bit integers of the same value, and wider ones 64-bit.
#include <sndfile.h>

#include <map>

#include "readers/support/reader.h"

namespace packscope {
namespace {

struct Encoding {
  const char* type;
  int bits;
};

const std::map<int, Encoding> plainEncodings{
    {SF_FORMAT_PCM_U8, {"uint8", 8}},   {SF_FORMAT_PCM_S8, {"int8", 8}},   {SF_FORMAT_PCM_16, {"int16", 16}},
    {SF_FORMAT_PCM_24, {"int32", 24}},  {SF_FORMAT_PCM_32, {"int32", 32}}, {SF_FORMAT_FLOAT, {"float32", 32}},
    {SF_FORMAT_DOUBLE, {"float64", 64}}};

Dimensions shapeOfSound(uint64_t frames, uint64_t channels) {
  return channels == 1 ? Dimensions{frames} : Dimensions{frames, channels};
}

class Audio : public Reader {
 public:
  explicit Audio(Source& opened) : Reader(opened) {
    sound_.reset(sf_open(source.path().c_str(), SFM_READ, &info_));
    if (!sound_) throwLibraryError("libsndfile", sf_strerror(nullptr));
    if (isPlain()) encoding_ = plainEncodings.at(info_.format & SF_FORMAT_SUBMASK);
  }

  void list() override {
    if (info_.frames == SF_COUNT_MAX) throw Error("its header does not tell its length");
    const auto frames = static_cast<uint64_t>(info_.frames);
    const auto channels = static_cast<uint64_t>(info_.channels);
    ListedItem item = ListedItem::array("", encoding_.type, shapeOfSound(frames, channels));
    const bool isFlac = (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
    SF_FORMAT_INFO other{info_.format & SF_FORMAT_SUBMASK, nullptr, nullptr};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &other, sizeof other);
    item.setDecoded("", {isFlac                     ? "FLAC"
                         : !isPlain() && other.name ? other.name
                         : encoding_.bits == 24     ? "raw, 24 bits"
                                                    : "raw"});
    item.storedBytes = isFlac || !isPlain() ? source.file.size() : frames * channels * encoding_.bits / 8;
    if (isFlac && frames > 0) readFrames(frames - 1, 1);
    if (!isFlac) checkDeclaredLength(item.storedBytes + channels * encoding_.bits / 8);
    source.add(std::move(item));
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    Box frames = Box::whole(item.dimensions);
    frames.start[0] = box.start[0];
    frames.size[0] = box.size[0];
    copyPart(box, frames, readFrames(box.start[0], box.size[0]), box, into);
  }

 private:
  bool isPlain() const { return plainEncodings.contains(info_.format & SF_FORMAT_SUBMASK); }

  // The library shortens a WAV that is cut short without a word. One written to a pipe declares 2 GiB or
  // more.
  void checkDeclaredLength(uint64_t mostBytes) const {
    SF_CHUNK_INFO data{"data", 4, 0, nullptr};
    const SF_CHUNK_ITERATOR* chunk = sf_get_chunk_iterator(sound_.get(), &data);
    if (chunk && sf_get_chunk_size(chunk, &data) == 0 && data.datalen >= mostBytes &&
        data.datalen < 0x7FFF0000)
      throw Error("it is cut short: its header promises {} bytes of samples", formatCount(data.datalen));
  }

  std::vector<uint8_t> readFrames(uint64_t first, uint64_t count) {
    const size_t width = bytesOfType(encoding_.type);
    const size_t samples = count * info_.channels;
    const auto frames = static_cast<sf_count_t>(count);
    const bool isFloat = encoding_.type[0] == 'f';
    std::vector<uint8_t> bytes(samples * width);
    std::vector<int> scaled(isFloat ? 0 : samples);
    const bool isThere =
        first == position_ || sf_seek(sound_.get(), static_cast<sf_count_t>(first), SEEK_SET) >= 0;
    const sf_count_t got =
        !isThere     ? 0
        : !isFloat   ? sf_readf_int(sound_.get(), scaled.data(), frames)
        : width == 4 ? sf_readf_float(sound_.get(), reinterpret_cast<float*>(bytes.data()), frames)
                     : sf_readf_double(sound_.get(), reinterpret_cast<double*>(bytes.data()), frames);
    if (got != frames || sf_error(sound_.get()))
      throw Error("it is cut short or damaged: its samples end too soon");
    position_ = first + count;
    // The library stretches every integer to 32 bits with a sign.
    for (size_t i = 0; i < scaled.size(); ++i) {
      const int value = (scaled[i] >> (32 - encoding_.bits)) + (encoding_.type[0] == 'u' ? 128 : 0);
      std::memcpy(&bytes[i * width], &value, width);
    }
    return bytes;
  }

  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
  Encoding encoding_{"int16", 16};
  uint64_t position_ = 0;
};

// A WAV file's integers of 5 to 8 bytes, which libsndfile does not read.
class WideWave : public Reader {
 public:
  explicit WideWave(Source& opened) : Reader(opened), isBigEndian_(source.file.text(0, 4) == "RIFX") {
    const uint64_t end = source.file.text(0, 3) == "RIF" ? source.file.size() : 0;
    for (uint64_t at = 12; at + 8 <= end && start_ == 0; at += 8 + bytes_ + bytes_ % 2) {
      const std::string name = source.file.text(at, 4);
      bytes_ = numberAt(at + 4, 4);
      if (name == "data") start_ = at + 8;
      if (name != "fmt ") continue;
      constexpr uint64_t integers = 1;
      constexpr uint64_t extensible = 0xFFFE;
      const uint64_t encoding = numberAt(at + 8, 2);
      channels_ = numberAt(at + 10, 2);
      if (channels_ > 0 && (encoding == extensible ? numberAt(at + 32, 4) : encoding) == integers &&
          numberAt(at + 22, 2) > 32)
        width_ = numberAt(at + 20, 2) / channels_;
    }
  }

  bool isOne() const { return start_ > 0 && width_ > 4 && width_ <= 8; }

  void list() override {
    source.file.need(start_, bytes_);
    const uint64_t frames = bytes_ / (channels_ * width_);
    ListedItem item = ListedItem::array("", "int64", shapeOfSound(frames, channels_));
    item.setDecoded("", {width_ == 8 ? "raw" : fmt::format("raw, {} bits", 8 * width_)});
    item.storedBytes = frames * channels_ * width_;
    source.add(std::move(item));
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    Cursor cursor(source.file);
    const size_t unused = 64 - 8 * width_;
    forEachRun(box, Box::whole(item.dimensions), box, [&](uint64_t from, uint64_t to, uint64_t count) {
      cursor.skip(start_ + from * width_ - cursor.position());
      for (uint64_t i = to; i < to + count; ++i) {
        const int64_t value =
            static_cast<int64_t>(numberIn(std::string(cursor.take(width_))) << unused) >> unused;
        std::memcpy(&into[i * sizeof value], &value, sizeof value);
      }
    });
  }

 private:
  uint64_t numberIn(std::string bytes) const {
    if (!isBigEndian_) std::ranges::reverse(bytes);
    return bigEndian(asBytes(bytes));
  }
  uint64_t numberAt(uint64_t offset, uint64_t bytes) const {
    return numberIn(source.file.text(offset, bytes));
  }

  bool isBigEndian_;
  uint64_t channels_ = 0;
  uint64_t width_ = 0;
  uint64_t start_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Reader> makeReader(Source& source) {
  if (auto wide = std::make_unique<WideWave>(source); wide->isOne()) return wide;
  return std::make_unique<Audio>(source);
}

}  // namespace packscope
