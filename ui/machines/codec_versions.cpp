#include "ui/machines/codec_versions.h"

#include <QHeaderView>
#include <QTreeWidget>
#include <set>

#include "core/base/text.h"
#include "ui/style/marker.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

CodecPtr installedIn(const Catalog& catalog, const std::string& name) {
  CodecPtr codec = catalog.find(name);
  return codec && codec->available() ? codec : nullptr;
}

QString versionOf(const CodecPtr& codec) { return codec ? qt(codec->versionText()) : "missing"; }

}  // namespace

CodecVersions::CodecVersions()
    : codecs_(named(new QTreeWidget, "Codec versions")),
      summary_(named(makeWrappedLabel({}, "small"), "Codec differences")) {
  codecs_->setColumnCount(3);
  codecs_->setRootIsDecorated(false);
  codecs_->setSelectionMode(QAbstractItemView::NoSelection);
  codecs_->setIconSize({16, 16});
  codecs_->header()->setSectionResizeMode(QHeaderView::Stretch);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(makeCard(codecs_), 1);
  layout->addWidget(summary_);
}

void CodecVersions::compare(const Catalog& here, const QString& host, const Catalog& there) {
  codecs_->clear();
  codecs_->setHeaderLabels({"Codec", host, "This machine"});
  std::set<std::string> names;
  for (const Catalog* catalog : {&here, &there}) {
    for (const CodecPtr& codec : catalog->codecs()) {
      if (codec->available() && codec->name != copyCodec) names.insert(codec->name);
    }
  }
  int differing = 0;
  for (const std::string& name : names) {
    const CodecPtr theirs = installedIn(there, name);
    const CodecPtr ours = installedIn(here, name);
    const bool differs = versionOf(theirs) != versionOf(ours);
    auto* item = new QTreeWidgetItem({qt(name), versionOf(theirs), versionOf(ours)});
    item->setIcon(0, markerIcon(markerOf(ours ? *ours : *theirs, currentTheme())));
    for (const int column : {0, 1, 2}) {
      item->setToolTip(column, plainTooltip(item->text(column)));
      if (differs) item->setFont(column, uiFont(13, QFont::DemiBold));
      if (column > 0) item->setForeground(column, differs ? currentTheme().accent : currentTheme().muted);
    }
    codecs_->insertTopLevelItem(differs ? differing++ : codecs_->topLevelItemCount(), item);
  }
  summary_->setText(differing ? QString("%1 of %2 %3 between the two.")
                                    .arg(differing)
                                    .arg(qt(counted(names.size(), "codec", "codecs")),
                                         differing == 1 ? "differs" : "differ")
                              : QString("Both have the same %1 codecs and versions.").arg(names.size()));
}

}  // namespace packscope
