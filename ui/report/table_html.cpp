#include "ui/report/table_html.h"

#include <QTextDocument>
#include <QTextDocumentFragment>
#include <cfloat>

namespace packscope {
namespace {

// Cells have the colours of the window's theme, and the page has its own.
QString roleOf(const QColor& color) {
  for (const Theme& theme : {Theme::light(), Theme::dark()}) {
    if (color == theme.muted) return " muted";
    if (color == theme.danger) return " danger";
    if (color == theme.good) return " good";
  }
  return {};
}

QString roleOf(const GridColumn& column) {
  return column.numeric              ? "number"
         : column.title == "Note"    ? "note"
         : column.title == "Dataset" ? "dataset"
                                     : "";
}

// On a phone, the first cell of a row also shows its `dataset`.
Html cellHtml(const GridCell& cell, const GridColumn& column, const QString& dataset) {
  Html content = Html::text(cell.text);
  if (cell.bold) content = content.in("b");
  if (cell.bar > 0) {
    const Html bar = Html().in("rect", {{"width", QString::number(cell.bar * 100, 'f', 1) + '%'},
                                        {"height", "100%"},
                                        {"rx", "2"},
                                        {"fill", cell.barColor.name()}});
    content += bar.in("svg", {{"class", "bar"}, {"aria-hidden", "true"}});
  }
  const QString value =
      cell.sortValue ? QString::number(std::min(*cell.sortValue, DBL_MAX / 2), 'g', 12) : "";
  return content.in("td", {{"class", (roleOf(column) + roleOf(cell.color)).trimmed()},
                           {"data-value", value},
                           {"data-of", dataset}});
}

}  // namespace

Html tableHtml(const Grid& grid) {
  const auto datasets = static_cast<int>(
      std::ranges::find(grid.columns, QString("Dataset"), &GridColumn::title) - grid.columns.begin());
  Html head;
  QList<Html> rows(grid.ids.size());
  for (int column = 0; column < grid.columns.size(); ++column) {
    QList<GridCell> cells;
    for (int row = 0; row < rows.size(); ++row) cells << grid.cell(row, column);
    if (std::ranges::all_of(cells, &QString::isEmpty, &GridCell::text)) continue;
    const GridColumn& header = grid.columns[column];
    const QString hint = Qt::mightBeRichText(header.tooltip)
                             ? QTextDocumentFragment::fromHtml(header.tooltip).toPlainText()
                             : header.tooltip;
    head += Html::text(header.title).in("th", {{"scope", "col"}, {"class", roleOf(header)}, {"title", hint}});
    const bool namesDataset = column == 0 && datasets < grid.columns.size();
    for (int row = 0; row < rows.size(); ++row)
      rows[row] += cellHtml(cells[row], header, namesDataset ? grid.cell(row, datasets).text : QString());
  }
  Html body;
  for (const Html& row : std::as_const(rows)) body += row.in("tr") + Html::text("\n");
  return (head.in("tr").in("thead") + body.in("tbody"))
      .in("table")
      .in("div", {{"class", "results"}, {"tabindex", "0"}});
}

}  // namespace packscope
