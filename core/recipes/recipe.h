#pragma once

#include <span>

#include "core/results/row_key.h"

namespace packscope {

// Where a configuration can be put to use. Each has a file in codecs/targets, but netCDF shares h5py's.
struct RecipeTarget {
  std::string_view name;
  std::string_view title;
  FileFormat format = FileFormat::None;

  bool isFileFormat() const { return format != FileFormat::None; }
  bool operator==(const RecipeTarget&) const = default;
};

std::span<const RecipeTarget> recipeTargets();
std::vector<std::string> recipeTargetNames();
// In any letter case; "hdf5" is h5py. Throws UsageError.
RecipeTarget parseRecipeTarget(std::string_view text);

struct RecipeRequest {
  Spec spec;
  std::string type{};  // Of the elements, such as "float32". Empty if it is unknown or mixed.
  uint64_t chunkBytes = 0;
  Cutting cutting{};
  ErrorBound bound{};
  std::string base{};  // The name of the earlier version that prev+ codes against.

  // Known only of measured data.
  std::string source{};  // As in Dataset::Rewriting.
  bool hasOwnPages = false;

  void setCutting(const Cutting& given);  // The size of a format's chunks becomes `chunkBytes`.
  std::string name() const;               // "tensor:2 ±0.1%"
};

// A total has a key for each of its datasets. The type is the one that has most of the bytes.
RecipeRequest recipeRequestOf(const std::vector<RowKey>& keys);

struct Recipe {
  std::string code;                      // A whole program. Its opening comment says all that is below.
  RecipeRequest applied;                 // What was asked for, or the nearest thing that the target can do.
  std::string headline;                  // A sentence that says which of the two.
  std::vector<std::string> differences;  // Sentences.
  std::string needs;                     // What has to be installed.

  bool isExact() const { return differences.empty(); }
};

// `catalog` supplies the nearest codec. Throws an Error if a recipe file is missing or wrong.
Recipe makeRecipe(const RecipeRequest& request, const RecipeTarget& target, const Catalog& catalog);

// The first that can apply it. Failing that C, unless only another has its codec.
RecipeTarget bestTargetFor(const RecipeRequest& request);

// Whether makeRecipe would be exact.
bool canApply(const RecipeRequest& request, const RecipeTarget& target);
// Whether, beyond that, the recipe is sure to take the data.
bool canAdvise(const RecipeRequest& request, const RecipeTarget& target);
// Whether common packages of the target's libraries lack the codec.
bool isOftenMissing(const Spec& spec, const RecipeTarget& target);

// What a file format does with a codec's output.
struct ChunkFraming {
  uint64_t bytes = 0;      // That it adds to each chunk.
  bool storesRaw = false;  // A chunk that does not shrink.
};
ChunkFraming chunkFramingOf(const RecipeRequest& request, const RecipeTarget& target);

}  // namespace packscope
