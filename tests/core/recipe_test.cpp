#include "core/recipes/recipe.h"

#include "core/base/text.h"
#include "core/words/transfer_words.h"
#include "tests/support/cli_test.h"

namespace {

std::vector<RecipeRequest> requestsFor(const Spec& spec) {
  std::vector<RecipeRequest> requests{{spec, "float32", 64 * KiB}};
  for (const char* cutting : {"whole", "lines", "1x7x32x64", "as netcdf"})
    requests.emplace_back(RecipeRequest{spec, "float32"}).setCutting(parseCutting(cutting));
  return requests;
}

std::string withoutComments(const std::string& code) {
  std::string kept;
  for (const std::string& line : split(code, '\n')) {
    if (!line.starts_with("# ") && !line.starts_with("// ")) kept += line + '\n';
  }
  return kept;
}

}  // namespace

// Two codecs whose exact recipes were the same program could not both be what was measured.
TEST(Recipes, EachIsItsCodecsOwnOrIsMarkedAsTheNearest) {
  for (const RecipeTarget& target : recipeTargets()) {
    std::map<std::string, std::string> codecOfProgram;
    for (const CodecPtr& codec : catalog().codecs()) {
      if (!codec->available() || codec->isPlugin) continue;
      for (const RecipeRequest& request : requestsFor(parseSpecs(codec->name, catalog())[0])) {
        SCOPED_TRACE(request.name() + " for " + std::string(target.name));
        const Recipe recipe = makeRecipe(request, target, catalog());
        EXPECT_EQ(recipe.isExact(), canApply(request, target));
        EXPECT_EQ(recipe.isExact(), recipe.code.find("NOT THE SAME") == std::string::npos);
        EXPECT_THAT(recipe.code, testing::ContainsRegex("To restore|To read it back|reads [a-z ]* back"));
        const std::string& applied = recipe.applied.spec.codec->name;
        EXPECT_EQ(codecOfProgram.emplace(withoutComments(recipe.code), applied).first->second, applied);
      }
    }
  }
}

TEST(Recipes, AChunkSizeThatCutsNoMessageIsNoDifference) {
  const auto keyFor = [](uint64_t longestLine) {
    auto dataset = std::make_shared<Dataset>();
    dataset->cutting = parseCutting("lines");
    dataset->messages = {{100}, {longestLine}};
    return RowKey{dataset, parseSpecs("stream+lz4", catalog())[0], 4 * KiB};
  };
  const RowKey uncut = keyFor(4 * KiB), cut = keyFor(4 * KiB + 1);
  for (const char* target : {"c", "python"}) {
    EXPECT_TRUE(canApply(recipeRequestOf({uncut}), parseRecipeTarget(target)));
    EXPECT_FALSE(canApply(recipeRequestOf({cut}), parseRecipeTarget(target)));
    EXPECT_FALSE(canApply(recipeRequestOf({uncut, cut}), parseRecipeTarget(target)));
  }
  EXPECT_EQ(nameWithChunks({Row{uncut}, 4 * KiB}), "stream+lz4 line by line");
  EXPECT_EQ(nameWithChunks({Row{cut}, 4 * KiB}), "stream+lz4 in 4 KiB chunks");
}

TEST(Recipes, ADroppedStepComesFirstWithItsCost) {
  const auto firstDifference = [](const char* spec, const char* target) {
    return makeRecipe({parseSpecs(spec, catalog())[0]}, parseRecipeTarget(target), catalog())
        .differences.at(0);
  };
  EXPECT_THAT(firstDifference("stream+lz4", "shell"),
              testing::MatchesRegex("IT LEAVES OUT stream\\+, .* larger .*"));
  EXPECT_THAT(firstDifference("shuffle4+dict+lz4", "shell"), testing::HasSubstr("OUT shuffle4+ and dict+,"));
  EXPECT_THAT(firstDifference("bitshuffle+zlib", "h5py"), testing::StartsWith("h5py has no bitshuffle"));
}

TEST(Recipes, ZfpIsExactOnlyWhereItGetsTheDimensionsThatWereMeasured) {
  if (const CodecPtr zfp = catalog().find("zfp"); !zfp || !zfp->available()) GTEST_SKIP();
  const auto isExact = [](const char* spec, const char* target, const char* shape) {
    return canApply({parseSpecs(spec, catalog())[0], "float32", 0, parseCutting(shape)},
                    parseRecipeTarget(target));
  };
  EXPECT_TRUE(isExact("zfp", "zarr", "500x500"));
  EXPECT_TRUE(isExact("zfp", "h5py", "1x500x500"));
  EXPECT_FALSE(isExact("zfp", "zarr", "1x500x500"));
  EXPECT_FALSE(isExact("zfp", "zarr", "whole"));
  EXPECT_FALSE(isExact("zfp", "h5py", "8x32x32"));
  EXPECT_TRUE(isExact("zfp:planes=on", "h5py", "8x32x32"));
  EXPECT_FALSE(isExact("zfp:planes=on", "h5py", "5x32x32"));
}
