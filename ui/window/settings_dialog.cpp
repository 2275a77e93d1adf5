#include "ui/window/settings_dialog.h"

#include <QFormLayout>
#include <QSpinBox>

#include "ui/support/widgets.h"

namespace packscope {

QDialog* makeSettingsDialog(Workbench& workbench, QWidget* parent) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Measuring settings");
  auto* form = new QFormLayout(dialog);
  const auto addNumber = [form](const QString& name, int least, int most, double value, const QString& suffix,
                                const QString& help) {
    auto* box = named(new QSpinBox, name);
    box->setRange(least, most);
    box->setValue(static_cast<int>(value));
    box->setSuffix(suffix);
    form->addRow(name, box);
    form->addRow("", makeLabel(help, "small"));
    return box;
  };
  constexpr int day = 86400;
  const EngineSettings& settings = workbench.measurer.settings;
  const uint64_t sampleBytes = workbench.datasets.sampleBytes();
  QSpinBox* budget = addNumber("Time for timing", 0, day, settings.refineBudget.count(), " s",
                               "For all rows together. It ends sooner once they are steady.");
  QSpinBox* timeout = addNumber("Time limit", 1, day, settings.timeout.count(), " s", "For each job.");
  QSpinBox* memory = addNumber("Memory limit", 0, 1 << 24, static_cast<double>(settings.memoryBytes) / MiB,
                               " MiB", "For a codec in each job.");
  memory->setSpecialValueText("half of the machine's");
  QSpinBox* jobs = addNumber("Workers", 0, 1024, settings.jobs, {}, "In the first pass. Timing uses one.");
  jobs->setSpecialValueText("one for each core");
  QSpinBox* sample =
      addNumber("Sample", 0, 1 << 20, sampleBytes == wholeInput ? 0 : static_cast<double>(sampleBytes) / MiB,
                " MiB", "Larger inputs are sampled evenly. 0 measures all of them.");
  sample->setSpecialValueText("all");
  addDialogButtons(*dialog, "Apply");
  QObject::connect(dialog, &QDialog::accepted, &workbench, [=, &workbench] {
    workbench.measurer.settings = {Seconds(budget->value()), Seconds(timeout->value()),
                                   static_cast<unsigned>(jobs->value()),
                                   workbench.measurer.settings.politeSurvey, memory->value() * MiB};
    workbench.datasets.setSampleBytes(sample->value() ? sample->value() * MiB : wholeInput);
  });
  return dialog;
}

}  // namespace packscope
