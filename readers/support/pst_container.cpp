#include "readers/support/pst_container.h"

#include <array>
#include <cstring>
#include <vector>

#include "core/base/error.h"
#include "core/base/hash.h"

namespace packscope::pst {
namespace {

constexpr std::string_view magic = "\x89PST";
constexpr char version = 1;
constexpr uint32_t largestBodyBytes = largestPieceBytes + MiB;
constexpr uint32_t largestEndBytes = 4 * KiB;

// The end record's body, before its text.
struct [[gnu::packed]] EndFields {
  uint64_t chain;
  double errorBound;
  uint8_t level;
};

static_assert(sizeof(RecordHead) == 32 && sizeof(EndFields) == 17);

std::span<const uint8_t> bytesIn(const auto& fields) {
  return {reinterpret_cast<const uint8_t*>(&fields), sizeof fields};
}

uint32_t checksumOf(const RecordHead& head) {
  return static_cast<uint32_t>(xxh3(bytesIn(head).first(offsetof(RecordHead, headChecksum))));
}

uint64_t chained(uint64_t chain, const RecordHead& head) {
  return xxh3(bytesIn(std::array{chain, xxh3(bytesIn(head))}));
}

[[noreturn]] void cutShort(const InputStream& input) {
  throw Error("it is cut short after {} bytes", formatCount(input.position()));
}

void takeSignature(InputStream& input) {
  const std::string signature(input.peek(magic.size() + 1));
  if (signature.empty()) throw Error("it is empty");
  if (!magic.starts_with(signature.substr(0, magic.size()))) {
    if (input.position() == 0) throw Error("it is not a packscope-tensor file, or its start is damaged");
    throw Error("what follows its end at byte {} is not a packscope-tensor file",
                formatCount(input.position()));
  }
  if (input.skip(signature.size()) <= magic.size()) cutShort(input);
  if (signature.back() != version) {
    throw Error("it is damaged, or has format {}, which needs a newer packscope-tensor",
                static_cast<uint8_t>(signature.back()));
  }
}

bool isWithinFormat(const RecordHead& head) {
  if (head.hasChecksum > 1) return false;
  if (head.kind == RecordHead::End)
    return head.bodyBytes >= sizeof(EndFields) && head.bodyBytes <= largestEndBytes;
  return head.kind == RecordHead::Piece && head.bodyBytes <= largestBodyBytes &&
         head.originalBytes <= largestPieceBytes && head.swappedWordBytes <= 8;
}

RecordHead takeHead(InputStream& input, uint64_t expectedOffset) {
  const std::string at = formatCount(input.position());
  if (input.peek(magic.size()) == magic)
    throw Error("it is cut short at byte {}, where another file starts", at);
  RecordHead head;
  if (input.read({reinterpret_cast<uint8_t*>(&head), sizeof head}) < sizeof head) cutShort(input);
  if (head.headChecksum != checksumOf(head))
    throw Error("it is damaged: the header at byte {} does not match its checksum", at);
  if (!isWithinFormat(head))
    throw Error("it is damaged: the header at byte {} has an impossible size or kind", at);
  if (head.offset != expectedOffset) {
    throw Error("its pieces are {} or out of order: byte {} of the original should come next, not byte {}",
                head.offset > expectedOffset ? "missing" : "repeated", formatCount(expectedOffset),
                formatCount(head.offset));
  }
  return head;
}

void takeBody(InputStream& input, const RecordHead& head, std::vector<uint8_t>& body) {
  const uint64_t start = input.position();
  body.resize(head.bodyBytes);
  if (input.read(body) < body.size()) cutShort(input);
  if ((head.hasChecksum || head.kind == RecordHead::End) && xxh3(body) != head.bodyChecksum) {
    throw Error("it is damaged: bytes {} to {} do not match their checksum", formatCount(start),
                formatCount(input.position() - 1));
  }
}

}  // namespace

void writeOrStop(OutputFile& output, std::span<const uint8_t> bytes) {
  if (!output.write(bytes)) throw OutputClosed();
}

FrameWriter::FrameWriter(OutputFile& output, bool hasChecksum)
    : output_(output), hasChecksum_(hasChecksum), packedBytes_(magic.size() + 1) {
  std::vector<uint8_t> signature(magic.begin(), magic.end());
  signature.push_back(version);
  writeOrStop(output_, signature);
}

void FrameWriter::addRecord(RecordHead head, std::span<const uint8_t> body) {
  head.hasChecksum = hasChecksum_;
  head.bodyBytes = body.size();
  head.offset = originalBytes_;
  if (hasChecksum_ || head.kind == RecordHead::End) head.bodyChecksum = xxh3(body);
  head.headChecksum = checksumOf(head);
  writeOrStop(output_, bytesIn(head));
  writeOrStop(output_, body);
  originalBytes_ += head.originalBytes;
  packedBytes_ += sizeof head + body.size();
  chain_ = chained(chain_, head);
}

void FrameWriter::addPiece(std::span<const uint8_t> packed, size_t originalBytes, size_t swappedWordBytes) {
  addRecord({.swappedWordBytes = static_cast<uint8_t>(swappedWordBytes),
             .originalBytes = static_cast<uint32_t>(originalBytes)},
            packed);
}

Summary FrameWriter::finish(Summary summary) {
  const EndFields fields{chain_, summary.errorBound, summary.level};
  std::vector<uint8_t> body(sizeof fields + summary.contents.size());
  std::ranges::copy(summary.contents, std::ranges::copy(bytesIn(fields), body.begin()).out);
  addRecord({.kind = RecordHead::End}, body);
  summary.hasChecksum = hasChecksum_;
  summary.originalBytes = originalBytes_;
  summary.packedBytes = packedBytes_;
  return summary;
}

Summary readFrame(InputStream& input, const PieceVisitor& visit) {
  const uint64_t start = input.position();
  takeSignature(input);
  std::vector<uint8_t> body;
  uint64_t chain = 0;
  RecordHead head = takeHead(input, 0);
  for (; head.kind == RecordHead::Piece; head = takeHead(input, head.offset + head.originalBytes)) {
    chain = chained(chain, head);
    if (visit) {
      takeBody(input, head, body);
      visit(head, body);
    } else if (input.skip(head.bodyBytes) < head.bodyBytes) {
      cutShort(input);
    }
  }
  takeBody(input, head, body);
  EndFields fields{};
  std::memcpy(&fields, body.data(), sizeof fields);
  if (fields.chain != chain) throw Error("it is damaged: some of its pieces come from another file");
  return {.level = fields.level,
          .errorBound = fields.errorBound,
          .contents = {body.begin() + sizeof fields, body.end()},
          .hasChecksum = head.hasChecksum != 0,
          .originalBytes = head.offset,
          .packedBytes = input.position() - start};
}

}  // namespace packscope::pst
