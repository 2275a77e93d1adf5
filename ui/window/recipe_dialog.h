#pragma once

#include <QDialog>

#include "core/recipes/recipe.h"

namespace packscope {

class FileDialogs;
class FilePlanner;
class Workbench;

// A tab for each target, with its recipe from `recipes` in the same order. It deletes itself when closed.
QDialog* makeRecipeDialog(const RecipeRequest& request, const std::vector<Recipe>& recipes,
                          Workbench& workbench, FilePlanner& planner, FileDialogs& dialogs,
                          const std::optional<RecipeTarget>& first = {});

}  // namespace packscope
