#include <QApplication>
#include <QLoggingCategory>
#include <QScreen>

#include "app/plot_command.h"
#include "app/race_command.h"
#include "core/base/error.h"
#include "core/os/signals.h"
#include "core/request/choices.h"
#include "core/request/request_options.h"
#include "ui/demo/demo_page.h"
#include "ui/machines/machine_dialog.h"
#include "ui/session/session.h"
#include "ui/window/kiosk.h"
#include "ui/window/main_window.h"

namespace {

using namespace packscope;

struct WindowRequest {
  Paths inputs;
  Request asked{.inputs = {{}}};  // Its one input stands for all, which may be runs too.
  std::string boothPath;
  bool demo = false;
  bool kiosk = false;

  bool showsDemo() const { return demo || kiosk || !boothPath.empty(); }
};

int showWindow(const WindowRequest& request, char** argv) {
  const Host& host = request.asked.inputs[0].host;
  const std::optional<Host> on = host.name.empty() ? std::nullopt : std::optional(host);
  const Paths plugins(request.asked.sources.plugins.begin(), request.asked.sources.plugins.end());
  if (on && request.showsDemo()) throw UsageError("the demo races data on this machine, so it takes no --on");
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    throw Error("there is no display to open a window on; packscope-cli and 'packscope plot' need none");
  }
  const std::stop_token stop = stopOnInterrupt();
  int argc = 1;
  const QApplication application(argc, argv);
  QApplication::setApplicationName("packscope");
  QApplication::setDesktopFileName("packscope");
  QLoggingCategory::setFilterRules("qt.gui.imageio=false");  // Remarks on photographs' colour profiles.
  applyTheme(QApplication::palette().window().color().lightness() < 128 ? Theme::dark() : Theme::light());
  Workbench workbench;
  workbench.setLoss({request.asked.bounds});
  MainWindow window(workbench);
  std::optional<Session> session;
  if (request.showsDemo()) {
    const Booth booth = request.boothPath.empty() ? usualBooth() : readBooth(request.boothPath);
    const QImage logo = logoOf(booth);
    workbench.start(request.inputs, plugins);
    window.findChild<DemoPage*>()->setBooth(booth, logo);
    if (request.kiosk) new Kiosk(window);
    window.setGeometry(window.screen()->geometry());  // A kiosk has no window manager to size it.
    window.setPresenting(true);
  } else {
    session.emplace(workbench, window).start(request.inputs, plugins, on);
  }
  window.show();
  if (on && request.inputs.empty()) (new MachineDialog(workbench, &window, on))->open();
  // An orderly end, in which the session is saved.
  const std::stop_callback quit(stop, [] {
    QMetaObject::invokeMethod(
        qApp, [] { QApplication::exit(); }, Qt::QueuedConnection);
  });
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  WindowRequest request;
  Options<Request> shared = benchOptions().only({"--on", "--plugin", "--error"});
  shared.at("--on").help = "INPUT lies on that machine, and is measured there through ssh";
  const Command program{
      "packscope",
      "Explore which codec, at which level, is best for your data.",
      "  packscope\n"
      "  packscope model.bin logs/\n"
      "  packscope field.nc --error 0.1%\n"
      "  packscope --on node7 /data/model.bin\n"
      "  packscope old.json new.json\n"
      "  packscope --kiosk --booth booth.json",
      joined(
          {{{"INPUT", "", "Files, folders, traces, datasets' names, saved runs or lzbench's CSV",
             [&](const std::string& text) { request.inputs.emplace_back(text); }, Option::Repeated,
             choices::inputs}},
           shared.storingIn(request.asked),
           {{"--demo", "", "Start with the demo, on the whole screen", setFlag(request.demo), Option::Flag},
            {"--booth", "FILE", "The same, with a title, a logo and scenes of your own",
             storeIn(request.boothPath)},
            {"--kiosk", "", "The same, and only Ctrl+Alt+Shift+Q leaves it", setFlag(request.kiosk),
             Option::Flag}}}),
      [&] { return showWindow(request, argv); },
  };
  return runProgram(program, {plotCommand(), raceCommand()}, argc, argv);
}
