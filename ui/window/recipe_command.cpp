#include "ui/window/recipe_command.h"

#include <QContextMenuEvent>
#include <QMenu>

#include "ui/charts/figure_view.h"
#include "ui/support/text.h"
#include "ui/tables/grid_view.h"
#include "ui/views/advice.h"
#include "ui/window/recipe_dialog.h"

namespace packscope {

RecipeCommand::RecipeCommand(Workbench& workbench, QWidget* pages, std::function<Page*()> currentPage)
    : QObject(pages),
      workbench_(workbench),
      pages_(pages),
      currentPage_(std::move(currentPage)),
      action_(new QAction("&Use this…", this)) {
  action_->setShortcut(QKeySequence("Ctrl+U"));
  action_->setIconText("Use this…");
  action_->setToolTip("The code that applies the selected configuration in your own program (Ctrl+U)");
  action_->setVisible(false);
  connect(action_, &QAction::triggered, this, [this] { open(selectedId()); });
  for (GridView* grid : pages->findChildren<GridView*>()) grid->viewport()->installEventFilter(this);
  for (FigureView* chart : pages->findChildren<FigureView*>()) chart->viewport()->installEventFilter(this);
}

// Views name a result by its key's id, perhaps after a run's name; a total's has another first line, and a
// lane of a transfer is only the key's name.
std::vector<RowKey> RecipeCommand::keysOf(const QString& shownId) const {
  if (shownId.isEmpty()) return {};
  const std::string id = shownId.toStdString();
  for (const OpenRun& open : workbench_.runs.all()) {
    for (const RowKey& key : open.run.keys()) {
      if (id.ends_with('\n' + key.id())) return {key};
    }
  }
  const StoredRun shown = currentPage_()->shownRun();
  std::vector<RowKey> alike;
  for (const RowKey& key : shown.keys()) {
    const std::string own = key.id();
    if (id == own) return {key};
    if (id == key.name() || id.ends_with(own.substr(key.dataset->label().size()))) alike.push_back(key);
  }
  return alike;
}

QString RecipeCommand::selectedId() const {
  for (const GridView* grid : pages_->findChildren<GridView*>()) {
    if (grid->isVisible() && !grid->selected().isEmpty()) return grid->selected().back();
  }
  return {};
}

bool RecipeCommand::open(const QString& id) {
  const std::vector<RowKey> keys = keysOf(id);
  if (keys.empty()) return false;
  const RecipeRequest request = recipeRequestOf(keys);
  computeInBackground(
      this,
      [request, catalog = workbench_.codecs.catalog()] {
        std::vector<Recipe> recipes;
        for (const RecipeTarget& target : recipeTargets())
          recipes.push_back(makeRecipe(request, target, catalog));
        return recipes;
      },
      [this, request](std::vector<Recipe> recipes) {
        const auto advice = currentPage_()->input().advice;
        makeRecipeDialog(request, std::move(recipes), pages_->window(),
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
    return click->button() == Qt::LeftButton && open(idAt(click->pos()));
  }
  if (!qobject_cast<GridView*>(watched->parent())) return false;
  if (event->type() == QEvent::ContextMenu) {
    const auto* asked = static_cast<QContextMenuEvent*>(event);
    const QString id = idAt(asked->pos());
    if (keysOf(id).empty()) return false;
    auto* menu = new QMenu(pages_);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(action_->text(), this, [this, id] { open(id); });
    menu->popup(asked->globalPos());
    return true;
  }
  // Pages also select without the user, and no signal tells of that.
  if (event->type() == QEvent::Paint || event->type() == QEvent::Hide) {
    QMetaObject::invokeMethod(
        this,
        [this] {
          const QString id = selectedId();
          if (std::exchange(judgedId_, id) != id) action_->setVisible(!keysOf(id).empty());
        },
        Qt::QueuedConnection);
  }
  return false;
}

}  // namespace packscope
