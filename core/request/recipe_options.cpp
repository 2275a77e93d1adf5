#include "core/request/recipe_options.h"

#include "core/request/choices.h"

namespace packscope {

Options<Request> recipeOptions() {
  Options<Request> picked = (inputOptions() + codecOptions({}))
                                .only({"--type", "--chunk", "--batch", "--records", "--base", "--error"});
  picked.at("--type").help = "The elements' type, such as float32, where the code depends on it";
  picked.at("--chunk").help = "Compress in chunks of this size, of a shape such as 17x16x16, or whole";
  picked.at("--batch").help = "A message for each N lines";
  picked.at("--batch").kind = Option::Value;
  picked.at("--base").help = "For prev+: the program takes this earlier version as an argument";
  picked.at("--error").help = "No float moves by more than this, such as 0.01 or 0.1% of the range";
  picked.at("--error").kind = Option::Value;
  return Options<Request>{option({"SPEC", "", "One configuration, such as shuffle4+zstd:3"}, &Request::codecs)
                              .as(Option::Required)
                              .offering(choices::codecs)} +
         Options<Question>{
             option({"--for", "TARGET", "shell (the default), c, python, h5py, netcdf, zarr or parquet"},
                    &Question::format, parseRecipeTarget, std::mem_fn(&RecipeTarget::name))
                 .offering(recipeTargetNames)
                 .always()}
             .within(&Request::question) +
         picked + sourceOptions();
}

Request usualRecipe() { return {.inputs = {{}}, .question = {.format = recipeTargets().front()}}; }

RecipeRequest recipeRequestOf(const Request& request) {
  const Reading& reading = request.inputs[0].reading;
  RecipeRequest recipe{.spec = {}, .type = reading.opening.type, .base = reading.base};
  recipe.setCutting(reading.cuttings.back());
  if (request.chunkBytes()) recipe.chunkBytes = *request.chunkBytes();
  if (request.chunkBytes() == 0U) recipe.cutting.mostChunkBytes = Cutting::wholeArrays;
  if (!request.bounds.empty()) recipe.bound = request.bounds[0];
  return recipe;
}

std::string commandForRecipe(const RecipeRequest& recipe, const RecipeTarget& target) {
  Request request{.inputs = {{}}, .codecs = {recipe.spec.text}, .question = {.format = target}};
  Reading& reading = request.inputs[0].reading;
  if (bytesOfType(recipe.type) > 1 && std::ranges::count(plainTypes(), recipe.type) > 0)
    reading.opening.type = recipe.type;
  reading.cuttings = {{recipe.cutting.chunkShape, recipe.cutting.linesPerMessage}};
  if (recipe.spec.steps.usesEarlier) reading.base = recipe.base;
  const bool isWhole =
      recipe.cutting.mostChunkBytes == Cutting::wholeArrays && Cutting().in(target.format).padsChunks();
  if (recipe.chunkBytes || isWhole) request.chunkSizes = {recipe.chunkBytes};
  if (recipe.bound) request.bounds = {recipe.bound};
  return commandLine("packscope-cli recipe", recipeOptions().arguments(request));
}

}  // namespace packscope
