#include "core/rewriting/recoding.h"

#include "codecs/filters/filters.h"
#include "codecs/filters/limits.h"
#include "core/base/hash.h"
#include "core/datasets/spreads.h"
#include "core/items/element_type.h"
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

// What the codec is told of a chunk.
Shape shapeOf(const Recoding& recoding, Dimensions size) {
  const CodedNumbers& numbers = recoding.storable.coding.numbers;
  if (numbers.type.empty()) return {};
  if (numbers.perElement > 1) size.push_back(numbers.perElement);
  Item plain{.type = numbers.type, .elementBytes = bytesOfType(numbers.type)};
  if (numbers.hasFill) plain.fill = recoding.array->item.fill;
  const Shape shape = plain.shapeOf(size);
  if (!recoding.storable.keepsBound) return shape;
  packscope_array bounded = *shape.array;
  bounded.error_bound = recoding.errorBound;
  bounded.limits = recoding.array->item.spread.limits;
  return shape.in(bounded);
}

// The floats, with what their bound lets them do.
struct BoundedFloats {
  explicit BoundedFloats(const Recoding& recoding) : item(recoding.array->item) {
    bounded.error_bound = recoding.errorBound;
    bounded.limits = item.spread.limits;
  }

  packscope_shape shape() const { return {elementOfType(item.type), 0, 0, &bounded}; }

  // Returns how far the furthest moved.
  double replace(std::span<uint8_t> values, const uint8_t* others) const {
    const filters::Movement moved = filters::compareFloats(shape(), values.data(), others, values.size());
    if (moved.broken) throw Error("a value of '{}' would break its bound", item.name);
    std::copy_n(others, values.size(), values.data());
    return moved.furthest;
  }

  const DatasetItem& item;
  packscope_array bounded{};
};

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
    std::vector<Recoding::Padded> cells;
    forEachCell(box, recoding.chunk, [&](const Dimensions& position, const Box& part) {
      if (!chunks.contains(position)) return;
      cells.push_back({part, recoding.chunk});
      piece.chunks.push_back({index, position, 0});
    });
    const bool movesValues = recoding.storable.keepsBound;
    const CodedChunks coded = recoding.encode(hand, box, values, cells, movesValues);
    if (movesValues) piece.maxError = recoding.takeBack(coded.restored, box, values, cells, hand.spare);
    piece.hash = xxh3(values);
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

Recoding recodingOf(const SourceFile& source, const SourceArray& array, const ItemPlan& item) {
  return {&array, storableAs(item.spec, source.dialect, array, item.errorBound > 0), item.chunk,
          item.errorBound};
}

ArrayLayout Recoding::layout() const {
  ArrayLayout made{array->written.name, chunk, storable.coding, errorBound};
  if (!storable.keepsBound) return made;
  const packscope_limits& limits = array->item.spread.limits;
  CodedNumbers& numbers = made.coding.numbers;
  numbers.errorBound = errorBound;
  numbers.limits = {limits.low, limits.high};
  numbers.limits.insert(numbers.limits.end(), limits.missing, limits.missing + limits.missing_count);
  return made;
}

double Recoding::round(std::span<uint8_t> values, std::vector<uint8_t>& spare) const {
  if (!storable.rounds || errorBound == 0) return 0;
  const BoundedFloats floats(*this);
  double furthest = 0;
  spare.resize(64 * KiB);
  for (size_t at = 0; at < values.size(); at += spare.size()) {
    const size_t bytes = std::min(spare.size(), values.size() - at);
    filters::roundFloats(floats.shape(), &values[at], bytes, spare.data());
    furthest = std::max(furthest, floats.replace(values.subspan(at, bytes), spare.data()));
  }
  return furthest;
}

double Recoding::takeBack(std::span<const uint8_t> restored, const Box& box, std::span<uint8_t> values,
                          std::span<const Padded> cells, std::vector<uint8_t>& spare) const {
  spare.assign(values.begin(), values.end());
  for (const Padded& cell : cells) {
    const uint64_t bytes = arrayBytes(cell.size, array->item.elementBytes);
    copyPart(cell.part, {cell.part.start, cell.size}, restored.first(bytes), box, spare);
    restored = restored.subspan(bytes);
  }
  return BoundedFloats(*this).replace(values, spare.data());
}

CodedChunks Recoding::encode(Hand& hand, const Box& box, std::span<const uint8_t> values,
                             std::span<const Padded> cells, bool decodes) const {
  const uint64_t unit = array->item.elementBytes;
  std::vector<Message> messages;
  for (Dimensions joined; const Padded& cell : cells) {
    Message& message = cell.isJoined ? messages.back() : messages.emplace_back();
    const uint64_t before = cell.isJoined ? joined[0] : 0;
    (joined = cell.size)[0] += before;
    message = {message.bytes + arrayBytes(cell.size, unit), shapeOf(*this, joined)};
  }
  const std::span<uint8_t> room = hand.encoder.roomFor(std::move(messages));
  uint64_t offset = 0;
  for (const auto& [part, size, isJoined] : cells) {
    const std::span<uint8_t> target = room.subspan(offset, arrayBytes(size, unit));
    if (part.size != size) fillWithPadding(target, array->written.padding);
    copyPart(part, box, values, {part.start, size}, target);
    offset += target.size();
  }
  if (storable.coding.numbers.type.empty()) swapWords(room, array->written.swappedWordBytes);
  return hand.encoder.encode(storable.encoder, decodes ? std::optional(storable.decoder) : std::nullopt,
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
