#include "ui/support/text.h"

#include <QList>
#include <QRegularExpression>

#include "core/base/text.h"
#include "ui/style/theme.h"

namespace packscope {

QString qt(std::string_view text) {
  const QString decoded = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
  return decoded.contains(QChar::ReplacementCharacter) ? QString::fromStdString(validUtf8(text)) : decoded;
}

QString withoutTrailingZeros(QString quantity) {
  static const QRegularExpression zeros(R"((\.\d*[1-9])0+ |\.0+ )");
  return quantity.replace(zeros, "\\1 ");
}

QString detailsTooltip(const QString& title, const QList<std::pair<QString, QString>>& rows,
                       const QString& note) {
  const QString muted = currentTheme().muted.name();
  QString html =
      "<nobr><b>" + title.toHtmlEscaped() + "</b></nobr><table style='white-space:pre' cellspacing='2'>";
  for (const auto& [name, value] : rows) {
    html += QString("<tr><td style='color:%1'>%2   </td><td align='right'>%3</td></tr>")
                .arg(muted, name.toHtmlEscaped(), value.toHtmlEscaped());
  }
  html += "</table>";
  return note.isEmpty() ? html
                        : html + QString("<div style='color:%1'>%2</div>").arg(muted, note.toHtmlEscaped());
}

}  // namespace packscope
