#include "ui/report/report_page.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "ui/report/chart_html.h"
#include "ui/report/table_html.h"

namespace packscope {
namespace {

std::string resource(const char* name) {
  QFile file(QString(":/report/") + name);
  if (!file.open(QIODevice::ReadOnly)) throw Error("{} is not among the resources", name);
  return file.readAll().toStdString();
}

// The page's policy admits only its own style and script.
std::string policyHash(const std::string& text) {
  return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256)
      .toBase64()
      .toStdString();
}

std::string colorsOf(const Theme& theme) {
  std::string rule = theme.isDark ? ":root{color-scheme:dark;" : ":root{";
  for (const auto& [name, color] : {std::pair{"window", theme.window},
                                    {"surface", theme.surface},
                                    {"border", theme.border},
                                    {"grid", theme.grid},
                                    {"text", theme.text},
                                    {"muted", theme.muted},
                                    {"accent", theme.accent},
                                    {"danger", theme.danger},
                                    {"good", theme.good}})
    rule += fmt::format("--{}:{};", name, color.name().toStdString());
  return rule + "}\n";
}

Html factsHtml(const Facts& facts) {
  Html list;
  for (const auto& [name, text] : facts) list += Html::text(name).in("dt") + Html::text(text).in("dd");
  return list.ifAnyIn("dl");
}

Html cardHtml(const Headline& line) {
  const size_t first =
      line.ties && line.winner.starts_with(line.first) ? line.first.size() : line.winner.size();
  const Html winner =
      Html::text(line.winner.substr(0, first)).in("b") + Html::text(line.winner.substr(first));
  return (Html::text(line.title + (line.isEarly ? ", so far" : "")).in("span") + winner.in("p") +
          Html::text(line.value).in("span") +
          Html::text(line.withoutOurs.empty() ? "" : "Packscope's own codec. Best other: " + line.withoutOurs)
              .ifAnyIn("span"))
      .in("li", {{"class", line.isEarly ? "early" : ""}});
}

// The first sentence stands out.
Html answerHtml(const Report::Answer& answer) {
  Html list;
  for (const auto& [name, text] : answer.lines) {
    const size_t stop = text.find(". ");
    const size_t first = !list.markup().isEmpty() ? 0 : stop == text.npos ? text.size() : stop + 1;
    list += Html::text(name).in("dt") +
            (Html::text(text.substr(0, first)).ifAnyIn("b") + Html::text(text.substr(first))).in("dd");
  }
  return (Html::text(answer.title).ifAnyIn("p") + list.in("dl")).ifAnyIn("div", "answer");
}

Html findingsHtml(const std::vector<Report::Answer>& findings) {
  Html html = Html::text(leadToFindings).in("p", {{"class", "lead"}});
  for (const Report::Answer& one : findings) html += Html::text(one.title).in("p") + factsHtml(one.lines);
  return html;
}

Html verdictHtml(const Report::Part& part) {
  Html verdicts;
  Html answers;
  Html cards;
  Html cautions;
  for (const std::string& verdict : part.verdicts) verdicts += Html::text(verdict).ifAnyIn("p");
  for (const Report::Answer& answer : part.answers) answers += answerHtml(answer);
  for (const Headline& line : part.headlines) cards += cardHtml(line);
  for (const std::string& caution : part.cautions) cautions += Html::text(caution).ifAnyIn("li");
  return verdicts.ifAnyIn("div", "verdict") + answers.ifAnyIn("div", "answers") +
         cards.ifAnyIn("ul", "cards") + cautions.ifAnyIn("ul", "cautions");
}

// A browser would break a line after an option's dashes.
Html commandHtml(const QString& command) {
  static const QRegularExpression options(" (--?[a-z-]+)");
  return Html::trusted(command.toHtmlEscaped().replace(options, " <span>\\1</span>")).in("code").in("pre");
}

// The page's body, and the links to its parts or, if it has only one, to that one's sections.
class Body {
 public:
  Body(const Report& report, const std::vector<Drawing>& drawings)
      : drawing_(drawings.begin()), hasParts_(report.parts.size() > 1) {
    for (const Report::Part& part : report.parts) {
      const Html byline = Html::text(part.byline).ifAnyIn("p", "byline");
      content_ += hasParts_ ? linked(part.name, byline + verdictHtml(part) + sectionsOf(part), "part")
                            : sectionsOf(part);
      if (!hasParts_) opening_ = byline + verdictHtml(part);
    }
    content_ += linked("Method", factsHtml(report.method), "");
  }

  Html html() const { return opening_ + links_.in("nav") + content_; }

 private:
  Html linked(const std::string& name, const Html& content, const QString& role) {
    const QString id = 's' + QString::number(++sections_);
    links_ += Html::text(name).in("a", {{"href", '#' + id}});
    return (Html::text(name).in("h2") + content).in("section", {{"id", id}, {"class", role}}) +
           Html::text("\n");
  }

  Html section(const std::string& name, const Html& content, bool isNamed = true) {
    if (!hasParts_) return linked(name, content, "");
    return ((isNamed ? Html::text(name).in("h3") : Html()) + content).in("section");
  }

  Html sectionsOf(const Report::Part& part) {
    Html html;
    for (const Report::Section& view : part.sections) {
      const auto [name, howToRead] = introductionTo(view.topic);
      Html content = Html::text(howToRead).ifAnyIn("p", "lead");
      for (const Report::Chart& chart : view.charts) {
        content += chartHtml(chart, ++charts_, drawing_[0], drawing_[1]);
        drawing_ += 2;
        if (view.topic == ReportTopic::Evidence) content += tableHtml(chart.drawnBy.grid);
      }
      html += section(name, content + Html::text(view.note).ifAnyIn("p", "muted"), name != part.name);
    }
    if (!part.findings.empty()) html += section("Findings", findingsHtml(part.findings));
    if (!part.table.ids.isEmpty()) html += section("All results", tableHtml(part.table));
    if (!part.data.empty()) html += section("Data", factsHtml(part.data));
    if (!part.machine.empty()) html += section("Machine", factsHtml(part.machine));
    if (!part.command.isEmpty()) {
      html +=
          section("Repeat it", Html::text(part.howToRepeat).ifAnyIn("p", "lead") + commandHtml(part.command));
    }
    return html;
  }

  std::vector<Drawing>::const_iterator drawing_;
  bool hasParts_;
  int sections_ = 0;
  int charts_ = 0;
  Html opening_;
  Html links_;
  Html content_;
};

}  // namespace

ReportPage::ReportPage(Report report) : report_(std::move(report)) {
  for (const Report::Part& part : report_.parts) {
    for (const Report::Section& view : part.sections) {
      for (const Report::Chart& chart : view.charts) charts_.push_back(&chart);
    }
  }
}

bool ReportPage::drawNext() {
  const size_t next = drawings_.size();
  if (next == 2 * charts_.size()) return false;
  drawings_.push_back(drawFor(next % 2 == 0 ? Screen::Wide : Screen::Narrow, *charts_[next / 2]));
  return true;
}

void ReportPage::save(const std::filesystem::path& path) const {
  const std::string style = colorsOf(report_.theme) + resource("report.css");
  const std::string script = resource("report.js");
  writeFileAtomically(path, replaced(resource("page.html"),
                                     {{"{{title}}", Html::text(report_.title).markup().toStdString()},
                                      {"{{style-hash}}", policyHash(style)},
                                      {"{{script-hash}}", policyHash(script)},
                                      {"{{style}}", style},
                                      {"{{script}}", script},
                                      {"{{body}}", Body(report_, drawings_).html().markup().toStdString()},
                                      {"{{version}}", PACKSCOPE_VERSION}}));
}

bool isReportPath(const std::filesystem::path& path) {
  const std::string ending = lowercase(path.extension().string());
  return ending == ".html" || ending == ".htm";
}

}  // namespace packscope
