#pragma once

#include <QString>

#include "ui/support/text.h"

namespace packscope {

// Markup. Text gets in only through `Html::text`, which escapes it.
class Html {
 public:
  struct Attribute {
    const char* name;
    QString value;  // An empty one is left out.
  };

  Html() = default;
  static Html text(const QString& plain) { return trusted(plain.toHtmlEscaped()); }
  static Html text(const std::string& plain) { return text(qt(plain)); }
  static Html text(const char* plain) { return text(QString(plain)); }
  static Html trusted(QString markup) {
    Html html;
    html.markup_ = std::move(markup);
    return html;
  }

  // This inside an element.
  Html in(const QString& tag, std::initializer_list<Attribute> attributes = {}) const {
    QString start = '<' + tag;
    for (const auto& [name, value] : attributes) {
      if (!value.isEmpty()) start += ' ' + QString(name) + "=\"" + value.toHtmlEscaped() + '"';
    }
    return trusted(start + '>' + markup_ + "</" + tag + '>');
  }
  // The same, or nothing if this is empty.
  Html ifAnyIn(const QString& tag, const QString& role = {}) const {
    return markup_.isEmpty() ? Html() : in(tag, {{"class", role}});
  }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

  const QString& markup() const { return markup_; }

 private:
  QString markup_;
};

}  // namespace packscope
