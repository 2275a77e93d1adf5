#include "ui/pages/plan_controls.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QRegularExpression>

#include "core/base/error.h"
#include "core/rewriting/read_times.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr const char* noReadShapes = "whole arrays";

// A comma parts the sides of one shape in "1, 181, 360", and two shapes in "1x181x360, 365x1x1".
std::vector<std::string> parseReadShapes(const QString& text) {
  static const QRegularExpression between(R"(\band\b|[;+&])"), wordOrTimes("[a-z×*]");
  std::vector<std::string> shapes;
  for (const QString& part : text.toLower().split(between)) {
    for (const QString& one : part.contains(wordOrTimes) ? part.split(',') : QStringList{part}) {
      if (one.trimmed().isEmpty() || one.trimmed() == noReadShapes) continue;
      const std::string shape = parseReadShape(one.trimmed().toStdString());
      if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
    }
  }
  return shapes;
}

// Offers the usual ways to read a file, and takes shapes that are typed.
class ReadBox : public QComboBox {
 public:
  ReadBox(FilePlanner& planner, Messages& messages) : planner_(planner), messages_(messages) {
    named(this, "Usual reads");
    addItems({noReadShapes, "maps", "series", "maps and series"});
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setFixedWidth(150);
    setToolTip(plainTooltip(
        "How the file is usually read, which decides the shape of its chunks.\nA map is one moment, and a "
        "series is all times at one place.\nOr type the shapes of your own reads, such as 1x181x360 and "
        "365x1x1."));
    connect(this, &QComboBox::activated, this, &ReadBox::take);
    connect(lineEdit(), &QLineEdit::editingFinished, this, &ReadBox::take);
    connect(&planner, &FilePlanner::inputChanged, this, &ReadBox::showShapes);
    connect(&planner, &FilePlanner::opened, this, &ReadBox::showShapes);
  }

 private:
  void showShapes() {
    QStringList shapes;
    for (const std::string& shape : planner_.wishes().readShapes) shapes << qt(shape);
    const QString text = shapes.isEmpty() ? noReadShapes : shapes.join(" and ");
    setCurrentIndex(findText(text));
    setEditText(text);
    lineEdit()->setCursorPosition(0);
    setRole(lineEdit(), "");
    emit messages_.mended(std::exchange(problem_, {}));
  }

  void take() try {
    FilePlanner::Wishes wishes = planner_.wishes();
    wishes.readShapes = parseReadShapes(currentText());
    planner_.setWishes(wishes);
    showShapes();
  } catch (const UsageError& wrong) {
    setRole(lineEdit(), "problem");
    emit messages_.mended(std::exchange(problem_, "Read as: " + qt(wrong.what()) + '.'));
    emit messages_.failed(problem_);
  }

  FilePlanner& planner_;
  Messages& messages_;
  QString problem_;
};

}  // namespace

QWidget* makePlanControls(FilePlanner& planner, Messages& messages) {
  auto* reads = new ReadBox(planner, messages);
  auto* filters = named(new QCheckBox("Allow plug-ins"), "Allow plug-ins");
  filters->setToolTip("Also try the codecs for which readers of the new file need a plug-in");
  QObject::connect(filters, &QCheckBox::clicked, &planner, [&planner](bool allows) {
    FilePlanner::Wishes wishes = planner.wishes();
    wishes.withFilters = allows;
    planner.setWishes(wishes);
  });
  QObject::connect(&planner, &FilePlanner::changed, filters,
                   [filters, &planner] { filters->setChecked(planner.wishes().withFilters); });
  return makeRowWidget({captionFor(" Read as", reads), reads, makeLabel(), filters, nullptr});
}

}  // namespace packscope
