#include "ui/models/waiting_inputs.h"

namespace packscope {

WaitingInputs::WaitingInputs(MachineList& machines) : machines_(machines) {
  connect(&machines, &MachineList::answered, this,
          [this](const std::string& host) { emit worthATry(on(host)); });
  connect(&machines, &MachineList::unreachable, this, [this](const std::string& host) {
    for (const Input& input : on(host)) isConnecting_[input] = false;
    emit gaveUp(on(host));
  });
}

Inputs WaitingInputs::on(const std::string& host) const {
  Inputs inputs;
  for (const auto& [input, isConnecting] : isConnecting_) {
    if (input.host == host) inputs.push_back(input);
  }
  return inputs;
}

bool WaitingInputs::holdBack(const Input& input, bool isWanted) {
  const KnownMachine* machine = machines_.find(input.host);
  if (!input.isRemote() || (machine && machine->isReady())) return false;
  isConnecting_[input] = isWanted;
  if (isWanted) machines_.connectTo(input.host);
  return true;
}

void WaitingInputs::noteUnreachable(const Input& input, const QString& why) {
  isConnecting_[input] = false;
  machines_.noteUnreachable(input.host, why);
}

void WaitingInputs::retry(const std::string& host) {
  machines_.connectTo(host);
  emit worthATry(on(host));
}

QString WaitingInputs::stateOf(const Input& input) const {
  if (isConnecting(input)) return "Connecting…";
  const KnownMachine* machine = machines_.find(input.host);
  return machine && machine->failure.isEmpty() ? "Tick it to connect" : "Its machine cannot be reached";
}

}  // namespace packscope
