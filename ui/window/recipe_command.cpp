#include "ui/window/recipe_command.h"

#include <QContextMenuEvent>
#include <QMenu>

#include "ui/charts/figure_view.h"
#include "ui/support/text.h"
#include "ui/tables/grid_view.h"
#include "ui/views/advice.h"
#include "ui/window/recipe_dialog.h"

namespace packscope {

RecipeCommand::RecipeCommand(Workbench& workbench, FilePlanner& planner, FileDialogs& dialogs, QWidget* pages,
                             std::function<Page*()> currentPage)
    : QObject(pages),
      workbench_(workbench),
      planner_(planner),
      dialogs_(dialogs),
      pages_(pages),
      currentPage_(std::move(currentPage)),
      action_(new QAction("&Use this…", this)) {
  action_->setShortcut(QKeySequence("Ctrl+U"));
  action_->setToolTip("The code that applies the selected configuration in your own program (Ctrl+U)");
  connect(action_, &QAction::triggered, this, [this] { open(currentPage_()->inspected()); });
  for (GridView* grid : pages->findChildren<GridView*>()) grid->viewport()->installEventFilter(this);
  for (FigureView* chart : pages->findChildren<FigureView*>()) chart->viewport()->installEventFilter(this);
}

bool RecipeCommand::open(const Choices& choices) {
  if (choices.empty() || !choices.back().result) return false;
  std::vector<RowKey> keys{*choices.back().result};
  if (const RowKey total = keys[0]; total.dataset->isTotal) {
    keys = currentPage_()->shownRun().keys();
    std::erase_if(keys, [&](const RowKey& key) { return key.with(total.dataset) != total; });
    if (keys.empty()) return false;
  }
  const RecipeRequest request = recipeRequestOf(keys);
  computeInBackground(
      this,
      [request, catalog = workbench_.codecs.catalog()] {
        std::vector<Recipe> recipes;
        for (const RecipeTarget& target : recipeTargets())
          recipes.push_back(makeRecipe(request, target, catalog));
        return recipes;
      },
      [this, request](const std::vector<Recipe>& recipes) {
        const auto advice = currentPage_()->input().advice;
        makeRecipeDialog(request, recipes, workbench_, planner_, dialogs_,
                         advice ? advice->question.format : std::nullopt)
            ->open();
      },
      workbench_.messages.showFailure());
  return true;
}

bool RecipeCommand::eventFilter(QObject* watched, QEvent* event) {
  const auto idAt = [watched](QPoint position) {
    if (auto* grid = qobject_cast<GridView*>(watched->parent()))
      return grid->rowAt(position.y()) < 0 ? QString() : grid->gridModel().idAt(grid->rowAt(position.y()));
    const auto* chart = static_cast<FigureView*>(watched->parent());
    const QPointF pixel = chart->mapToScene(position);
    const PlotPanel* panel = chart->figureScene().panelAt(pixel);
    const QString id = panel ? panel->geometry().idAt(pixel) : QString();
    return panel && panel->geometry().pixelOf(id) ? id : QString();
  };
  if (event->type() == QEvent::MouseButtonDblClick) {
    const auto* click = static_cast<QMouseEvent*>(event);
    return click->button() == Qt::LeftButton && open(currentPage_()->choicesCalled({idAt(click->pos())}));
  }
  if (!qobject_cast<GridView*>(watched->parent())) return false;
  if (event->type() == QEvent::ContextMenu) {
    const auto* asked = static_cast<QContextMenuEvent*>(event);
    const Choices choices = currentPage_()->choicesCalled({idAt(asked->pos())});
    if (choices.empty() || !choices[0].result) return false;
    auto* menu = new QMenu(pages_);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(action_->text(), this, [this, choices] { open(choices); });
    menu->popup(asked->globalPos());
    return true;
  }
  return false;
}

}  // namespace packscope
