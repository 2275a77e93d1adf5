#pragma once

#include "app/tensor/coding.h"

namespace packscope::pst {

struct Request {
  std::vector<std::string> inputs;
  std::string output;
  std::string base;
  bool takesFolders = false;
  bool restores = false;
  bool tests = false;
  bool lists = false;
  bool toStandardOutput = false;
  bool forces = false;
  bool removesInputs = false;
  enum { Quiet, Normal, Verbose } verbosity = Normal;
  Settings settings;

  bool compresses() const { return !restores && !tests && !lists; }
};

// Goes on after an input that fails, and returns the exit status. Throws a UsageError before it starts.
int carryOut(Request request);

}  // namespace packscope::pst
