#include "core/recipes/recipe.h"

#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/items/element_type.h"
#include "core/request/choices.h"

namespace packscope {
namespace {

constexpr int onlyTheNearest = 3;

struct RecipeCall {
  std::string spec;
  RecipeTarget target = recipeTargets().front();
  RecipeRequest request;
  CodecSources sources;
};

int printRecipe(RecipeCall& call) {
  const Catalog catalog = call.sources.catalog();
  const std::vector<Spec> specs = parseSpecs(call.spec, catalog);
  if (specs.size() != 1)
    throw UsageError("a recipe is for one configuration, and '{}' names {}", call.spec, specs.size());
  RecipeRequest& request = call.request;
  const Spec& spec = request.spec = specs.front();
  if (const std::string why = spec.steps.whyNotFor(*spec.codec); !why.empty()) throw UsageError("{}", why);
  if (spec.steps.rounds && !request.bound) throw UsageError("round+ needs --error");
  if (!request.base.empty() && !spec.steps.usesEarlier)
    throw UsageError("only prev+{} takes a --base", spec.text);
  if (request.bound && !spec.takesBound())
    throw UsageError("{0} takes no error bound; round+{0} does", spec.text);

  const Recipe recipe = makeRecipe(request, call.target, catalog);
  fmt::print("{}", recipe.code);
  if (recipe.isExact()) return success;
  printError(recipe.headline);
  for (const std::string& difference : recipe.differences) printNote("  " + difference);
  std::vector<std::string_view> others;
  for (const RecipeTarget& target : recipeTargets()) {
    if (canApply(request, target)) others.push_back(target.name);
  }
  if (!others.empty()) printNote(fmt::format("  These can do the same: {}.", fmt::join(others, ", ")));
  return onlyTheNearest;
}

}  // namespace

Command recipeCommand() {
  using Text = const std::string&;
  const auto call = std::make_shared<RecipeCall>();
  RecipeRequest& request = call->request;
  const auto takeChunk = [&request](Text text) {
    if (looksLikeShape(text)) {
      Cutting cutting = parseCutting(text);
      cutting.linesPerMessage = request.cutting.linesPerMessage;
      request.setCutting(cutting);
    } else {
      request.chunkBytes = parseChunkSize(text);
      request.cutting.mostChunkBytes = request.chunkBytes ? 0 : Cutting::wholeArrays;
    }
  };
  const auto takeRecords = [&request](Text text) {
    if (lowercase(trimmed(text)) != "lines")
      throw UsageError("'{}' is not a kind of record; use lines", text);
    request.cutting.linesPerMessage = std::max<uint64_t>(request.cutting.linesPerMessage, 1);
  };
  return {
      "recipe",
      "Print the code that applies a configuration. The status is 3 if it is only the nearest.",
      "  packscope-cli recipe zstd:19:window=27 --for shell\n"
      "  packscope-cli recipe shuffle+zlib:4 --for h5py --chunk 17x16x16 > recipe.py\n"
      "  packscope-cli recipe dict+zstd --for c --records lines > recipe.c\n"
      "  packscope-cli recipe tensor:2 --for zarr --error 0.1%",
      joined(
          {{
               {"SPEC", "", "One configuration, such as shuffle4+zstd:3", storeIn(call->spec),
                Option::Required, choices::codecs},
               {"--for", "TARGET", "shell (the default), c, python, h5py, netcdf, zarr or parquet",
                [call](Text text) { call->target = parseRecipeTarget(text); }, Option::Value,
                recipeTargetNames},
               {"--chunk", "SIZE|SHAPE",
                "Compress in chunks of this size, of a shape such as 17x16x16, or whole", takeChunk},
               {"--records", "lines", "A message for each line", takeRecords, Option::Value,
                oneOf({"lines"})},
               {"--batch", "N", "A message for each N lines",
                [&request](Text text) { request.cutting.linesPerMessage = parseCount(text, 1'000'000'000); }},
               {"--type", "NAME", "The elements' type, such as float32, where the code depends on it",
                [&request](Text text) { request.type = parsePlainType(text); }, Option::Value,
                oneOf(plainTypes())},
               {"--base", "INPUT", "For prev+: the program takes this earlier version as an argument",
                storeIn(request.base)},
               {"--error", "BOUND", "No float moves by more than this, such as 0.01 or 0.1% of the range",
                [&request](Text text) { request.bound = ErrorBound::parse(text); }},
           },
           call->sources.options()}),
      [call] { return printRecipe(*call); },
  };
}

}  // namespace packscope
