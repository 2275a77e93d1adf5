#include <QApplication>
#include <QLoggingCategory>
#include <QScreen>

#include "app/plot_command.h"
#include "core/base/error.h"
#include "ui/support/text.h"
#include "ui/window/main_window.h"

namespace {

using namespace packscope;

int showWindow(const std::vector<std::string>& inputs, bool demo, char** argv) {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    throw Error("there is no display to open a window on; packscope-cli and 'packscope plot' need none");
  }
  int argc = 1;
  const QApplication application(argc, argv);
  QApplication::setApplicationName("packscope");
  QLoggingCategory::setFilterRules("qt.gui.imageio=false");  // Remarks on photographs' colour profiles.
  applyTheme(QApplication::palette().window().color().lightness() < 128 ? Theme::dark() : Theme::light());
  Workbench workbench;
  MainWindow window(workbench);
  QStringList paths;
  for (const std::string& input : inputs) paths << qt(input);
  workbench.start(paths);
  if (demo) {
    window.setGeometry(window.screen()->geometry());  // A kiosk has no window manager to size it.
    window.setPresenting(true);
  }
  window.show();
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> inputs;
  bool demo = false;
  const Command program{
      "packscope",
      "Explore which codec, at which level, is best for your data.",
      "  packscope\n"
      "  packscope model.bin logs/\n"
      "  packscope run.json",
      {{"INPUT", "", "Files, folders, traces, bundled datasets' names, or a saved run", appendTo(inputs),
        Option::Repeated},
       {"--demo", "", "Start with the demo, on the whole screen", setFlag(demo), Option::Flag}},
      [&] { return showWindow(inputs, demo, argv); },
  };
  return runProgram(program, {plotCommand()}, argc, argv);
}
