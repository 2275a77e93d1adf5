#include "ui/sidebar/codec_picker.h"

#include <QEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QShortcut>
#include <QTreeWidget>

#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "ui/sidebar/codec_dialog.h"
#include "ui/style/marker.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

const std::set<std::string> bestKnown{"lz4", "snappy", "zstd", "zlib", "brotli", "xz"};

QString familyOf(const CodecInfo& codec) {
  if (!codec.available()) return "Not installed";
  return codec.family.empty() ? "Other" : qt(codec.family);
}

bool hasSettings(const CodecInfo& codec, const CodecChoice& choice) {
  return codec.available() && (codec.hasLevels() || !codec.parameters.empty() || !choice.also.empty());
}

QString settingsText(const CodecInfo& codec, const CodecChoice& choice) {
  QStringList parts;
  if (codec.hasLevels() && !choice.levels.empty())
    parts << qt(formatLevels(choice.levels, codec)).replace(' ', ", ");
  for (const auto& [name, value] : choice.parameters) parts << qt(name) + '=' + qt(value);
  if (parts.isEmpty() && !choice.levels.empty() && hasSettings(codec, choice)) parts << "default";
  if (!choice.also.empty()) parts << QString("+%1").arg(choice.also.size());
  return parts.join(' ');
}

QString libraryIn(const Catalog& catalog, const std::string& name) {
  const CodecPtr codec = catalog.find(name);
  return codec && codec->available() ? qt(codec->library + ' ' + codec->versionText()) : "not installed";
}

QString tooltipOf(const CodecInfo& codec, const CodecSelection& selection) {
  if (!codec.available())
    return detailsTooltip(qt(codec.name), {}, "Not available: " + qt(codec.whyUnavailable));
  QList<std::pair<QString, QString>> rows{
      {selection.otherCatalogs().empty() ? "Library" : "Here", libraryIn(selection.catalog(), codec.name)}};
  for (const auto& [host, catalog] : selection.otherCatalogs())
    rows.emplace_back("On " + qt(host), libraryIn(catalog, codec.name));
  if (codec.hasLevels()) rows.emplace_back("Levels", qt(codec.levelsText()));
  if (codec.maxDictionary || codec.takesStreams)
    rows.emplace_back("Takes", codec.maxDictionary && codec.takesStreams ? "dict+ and stream+"
                               : codec.takesStreams                      ? "stream+"
                                                                         : "dict+");
  if (codec.isOtherBuild()) rows.emplace_back("From", qt(codec.prefix.string()));
  return detailsTooltip(qt(codec.name), rows, qt(codec.description));
}

}  // namespace

CodecPicker::CodecPicker(CodecSelection& selection, QWidget* rareControls)
    : selection_(selection),
      preset_(makeCombo("Preset")),
      search_(named(new QLineEdit, "Search codecs")),
      tree_(named(new QTreeWidget, "Codecs")),
      count_(named(makeLabel({}, "small"), "Configuration count")),
      others_(named(makeWrappedLabel({}, "small"), "Other codecs")) {
  preset_->setPlaceholderText("Custom");
  search_->setPlaceholderText("Search");
  search_->setClearButtonEnabled(true);
  search_->setToolTip("By name, library or description (Ctrl+F)");
  preset_->setToolTip("Auto follows the data. Ticking a codec makes the choice your own.");
  new QShortcut(QKeySequence::Find, this, this, [this] {
    more_->setChecked(true);
    search_->setFocus();
    search_->selectAll();
  });
  tree_->setColumnCount(2);
  tree_->setHeaderHidden(true);
  tree_->setIndentation(10);
  tree_->setRootIsDecorated(false);
  tree_->setIconSize({16, 16});
  tree_->setAllColumnsShowFocus(true);
  tree_->setExpandsOnDoubleClick(false);
  tree_->setItemsExpandable(false);
  tree_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  tree_->header()->setStretchLastSection(false);  // which would hold it to the default width
  tree_->header()->setSectionResizeMode(0, QHeaderView::Fixed);
  tree_->header()->setSectionResizeMode(1, QHeaderView::Stretch);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  QWidget* above = makeRowWidget({preset_, search_});
  QWidget* below = named(rareControls, "More codecs panel");
  more_ = makeDisclosure("More…", "All codecs, presets, filters and your own", above, "More codecs");
  more_->setProperty("role", "quiet");
  below->hide();
  count_->setToolTip("Each level and filter of a codec is a point of its own");
  layout->addLayout(makeRow({makeLabel("CODECS", "heading"), count_, nullptr, more_}));
  layout->addWidget(above);
  layout->addWidget(tree_, 100);
  layout->addWidget(others_);
  layout->addStretch(1);
  layout->addWidget(below);
  connect(more_, &QToolButton::toggled, this, [this, below](bool isOn) {
    more_->setText(isOn ? "Done" : "More…");
    below->setVisible(isOn);
    search_->clear();
    listed_.clear();
    followSelection();
    listCodecs();
    emit expanded(isOn);
  });

  connect(&selection, &CodecSelection::catalogChanged, this, &CodecPicker::listCodecs);
  connect(&selection, &CodecSelection::changed, this, &CodecPicker::followSelection);
  connect(preset_, &QComboBox::textActivated, this,
          [this](const QString& name) { selection_.applyPreset(name.toStdString()); });
  connect(search_, &QLineEdit::textChanged, this, &CodecPicker::applySearch);
  connect(tree_, &QTreeWidget::itemChanged, this, &CodecPicker::tick);
  connect(tree_, &QTreeWidget::itemActivated, this, &CodecPicker::edit);
  connect(tree_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
    if (column == 1) edit(item);
  });
}

void CodecPicker::listCodecs() {
  const QSignalBlocker quiet(tree_);
  preset_->clear();
  for (const Preset& preset : presets(selection_.offered())) {
    preset_->addItem(qt(preset.name));
    preset_->setItemData(preset_->count() - 1, qt(preset.description), Qt::ToolTipRole);
  }
  tree_->clear();
  QTreeWidgetItem* family = nullptr;
  for (const CodecPtr& codec : inListOrder(selection_.offered().codecs())) {
    if (codec->name == copyCodec || (codec->isOtherBuild() && !codec->available())) continue;
    if (!more_->isChecked() && !listed_.contains(codec->name)) continue;
    if (more_->isChecked() && (!family || family->text(0) != familyOf(*codec))) {
      family = new QTreeWidgetItem(tree_, {familyOf(*codec)});
      family->setFont(0, uiFont(12, QFont::DemiBold));
      family->setFirstColumnSpanned(true);
    }
    auto* item = new QTreeWidgetItem(family ? family : tree_->invisibleRootItem(), {qt(codec->name)});
    item->setDisabled(!codec->available());
    item->setToolTip(0, tooltipOf(*codec, selection_));
    if (codec->available() && codec->module.empty()) {  // Only another machine has it.
      QFont slanted = tree_->font();
      slanted.setItalic(true);
      item->setFont(0, slanted);
    }
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  }
  tree_->setColumnWidth(
      0, (more_->isChecked() ? 126 : 100) + (buildsIn(selection_.offered().codecs()).empty() ? 0 : 30));
  tree_->expandAll();
  const int rowHeight = tree_->sizeHintForRow(0);
  const int rows = tree_->topLevelItemCount();
  tree_->setMinimumHeight(std::min(rows, 6) * rowHeight + 4);
  tree_->setMaximumHeight(more_->isChecked() ? QWIDGETSIZE_MAX : rows * rowHeight + 4);
  applySearch();
}

void CodecPicker::followSelection() {
  std::set<std::string> ticked;
  for (const CodecPtr& codec : selection_.offered().codecs()) {
    if (selection_.choice(*codec).ticked && codec->name != copyCodec) ticked.insert(codec->name);
  }
  if (selection_.followsData()) suited_ = ticked;
  std::set<std::string> listed = bestKnown;
  if (!selection_.followsData()) listed.insert(listed_.begin(), listed_.end());
  for (const CodecPtr& codec : selection_.offered().codecs()) {
    if (codec->isPlugin) listed.insert(codec->name);
  }
  std::ranges::set_difference(ticked, suited_, std::inserter(listed, listed.end()));
  QStringList unlisted;
  for (const std::string& name : ticked) {
    if (!listed.contains(name)) unlisted << qt(name);
  }
  others_->setText("Also ticked: " + unlisted.join(", ") + '.');
  others_->setHidden(unlisted.isEmpty() || more_->isChecked());
  if (std::exchange(listed_, listed) == listed || more_->isChecked()) return showSelection();
  listCodecs();
}

void CodecPicker::showSelection() {
  const QSignalBlocker quiet(tree_);
  for (QTreeWidgetItemIterator item(tree_); *item; ++item) {
    if (codecOf(*item)) {
      showCodec(**item);
    } else {
      showFamily(**item);
    }
  }
  preset_->setCurrentIndex(preset_->findText(qt(selection_.preset())));
  count_->setText(qt(counted(selection_.specs().size(), "point", "points")));
}

std::vector<CodecPtr> CodecPicker::membersOf(const QTreeWidgetItem& family) const {
  std::vector<CodecPtr> members;
  for (int i = 0; i < family.childCount(); ++i) {
    if (!family.child(i)->isHidden() && !family.child(i)->isDisabled())
      members.push_back(codecOf(family.child(i)));
  }
  return members;
}

void CodecPicker::showFamily(QTreeWidgetItem& item) {
  item.setForeground(0, currentTheme().muted);
  const std::vector<CodecPtr> members = membersOf(item);
  if (members.empty()) return;
  const auto ticked = std::ranges::count_if(
      members, [this](const CodecPtr& codec) { return selection_.choice(*codec).ticked; });
  item.setCheckState(0, ticked == 0                     ? Qt::Unchecked
                        : ticked == std::ssize(members) ? Qt::Checked
                                                        : Qt::PartiallyChecked);
}

void CodecPicker::showCodec(QTreeWidgetItem& item) {
  const CodecPtr codec = codecOf(&item);
  const CodecChoice choice = selection_.choice(*codec);
  item.setCheckState(0, choice.ticked ? Qt::Checked : Qt::Unchecked);
  item.setIcon(0, markerIcon(markerOf(*codec, currentTheme())));
  item.setText(1, settingsText(*codec, choice));
  item.setFirstColumnSpanned(!hasSettings(*codec, choice));
  item.setForeground(1, choice.ticked ? currentTheme().accent : currentTheme().muted);
  QString settings = item.text(1);
  for (const std::string& text : choice.also) settings += '\n' + qt(text);
  item.setToolTip(1, hasSettings(*codec, choice)
                         ? plainTooltip(settings + "\nClick to change the levels and parameters.")
                         : item.toolTip(0));
}

void CodecPicker::applySearch() {
  const QString wanted = search_->text().trimmed();
  for (int i = 0; more_->isChecked() && i < tree_->topLevelItemCount(); ++i) {
    QTreeWidgetItem* family = tree_->topLevelItem(i);
    bool anyShown = false;
    for (int j = 0; j < family->childCount(); ++j) {
      const CodecPtr codec = codecOf(family->child(j));
      const bool matches =
          qt(codec->name + ' ' + codec->library + ' ' + codec->family + ' ' + codec->description)
              .contains(wanted, Qt::CaseInsensitive);
      family->child(j)->setHidden(!matches);
      anyShown |= matches;
    }
    family->setHidden(!anyShown);
  }
  showSelection();
}

void CodecPicker::tick(const QTreeWidgetItem* item) {
  selection_.setTicked(codecOf(item) ? std::vector{codecOf(item)} : membersOf(*item),
                       item->checkState(0) == Qt::Checked);
}

void CodecPicker::edit(const QTreeWidgetItem* item) {
  const CodecPtr codec = codecOf(item);
  if (codec && hasSettings(*codec, selection_.choice(*codec)) && !findChild<CodecDialog*>())
    (new CodecDialog(selection_, codec, this))->open();
}

CodecPtr CodecPicker::codecOf(const QTreeWidgetItem* item) const {
  return item->childCount() == 0 ? selection_.offered().find(item->text(0).toStdString()) : nullptr;
}

void CodecPicker::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange) showSelection();
}

}  // namespace packscope
