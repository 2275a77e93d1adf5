#include "ui/views/figure_names.h"

#include <QRegularExpression>
#include <algorithm>

#include "ui/support/text.h"

namespace packscope {
namespace {

bool isCodecIn(const Figure& figure, const QString& name) {
  return figure.codecs.contains(name) || std::ranges::any_of(figure.legend, [&](const LegendEntry& entry) {
           return entry.canHide && entry.name == name;
         });
}

// Those below move up.
void removeRow(Plot& plot, qsizetype index) {
  const double row = plot.y.names.takeAt(index).value;
  const auto isInRow = [row](double y) { return std::abs(y - row) <= 0.5; };
  plot.boxes.removeIf([&](const PlotBox& box) { return isInRow(box.y.low) && isInRow(box.y.high); });
  plot.points.removeIf([row](const PlotPoint& point) { return point.value.y() == row; });
  const auto close = [row](double& y) { y += y < row ? 1 : 0; };
  for (Tick& name : plot.y.names) close(name.value);
  for (PlotPoint& point : plot.points) close(point.value.ry());
  for (PlotLine& line : plot.lines) {
    for (QPointF& value : line.values) close(value.ry());
  }
  for (PlotBox& box : plot.boxes) {
    close(box.y.low);
    close(box.y.high);
  }
  if (plot.y.range) close(plot.y.range->low);
}

// Labels and titles that are that name.
bool dropLabels(Figure& figure, const QString& name) {
  bool isFound = false;
  for (Plot& plot : figure.plots) {
    for (const LabelOwner owner : plot.labelled()) {
      if (nameToRelabel(figure, plot, owner) != name) continue;
      plot.dropLabel(owner);
      isFound = true;
    }
    for (QString* title : {&plot.title, &plot.x.title, &plot.y.title}) {
      if (*title != name) continue;
      title->clear();
      isFound = true;
    }
  }
  return isFound;
}

// "zstd" is in "shuffle+zstd 3" as a codec, but "zstd 3" is not in it as a configuration.
QString patternFor(const Figure& figure, const QString& name) {
  if (isCodecIn(figure, name))
    return R"((?<![\w.-]))" + QRegularExpression::escape(name) + R"((?![\w@-]|\.\w))";
  const QString plain = name.mid(qstrlen(plainPrefix));
  const bool isPlain = name.startsWith(plainPrefix) && isCodecIn(figure, plain);
  return R"((?<![\w+.-]))" + QRegularExpression::escape(isPlain ? plain : name) +
         R"((?![\w+=@-]|\.\w| -?\d| ±| \w+=))";
}

}  // namespace

bool hideNamed(Figure& figure, const QString& lowercaseName) {
  if (lowercaseName == noticeName) return !std::exchange(figure.notice, {}).isEmpty();
  const auto has = [hidden = QSet{lowercaseName}](const QString& name) { return isHidden(hidden, name); };
  qsizetype count = 0;
  // A curve goes alone, and leaves its namesakes in other panels.
  for (Plot& plot : figure.plots)
    count += plot.lines.removeIf([&](const PlotLine& line) { return line.namedNear && has(line.name); });
  if (count > 0) return true;
  const auto hideIn = [&](QList<LegendEntry>& legend) {
    for (LegendEntry& entry : legend) {
      if (lowercaseName != legendName && entry.name.toLower() != lowercaseName) continue;
      entry.hidden = true;
      ++count;
    }
  };
  hideIn(figure.legend);
  for (Plot& plot : figure.plots) {
    const bool hidesWhiskers = std::ranges::any_of(plot.legend, [&](const LegendEntry& entry) {
      return entry.kind == LegendEntry::Kind::Whisker && has(entry.name);
    });
    for (qsizetype i = 0; hidesWhiskers && i < plot.points.size(); ++i) plot.points[i].interval = {};
    hideIn(plot.legend);
    count += plot.points.removeIf([&](const PlotPoint& point) { return has(point.name()); });
    count += plot.lines.removeIf([&](const PlotLine& line) { return has(line.name); });
    count += plot.boxes.removeIf([&](const PlotBox& box) { return has(box.name); });
    count += plot.rules.removeIf([&](const PlotRule& rule) { return has(rule.name()); });
    count += plot.notes.removeIf([&](const PlotNote& note) { return has(note.text); });
    for (qsizetype row = plot.y.names.size() - 1; row >= 0 && plot.y.names.size() > 1; --row) {
      if (!has(plot.y.names[row].label)) continue;
      removeRow(plot, row);
      ++count;
    }
  }
  return count > 0;
}

bool moveLabel(Figure& figure, const LabelMove& move) {
  if (move.panel > figure.plots.size()) return false;
  Plot& plot = figure.plots[move.panel - 1];
  const QString name = qt(move.name);
  for (const LabelOwner owner : plot.labelled()) {
    if (!name.startsWith(plot.nameOf(owner)) || nameToMove(plot, owner) != name) continue;
    plot.movedLabels[owner] = move.offset;
    return true;
  }
  return false;
}

std::vector<bool> relabel(Figure& figure, const std::vector<NewName>& labels) {
  std::vector<bool> isFound(labels.size());
  std::vector<size_t> order;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].second.empty()) {
      isFound[i] = dropLabels(figure, qt(labels[i].first));
    } else {
      order.insert(order.begin(), i);  // Of two for one name, the last counts.
    }
  }
  if (order.empty()) return isFound;
  // All in one pass, so that two names can be swapped, and a longer name before one that is a part of it.
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return labels[i].first.size(); });
  QStringList patterns;
  for (const size_t i : order) patterns << '(' + patternFor(figure, qt(labels[i].first)) + ')';
  const QRegularExpression anyName(patterns.join('|'), QRegularExpression::UseUnicodePropertiesOption);
  const Figure before = figure;
  figure.caption = figure.notice = QString();
  figure.forEachText([&](QString& text) {
    QString changed;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : anyName.globalMatch(text)) {
      const size_t i = order[match.lastCapturedIndex() - 1];
      isFound[i] = true;
      changed += text.mid(done, match.capturedStart() - done) + qt(labels[i].second);
      done = match.capturedEnd();
    }
    if (done > 0) text = changed + text.mid(done);
  });
  figure.caption = before.caption;
  figure.notice = before.notice;
  // A codec's entry does not follow its plain configuration.
  for (qsizetype i = 0; i < figure.legend.size(); ++i) {
    if (!before.legend[i].canHide) continue;
    const auto own =
        std::ranges::find(order, before.legend[i].name, [&](size_t k) { return qt(labels[k].first); });
    figure.legend[i].name = own == order.end() ? before.legend[i].name : qt(labels[*own].second);
    if (own != order.end()) isFound[*own] = true;
  }
  return isFound;
}

QString nameOfMark(const Figure& figure, const Plot& plot, LabelOwner owner) {
  const QString name = plot.nameOf(owner);
  return isCodecIn(figure, name) ? plainPrefix + name : name;
}

QString nameToMove(const Plot& plot, LabelOwner owner) {
  const QString name = plot.nameOf(owner);
  const auto isNamesake = [&](const PlotPoint& point) {
    return !point.label.isEmpty() && point.name() == name;
  };
  const bool isShared = owner.kind == LabelOwner::Point && std::ranges::count_if(plot.points, isNamesake) > 1;
  return isShared ? name + ' ' + plot.labelOf(owner) : name;
}

QString nameToRelabel(const Figure& figure, const Plot& plot, LabelOwner owner) {
  const QString label = plot.labelOf(owner);
  return label.startsWith(plot.nameOf(owner)) ? nameOfMark(figure, plot, owner) : label;
}

}  // namespace packscope
