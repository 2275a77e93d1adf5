#pragma once

#include <filesystem>

#include "core/results/row_key.h"
#include "core/rewriting/storage_terms.h"

namespace packscope {

// In place of a spec: the array's chunks are copied as they are stored.
constexpr std::string_view keptSpec = "stored";

// What one way of storing an array comes to.
struct Prospect {
  std::string spec{};
  Dimensions chunk{};
  uint64_t bytes = 0;                 // With the index of its chunks.
  uint64_t intervalBytes = 0;         // Either way. 0 if all of it was measured.
  std::vector<double> readSeconds{};  // For each of the plan's shapes. 0 where that does not apply.
  double writeSeconds = 0;            // On one core.
};

struct ItemPlan {
  std::string name;
  // What is empty here follows the plan, or else is searched for.
  std::string spec{};
  Dimensions chunk{};
  std::optional<ErrorBound> bound{};  // Without rules.

  // The rest is what planning found. It holds while `measuredAs` is the hash of the array and of those three.
  uint64_t measuredAs = 0;
  Prospect promise{};
  double errorBound = 0;  // In the unit of the stored numbers.

  // These are not saved.
  Item item{};
  Prospect stored{};                      // Its spec is the file's own method.
  std::vector<Prospect> trade{};          // Chunk shapes that no other beats in size and in every read.
  std::optional<Prospect> withFilters{};  // The best with a plug-in, if the plan allows none and it gains.
  std::vector<std::string> offeredSpecs{};
  bool canBeLossy = false;
};

// How each array of a file, or of a folder of like files, is to be stored. With nothing in `items`, it is the
// question that planning answers.
struct FilePlan {
  FileFormat format = FileFormat::None;  // By default the input's own.
  bool withFilters = false;
  std::vector<std::string> readShapes{};  // As parseReadShape gives them.
  StorageTerms terms{};

  // For the arrays that `items` leaves open.
  std::vector<std::string> specs{};  // Lists of those to choose from.
  Dimensions chunk{};                // It goes with an array's last dimensions.
  uint64_t chunkBytes = 0;           // For whole rows of up to that size.
  ErrorBound bound{};

  std::vector<ItemPlan> items{};

  // Of the whole input. Those of a folder follow from the files that were measured.
  struct Total {
    size_t files = 0;
    size_t measuredFiles = 0;
    uint64_t storedBytes = 0;
    uint64_t bytes = 0;
    uint64_t intervalBytes = 0;
    uint64_t otherBytes = 0;  // Of `bytes`: attributes, texts, small arrays and all else that is copied.
  } total{};

  // A shape, a size with its unit, or "whole". Throws a UsageError.
  void setChunk(std::string_view text);
  std::string chunkText() const;
};

// One configuration for all arrays, in the chunks that its dataset was cut into.
FilePlan planWith(const RowKey& key);

// As people type them: "1x181x360", "1, 181, 360". Throws a UsageError.
Dimensions parseSides(std::string_view text);
// "0.01", "0.1%", or "0" for none. Throws a UsageError.
ErrorBound parseItemBound(std::string_view text);

// One line for each item, for people to edit.
std::string toJsonText(const FilePlan& plan);
// Throws an Error that names the file and the cause.
FilePlan readPlanFile(const std::filesystem::path& path);

}  // namespace packscope
