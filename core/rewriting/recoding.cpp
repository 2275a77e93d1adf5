#include "core/rewriting/recoding.h"

#include "codecs/filters/filters.h"
#include "codecs/filters/limits.h"
#include "core/base/hash.h"
#include "core/datasets/spreads.h"
#include "core/rewriting/pieces.h"

namespace packscope {
namespace {

void fillWithPadding(std::span<uint8_t> room, const std::string& hexadecimal) {
  std::ranges::fill(room, 0);
  const size_t bytes = hexadecimal.size() / 2;
  if (bytes == 0) return;
  for (size_t i = 0; i < bytes; ++i) room[i] = std::stoi(hexadecimal.substr(2 * i, 2), nullptr, 16);
  for (size_t done = bytes; done < room.size(); done *= 2)
    std::copy_n(room.data(), std::min(done, room.size() - done), room.data() + done);
}

// The pieces of one array.
struct ArrayWork {
  ArrayWork(const Recoding& given, size_t number)
      : recoding(given),
        index(number),
        shapes(*given.array->found, given.chunk),
        chunks(*given.array->found, given.chunk),
        pieces(*given.array->found, shapes.coded) {}

  CodedPiece code(Hand& hand, const Box& box, std::span<uint8_t> values) const {
    CodedPiece piece{index, box};
    piece.maxError = recoding.round(values, hand.spare);
    piece.hash = xxh3(values);
    std::vector<Recoding::Padded> cells;
    forEachCell(box, recoding.chunk, [&](const Dimensions& position, const Box& part) {
      if (!chunks.contains(position)) return;
      cells.push_back({part, recoding.chunk});
      piece.chunks.push_back({index, position, 0});
    });
    const CodedChunks coded = recoding.encode(hand, box, values, cells);
    for (size_t i = 0; i < cells.size(); ++i)
      piece.storedBytes += recoding.storedBytesOf(piece.chunks[i].bytes = coded.sizes[i], cells[i]);
    piece.bytes.assign(coded.bytes.begin(), coded.bytes.end());
    return piece;
  }

  const Recoding& recoding;
  size_t index;
  PieceShapes shapes;
  DataCells chunks;
  DataCells pieces;
};

}  // namespace

double Recoding::round(std::span<uint8_t> values, std::vector<uint8_t>& spare) const {
  if (!storable.rounds || errorBound == 0) return 0;
  packscope_array bounded{};
  bounded.error_bound = errorBound;
  bounded.limits = array->item.spread.limits;
  const packscope_shape shape{elementOfType(array->item.type), 0, 0, &bounded};
  double furthest = 0;
  spare.resize(64 * KiB);
  for (size_t at = 0; at < values.size(); at += spare.size()) {
    const size_t bytes = std::min(spare.size(), values.size() - at);
    filters::roundFloats(shape, &values[at], bytes, spare.data());
    const filters::Movement moved = filters::compareFloats(shape, &values[at], spare.data(), bytes);
    if (moved.broken) throw Error("a value of '{}' would break its bound", array->item.name);
    furthest = std::max(furthest, moved.furthest);
    std::copy_n(spare.data(), bytes, &values[at]);
  }
  return furthest;
}

CodedChunks Recoding::encode(Hand& hand, const Box& box, std::span<const uint8_t> values,
                             std::span<const Padded> cells, bool isTimed) const {
  const uint64_t unit = array->item.elementBytes;
  std::vector<Message> messages;
  for (const Padded& cell : cells)
    (cell.isJoined ? messages.back() : messages.emplace_back()).bytes += arrayBytes(cell.size, unit);
  const std::span<uint8_t> room = hand.encoder.roomFor(std::move(messages));
  uint64_t offset = 0;
  for (const auto& [part, size, isJoined] : cells) {
    const std::span<uint8_t> target = room.subspan(offset, arrayBytes(size, unit));
    if (part.size != size) fillWithPadding(target, array->written.padding);
    copyPart(part, box, values, {part.start, size}, target);
    offset += target.size();
  }
  swapWords(room, array->written.swappedWordBytes);
  return hand.encoder.encode(storable.encoder, isTimed ? std::optional(storable.decoder) : std::nullopt,
                             hand.stop);
}

uint64_t Recoding::storedBytesOf(uint64_t codedBytes, const Padded& cell) const {
  const uint64_t raw = arrayBytes(cell.size, array->item.elementBytes);
  return storable.bytesPerChunk + (storable.storesRaw ? std::min(codedBytes, raw) : codedBytes);
}

void recode(Crew& crew, const SourceFile& source, std::span<const Recoding> recodings, const Draft& scratch,
            const std::function<void(CodedPiece&)>& onPiece, const OnBytes& onDone) {
  const auto handOver = [&](CodedPiece piece, uint64_t bytes) -> std::function<void()> {
    return [&, piece = std::move(piece), bytes]() mutable {
      onPiece(piece);
      onDone(bytes);
    };
  };
  // Those that need no stage go as one list, so that no hand waits at the end of a small array.
  std::vector<ArrayWork> direct;
  std::vector<ArrayWork> staged;
  std::vector<uint64_t> starts{0};
  uint64_t largest = 0;
  for (const Recoding& recoding : recodings) {
    ArrayWork work(recoding, &recoding - recodings.data());
    if (work.shapes.staged.empty()) {
      starts.push_back(starts.back() + work.pieces.count());
      largest = std::max({largest, work.pieces.bytesOfCell(), work.chunks.bytesOfCell()});
    }
    (work.shapes.staged.empty() ? direct : staged).push_back(std::move(work));
  }
  crew.inOrder(starts.back(), largest, [&](Hand& hand, uint64_t task) {
    const size_t which = std::ranges::upper_bound(starts, task) - starts.begin() - 1;
    const ArrayWork& work = direct[which];
    const Box box = work.pieces[task - starts[which]];
    const std::span<uint8_t> values = hand.read(source.contents, *work.recoding.array->found, box);
    return handOver(work.code(hand, box, values), values.size());
  });

  for (const ArrayWork& work : staged) {
    const FoundItem& item = *work.recoding.array->found;
    const Staging stage(scratch.scratchFile(), item, work.shapes);
    ListedItem everywhere = item;
    everywhere.written.clear();
    const DataCells incoming(everywhere, work.shapes.staged);
    crew.inOrder(incoming.count(), incoming.bytesOfCell(), [&](Hand& hand, uint64_t task) {
      const std::span<uint8_t> values = hand.read(source.contents, item, incoming[task]);
      stage.put(incoming[task], values, hand.spare);
      return [&, bytes = values.size()] { onDone(bytes / 4); };
    });
    crew.inOrder(work.pieces.count(), work.pieces.bytesOfCell(), [&](Hand& hand, uint64_t task) {
      const Box box = work.pieces[task];
      const std::span<uint8_t> values = hand.roomFor(box.count() * item.elementBytes);
      stage.take(box, values, hand.spare);
      return handOver(work.code(hand, box, values), values.size() / 4 * 3);
    });
  }
}

void findSpread(Crew& crew, const SourceFile& source, SourceArray& array, uint64_t mostBytes) {
  if (array.hasWholeSpread) return;
  const FoundItem& item = *array.found;
  // Parts that were never written are not among the values.
  const DataCells pieces(
      item, joinedCells(item.grid(), grainOf(item), item.written.empty() ? MiB / item.elementBytes : 1));
  const uint64_t count = std::clamp<uint64_t>(mostBytes / pieces.bytesOfCell(), 1, pieces.count());
  filters::SpreadFinder finder = spreadFinderFor(array.item);
  crew.inOrder(count, pieces.bytesOfCell(), [&](Hand& hand, uint64_t task) {
    const double place =
        (static_cast<double>(task) + 0.5) * static_cast<double>(pieces.count()) / static_cast<double>(count);
    const std::span<uint8_t> values = hand.read(source.contents, item, pieces[static_cast<uint64_t>(place)]);
    return [&, copy = std::vector(values.begin(), values.end())] { finder.take(copy); };
  });
  array.item.spread = finder.spread();
  array.hasWholeSpread = count == pieces.count();
}

}  // namespace packscope
