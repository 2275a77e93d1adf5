#include "ui/parts/chunk_and_link.h"

#include <QHBoxLayout>
#include <QLabel>

#include "ui/parts/link_box.h"
#include "ui/support/widgets.h"

namespace packscope {

QWidget* makeChunkAndLinkRow(Workbench& workbench) {
  auto* chunk = new SizeBox("Chunk size", workbench.chunkBytes());
  chunk->setMinimumWidth(84);
  QObject::connect(chunk, &SizeBox::bytesChanged, &workbench, &Workbench::setChunkBytes);
  QObject::connect(chunk, &SizeBox::refused, &workbench.messages, &Messages::failed);
  QObject::connect(&workbench, &Workbench::selectionChanged, chunk, [chunk, &workbench] {
    if (chunk->bytes() != workbench.chunkBytes()) chunk->setBytes(workbench.chunkBytes());
    chunk->setEnabled(!workbench.savedRun());
  });
  auto* row = new QWidget;
  auto* grid = new QGridLayout(row);
  grid->setContentsMargins({});
  grid->setVerticalSpacing(1);
  grid->addWidget(makeLabel("CHUNK", "heading"), 0, 0);
  grid->addWidget(chunk, 1, 0);
  grid->addWidget(makeLabel("LINK", "heading"), 0, 1);
  grid->addWidget(makeLinkBox(workbench.route), 1, 1);
  return row;
}

}  // namespace packscope
