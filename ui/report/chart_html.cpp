#include "ui/report/chart_html.h"

#include <QRegularExpression>

namespace packscope {
namespace {

int widthOf(Screen screen) { return screen == Screen::Wide ? 960 : 350; }

double legendHeight(const Figure& figure, int width) {
  double length = 0;
  for (const LegendEntry& entry : figure.fullLegend())
    length += 40 + 6.6 * static_cast<double>(entry.name.size());
  return 17 * std::ceil(length / width);
}

// The renderer's SVG without its head, and without what it repeats for each change of pen.
Html shapesOf(const Drawing& drawing) {
  static const QRegularExpression needless(
      R"(<g [^<>]*>\s*</g>\s*|\s(?:font-family="[^"<>]*"|font-style="normal"|vector-effect="none"))");
  const QString svg = QString::fromUtf8(drawing.toSvg());
  const qsizetype start = svg.indexOf("<defs>");
  return Html::trusted(svg.mid(start, svg.lastIndexOf("</svg>") - start).remove(needless));
}

// A tooltip's text is escaped, so each < in it begins a tag of ours.
class Details {
 public:
  explicit Details(const Figure& figure) : figure_(figure) {}

  Html targetsOf(const Drawing& drawing) {
    const auto number = [](double pixels) { return QString::number(pixels, 'f', 1); };
    Html targets;
    for (const auto& [id, box, isPoint] : drawing.targets()) {
      const qsizetype index = indexOf(id);
      const Html::Attribute details{"data-details", QString::number(index)};
      const Html& title = titles_[index];
      targets += isPoint ? title.in("circle", {{"cx", number(box.center().x())},
                                               {"cy", number(box.center().y())},
                                               {"r", "10"},
                                               details})
                         : title.in("rect", {{"x", number(box.x())},
                                             {"y", number(box.y())},
                                             {"width", number(box.width())},
                                             {"height", number(box.height())},
                                             details});
    }
    return targets.in("g", {{"class", "targets"}});
  }

  const Html& templates() const { return templates_; }

 private:
  qsizetype indexOf(const QString& id) {
    if (indices_.contains(id)) return indices_[id];
    static const QRegularExpression attributes(R"(<(\w+) [^>]*>)");
    static const QRegularExpression lineEnds("</(?:b|tr|div)>");
    static const QRegularExpression betweenCells(R"(\s*</td><td>)");
    static const QRegularExpression tags("<[^>]*>");
    QString markup = figure_.details(id).replace(attributes, "<\\1>");
    templates_ += Html::trusted(markup).in("template");
    // The browser shows these where scripts are off.
    titles_ << Html::trusted(
                   markup.replace(lineEnds, "\n").replace(betweenCells, ": ").remove(tags).trimmed())
                   .in("title");
    return indices_[id] = titles_.size() - 1;
  }

  const Figure& figure_;
  QHash<QString, qsizetype> indices_;
  QList<Html> titles_;
  Html templates_;
};

// What lies left of a chart's cells, once more, to stay in view while they scroll.
Html pinnedNames(const Drawing& drawing, const QString& shapesId) {
  QRectF cells;
  double rowHeight = 0;
  for (const auto& target : drawing.targets()) {
    cells |= target.box;
    rowHeight = target.box.height();
  }
  const QString width = QString::number(qRound(cells.left()));
  const QString top = QString::number(qRound(cells.top() - rowHeight));  // With the row of headings.
  const QString height = QString::number(qRound(cells.height() + rowHeight) + 1);
  return (Html().in("rect", {{"y", top}, {"width", width}, {"height", height}}) +
          Html().in("use", {{"href", '#' + shapesId}}))
      .in("svg", {{"y", top},
                  {"width", width},
                  {"height", height},
                  {"viewBox", "0 " + top + ' ' + width + ' ' + height}})
      .in("svg", {{"class", "pinned"},
                  {"width", width},
                  {"height", QString::number(drawing.pixels().height())},
                  {"aria-hidden", "true"}});
}

}  // namespace

Drawing drawFor(Screen screen, const Report::Chart& chart) {
  Figure figure = chart.figure;
  figure.title = figure.caption = figure.notice = QString();  // The page has these as text.
  const auto plots = static_cast<int>(figure.plots.size());
  if (screen == Screen::Narrow || figure.columns == 0)
    figure.columns = screen == Screen::Narrow ? 1 : std::min(plots, 2);
  const int width = std::max(widthOf(screen), chart.leastWidth);
  const int rows = (plots + figure.columns - 1) / figure.columns;
  const double height =
      figure.leastHeight > 0 ? figure.leastHeight : rows * (screen == Screen::Wide && rows == 1 ? 400 : 310);
  // A pixel of the scene is one of the page.
  return {figure, {{width, qRound(height + legendHeight(figure, width))}, 96, 9}};
}

Html chartHtml(const Report::Chart& chart, int number, const Drawing& wide, const Drawing& narrow) {
  const Figure& figure = chart.figure;
  Details details(figure);
  const auto layout = [&](Screen screen, const Drawing& drawing) {
    const QString width = QString::number(drawing.pixels().width());
    const QString height = QString::number(drawing.pixels().height());
    const QString name = screen == Screen::Wide ? "wide" : "narrow";
    const QString id = name + QString::number(number);
    const bool scrolls = chart.leastWidth > widthOf(screen);
    const Html svg =
        (shapesOf(drawing).in("g", {{"id", id}, {"aria-hidden", "true"}}) + details.targetsOf(drawing))
            .in("svg", {{"viewBox", "0 0 " + width + ' ' + height},
                        {"width", width},
                        {"height", height},
                        {"role", "group"},
                        {"aria-label", figure.title},
                        {"class", scrolls ? "scrolls" : ""}});
    return (svg + (scrolls ? pinnedNames(drawing, id) : Html())).in("div", {{"class", name}});
  };
  Html html = (Html::text(figure.title).in("b") + Html::text(chart.verdict).ifAnyIn("p") +
               Html::text(figure.notice.trimmed()).ifAnyIn("p", "muted"))
                  .in("figcaption");
  html += layout(Screen::Wide, wide);
  html += layout(Screen::Narrow, narrow);
  return (html + details.templates()).in("figure");
}

}  // namespace packscope
