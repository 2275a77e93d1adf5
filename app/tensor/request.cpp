#include "app/tensor/request.h"

#include "app/arguments.h"
#include "app/named_files.h"
#include "app/tensor/in_order.h"
#include "app/tensor/inputs.h"
#include "core/base/error.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/os/temporary_file.h"

namespace packscope::pst {
namespace {

namespace fs = std::filesystem;

void checkCall(const Request& request) {
  if (request.toStandardOutput && !request.output.empty()) throw UsageError("-c and -o both name the output");
  if (request.tests || request.lists) {
    if (!request.output.empty()) throw UsageError("-t and -l write no file, so they take no -o");
  } else if (!request.output.empty() && !isWrittenInPlace(outputPath(request.output))) {
    if (request.inputs.size() > 1) throw UsageError("-o takes one input; -c joins several");
    if (std::error_code ignored; request.takesFolders && fs::is_directory(request.inputs[0], ignored))
      throw UsageError("-o takes one file, and -r writes each beside its input");
  }
  if (!request.compresses() || !request.settings.bound) return;
  if (request.settings.level == 1) throw UsageError("--error needs level 2, so it cannot go with -1");
  if (!request.base.empty()) throw UsageError("--base is lossless, so it cannot go with --error");
  if (request.removesInputs)
    throw UsageError("--rm with --error would remove the only exact copy; remove it yourself if you mean to");
}

std::string ratioText(const Summary& summary) {
  return formatNumber(static_cast<double>(summary.originalBytes) / static_cast<double>(summary.packedBytes));
}

std::string lossText(const Summary& summary) {
  return summary.errorBound > 0 ? fmt::format("lossy within {}", summary.errorBound) : "lossless";
}

std::string contentsText(const Summary& summary) {
  return summary.contents + (summary.base.empty() ? "" : " against " + describe(summary.base));
}

// What the inputs share.
struct Errand {
  const Request& request;
  Base* base;
  bool isForOneFile;
  Table listing{{"compressed", "original", "ratio", "level", "check", "error", "contents", "file"}};
  int status = success;
};

// One input, from opening it to removing it.
class Task {
 public:
  Task(Errand& errand, const Input& input, unsigned threads, Note print)
      : errand_(errand),
        request_(errand.request),
        input_(input),
        name_(input.name),
        path_(name_ == "-" ? standardInputPath : name_),
        threads_(threads),
        print_(std::move(print)) {}

  // Returns why it failed, or nothing.
  std::string failureOfRun() const try {
    run();
    return {};
  } catch (const Error& failure) {
    return shownName() + ": " + failure.what();
  }

 private:
  std::string shownName() const { return name_ == "-" ? "standard input" : name_; }

  void run() const {
    if (!input_.problem.empty()) throw Error("{}", input_.problem);
    if (!input_.whyLeftOut.empty()) return note(input_.whyLeftOut);
    InputStream input(path_);
    if (input.isTerminal()) throw Error("it is a terminal; name a file or pipe the data in, or see --help");
    if (request_.lists) return forEachFrame(input, [&] { list(input); });
    if (request_.tests) return restore(input, nullptr);

    const fs::path target = targetPath();
    const bool isNamedFile = input.regular() && !ownDescriptorAt(path_);
    // What went into a pipe or /dev/null is not known to be kept.
    const bool isInBase =
        errand_.base && request_.compresses() && errand_.base->includes(path_, input_.withinFolder);
    const bool removes = request_.removesInputs && isNamedFile && !isWrittenInPlace(target) && !isInBase;
    checkTarget(target);
    OutputFile output(target, {.mayReplace = request_.forces,
                               .isDurable = removes,
                               .endsOnInterrupt = true,
                               .original = isNamedFile ? input.regular() : std::nullopt});
    if (request_.restores) {
      restore(input, &output);
    } else {
      if (output.isTerminal() && !request_.forces)
        throw Error("compressed data is not written to a terminal; redirect it, or use -o or -f");
      // As in "--base step-1 step-*": what needs itself to be restored is no copy.
      const bool standsAlone = isInBase && !errand_.isForOneFile;
      if (standsAlone) note("compressed on its own, as it is a part of the base");
      Settings settings = request_.settings;
      settings.threads = threads_;
      report(compressFrame(input, output, settings, standsAlone ? nullptr : errand_.base, input_.withinFolder,
                           [this](const std::string& text) { note(text); }));
    }
    output.commit();
    if (removes) {
      removeInput(input);
    } else if (request_.removesInputs && isNamedFile) {
      note(isInBase ? "not removed, because it is a part of the base"
                    : "not removed, because the output is not a file of its own");
    }
  }

  void restore(InputStream& input, OutputFile* output) const {
    forEachFrame(input, [&] { report(restoreFrame(input, output, errand_.base, threads_)); });
  }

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
    if (errand_.base && fs::is_regular_file(target, ignored) &&
        (request_.restores ? errand_.base->includes(target, {}) : isSameFile(request_.base, target)))
      throw Error("its output would replace a part of the base");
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
    if (request_.verbosity != Request::Quiet) print_(shownName() + ": " + text);
  }

  void report(const Summary& summary) const {
    if (request_.verbosity != Request::Verbose) return;
    note(fmt::format("{}, {} bytes in {}, ratio {}, level {}, {}", contentsText(summary),
                     formatCount(summary.originalBytes), formatCount(summary.packedBytes), ratioText(summary),
                     summary.level, lossText(summary)));
  }

  void list(InputStream& input) const {
    const Summary summary = FrameReader(input).finish();
    errand_.listing.rows.push_back(
        {summary.packedBytes, summary.originalBytes, Cell::number(ratioText(summary)), summary.level,
         summary.hasChecksum ? "XXH3" : "none", lossText(summary), contentsText(summary), name_});
  }

  Errand& errand_;
  const Request& request_;
  const Input& input_;
  const std::string& name_;
  fs::path path_;
  unsigned threads_;
  Note print_;
};

void noteFailure(Errand& errand, const std::string& failure) {
  if (failure.empty()) return;
  printError(failure);
  errand.status = somethingFailed;
}

// A small file has too few pieces for the threads, so each thread takes a file. Messages keep their order.
class FileLane : public Lane {
 public:
  FileLane(Errand& errand, std::span<const Input>& left, unsigned threads)
      : errand_(errand), left_(left), threads_(threads) {}

  bool take() override {
    constexpr size_t mostAtOnce = 16;
    const size_t count =
        std::clamp<size_t>(left_.size() / errand_.request.settings.threads / 4, 1, mostAtOnce);
    inputs_ = left_.first(count);
    left_ = left_.subspan(count);
    return !left_.empty();
  }
  uint64_t memoryBytes() const override { return 4 * usualPieceBytes * threads_; }
  void work() override {
    for (const Input& input : inputs_) {
      Outcome& outcome = outcomes_.emplace_back();
      outcome.failure = Task(errand_, input, threads_, [&](const std::string& text) {
                          outcome.notes.push_back(text);
                        }).failureOfRun();
    }
  }
  void finish() override {
    for (const Outcome& outcome : std::exchange(outcomes_, {})) {
      std::ranges::for_each(outcome.notes, printNote);
      noteFailure(errand_, outcome.failure);
    }
  }

 private:
  struct Outcome {
    std::vector<std::string> notes;
    std::string failure;
  };

  Errand& errand_;
  std::span<const Input>& left_;
  unsigned threads_;
  std::span<const Input> inputs_;
  std::vector<Outcome> outcomes_;
};

void takeInputs(Errand& errand, std::span<const Input> inputs) {
  const Request& request = errand.request;
  const unsigned threads = request.settings.threads;
  const bool shareAnOutput = request.lists || request.toStandardOutput || !request.output.empty();
  while (!inputs.empty()) {
    const size_t small =
        shareAnOutput ? 0 : std::ranges::find(inputs, false, &Input::isSmall) - inputs.begin();
    if (small > 1) {
      std::span left = inputs.first(small);
      runInOrder(threads,
                 [&] { return std::make_unique<FileLane>(errand, left, (threads + small - 1) / small); });
    } else {
      noteFailure(errand, Task(errand, inputs[0], threads, printNote).failureOfRun());
    }
    inputs = inputs.subspan(std::max<size_t>(small, 1));
  }
}

}  // namespace

int carryOut(Request request) try {
  if (request.inputs.empty()) request.inputs.emplace_back("-");
  checkCall(request);
  std::optional<Base> base;
  if (!request.base.empty()) base.emplace(request.base);
  Errand errand{request, base ? &*base : nullptr, request.inputs.size() == 1 && !request.takesFolders};
  for (const std::string& name : request.inputs)
    takeInputs(errand, inputsAt(name, request.takesFolders, request.compresses()));
  if (!errand.listing.rows.empty()) writeFileAtomically(outputPath("-"), toAligned(errand.listing));
  return errand.status;
} catch (const OutputClosed&) {
  return somethingFailed;
}

}  // namespace packscope::pst
