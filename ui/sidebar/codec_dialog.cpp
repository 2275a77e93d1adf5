#include "ui/sidebar/codec_dialog.h"

#include <fmt/ranges.h>

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

CodecDialog::CodecDialog(CodecSelection& selection, CodecPtr codec, QWidget* parent)
    : QDialog(parent),
      selection_(selection),
      codec_(std::move(codec)),
      verdict_(named(makeWrappedLabel(), "Sweep size")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(qt(codec_->name));
  setMinimumWidth(480);
  auto* form = new QFormLayout(this);
  form->addRow(makeLabel(qt(codec_->name), "strong"));
  form->addRow(makeWrappedLabel(
      qt(fmt::format("{} ({} {})", codec_->description, codec_->library, codec_->versionText())), "muted"));
  CodecChoice choice = selection.choice(*codec_);
  if (codec_->hasLevels()) addLevels(*form, choice.levels);
  for (const Parameter& parameter : codec_->parameters)
    addParameter(*form, parameter, qt(choice.parameters[parameter.name]));
  if (codec_->gainsFromFilters() || !choice.also.empty()) addAlso(*form, choice.also);
  verdict_->setMinimumHeight(36);  // For two lines of a mistake.
  form->addRow(verdict_);
  ok_ = addDialogButtons(*this, "Measure");

  connect(this, &QDialog::accepted, this, [this] { selection_.setChoice(*codec_, typedChoice()); });
  check();
}

void CodecDialog::addLevels(QFormLayout& form, const std::vector<int>& levels) {
  levels_ = named(new QLineEdit(qt(formatLevels(levels, *codec_))), "Levels");
  levels_->setPlaceholderText(qt(codec_->levelsText()));
  connect(levels_, &QLineEdit::textChanged, this, &CodecDialog::check);
  form.addRow("Levels", levels_);

  constexpr size_t mostChips = 40;
  constexpr int chipsInRow = 10;
  const std::vector<int> all = codec_->levelsBetween(codec_->minLevel, codec_->maxLevel);
  if (all.size() <= mostChips) {
    auto* grid = new QGridLayout;
    grid->setSpacing(3);
    grid->setColumnStretch(chipsInRow, 1);
    for (const int level : all) {
      QToolButton* chip = makeToggle(QString::number(level), {});
      chip->setFixedWidth(34);
      chip->setFocusPolicy(Qt::NoFocus);
      connect(chip, &QToolButton::clicked, this, [this, level] { toggleLevel(level); });
      grid->addWidget(chip, static_cast<int>(chips_.size()) / chipsInRow,
                      static_cast<int>(chips_.size()) % chipsInRow);
      chips_[level] = chip;
    }
    form.addRow("", grid);
  }
  form.addRow("", makeLabel(qt(fmt::format("Type a range as {}{}.", codec_->levelsText(),
                                           chips_.empty() ? "" : ", or Shift-click its end")),
                            "small"));
}

void CodecDialog::addParameter(QFormLayout& form, const Parameter& parameter, const QString& value) {
  auto* field = named(new QLineEdit(value), qt(parameter.name));
  const bool libraryChooses = parameter.byDefault < parameter.min || parameter.byDefault > parameter.max;
  field->setPlaceholderText(libraryChooses ? "the library's choice"
                                           : qt(parameter.spell(parameter.byDefault)));
  connect(field, &QLineEdit::textChanged, this, &CodecDialog::check);
  parameters_[parameter.name] = field;
  form.addRow(makeLabel(qt(parameter.name)), field);
  form.addRow(makeWrappedLabel(qt(parameter.description + ": " + parameter.rangeText()), "small"));
}

void CodecDialog::addAlso(QFormLayout& form, const std::vector<std::string>& specs) {
  also_ = named(new QLineEdit(qt(fmt::format("{}", fmt::join(specs, ", ")))), "Also");
  also_->setCursorPosition(0);
  connect(also_, &QLineEdit::textChanged, this, &CodecDialog::check);
  form.addRow("Also", also_);
  form.addRow(makeWrappedLabel(
      "Further configurations, with commas between, such as shuffle+" + qt(codec_->plainName()), "small"));
}

void CodecDialog::toggleLevel(int level) {
  const bool range = lastClicked_ && QGuiApplication::keyboardModifiers() & Qt::ShiftModifier;
  std::vector<int> levels;
  for (const auto& [other, chip] : chips_) {
    const bool inRange =
        range && other >= std::min(level, *lastClicked_) && other <= std::max(level, *lastClicked_);
    if (chip->isChecked() || inRange) levels.push_back(other);
  }
  lastClicked_ = level;
  levels_->setText(qt(formatLevels(levels, *codec_)));
  check();
}

CodecChoice CodecDialog::typedChoice() const {
  CodecChoice choice{true, levels_ ? parseLevels(levels_->text().toStdString(), *codec_)
                                   : std::vector{codec_->defaultLevel}};
  for (const auto& [name, field] : parameters_) {
    if (!field->text().trimmed().isEmpty()) choice.parameters[name] = field->text().trimmed().toStdString();
  }
  for (const QString& text : also_ ? also_->text().split(',') : QStringList()) {
    if (!text.trimmed().isEmpty()) choice.also.push_back(text.trimmed().toStdString());
  }
  return choice;
}

void CodecDialog::check() {
  try {
    const CodecChoice choice = typedChoice();
    for (const auto& [level, chip] : chips_)
      chip->setChecked(std::ranges::binary_search(choice.levels, level));
    if (choice.levels.empty() && choice.also.empty()) throw UsageError("Pick at least one level.");
    verdict_->setText(
        qt(counted(selection_.expand(*codec_, choice).size(), "configuration", "configurations")) +
        " for each dataset");
    ok_->setEnabled(true);
  } catch (const UsageError& wrong) {
    verdict_->setText(wrong.what());
    ok_->setEnabled(false);
  }
  setRole(verdict_, ok_->isEnabled() ? "emphasis" : "problem");
}

}  // namespace packscope
