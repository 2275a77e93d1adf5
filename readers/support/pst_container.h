#pragma once

#include <functional>

#include "core/base/units.h"
#include "core/os/input_stream.h"
#include "core/os/output_files.h"

// The .pst format, as docs/reference/tensor-format.md describes it. It knows nothing of what pieces hold.
namespace packscope::pst {

// Twice what is written, so that later versions have room to tune it.
constexpr uint32_t largestPieceBytes = 16 * MiB;

struct RecordHead {
  enum Kind : uint8_t { Piece = 1, End = 2 };

  Kind kind = Piece;
  uint8_t swappedWordBytes = 0;
  uint16_t hasChecksum = 0;
  uint32_t bodyBytes = 0;
  uint64_t offset = 0;  // In the original.
  uint64_t bodyChecksum = 0;
  uint32_t originalBytes = 0;
  uint32_t headChecksum = 0;
};

// It comes last, because the bound of a pipe is known only then.
struct Summary {
  uint8_t level = 1;
  double errorBound = 0;
  std::string contents{};  // "float32 17x96x192"

  // These follow from the records.
  bool hasChecksum = false;
  uint64_t originalBytes = 0;
  uint64_t packedBytes = 0;
};

// Not a failure to report: the reader of a pipe has all that it wants.
struct OutputClosed {};
void writeOrStop(OutputFile& output, std::span<const uint8_t> bytes);

class FrameWriter {
 public:
  FrameWriter(OutputFile& output, bool hasChecksum);

  void addPiece(std::span<const uint8_t> packed, size_t originalBytes, size_t swappedWordBytes);
  // Returns it with its sizes.
  Summary finish(Summary summary);

 private:
  void addRecord(RecordHead head, std::span<const uint8_t> body);

  OutputFile& output_;
  bool hasChecksum_;
  uint64_t originalBytes_ = 0;
  uint64_t packedBytes_ = 0;
  uint64_t chain_ = 0;
};

using PieceVisitor = std::function<void(const RecordHead& head, std::span<const uint8_t> packed)>;

// Reads one frame, and throws an Error with the cause of any damage. A piece is checked before it is
// visited. Without a visitor the pieces' bodies are skipped.
Summary readFrame(InputStream& input, const PieceVisitor& visit);

}  // namespace packscope::pst
