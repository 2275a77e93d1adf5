#include "ui/window/help_menu.h"

#include <QMenu>
#include <QMessageBox>

namespace packscope {
namespace {

constexpr const char* numbers =
    "<p><b>Ratio</b> is the original size divided by the compressed size. Both <b>speeds</b> count original "
    "bytes, and a MB is 10<sup>6</sup> of them. Only the codec's call is timed.</p>"
    "<p>A <b>faint</b> point is an estimate from a part of the data, and its whisker is the range of its "
    "ratio. "
    "A <b>hollow</b> point has its final size and a provisional speed. It fills once enough samples were "
    "timed alone. Speeds are medians; <b>±</b> and the whiskers say how far a second run may differ, and "
    "results closer than that are a tie.</p><p>A point in a <b>ring</b> is lossy, within the bound after the "
    "± of its name.</p><p>Every result was decompressed and checked: bit for bit, or each value against the "
    "bound.</p>";
constexpr const char* aboutText = "<h3>Packscope " PACKSCOPE_VERSION
                                  "</h3><p>Which codec is best for your data?</p>"
                                  "<p>Free software under the GNU General Public License, version 3.</p>";

QString keys() {
  QString html =
      "<p>The menus show their own shortcuts. Tab moves from control to control.</p><table cellspacing='5'>";
  for (const auto& [where, what] :
       {std::pair{"Datasets", "Space ticks, Enter picks that one alone, F2 renames, Delete removes"},
        {"Codecs", "Space ticks, Enter sets levels and parameters, Ctrl+F searches all of them"},
        {"Charts", "+ and − zoom, the arrows pan, Home resets, 1 to 9 hide the legend's entries"},
        {"Tables",
         "The arrows select a point, Ctrl+Space adds one to compare, S sorts by the column, Ctrl+C "
         "copies, Ctrl+U gives the code that applies the row"},
        {"Tabs", "Ctrl+1 to Ctrl+4, or Ctrl+Tab"},
        {"Demo",
         "← → the link, + − the threads, ↑ ↓ the work, C the codec, F find the best, T details, Space again, "
         "Page Down the next scene, B blank, Esc leave"}}) {
    html += QString("<tr><td><b>%1</b></td><td>%2</td></tr>").arg(where, what);
  }
  return html + "</table>";
}

}  // namespace

void fillHelpMenu(QMenu& menu, QWidget* window) {
  const auto add = [&](const QString& name, const QKeySequence& shortcut, const QString& html) {
    menu.addAction(name, shortcut, window, [window, name, html] {
      auto* box =
          new QMessageBox(QMessageBox::NoIcon, QString(name).remove('&'), html, QMessageBox::Ok, window);
      box->setAttribute(Qt::WA_DeleteOnClose);
      box->open();
    });
  };
  add("What the &numbers mean", QKeySequence::HelpContents, numbers);
  add("&Keys", QKeySequence("Ctrl+?"), keys());
  add("&About Packscope", {}, aboutText);
}

}  // namespace packscope
