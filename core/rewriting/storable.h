#pragma once

#include "core/rewriting/source_file.h"
#include "core/worker/job.h"

// Which configurations each format can store, and how.
namespace packscope {

struct Storable {
  std::string spec;  // As it applies to its array, with round+ just where that rounds.
  ChunkCoding coding{};
  CoderSetup encoder{};  // The fastest that writes the codec's format. It does not round.
  CoderSetup decoder{};  // The one that readers of the file will have.
  bool rounds = false;
  bool keepsBound = false;  // The codec itself, which then gets the values as they are.
  bool isStock = true;
  uint64_t bytesPerChunk = 0;  // That the format puts around the codec's.
  bool storesRaw = false;      // A chunk that does not shrink.
};

std::string_view titleOf(Dialect dialect);

// Throws a UsageError that says why the format cannot have it, and what it can have.
Storable storableAs(const std::string& spec, Dialect dialect, const SourceArray& array, bool isLossy);

// The single specs of lists such as "zlib:1..4,zstd". Throws a UsageError.
std::vector<std::string> specsIn(const std::vector<std::string>& lists);

// What a search tries, with plug-ins too. The first is stock, and is good for most numbers.
std::vector<Storable> usualStorables(Dialect dialect, const SourceArray& array, bool isLossy);

}  // namespace packscope
