#include "ui/window/recipe_dialog.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QSyntaxHighlighter>
#include <QTabBar>

#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "ui/models/file_planner.h"
#include "ui/models/workbench.h"
#include "ui/style/theme.h"
#include "ui/support/background.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/window/file_dialogs.h"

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

// Under the name that the recipe's opening comment runs it by.
QFileDialog* askWhereToSave(const RecipeTarget& target, FileDialogs& dialogs, QDialog* over) {
  const QString suffix = target.name == "shell" ? "sh" : target.name == "c" ? "c" : "py";
  QFileDialog* files = dialogs.make("Save the " + qt(target.title) + " recipe", QFileDialog::AnyFile,
                                    {"Recipe (*." + suffix + ')'});
  files->setParent(over, files->windowFlags());
  files->setAcceptMode(QFileDialog::AcceptSave);
  files->setDefaultSuffix(suffix);
  files->selectFile("recipe." + suffix);
  return files;
}

// The dialog hides the window's banner, so `outcome` tells how it went, unless it is closed by then.
void saveRecipe(const std::string& code, const std::filesystem::path& path, Workbench& workbench,
                const QPointer<QLabel>& outcome) {
  const auto tell = [outcome](const QString& text, const char* role) {
    if (!outcome) return false;
    outcome->setText(text);
    setRole(outcome, role);
    outcome->show();
    return true;
  };
  computeInBackground(
      &workbench,
      [code, path, inputs = workbench.inputs()] {
        checkSparesInputs(path, inputs);
        writeFileAtomically(path, code);
        return qt("Saved " + path.string());
      },
      [tell](const QString& notice) { tell(notice, "verdict"); },
      [tell, &workbench](const QString& failure) {
        if (!tell(failure, "warning")) emit workbench.messages.failed(failure);
      });
}

QPushButton* makeWayToPlan(FilePlanner& planner, QDialog* dialog) {
  const QString name = qt(planner.inputName()).replace('&', "&&");
  auto* button = named(
      new QPushButton("The code below is for your own program. To write " + name + " anew, see its plan…"),
      "See the plan");
  button->setProperty("role", "invitation");
  button->setAutoDefault(false);
  QObject::connect(button, &QPushButton::clicked, dialog, &QDialog::reject);
  QObject::connect(button, &QPushButton::clicked, &planner, &FilePlanner::wanted);
  return button;
}

}  // namespace

QDialog* makeRecipeDialog(const RecipeRequest& request, const std::vector<Recipe>& recipes,
                          Workbench& workbench, FilePlanner& planner, FileDialogs& dialogs,
                          const std::optional<RecipeTarget>& first) {
  auto* dialog = new QDialog(dialogs.window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Use " + qt(request.name()));
  auto* tabs = named(new QTabBar, "Recipe targets");
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  for (size_t i = 0; i < recipes.size(); ++i)
    tabs->setTabToolTip(
        tabs->addTab(qt(recipeTargets()[i].title) + (recipes[i].isExact() ? "" : " ≈")),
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
  auto* save = named(new QPushButton("Save…"), "Save…");
  QLabel* outcome = named(makeWrappedLabel(), "Recipe saved");
  close->setAutoDefault(false);
  save->setAutoDefault(false);
  copy->setDefault(true);

  auto* layout = new QVBoxLayout(dialog);
  if (planner.hasInput()) layout->addWidget(makeWayToPlan(planner, dialog));
  layout->addWidget(tabs);
  layout->addWidget(fit);
  layout->addWidget(makeCard(code), 1);
  layout->addWidget(outcome);
  layout->addLayout(makeRow({nullptr, close, save, copy}));
  dialog->resize(860, 540);

  // Whoever works in one format comes back for the same, if that can do it.
  static int lastTab = 0;
  const auto tabOf = [](const RecipeTarget& target) {
    return static_cast<int>(std::ranges::find(recipeTargets(), target.name, &RecipeTarget::name) -
                            recipeTargets().begin());
  };
  if (first) {
    lastTab = tabOf(*first);
  } else if (const auto exact = std::ranges::find_if(recipes, &Recipe::isExact);
             !recipes[lastTab].isExact()) {
    lastTab =
        exact != recipes.end() ? static_cast<int>(exact - recipes.begin()) : tabOf(bestTargetFor(request));
  }
  const auto show = [=](int tab) {
    const Recipe& recipe = recipes[lastTab = tab];
    QStringList sentences{qt(recipe.headline)};
    for (const std::string& difference : recipe.differences) sentences << qt(difference);
    fit->setText(sentences.join('\n'));
    setRole(fit, recipe.isExact() ? "verdict" : "warning");
    code->setPlainText(qt(recipe.code));
    copy->setText("Copy");
    outcome->hide();
  };
  tabs->setCurrentIndex(lastTab);
  show(lastTab);
  QObject::connect(tabs, &QTabBar::currentChanged, dialog, show);
  QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
  QObject::connect(copy, &QPushButton::clicked, dialog, [=] {
    QGuiApplication::clipboard()->setText(code->toPlainText());
    copy->setText("Copied");
  });
  QObject::connect(save, &QPushButton::clicked, dialog, [=, &workbench, &dialogs] {
    const int tab = tabs->currentIndex();
    QObject::connect(askWhereToSave(recipeTargets()[tab], dialogs, dialog), &QFileDialog::fileSelected,
                     dialog, [&workbench, outcome, text = recipes[tab].code](const QString& name) {
                       saveRecipe(text, name.toStdString(), workbench, outcome);
                     });
  });
  return dialog;
}

}  // namespace packscope
