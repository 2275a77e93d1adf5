#pragma once

#include <QObject>

#include "core/remote/remote_machine.h"
#include "ui/support/latest_job.h"

namespace packscope {

struct KnownMachine {
  std::shared_ptr<RemoteMachine> remote;
  std::optional<RemoteMachine::Description> description{};  // Since it first answered.
  QString failure{};                                        // Until it answers again.
  LatestJob connecting{};

  const std::string& name() const { return remote->host().name; }
  bool isReady() const { return description && failure.isEmpty(); }
};

// The other machines that the user has added. None is called before something needs it.
class MachineList : public QObject {
  Q_OBJECT

 public:
  const std::vector<KnownMachine>& all() const { return machines_; }
  const KnownMachine* find(const std::string& name) const;
  std::vector<Host> hosts() const;
  // Of those that have answered, by name.
  std::map<std::string, Catalog> catalogs() const;

  // These take the place of one with the same name.
  void add(const Host& host);
  void add(std::shared_ptr<RemoteMachine> remote, RemoteMachine::Description description);
  void forget(const std::string& name);

  // Beside the GUI thread. It ends in `answered` or `unreachable`.
  void connectTo(const std::string& name);
  void noteUnreachable(const std::string& name, const QString& why);

 signals:
  void changed();
  void answered(const std::string& name);
  void unreachable(const std::string& name, const QString& why);
  void mended(const std::string& name, const QString& why);  // That no longer holds.
  void forgotten(const std::string& name);

 private:
  std::vector<KnownMachine>::iterator placeOf(const std::string& name);
  void put(KnownMachine machine);
  void reset(KnownMachine& machine);

  std::vector<KnownMachine> machines_;
};

}  // namespace packscope
