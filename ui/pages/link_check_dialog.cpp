#include "ui/pages/link_check_dialog.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.h"
#include "ui/support/widgets.h"

namespace packscope {

QDialog* makeLinkCheckDialog(QWidget* parent, const std::function<void(const wire::ClientSettings&)>& start) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Check on a real link");
  dialog->setMinimumWidth(480);
  auto* address = named(new QLineEdit, "Server");
  address->setPlaceholderText("HOST:PORT, or empty for paced loopback");
  auto* token = named(new QLineEdit(qEnvironmentVariable("PACKSCOPE_TOKEN")), "Token");
  token->setPlaceholderText("Empty for a server of yours on this machine");
  token->setEchoMode(QLineEdit::Password);
  token->setMaxLength(wire::longestToken / 4);
  QLabel* problem = makeWrappedLabel({}, "problem");
  auto* form = new QFormLayout(dialog);
  form->addRow(makeWrappedLabel(
      "Sends the dataset over TCP at several rates, raw and with the selected codec, and holds the model "
      "against the clock. "
      "Another machine has to run 'packscope-cli serve'; the data travels to it unencrypted.",
      "muted"));
  form->addRow("Server", address);
  form->addRow("Token", token);
  form->addRow(problem);
  QPushButton* send = addDialogButtons(*dialog, "Send");

  const auto typedAddress = [address] {
    return address->text().trimmed().isEmpty() ? wire::Address()
                                               : wire::parseAddress(address->text().toStdString());
  };
  QObject::connect(address, &QLineEdit::textChanged, dialog, [=] {
    try {
      typedAddress();
      problem->clear();
    } catch (const UsageError& wrong) {
      problem->setText(wrong.what());
    }
    send->setEnabled(problem->text().isEmpty());
  });
  QObject::connect(dialog, &QDialog::accepted, parent, [=] {
    start({typedAddress(), {token->text().toStdString(), {}}});
  });
  return dialog;
}

}  // namespace packscope
