#pragma once

#include <QVariantMap>

class QWidget;

// The values of the controls and splitters that are marked with `remembered`, by their names.
namespace packscope {

QVariantMap controlsOf(const QWidget& window);

// What `values` does not name, or names a choice for that is no longer on offer, stays as it is.
void restoreControls(QWidget& window, const QVariantMap& values);

}  // namespace packscope
