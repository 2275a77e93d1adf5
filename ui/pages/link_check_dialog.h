#pragma once

#include <QDialog>

#include "core/wire/client.h"

namespace packscope {

// Asks where to send, and hands over the address and token. It deletes itself when closed.
QDialog* makeLinkCheckDialog(QWidget* parent, const std::function<void(const wire::ClientSettings&)>& start);

}  // namespace packscope
