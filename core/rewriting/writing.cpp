#include "core/rewriting/writing.h"

#include <future>
#include <set>
#include <unordered_map>

#include "core/base/hash.h"
#include "core/rewriting/pieces.h"

namespace packscope {
namespace {

constexpr double shareOfWriting = 0.8;

// A part of an item, and the hash of the values that it has to come back with. Without one, those of the
// input.
struct Expected {
  const FoundItem* item;
  Box box;
  std::optional<uint64_t> hash{};
};

// Texts come end to end, and an array may be padded along a dimension that can grow.
bool isCopyOf(const FoundItem& copy, const FoundItem& item) {
  const bool hasTypes = copy.type != untyped && item.type != untyped;
  if ((hasTypes && copy.type != item.type) || copy.elementBytes != item.elementBytes) return false;
  return item.elementBytes ? std::ranges::equal(copy.grid(), item.grid(), std::greater_equal())
                           : copy.bytes == item.bytes;
}

void expectAsInInput(const FoundItem& item, std::vector<Expected>& expected) {
  const Dimensions piece = joinedCells(item.grid(), grainOf(item), 4 * MiB / item.gridUnitBytes());
  for (const Box& written : item.writtenBoxes())
    forEachCell(written, piece, [&](const Dimensions& /*position*/, const Box& part) {
      expected.push_back({&item, part});
    });
}

// The output is opened as any input would be, so nothing that the writer remembers can hide a fault.
void readBack(const SourceFile& source, const Draft& draft, const std::vector<Expected>& expected, Crew& crew,
              const Effort& effort) {
  const ContentsPtr output = listContents(draft.path(), {.opensAll = true}, {.stop = effort.stop});
  std::unordered_map<std::string, const FoundItem*> copies;
  for (const FoundItem& copy : output->items) copies[copy.name] = &copy;
  const std::vector<FoundItem>& items = source.contents->items;
  // A store that is one array gives it its own name.
  if (items.size() == 1 && output->items.size() == 1) copies[items[0].name] = output->items.data();
  for (const FoundItem& item : items) {
    const auto copy = copies.find(item.name);
    if (copy == copies.end() || !isCopyOf(*copy->second, item))
      throw Error("'{}' did not arrive as it is", item.name);
  }
  uint64_t largest = 0;
  for (const Expected& one : expected)
    largest = std::max(largest, one.box.count() * one.item->gridUnitBytes());
  crew.inOrder(expected.size(), largest, [&](Hand& hand, uint64_t task) {
    const Expected& one = expected[task];
    const uint64_t hash = one.hash ? *one.hash : xxh3(hand.read(source.contents, *one.item, one.box));
    if (xxh3(hand.read(output, *copies.at(one.item->name), one.box)) != hash)
      throw Error("'{}' came back with other values", one.item->name);
    return [&, done = static_cast<double>(task + 1) / static_cast<double>(expected.size())] {
      effort.show(shareOfWriting + (1 - shareOfWriting) * done, "Reading it back");
    };
  });
}

}  // namespace

std::vector<WrittenItem> writeChecked(const SourceFile& source, const FilePlan& plan, const Draft& draft,
                                      Crew& crew, const Effort& effort) {
  std::vector<WrittenItem> written;
  std::vector<Recoding> recodings;
  std::vector<ArrayLayout> layouts;
  std::vector<size_t> itemOfRecoding;
  std::set<const FoundItem*> recoded;
  double bytes = 0;
  for (const SourceArray& array : source.arrays) {
    const ItemPlan& item = plan.items[written.size()];
    written.push_back({item, item.stored.bytes});
    if (item.spec == keptSpec) continue;
    layouts.push_back(recodings.emplace_back(recodingOf(source, array, item)).layout());
    written.back().bytes = source.framingOf(array, DataCells(*array.found, item.chunk).count());
    itemOfRecoding.push_back(written.size() - 1);
    recoded.insert(array.found);
    bytes += static_cast<double>(array.item.bytes);
  }

  std::vector<Expected> expected;
  FileWriter& writer = *source.writer;
  effort.show(0, "Writing");
  writer.begin(draft.path(), layouts, plan.withFilters);
  double done = 0;
  const auto put = [&](const CodedPiece& piece) {
    writer.put(piece.chunks, piece.bytes);
    expected.push_back({recodings[piece.recoding].array->found, piece.box, piece.hash});
    WrittenItem& item = written[itemOfRecoding[piece.recoding]];
    item.bytes += piece.storedBytes;
    item.maxError = std::max(item.maxError, piece.maxError);
  };
  recode(crew, source, recodings, draft, put, [&](uint64_t more) {
    effort.show(shareOfWriting * std::min((done += static_cast<double>(more)) / bytes, 1.0), "Writing");
  });
  writer.end();
  for (const FoundItem& item : source.contents->items) {
    if (!recoded.contains(&item)) expectAsInInput(item, expected);
  }
  std::future<void> synced = std::async(std::launch::async, [&] { draft.sync(); });
  try {
    readBack(source, draft, expected, crew, effort);
  } catch (const Error& failure) {
    if (effort.stop.stop_requested()) throw;
    throw Error("what was written failed its check: {}", failure.what());
  }
  synced.get();
  if (stampOf(source.contents->path) != source.stamp) throw Error("it changed while it was read");
  return written;
}

}  // namespace packscope
