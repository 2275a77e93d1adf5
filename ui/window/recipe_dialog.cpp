#include "ui/window/recipe_dialog.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSyntaxHighlighter>
#include <QTabBar>

#include "ui/style/theme.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

class CommentFader : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& line) override {
    if (line.startsWith("# ") || line.startsWith("// "))
      setFormat(0, static_cast<int>(line.size()), currentTheme().muted);
  }
};

}  // namespace

QDialog* makeRecipeDialog(const RecipeRequest& request, std::vector<Recipe> recipes, QWidget* parent,
                          const std::optional<RecipeTarget>& first) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Use " + qt(request.name()));
  auto* tabs = named(new QTabBar, "Recipe targets");
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  for (size_t i = 0; i < recipes.size(); ++i)
    tabs->setTabToolTip(tabs->addTab(qt(recipeTargets()[i].title) + (recipes[i].isExact() ? "" : " ≈")),
                        recipes[i].isExact() ? "" : "It cannot do exactly this, so its code is for the nearest thing");
  QLabel* fit = named(makeWrappedLabel(), "Recipe fit");
  auto* code = named(new QPlainTextEdit, "Recipe");
  code->setReadOnly(true);
  code->setLineWrapMode(QPlainTextEdit::NoWrap);
  code->setFrameShape(QFrame::NoFrame);
  code->setTabChangesFocus(true);
  code->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  QFont fixed({"DejaVu Sans Mono", QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
  fixed.setPixelSize(12);
  code->document()->setDefaultFont(fixed);
  new CommentFader(code->document());
  auto* close = named(new QPushButton("Close"), "Close");
  auto* copy = named(new QPushButton("Copy"), "Copy");
  close->setAutoDefault(false);
  copy->setDefault(true);

  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(tabs);
  layout->addWidget(fit);
  layout->addWidget(makeCard(code), 1);
  layout->addLayout(makeRow({nullptr, close, copy}));
  dialog->resize(860, 540);

  // Whoever works in one format comes back for the same, if that can do it.
  static int lastTab = 0;
  const auto tabOf = [](const RecipeTarget& target) {
    return static_cast<int>(std::ranges::find(recipeTargets(), target.name, &RecipeTarget::name) - recipeTargets().begin());
  };
  if (first) {
    lastTab = tabOf(*first);
  } else if (const auto exact = std::ranges::find_if(recipes, &Recipe::isExact); !recipes[lastTab].isExact()) {
    lastTab = exact != recipes.end() ? static_cast<int>(exact - recipes.begin()) : tabOf(bestTargetFor(request));
  }
  const auto show = [=, recipes = std::move(recipes)](int tab) {
    const Recipe& recipe = recipes[lastTab = tab];
    QStringList sentences{qt(recipe.headline)};
    for (const std::string& difference : recipe.differences) sentences << qt(difference);
    fit->setText(sentences.join(' '));
    setRole(fit, recipe.isExact() ? "verdict" : "warning");
    code->setPlainText(qt(recipe.code));
    copy->setText("Copy");
  };
  tabs->setCurrentIndex(lastTab);
  show(lastTab);
  QObject::connect(tabs, &QTabBar::currentChanged, dialog, show);
  QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
  QObject::connect(copy, &QPushButton::clicked, dialog, [=] {
    QGuiApplication::clipboard()->setText(code->toPlainText());
    copy->setText("Copied");
  });
  return dialog;
}

}  // namespace packscope
