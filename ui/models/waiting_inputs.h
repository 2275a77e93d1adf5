#pragma once

#include "ui/models/input.h"
#include "ui/models/machine_list.h"

namespace packscope {

// The inputs whose machine has not answered. They wait for it, also if it never does.
class WaitingInputs : public QObject {
  Q_OBJECT

 public:
  explicit WaitingInputs(MachineList& machines);

  // Whether it has to wait. One call serves all of a machine's inputs, and none is made unless one is wanted.
  bool holdBack(const Input& input, bool isWanted);
  void noteUnreachable(const Input& input, const QString& why);
  void remove(const Input& input) { isConnecting_.erase(input); }
  void retry(const std::string& host);

  bool contains(const Input& input) const { return isConnecting_.contains(input); }
  bool isConnecting(const Input& input) const { return contains(input) && isConnecting_.at(input); }
  QString stateOf(const Input& input) const;

 signals:
  void worthATry(const packscope::Inputs& inputs);
  void gaveUp(const packscope::Inputs& inputs);

 private:
  Inputs on(const std::string& host) const;

  MachineList& machines_;
  std::map<Input, bool> isConnecting_;
};

}  // namespace packscope
