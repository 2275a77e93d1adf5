#pragma once

#include "core/base/text.h"
#include "tests/support/core_test.h"

// Runs packscope-tensor, as `pst`, in a folder that holds a file named "text".
class TensorProgram : public testing::Test {
 protected:
  TensorProgram() { scratch.write("text", prose(50'000)); }

  Finished shell(const std::string& script) const {
    return runCommand("pst() { packscope-tensor \"$@\"; }; " + script, scratch);
  }
  // What it prints, on either stream.
  std::string succeeding(const std::string& script) const { return ending(script, 0); }
  std::string failing(const std::string& script, int status = 1) const { return ending(script, status); }

  std::string content(const std::string& name) const { return contentOf(scratch.path(name)); }
  std::vector<std::string> files() const { return split(trimmed(succeeding("LC_ALL=C ls -A")), '\n'); }

  static std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                         int version = 1, bool isFortranOrder = false) {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}   \n", type,
                                           isFortranOrder ? "True" : "False", shape);
    const uint32_t size = header.size();
    return "\x93NUMPY" + std::string{static_cast<char>(version), 0} +
           std::string(reinterpret_cast<const char*>(&size), version == 1 ? 2 : 4) + header + data;
  }

  const Scratch scratch;

 private:
  std::string ending(const std::string& script, int status) const {
    const Finished finished = shell(script);
    EXPECT_EQ(finished.status, status) << script << '\n' << finished.errors;
    return finished.output + finished.errors;
  }
};
