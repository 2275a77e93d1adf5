#pragma once

#include <vector>

#include "core/base/units.h"
#include "core/os/input_stream.h"
#include "core/os/output_files.h"

// The .pst format, as docs/reference/tensor-format.md describes it. It knows nothing of what pieces hold.
namespace packscope::pst {

constexpr std::string_view magic = "\x89PST";
constexpr std::string_view suffix = ".pst";

constexpr size_t cachedPieceBytes = 2 * MiB;  // It stays in the cache from being read to being written.
constexpr size_t usualPieceBytes = 8 * MiB;
constexpr size_t largestPieceBytes = 128 * MiB;

struct RecordHead {
  enum Kind : uint8_t { Piece = 1, End = 2, Base = 3, PieceAgainstBase = 4 };

  Kind kind = Piece;
  uint8_t swappedWordBytes = 0;
  uint16_t hasChecksum = 0;
  uint32_t bodyBytes = 0;
  uint64_t offset = 0;  // In the original.
  uint64_t bodyChecksum = 0;
  uint32_t originalBytes = 0;
  uint32_t headChecksum = 0;
};

struct BaseFile {
  std::string name;  // Within the base's folder.
  uint64_t bytes = 0;
  uint64_t fingerprint = 0;
};

std::string describe(const std::vector<BaseFile>& base);

// A piece's base is its extents, end to end.
struct Extent {
  static constexpr uint32_t zeros = UINT32_MAX;  // In place of a file.

  uint32_t file = 0;
  uint32_t bytes = 0;
  uint64_t offset = 0;
};

// Joins it to the last one if it goes on from that.
void append(std::vector<Extent>& extents, const Extent& next);

// It comes last, because the bound of a pipe is known only then.
struct Summary {
  uint8_t level = 1;
  double errorBound = 0;
  std::string contents{};  // "float32 17x96x192"

  // These follow from the records.
  std::vector<BaseFile> base{};
  bool hasChecksum = false;
  uint64_t originalBytes = 0;
  uint64_t packedBytes = 0;
};

// Not a failure to report: the reader of a pipe has all that it wants.
struct OutputClosed {};
void writeOrStop(OutputFile& output, std::span<const uint8_t> bytes);

// Pieces that one thread puts together in memory that it is lent.
class Records {
 public:
  explicit Records(std::span<uint8_t> room = {}, bool hasChecksum = false)
      : room_(room), hasChecksum_(hasChecksum) {}

  static size_t roomBesideStream(std::span<const Extent> extents);
  // Where the next stream is best written.
  std::span<uint8_t> roomForStream(std::span<const Extent> extents) const {
    return room_.subspan(used_ + roomBesideStream(extents));
  }
  void add(std::span<const Extent> extents, std::span<const uint8_t> stream, size_t originalBytes,
           size_t swappedWordBytes);
  std::span<uint8_t> bytes() const { return room_.first(used_); }

 private:
  std::span<uint8_t> room_;
  bool hasChecksum_;
  size_t used_ = 0;
};

class FrameWriter {
 public:
  // It writes the oldest format that allows for the last two.
  FrameWriter(OutputFile& output, bool hasChecksum, size_t largestPiece, std::vector<BaseFile> base);

  void add(const Records& records);
  // Returns it with its sizes.
  Summary finish(Summary summary);

 private:
  void addRecord(RecordHead::Kind kind, std::string_view body);
  void write(std::span<uint8_t> records);

  OutputFile& output_;
  bool hasChecksum_;
  std::vector<BaseFile> base_;
  uint64_t originalBytes_ = 0;
  uint64_t packedBytes_ = 0;
  uint64_t chain_ = 0;
};

struct Record {
  RecordHead head;
  std::span<const uint8_t> body;
  uint64_t position = 0;  // Of its body, in the file.

  // Of a piece: its extents and its stream. Throws an Error if it is damaged.
  std::pair<std::vector<Extent>, std::span<const uint8_t>> open() const;
};

// Reads one frame, and throws an Error with the cause of any damage.
class FrameReader {
 public:
  explicit FrameReader(InputStream& input);

  const std::vector<BaseFile>& base() const { return base_; }
  // It stays the next until it is taken. Null after the last.
  const RecordHead* nextPiece();
  Record takePiece(std::span<uint8_t> room);
  // It skips the pieces that are left.
  Summary finish();

 private:
  void takeHead();
  std::string takeCheckedBody();
  void pass();

  InputStream& input_;
  uint64_t start_;
  uint8_t version_;
  std::vector<BaseFile> base_;
  RecordHead head_;
  bool hasHead_ = false;
  uint64_t originalBytes_ = 0;
  uint64_t chain_ = 0;
};

}  // namespace packscope::pst
