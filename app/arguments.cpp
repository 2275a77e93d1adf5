#include "app/arguments.h"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "app/completion.h"
#include "app/man_page.h"
#include "app/named_files.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/signals.h"

namespace packscope {
namespace {

// What parsing leaves to be done.
struct Found {
  NamedFiles files;
  std::vector<const Option*> flags;  // In the order given, so that the last of two opposites wins.
};

void take(const Option& option, const std::string& text) try {
  option.take(text);
} catch (const UsageError& wrong) {
  throw UsageError("{}: {}", option.flag(), wrong.what());
}

void declare(CLI::App& app, const Command& command, Found& found) {
  if (!command.examples.empty()) app.footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) {
    if (option.kind == Option::Flag) {
      CLI::Option* flag = app.add_flag_callback(
          option.names, [&] { found.flags.push_back(&option); }, option.help);
      flag->trigger_on_parse();
      if (option.help.empty()) flag->group("");
      continue;
    }
    if (option.kind == Option::AfterDashes) {
      app.add_option(option.names, option.help)->type_name(option.valueName);  // For the help.
      continue;
    }
    const auto takeAll = [&option, &files = found.files](const CLI::results_t& values) {
      for (const std::string& value : values) {
        if (option.access == Option::Reads) files.inputs.emplace_back(value);
        if (option.access == Option::Writes && !value.empty()) files.outputs.push_back(outputPath(value));
        take(option, value);
      }
      return true;
    };
    CLI::Option* declared = app.add_option(option.names, takeAll, option.help)->type_name(option.valueName);
    declared->required(option.kind == Option::Required || option.kind == Option::RequiredList);
    if (option.isList()) {
      declared->take_all();
      if (declared->get_positional()) declared->expected(1, -1)->allow_extra_args();
    }
  }
}

// CLI11 would take an argument such as "[a,b]" apart, so it never sees those of an AfterDashes option.
void parse(CLI::App& app, const std::vector<Command>& commands, int argc, char** argv) {
  for (const Command& command : commands) {
    const auto rest = std::ranges::find(command.options, Option::AfterDashes, &Option::kind);
    if (argc < 2 || command.name != argv[1] || rest == command.options.end()) continue;
    const int dashes = static_cast<int>(std::find(argv, argv + argc, std::string_view("--")) - argv);
    app.parse(dashes, argv);
    if (dashes + 1 >= argc || app.get_subcommand(command.name)->count(rest->names) > 0)
      throw UsageError("{} must come after --", rest->names);
    std::for_each(argv + dashes + 1, argv + argc, rest->take);
    return;
  }
  app.parse(argc, argv);
}

}  // namespace

std::function<void(const std::string&)> storeIn(std::string& text) {
  return [&text](const std::string& value) { text = value; };
}

std::function<void(const std::string&)> appendTo(std::vector<std::string>& list) {
  return [&list](const std::string& value) { list.push_back(value); };
}

std::function<void(const std::string&)> setFlag(bool& flag) {
  return [&flag](const std::string& /*value*/) { flag = true; };
}

Option reading(Option option) {
  option.access = Option::Reads;
  return option;
}

Option writing(Option option) {
  option.access = Option::Writes;
  return option;
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> options;
  for (const auto& list : lists) options.insert(options.end(), list.begin(), list.end());
  return options;
}

void printNote(const std::string& line) { std::fprintf(stderr, "%s\n", printable(line).c_str()); }

void printError(const std::string& message) { printNote("packscope: " + message); }

int runProgram(const Command& program, const std::vector<Command>& commands, int argc, char** argv) {
  surviveFailedWrites();
  Found found;
  CLI::App app(program.summary, program.name);
  try {
    // These serve the shell and the build, so the help leaves them out.
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--man" || first == "--markdown") {
      const std::string page = (first == "--man" ? manPage : markdownPage)(program, commands);
      return std::fputs(page.c_str(), stdout) < 0 ? somethingFailed : success;
    }
    if (first == "--complete") {
      for (const std::string& word : completions(program, commands, {argv + 2, argv + argc}))
        fmt::print("{}\n", word);
      return success;
    }
    app.set_version_flag("--version", "Packscope " PACKSCOPE_VERSION);
    app.get_formatter()->column_width(32);
    app.require_subcommand(0, 1);
    for (const Command& command : commands)
      declare(*app.add_subcommand(command.name, command.summary), command, found);
    declare(app, program, found);
    parse(app, commands, argc, argv);
    for (const Option* flag : found.flags) take(*flag, {});
    found.files.check();
    for (const Command& command : commands) {
      if (app.got_subcommand(command.name)) return command.run();
    }
    if (program.run) return program.run();
    std::fputs(app.help().c_str(), stderr);
    return wrongCall;
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? success : wrongCall;
  } catch (const UsageError& wrong) {
    printError(wrong.what());
    return wrongCall;
  } catch (const std::bad_alloc&) {
    printError("out of memory");
    return somethingFailed;
  } catch (const std::exception& failure) {
    printError(failure.what());
    return somethingFailed;
  }
}

}  // namespace packscope
