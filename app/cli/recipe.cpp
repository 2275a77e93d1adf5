#include "core/recipes/recipe.h"

#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/request/recipe_options.h"

namespace packscope {
namespace {

constexpr int onlyTheNearest = 3;

int printRecipe(const Request& asked) {
  const Catalog catalog = Workplace().catalog(asked.sources);
  const std::vector<Spec> specs = parseSpecs(asked.codecs[0], catalog);
  if (specs.size() != 1)
    throw UsageError("a recipe is for one configuration, and '{}' names {}", asked.codecs[0], specs.size());
  RecipeRequest request = recipeRequestOf(asked);
  const Spec& spec = request.spec = specs.front();
  if (const std::string why = spec.steps.whyNotFor(*spec.codec); !why.empty()) throw UsageError("{}", why);
  if (spec.steps.rounds && !request.bound) throw UsageError("round+ needs --error");
  if (!request.base.empty() && !spec.steps.usesEarlier)
    throw UsageError("only prev+{} takes a --base", spec.text);
  if (request.bound && !spec.takesBound())
    throw UsageError("{0} takes no error bound; round+{0} does", spec.text);

  const Recipe recipe = makeRecipe(request, *asked.question.format, catalog);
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
  const auto request = std::make_shared<Request>(usualRecipe());
  return {
      "recipe",
      "Print the code that applies a configuration. The status is 3 if it is only the nearest.",
      "  packscope-cli recipe zstd:19:window=27 --for shell\n"
      "  packscope-cli recipe shuffle+zlib:4 --for h5py --chunk 17x16x16 > recipe.py\n"
      "  packscope-cli recipe dict+zstd --for c --records lines > recipe.c\n"
      "  packscope-cli recipe tensor:2 --for zarr --error 0.1%",
      recipeOptions().storingIn(*request),
      [request] { return printRecipe(*request); },
  };
}

}  // namespace packscope
