#pragma once

#include <QTest>

#include "tests/support/fixtures.h"
#include "ui/charts/figure_view.h"
#include "ui/session/session.h"
#include "ui/tables/grid_view.h"
#include "ui/window/main_window.h"

class QMenu;

namespace packscope::test {

// Keeps what the window stores out of the user's own folders.
struct PrivateHome {
  PrivateHome();

  Scratch folder;
};

// The real window, driven as a user would. Whatever does not come about is thrown, and fails the test.
class WindowDriver {
 public:
  // With no `inputs` it opens the example of GPU traffic.
  explicit WindowDriver(const Paths& inputs = {}, Seconds refineBudget = Seconds(0));

  // With what an earlier window has left in `home`, where this one leaves its own state in turn.
  WindowDriver(const PrivateHome& home, const Paths& inputs);

  std::optional<PrivateHome> ownHome;
  Workbench workbench;
  MainWindow window{workbench};
  std::optional<Session> session;

  static void waitUntil(const std::function<bool()>& condition, const char* what);

  // Until the measuring and the redrawing that follow an action are over.
  void settle();
  bool isSettled() const;

  // The visible widget of that name.
  template <class Widget = QWidget>
  Widget* find(const QString& name) {
    Widget* found = nullptr;
    waitUntil(
        [&] {
          for (Widget* widget : window.findChildren<Widget*>(name))
            found = widget->isVisible() ? widget : found;
          return found != nullptr;
        },
        qPrintable(name));
    return found;
  }

  QWidget* focus(const QString& name);
  // These open a panel such as Advanced or More if the control lies there, and close it again.
  void click(const QString& name);
  void tick(const QString& boxName);
  void choose(const QString& comboName, const QString& item);
  void type(const QString& name, const QString& text);
  void enter(const QString& name, const QString& text);  // Types it, presses Enter and settles.

  void stop();
  void openTab(const QString& title);
  void vary(const QString& what);
  void clickTab(const QString& barName, const QString& title);
  void clickRow(GridView* grid, const QString& label, Qt::KeyboardModifiers modifiers = {});
  void setBandwidth(const QString& text);
  void trigger(const QString& menuText);
  void answerFileDialog(const std::string& path);
  void drop(const std::string& path);
  void clickDataset(int row, bool onItsBox);
  void clickCodec(const QString& name, int column);
  void clickPoint(FigureView* chart, const QString& label, Qt::KeyboardModifiers modifiers = {});
  QString textOf(const QString& labelName);

 private:
  void show();
  void use(const QString& name, const std::function<void(QWidget*)>& action);
};

void chooseFirstIn(QMenu* menu);
QStringList columnOf(GridView* grid, int column);

}  // namespace packscope::test

using namespace packscope;
using namespace packscope::test;
