#pragma once

#include <memory>

#include "core/base/options.h"

namespace packscope {

enum ExitStatus { success = 0, somethingFailed = 1, wrongCall = 2 };

// For options that name files.
Option reading(Option option);
Option writing(Option option);

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  std::function<int()> run;  // Empty in a program that only has commands.
};

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);

// For Option::take.
std::function<void(const std::string&)> storeIn(std::string& text);
std::function<void(const std::string&)> appendTo(std::vector<std::string>& list);
std::function<void(const std::string&)> setFlag(bool& flag);

// Parses, runs the program or one of its commands, and turns what it throws into a message and status.
int runProgram(const Command& program, const std::vector<Command>& commands, int argc, char** argv);

// To standard error, which may have been closed.
void printNote(const std::string& line);
void printError(const std::string& message);

}  // namespace packscope
