#include "app/tensor/request.h"

#include "app/arguments.h"
#include "app/named_files.h"
#include "core/base/error.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/os/temporary_file.h"

namespace packscope::pst {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".pst";

void checkCall(const Request& request) {
  if (request.toStandardOutput && !request.output.empty()) throw UsageError("-c and -o both name the output");
  if (request.tests || request.lists) {
    if (!request.output.empty()) throw UsageError("-t and -l write no file, so they take no -o");
  } else if (request.inputs.size() > 1 && !request.output.empty() &&
             !isWrittenInPlace(outputPath(request.output))) {
    throw UsageError("-o takes one input; -c joins several");
  }
  if (!request.compresses() || !request.settings.bound) return;
  if (request.settings.level == 1) throw UsageError("--error needs level 2, so it cannot go with -1");
  if (request.removesInputs)
    throw UsageError("--rm with --error would remove the only exact copy; remove it yourself if you mean to");
}

std::string ratioText(const Summary& summary) {
  return formatNumber(static_cast<double>(summary.originalBytes) / static_cast<double>(summary.packedBytes));
}

std::string lossText(const Summary& summary) {
  return summary.errorBound > 0 ? fmt::format("lossy within {}", summary.errorBound) : "lossless";
}

// One input, from opening it to removing it.
class Task {
 public:
  Task(const Request& request, const std::string& name)
      : request_(request), name_(name), path_(name == "-" ? standardInputPath : name) {}

  std::string shownName() const { return name_ == "-" ? "standard input" : name_; }

  void run(Table& listing) const {
    InputStream input(path_);
    if (input.isTerminal()) throw Error("it is a terminal; name a file or pipe the data in, or see --help");
    if (request_.lists) return forEachFrame(input, [&] { list(input, listing); });
    if (request_.tests) return forEachFrame(input, [&] { report(restoreFrame(input, nullptr)); });

    const fs::path target = targetPath();
    const bool isNamedFile = input.regular() && !ownDescriptorAt(path_);
    // What went into a pipe or /dev/null is not known to be kept.
    const bool removes = request_.removesInputs && isNamedFile && !isWrittenInPlace(target);
    checkTarget(target);
    OutputFile output(target, {.mayReplace = request_.forces,
                               .isDurable = removes,
                               .endsOnInterrupt = true,
                               .original = isNamedFile ? input.regular() : std::nullopt});
    if (request_.restores) {
      forEachFrame(input, [&] { report(restoreFrame(input, &output)); });
    } else {
      if (output.isTerminal() && !request_.forces)
        throw Error("compressed data is not written to a terminal; redirect it, or use -o or -f");
      report(
          compressFrame(input, output, request_.settings, [this](const std::string& text) { note(text); }));
    }
    output.commit();
    if (removes) {
      removeInput(input);
    } else if (request_.removesInputs && isNamedFile) {
      note("not removed, because the output is not a file of its own");
    }
  }

 private:
  static void forEachFrame(InputStream& input, const std::function<void()>& takeFrame) {
    do {
      takeFrame();
    } while (!input.peek(1).empty());
  }

  fs::path targetPath() const {
    if (!request_.output.empty()) return outputPath(request_.output);
    if (request_.toStandardOutput || ownDescriptorAt(path_)) return outputPath("-");
    if (!request_.restores) return name_ + std::string(suffix);
    if (path_.extension() != suffix)
      throw Error("its name does not end in {}; name the output with -o, or use -c", suffix);
    return fs::path(path_).replace_extension();
  }

  void checkTarget(const fs::path& target) const {
    if (isSameFile(path_, target)) throw Error("it is also the output");
    std::error_code ignored;
    if (!request_.forces && fs::is_regular_file(target, ignored) && !isWrittenInPlace(target))
      throw Error("{} exists already; -f overwrites it", target.string());
  }

  void removeInput(const InputStream& input) const {
    if (!input.isUnchangedAt(path_)) throw Error("not removed, because it changed while it was being read");
    std::error_code failure;
    fs::remove(path_, failure);
    if (failure) throw Error("cannot remove it: {}", failure.message());
  }

  void note(const std::string& text) const {
    if (request_.verbosity != Request::Quiet) printNote(shownName() + ": " + text);
  }

  void report(const Summary& summary) const {
    if (request_.verbosity != Request::Verbose) return;
    note(fmt::format("{}, {} bytes in {}, ratio {}, level {}, {}", summary.contents,
                     formatCount(summary.originalBytes), formatCount(summary.packedBytes), ratioText(summary),
                     summary.level, lossText(summary)));
  }

  void list(InputStream& input, Table& listing) const {
    const Summary summary = readFrame(input, {});
    listing.rows.push_back({summary.packedBytes, summary.originalBytes, Cell::number(ratioText(summary)),
                            summary.level, summary.hasChecksum ? "XXH3" : "none", lossText(summary),
                            summary.contents, name_});
  }

  const Request& request_;
  std::string name_;
  fs::path path_;
};

}  // namespace

int carryOut(Request request) {
  checkCall(request);
  if (request.inputs.empty()) request.inputs.emplace_back("-");
  Table listing{{"compressed", "original", "ratio", "level", "check", "error", "contents", "file"}};
  int status = success;
  for (const std::string& name : request.inputs) {
    const Task task(request, name);
    try {
      task.run(listing);
    } catch (const Error& failure) {
      printError(task.shownName() + ": " + failure.what());
      status = somethingFailed;
    } catch (const OutputClosed&) {
      return somethingFailed;
    }
  }
  if (!listing.rows.empty()) writeFileAtomically(outputPath("-"), toAligned(listing));
  return status;
}

}  // namespace packscope::pst
