#pragma once

#include <QString>
#include <string_view>

namespace packscope {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

// Tooltips guess whether they are HTML, so users' text always goes in escaped.
inline QString plainTooltip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

// "10.0 ms" becomes "10 ms", for a round value on an axis.
QString withoutTrailingZeros(QString quantity);

// A bold title over rows of name and value, and a note.
QString detailsTooltip(const QString& title, const QList<std::pair<QString, QString>>& rows,
                       const QString& note = {});

}  // namespace packscope
