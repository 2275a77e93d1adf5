#include "ui/models/machine_list.h"

namespace packscope {

std::vector<KnownMachine>::iterator MachineList::placeOf(const std::string& name) {
  return std::ranges::find(machines_, name, &KnownMachine::name);
}

const KnownMachine* MachineList::find(const std::string& name) const {
  const auto found = std::ranges::find(machines_, name, &KnownMachine::name);
  return found == machines_.end() ? nullptr : &*found;
}

std::vector<Host> MachineList::hosts() const {
  std::vector<Host> hosts;
  for (const KnownMachine& machine : machines_) hosts.push_back(machine.remote->host());
  return hosts;
}

std::map<std::string, Catalog> MachineList::catalogs() const {
  std::map<std::string, Catalog> catalogs;
  for (const KnownMachine& machine : machines_) {
    if (machine.description) catalogs[machine.name()] = machine.description->catalog;
  }
  return catalogs;
}

void MachineList::reset(KnownMachine& machine) {
  machine.connecting.cancel();
  if (const QString why = std::exchange(machine.failure, {}); !why.isEmpty())
    emit mended(machine.name(), why);
}

void MachineList::put(KnownMachine machine) {
  if (const auto old = placeOf(machine.name()); old != machines_.end()) {
    reset(*old);
    *old = std::move(machine);
  } else {
    machines_.push_back(std::move(machine));
  }
  emit changed();
}

void MachineList::add(const Host& host) { put({std::make_shared<RemoteMachine>(host)}); }

void MachineList::add(std::shared_ptr<RemoteMachine> remote, RemoteMachine::Description description) {
  const std::string name = remote->host().name;
  put({std::move(remote), std::move(description)});
  emit answered(name);
}

void MachineList::forget(const std::string& name) {
  const auto machine = placeOf(name);
  if (machine == machines_.end()) return;
  reset(*machine);
  emit forgotten(name);
  // A view that is not in front may hold its datasets for long.
  runInBackground(
      this, [remote = machine->remote] { remote->disconnect(); }, [] {}, [](const QString& /*why*/) {});
  machines_.erase(machine);
  emit changed();
}

void MachineList::connectTo(const std::string& name) {
  const auto machine = placeOf(name);
  if (machine == machines_.end() || machine->connecting.isRunning()) return;
  machine->connecting.start(
      [remote = machine->remote](const std::stop_token& stop) { return remote->describe({}, stop); },
      [this, remote = machine->remote](RemoteMachine::Description description) {
        add(remote, std::move(description));
      },
      [this, name](const QString& why) { noteUnreachable(name, why); });
}

void MachineList::noteUnreachable(const std::string& name, const QString& why) {
  const auto machine = placeOf(name);
  if (machine == machines_.end()) return;
  reset(*machine);
  machine->failure = why;
  emit unreachable(name, why);
}

}  // namespace packscope
