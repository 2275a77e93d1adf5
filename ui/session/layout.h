#pragma once

#include <QVariantMap>

class QWidget;

// The positions of splitters, and the values of the controls that are marked with `remembered`.
namespace packscope {

QVariantMap layoutOf(const QWidget& window);

// What `layout` does not name, or names a value for that is no longer on offer, stays as it is.
void restoreLayout(QWidget& window, const QVariantMap& layout);

}  // namespace packscope
