#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace packscope {

enum ExitStatus { success = 0, somethingFailed = 1, wrongCall = 2 };

// Commands and their options as data.
struct Option {
  // AfterDashes takes every argument after "--" untouched, and needs at least one.
  enum Kind { Flag, Value, Required, Repeated, RequiredList, AfterDashes };

  std::string names;  // "-c,--codecs", or "INPUT" for a positional.
  std::string valueName;
  std::string help;
  std::function<void(const std::string&)> take;  // May throw UsageError.
  Kind kind = Value;
  std::function<std::vector<std::string>()> choices{};  // What the shell offers.
  enum Access { NoFile, Reads, Writes } access = NoFile;
};

// For options that name files. Before a command runs, each output is checked: that it can be written,
// and that it is neither an input nor another output.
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
// For Option::choices.
std::function<std::vector<std::string>()> oneOf(std::vector<std::string> words);

unsigned parseCount(const std::string& text, unsigned most);

// Parses, runs the program or one of its commands, and turns what it throws into a message and status.
int runProgram(const Command& program, const std::vector<Command>& commands, int argc, char** argv);

// To standard error, which may have been closed.
void printNote(const std::string& line);
void printError(const std::string& message);

}  // namespace packscope
