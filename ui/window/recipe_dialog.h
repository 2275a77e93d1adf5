#pragma once

#include <QDialog>

#include "core/recipes/recipe.h"

namespace packscope {

// A tab for each target, with its recipe from `recipes` in the same order. It deletes itself when closed.
QDialog* makeRecipeDialog(const RecipeRequest& request, std::vector<Recipe> recipes, QWidget* parent,
                          const std::optional<RecipeTarget>& first = {});

}  // namespace packscope
