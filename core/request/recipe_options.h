#pragma once

#include "core/request/request_options.h"

namespace packscope {

// A recipe is a request for one configuration, with one input that has no path. Its target is the format of
// its question.
Options<Request> recipeOptions();
Request usualRecipe();

// All but its spec, which needs a catalog.
RecipeRequest recipeRequestOf(const Request& request);
std::string commandForRecipe(const RecipeRequest& recipe, const RecipeTarget& target);

}  // namespace packscope
