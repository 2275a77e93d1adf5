#pragma once

#include <QString>
#include <string_view>

namespace packscope {

// Bytes that are not UTF-8 are spelt out.
QString qt(std::string_view text);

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
