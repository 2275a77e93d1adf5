#include "ui/pages/far_end_row.h"

#include "core/base/text.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr const char* fallback = " Until then the far end is taken to be like the near one.";

QString endName(const std::string& host) { return host.empty() ? "this machine" : qt(host); }

}  // namespace

FarEndRow::FarEndRow(Workbench& workbench)
    : workbench_(workbench),
      ends_(makeCombo("Far end")),
      note_(named(makeWrappedLabel({}, "muted"), "Far end note")) {
  remembered(named(this, "Far end choice"));
  ends_->setToolTip(
      "Each machine is timed on what it would compress and decompress. Both need the data, which never "
      "travels.");
  ends_->setMaximumWidth(200);
  QHBoxLayout* row = makeRow({makeLabel("Far end", "muted"), ends_, note_});
  row->setStretchFactor(note_, 1);
  row->setContentsMargins(6, 3, 2, 2);
  setLayout(row);
  hide();

  connect(ends_, &QComboBox::activated, this, [this] {
    chosen_ = ends_->currentText();
    if (!far_) near_.reset();  // Choosing it again tries again.
    look();
  });
  connect(&workbench, &Workbench::selectionChanged, this, &FarEndRow::listEnds);
  connect(&workbench.machines, &MachineList::changed, this, &FarEndRow::listEnds);
}

void FarEndRow::showEvent(QShowEvent* /*event*/) { look(); }

void FarEndRow::listEnds() {
  const DatasetPtr subject = workbench_.subject();
  std::vector<std::string> hosts{""};
  for (const Host& host : workbench_.machines.hosts()) hosts.push_back(host.name);
  const bool isWanted = hosts.size() > 1 && !workbench_.savedRun();
  std::erase(hosts, subject ? subject->siteName() : "");
  ends_->clear();
  ends_->addItem("like the near end");
  for (const std::string& host : isWanted ? hosts : std::vector<std::string>())
    ends_->addItem(endName(host), qt(host));
  ends_->setCurrentText(chosen_);
  setVisible(isWanted);
  // No machine is called for a view that is not in front.
  if (isVisible() || ends_->currentIndex() == 0) look();
}

QString FarEndRow::placeName() const { return endName(host_.value_or("")); }

void FarEndRow::look() {
  const DatasetPtr near = workbench_.subject();
  std::optional<std::string> host;
  if (near && ends_->currentIndex() > 0) host = ends_->currentData().toString().toStdString();
  const std::vector<DatasetPtr> loaded = workbench_.datasets.loaded();
  const auto listed = std::ranges::find_if(
      loaded, [&](const DatasetPtr& other) { return other->siteName() == host && other->isCopyOf(*near); });
  const DatasetPtr twin = listed == loaded.end() ? nullptr : *listed;
  if (near == near_ && host == host_ && (ownsFar_ || twin == far_)) return;
  near_ = near;
  host_ = host;
  looking_.cancel();
  if (twin) return settle(twin, {});
  if (!host) return settle(nullptr, near ? "Both ends are timed on " + endName(near->siteName()) + '.' : "");
  if (workbench_.datasets.isPipe(Input::of(*near)))
    return settle(nullptr, "Add a copy of this data on " + placeName() + " to the list." + fallback,
                  "problem");
  settle(nullptr, "Looking for the same data on " + placeName() + "…");
  read(Input::of(*near).on(*host));
}

void FarEndRow::read(const Input& input) {
  const KnownMachine* machine = workbench_.machines.find(input.host);
  looking_.start(
      [input, reading = near_->asked.reading,
       remote = machine ? machine->remote : nullptr](const std::stop_token& stop) {
        const LoadContext context{{.stop = stop}};
        Loaded loaded = remote ? remote->loadInput(input.path, reading, context)
                               : loadInput(input.path, reading, context);
        return std::make_shared<const Dataset>(std::move(loaded.datasets[0]));
      },
      [this](const DatasetPtr& far) {
        if (!far->hasSameMessages(*near_))
          return settle(nullptr,
                        qt(far->name) + " has other bytes on " + placeName() +
                            ". Add a true copy there to the list." + fallback,
                        "problem");
        settle(far, {});
        ownsFar_ = true;
      },
      [this, remote = machine ? machine->remote : nullptr](const QString& why) {
        const QString advice = remote && !remote->isConnected()
                                   ? "Choose " + placeName() + " again once it answers."
                                   : "Add a copy of this data on " + placeName() + " to the list.";
        settle(nullptr, "Not found: " + why + ". " + advice + fallback, "problem");
      });
}

void FarEndRow::settle(DatasetPtr far, const QString& note, const char* role) {
  if (std::exchange(ownsFar_, false)) workbench_.measurer.forget(far_);
  far_ = std::move(far);
  const auto describeEnd = [](const Dataset& end) {
    return endName(end.siteName()) + " (" + qt(end.machine().cpu) + ')';
  };
  note_->setText(far_ ? "From " + describeEnd(*near_) + " to " + describeEnd(*far_) + '.' : note);
  setRole(note_, role);
  emit changed();
}

}  // namespace packscope
