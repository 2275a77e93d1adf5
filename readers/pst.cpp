// The files of packscope-tensor. Its one item is the original, which Packscope opens in turn.
#include "core/os/large_buffer.h"
#include "readers/support/pst_container.h"
#include "readers/support/reader.h"
#include "readers/unpackers/chunk_decoder.h"

namespace packscope {
namespace {

// A raw array has its type and shape only in the summary, as in "float32 17x96x192".
void describeRawArray(ListedItem& original, const std::string& contents) {
  const std::vector<std::string> words = split(contents, ' ');
  const uint64_t elementBytes = words.empty() ? 0 : bytesOfType(words[0]);
  if (elementBytes == 0) return;
  Dimensions shape{original.bytes / elementBytes};
  if (words.size() > 1) {
    shape.clear();
    for (const std::string& side : split(words[1], 'x'))
      shape.push_back(parseNumber<uint64_t>(side).value_or(0));
  }
  if (arrayBytes(shape, elementBytes) != original.bytes) return;
  original.type = words[0];
  original.elementBytes = elementBytes;
  original.dimensions = shape;
}

struct Pst : Reader {
  using Reader::Reader;

  void list() override {
    InputStream input(source.path());
    LargeBuffer packed, room;
    ListedItem original;
    pst::Summary summary;
    bool hasHeader = false;
    struct OutOfTime {};
    try {
      do {
        pst::FrameReader frame(input);
        if (!frame.base().empty()) {
          throw Error("it holds only what changed since {}; restore it with packscope-tensor -d --base",
                      pst::describe(frame.base()));
        }
        while (const pst::RecordHead* head = frame.nextPiece()) {
          const pst::Record record = frame.takePiece(packed.reserve(head->bodyBytes));
          const std::span piece = room.reserve(record.head.originalBytes);
          if (decodeChunk("tensor", {record.open().second}, piece) != piece.size())
            throw Error("it is damaged: the piece before byte {} is too short",
                        formatCount(input.position()));
          swapWords(piece, record.head.swappedWordBytes);
          // A raw array has its type only at the end. NumPy's and safetensors' headers come first.
          if (original.bytes == 0) hasHeader = piece.size() > 10 && (piece[10] == '{' || piece[8] == '{');
          if (hasHeader && source.isOutOfTime(original.bytes)) throw OutOfTime();
          source.spool(original, piece, input.position());
          original.marks.push_back({original.bytes, input.position()});
        }
        summary = frame.finish();
      } while (!input.peek(1).empty());
      original.storedBytes = input.position();
      original.storedAs = fmt::format("tensor:{}", summary.level);
    } catch (const OutOfTime&) {
      original.isStartOnly = true;
      original.storedBytes = original.marks.back().storedBytes;
      original.storedAs = "tensor";
    }
    describeRawArray(original, summary.contents);
    source.add(std::move(original));
  }
};

}  // namespace

PACKSCOPE_READER(Pst)

}  // namespace packscope
