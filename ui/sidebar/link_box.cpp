#include "ui/sidebar/link_box.h"

#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.h"
#include "core/base/units.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/views/lane_plot.h"

namespace packscope {
namespace {

QDialog* makeLinkDialog(RouteChoice& choice, QWidget* parent) {
  const Link old = choice.route().link;
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Your own link");
  dialog->setMinimumWidth(420);
  auto* bandwidth = named(new QLineEdit(qt(formatBitRate(old.bytesPerSecond))), "Bandwidth");
  auto* latency = named(new QLineEdit(qt(formatDuration(old.latencySeconds))), "Latency");
  auto* name = named(new QLineEdit(old.isUsers ? qt(old.name) : ""), "Link name");
  name->setPlaceholderText("A name, to have it in the list");
  QLabel* problem = named(makeWrappedLabel({}, "problem"), "Link problem");
  auto* form = new QFormLayout(dialog);
  form->addRow("Bandwidth", bandwidth);
  form->addRow("", makeLabel("Of payload, such as 1 Gb/s or 125 MB/s", "small"));
  form->addRow("Latency", latency);
  form->addRow("", makeLabel("One way, such as 50 us", "small"));
  form->addRow("Keep as", name);
  if (old.isUsers) {
    QToolButton* forget = makeButton("Forget this link", "Take it off the list");
    form->addRow("", forget);
    QObject::connect(forget, &QToolButton::clicked, dialog, [=, &choice] {
      choice.forgetLink(old.name);
      dialog->reject();
    });
  }
  problem->setMinimumHeight(36);
  form->addRow(problem);
  QPushButton* use = addDialogButtons(*dialog, "Use it");
  // The fields show rounded figures, so only one that was edited is read.
  const auto typedLink = [=] {
    if (!bandwidth->isModified() && !latency->isModified()) return old;
    return customLink(
        bandwidth->isModified() ? parseRate(bandwidth->text().toStdString()) : old.bytesPerSecond,
        latency->isModified() ? parseDuration(latency->text().toStdString()).count() : old.latencySeconds);
  };
  for (const QLineEdit* field : {bandwidth, latency}) {
    QObject::connect(field, &QLineEdit::textEdited, dialog, [=] {
      try {
        checkRoute({.link = typedLink()});
        problem->clear();
      } catch (const UsageError& wrong) {
        problem->setText(wrong.what());
      }
      use->setEnabled(problem->text().isEmpty());
    });
  }
  QObject::connect(dialog, &QDialog::accepted, &choice, [=, &choice] {
    Link link = typedLink();
    choice.setLink(link);
    if (name->text().trimmed().isEmpty()) return;
    link.name = name->text().trimmed().toStdString();
    link.basis = "as typed";
    choice.keepLink(link);
  });
  bandwidth->selectAll();
  return dialog;
}

}  // namespace

QWidget* makeLinkBox(RouteChoice& choice) {
  QComboBox* box = makeCombo("Link");
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  const auto list = [box, &choice] {
    const Link& chosen = choice.route().link;
    box->clear();
    for (const Link& link : choice.links()) {
      box->addItem(qt(link.title), qt(link.name));
      box->setItemData(box->count() - 1, linkTooltip(link), Qt::ToolTipRole);
    }
    if (box->findData(qt(chosen.name)) < 0) box->addItem(qt(chosen.title), qt(chosen.name));
    box->addItem("Your own link…");
    box->setCurrentIndex(box->findData(qt(chosen.name)));
    box->setToolTip(linkTooltip(chosen));
  };
  list();
  QObject::connect(&choice, &RouteChoice::linksChanged, box, list);
  QObject::connect(&choice, &RouteChoice::changed, box, list);
  QObject::connect(box, &QComboBox::activated, &choice, [box, list, &choice](int index) {
    if (index < std::ssize(choice.links())) return choice.setLink(choice.links()[index]);
    if (index == box->count() - 1) makeLinkDialog(choice, box->window())->open();
    list();
  });
  QLabel* heading = makeLabel("LINK", "heading");
  heading->setToolTip("The network that the data would cross");
  QWidget* row = makeRowWidget({heading, box}, 10);
  static_cast<QBoxLayout*>(row->layout())->setStretchFactor(box, 1);
  return row;
}

}  // namespace packscope
