#include "ui/models/loss.h"

#include <QRegularExpression>

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/support/text.h"

namespace packscope {

std::vector<RowKey> Loss::addTo(const std::vector<RowKey>& keys) const {
  std::vector<RowKey> all;
  for (const RowKey& key : keys) {
    all.push_back(key);
    if (!rounds || bounds.empty() || key.spec.takesBound() || key.spec.isPlainCopy()) continue;
    Spec rounded = key.spec;
    rounded.steps.rounds = true;
    rounded.text.insert(0, "round+");
    all.push_back(key.with(std::move(rounded)));
  }
  return planBounds(all, bounds);
}

std::vector<ErrorBound> parseBounds(const std::string& text) {
  static const QRegularExpression ornament(R"(±|\+/?-|\s+(?=[%=])|(?<==)\s+)");
  static const QRegularExpression separator(R"([\s,]+)");
  // Read as two bounds, "1,5%" would allow over three times the error that was meant.
  static const QRegularExpression decimalComma(R"((?<![\d.-])\d+,\d+(?![\w.*?/]*=)(?![\d.e])%?)");
  if (const auto found = decimalComma.match(qt(text)); found.hasMatch())
    throw UsageError("write '{}' with a decimal point, or with a space between two bounds",
                     found.captured().toStdString());
  std::vector<ErrorBound> bounds;
  if (lowercase(trimmed(text)) == "none") return bounds;
  std::vector<std::string> texts;
  for (const QString& group : qt(text).remove(ornament).split(';')) {
    const size_t first = texts.size();
    for (const QString& word : group.split(separator, Qt::SkipEmptyParts)) {
      const bool isRule = word.contains('=') && texts.size() > first;
      (isRule ? texts.back() += ',' : texts.emplace_back()) += word.toStdString();
    }
  }
  for (const std::string& one : texts) {
    if (const ErrorBound bound = ErrorBound::parse(one); std::ranges::count(bounds, bound) == 0)
      bounds.push_back(bound);
  }
  return bounds;
}

std::string textOf(const std::vector<ErrorBound>& bounds) {
  std::string text;
  for (const ErrorBound& bound : bounds)
    text += (text.empty() ? "" : bound.amount > 0 ? ", " : "; ") + bound.text();
  return text.empty() ? "none" : text;
}

}  // namespace packscope
