#pragma once

#include "core/os/draft.h"
#include "core/rewriting/crew.h"
#include "core/rewriting/file_plan.h"
#include "core/rewriting/source_file.h"
#include "core/rewriting/storable.h"

// From an array's values to its new chunks. Planning and writing both go through here.
namespace packscope {

struct Recoding {
  const SourceArray* array;
  Storable storable;
  Dimensions chunk;
  double errorBound = 0;

  ArrayLayout layout() const;

  // Rounds them in place if it is lossy, and returns how far the furthest moved. Throws an Error if that is
  // too far.
  double round(std::span<uint8_t> values, std::vector<uint8_t>& spare) const;

  struct Padded {
    Box part;               // Of the values.
    Dimensions size;        // With the padding.
    bool isJoined = false;  // To the one before, as one chunk.
  };
  // `values` are those of `box`. The chunks' sizes are the codec's own.
  CodedChunks encode(Hand& hand, const Box& box, std::span<const uint8_t> values,
                     std::span<const Padded> cells, bool decodes = false) const;
  // Puts what came back of the cells in the place of their values, and returns and throws as round() does.
  double takeBack(std::span<const uint8_t> restored, const Box& box, std::span<uint8_t> values,
                  std::span<const Padded> cells, std::vector<uint8_t>& spare) const;
  // In the file, but for the index.
  uint64_t storedBytesOf(uint64_t codedBytes, const Padded& cell) const;
};

// For an item that is not kept as it is stored.
Recoding recodingOf(const SourceFile& source, const SourceArray& array, const ItemPlan& item);

struct CodedPiece {
  size_t recoding;
  Box box;
  uint64_t hash = 0;  // Of its values as they have to come back.
  double maxError = 0;
  std::vector<PutChunk> chunks{};
  std::vector<uint8_t> bytes{};
  uint64_t storedBytes = 0;
};

using OnBytes = std::function<void(uint64_t)>;

// All of each array. `onPiece` is called on this thread, in an order that does not depend on the crew, and
// `onDone` with the bytes of the arrays as they are got through.
void recode(Crew& crew, const SourceFile& source, std::span<const Recoding> recodings, const Draft& scratch,
            const std::function<void(CodedPiece&)>& onPiece, const OnBytes& onDone);

// Sets the array's spread from about so many of its bytes.
void findSpread(Crew& crew, const SourceFile& source, SourceArray& array, uint64_t mostBytes = UINT64_MAX);

}  // namespace packscope
