#include "readers/support/pst_container.h"

#include <array>
#include <cstring>
#include <vector>

#include "core/base/error.h"
#include "core/base/hash.h"

namespace packscope::pst {
namespace {

constexpr uint8_t newestVersion = 2;
constexpr size_t largestPieceOfVersion1 = 16 * MiB;
constexpr uint32_t largestBaseBytes = 16 * MiB;
constexpr uint32_t largestEndBytes = 4 * KiB;

// The end record's body, before its text.
struct [[gnu::packed]] EndFields {
  uint64_t chain;
  double errorBound;
  uint8_t level;
};

// Before each name in the base's record.
struct [[gnu::packed]] BaseFields {
  uint64_t bytes;
  uint64_t fingerprint;
  uint16_t nameBytes;
};

static_assert(sizeof(RecordHead) == 32 && sizeof(EndFields) == 17 && sizeof(Extent) == 16);

std::span<const uint8_t> bytesIn(const auto& fields) {
  return {reinterpret_cast<const uint8_t*>(&fields), sizeof fields};
}

std::string_view textIn(const auto& fields) {
  return {reinterpret_cast<const char*>(&fields), sizeof fields};
}

template <class Fields>
Fields fieldsAt(const void* bytes) {
  Fields fields{};
  std::memcpy(&fields, bytes, sizeof fields);
  return fields;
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

// Returns the version.
uint8_t takeSignature(InputStream& input) {
  const std::string signature(input.peek(magic.size() + 1));
  if (signature.empty()) throw Error("it is empty");
  if (!magic.starts_with(signature.substr(0, magic.size()))) {
    if (input.position() == 0) throw Error("it is not a packscope-tensor file, or its start is damaged");
    throw Error("what follows its end at byte {} is not a packscope-tensor file",
                formatCount(input.position()));
  }
  if (input.skip(signature.size()) <= magic.size()) cutShort(input);
  const uint8_t version = signature.back();
  if (version == 0 || version > newestVersion) {
    throw Error("it is damaged, or has format {}, which needs a newer packscope-tensor", version);
  }
  return version;
}

bool isWithinFormat(const RecordHead& head, uint8_t version, bool isFirst) {
  if (head.hasChecksum > 1) return false;
  if (head.kind == RecordHead::End)
    return head.bodyBytes >= sizeof(EndFields) && head.bodyBytes <= largestEndBytes;
  if (head.kind == RecordHead::Base)
    return version > 1 && isFirst && head.bodyBytes <= largestBaseBytes && head.originalBytes == 0;
  const size_t largest = version > 1 ? largestPieceBytes : largestPieceOfVersion1;
  return (head.kind == RecordHead::Piece || (version > 1 && head.kind == RecordHead::PieceAgainstBase)) &&
         head.bodyBytes <= largest + MiB && head.originalBytes <= largest && head.swappedWordBytes <= 8;
}

void checkBody(const Record& record) {
  if (xxh3(record.body) == record.head.bodyChecksum) return;
  throw Error("it is damaged: bytes {} to {} do not match their checksum", formatCount(record.position),
              formatCount(record.position + record.body.size() - 1));
}

}  // namespace

std::string describe(const std::vector<BaseFile>& base) {
  return base.size() == 1 ? base[0].name : fmt::format("{} and {} more", base[0].name, base.size() - 1);
}

void append(std::vector<Extent>& extents, const Extent& next) {
  Extent* const last = extents.empty() ? nullptr : &extents.back();
  if (last && last->file == next.file &&
      (next.file == Extent::zeros || last->offset + last->bytes == next.offset)) {
    last->bytes += next.bytes;
  } else if (next.bytes > 0) {
    extents.push_back(next);
  }
}

void writeOrStop(OutputFile& output, std::span<const uint8_t> bytes) {
  if (!output.write(bytes)) throw OutputClosed();
}

size_t Records::roomBesideStream(std::span<const Extent> extents) {
  return sizeof(RecordHead) + (extents.empty() ? 0 : sizeof(uint32_t) + extents.size_bytes());
}

void Records::add(std::span<const Extent> extents, std::span<const uint8_t> stream, size_t originalBytes,
                  size_t swappedWordBytes) {
  const std::span record = room_.subspan(used_, roomBesideStream(extents) + stream.size());
  const std::span body = record.subspan(sizeof(RecordHead));
  if (uint8_t* const place = body.last(stream.size()).data(); place != stream.data())
    std::memmove(place, stream.data(), stream.size());
  if (const uint32_t count = extents.size()) {
    std::memcpy(body.data(), &count, sizeof count);
    std::memcpy(&body[sizeof count], extents.data(), extents.size_bytes());
  }
  const RecordHead head{.kind = extents.empty() ? RecordHead::Piece : RecordHead::PieceAgainstBase,
                        .swappedWordBytes = static_cast<uint8_t>(swappedWordBytes),
                        .bodyBytes = static_cast<uint32_t>(body.size()),
                        .bodyChecksum = hasChecksum_ ? xxh3(body) : 0,
                        .originalBytes = static_cast<uint32_t>(originalBytes)};
  std::memcpy(record.data(), &head, sizeof head);
  used_ += record.size();
}

FrameWriter::FrameWriter(OutputFile& output, bool hasChecksum, size_t largestPiece,
                         std::vector<BaseFile> base)
    : output_(output), hasChecksum_(hasChecksum), base_(std::move(base)), packedBytes_(magic.size() + 1) {
  std::vector<uint8_t> signature(magic.begin(), magic.end());
  signature.push_back(base_.empty() && largestPiece <= largestPieceOfVersion1 ? 1 : 2);
  writeOrStop(output_, signature);
  std::string body;
  for (const BaseFile& file : base_) {
    body += textIn(BaseFields{file.bytes, file.fingerprint, static_cast<uint16_t>(file.name.size())});
    body += file.name;
  }
  if (!body.empty()) addRecord(RecordHead::Base, body);
}

void FrameWriter::write(std::span<uint8_t> records) {
  for (size_t at = 0; at < records.size();) {
    auto head = fieldsAt<RecordHead>(&records[at]);
    head.hasChecksum = hasChecksum_;
    head.offset = originalBytes_;
    head.headChecksum = checksumOf(head);
    std::memcpy(&records[at], &head, sizeof head);
    originalBytes_ += head.originalBytes;
    chain_ = chained(chain_, head);
    at += sizeof head + head.bodyBytes;
  }
  writeOrStop(output_, records);
  packedBytes_ += records.size();
}

void FrameWriter::add(const Records& records) { write(records.bytes()); }

void FrameWriter::addRecord(RecordHead::Kind kind, std::string_view body) {
  const RecordHead head{
      .kind = kind, .bodyBytes = static_cast<uint32_t>(body.size()), .bodyChecksum = xxh3(body)};
  std::vector<uint8_t> record(sizeof head + body.size());
  std::ranges::copy(body, std::ranges::copy(bytesIn(head), record.begin()).out);
  write(record);
}

Summary FrameWriter::finish(Summary summary) {
  addRecord(RecordHead::End,
            std::string(textIn(EndFields{chain_, summary.errorBound, summary.level})) + summary.contents);
  summary.base = base_;
  summary.hasChecksum = hasChecksum_;
  summary.originalBytes = originalBytes_;
  summary.packedBytes = packedBytes_;
  return summary;
}

std::pair<std::vector<Extent>, std::span<const uint8_t>> Record::open() const {
  if (head.hasChecksum) checkBody(*this);
  if (head.kind == RecordHead::Piece) return {{}, body};
  const size_t count = body.size() < sizeof(uint32_t) ? 0 : fieldsAt<uint32_t>(body.data());
  const size_t end = sizeof(uint32_t) + count * sizeof(Extent);
  if (count == 0 || end > body.size())
    throw Error("it is damaged: the piece at byte {} does not say where its base lies",
                formatCount(position));
  std::vector<Extent> extents(count);
  std::memcpy(extents.data(), &body[sizeof(uint32_t)], count * sizeof(Extent));
  return {std::move(extents), body.subspan(end)};
}

FrameReader::FrameReader(InputStream& input)
    : input_(input), start_(input.position()), version_(takeSignature(input)) {
  takeHead();
  if (head_.kind != RecordHead::Base) return;
  const std::string body = takeCheckedBody();
  for (std::string_view rest = body; !rest.empty();) {
    const auto fields = rest.size() < sizeof(BaseFields) ? BaseFields{} : fieldsAt<BaseFields>(rest.data());
    const size_t end = sizeof fields + fields.nameBytes;
    if (end > rest.size()) throw Error("it is damaged: the list of its base's files is cut short");
    base_.push_back(
        {std::string(rest.substr(sizeof fields, fields.nameBytes)), fields.bytes, fields.fingerprint});
    rest.remove_prefix(end);
  }
}

void FrameReader::takeHead() {
  const uint64_t at = input_.position();
  if (input_.peek(sizeof head_).starts_with(magic))
    throw Error("it is cut short at byte {}, where another file starts", formatCount(at));
  if (input_.read({reinterpret_cast<uint8_t*>(&head_), sizeof head_}) < sizeof head_) cutShort(input_);
  if (head_.headChecksum != checksumOf(head_))
    throw Error("it is damaged: the header at byte {} does not match its checksum", formatCount(at));
  if (!isWithinFormat(head_, version_, at == start_ + magic.size() + 1))
    throw Error("it is damaged: the header at byte {} has an impossible size or kind", formatCount(at));
  if (head_.offset != originalBytes_) {
    throw Error("its pieces are {} or out of order: byte {} of the original should come next, not byte {}",
                head_.offset > originalBytes_ ? "missing" : "repeated", formatCount(originalBytes_),
                formatCount(head_.offset));
  }
  hasHead_ = true;
}

void FrameReader::pass() {
  chain_ = chained(chain_, head_);
  originalBytes_ += head_.originalBytes;
  hasHead_ = false;
}

const RecordHead* FrameReader::nextPiece() {
  if (!hasHead_) takeHead();
  return head_.kind == RecordHead::End ? nullptr : &head_;
}

Record FrameReader::takePiece(std::span<uint8_t> room) {
  const Record record{head_, room.first(head_.bodyBytes), input_.position()};
  if (input_.read(room.first(head_.bodyBytes)) < head_.bodyBytes) cutShort(input_);
  pass();
  return record;
}

std::string FrameReader::takeCheckedBody() {
  std::string body(head_.bodyBytes, 0);
  checkBody(takePiece({reinterpret_cast<uint8_t*>(body.data()), body.size()}));
  return body;
}

Summary FrameReader::finish() {
  for (; nextPiece(); pass()) {
    if (input_.skip(head_.bodyBytes) < head_.bodyBytes) cutShort(input_);
  }
  const uint64_t chain = chain_;
  const std::string body = takeCheckedBody();
  const auto fields = fieldsAt<EndFields>(body.data());
  if (fields.chain != chain) throw Error("it is damaged: some of its pieces come from another file");
  return {.level = fields.level,
          .errorBound = fields.errorBound,
          .contents = body.substr(sizeof fields),
          .base = base_,
          .hasChecksum = head_.hasChecksum != 0,
          .originalBytes = head_.offset,
          .packedBytes = input_.position() - start_};
}

}  // namespace packscope::pst
