#include "core/recipes/recipe.h"

#include "core/base/text.h"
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
