#include "core/words/run_words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/datasets/inputs.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

// Of a figure that is surely better or worse: "compresses 28% slower".
std::string changePhrase(const Change& change, Metric metric) {
  const auto share = [](double fraction) { return formatNumber(std::abs(fraction) * 100, 2) + '%'; };
  const bool isBetter = change.kind == Change::Kind::Better;
  const MetricInfo& info = infoOf(metric);
  if (metric == Metric::Ratio)
    return fmt::format("is {} {}", share(1 / (1 + change.fraction) - 1), isBetter ? "smaller" : "larger");
  if (info.kind != MetricInfo::Speed)
    return fmt::format("has {} {} {}", share(change.fraction), change.fraction > 0 ? "more" : "less",
                       lowercase(info.title));
  // The machine's own change may have hidden it.
  const bool isHidden = (change.fraction > 0) != isBetter;
  const double fraction = isHidden ? change.gain : change.fraction;
  return fmt::format("{} {}{}", metric == Metric::CompressSpeed ? "compresses" : "decompresses",
                     fraction >= 0.5 ? formatNumber(1 + fraction, 2) + " times as fast"
                                     : share(fraction) + (isBetter ? " faster" : " slower"),
                     isHidden ? " at an equal pace of the machine" : "");
}

// The rows that surely changed, and how, with the largest change first.
std::string changesIn(const Comparison& comparison, const std::vector<Metric>& metrics) {
  std::vector<RowKey> conditions;
  for (const Match& match : comparison.matches) conditions.push_back(match.before.conditions().within({}));
  const bool namesData = distinct(conditions, std::identity()).size() > 1;
  const bool namesChunks = hasSeveralChunkSizes(conditions);
  std::multimap<double, std::string, std::greater<>> bySize;
  for (const Match& match : comparison.matches) {
    std::vector<std::string> phrases;
    double size = 0;
    for (const Metric metric : metrics) {
      const Change change = match.change(metric);
      if (change.kind != Change::Kind::Better && change.kind != Change::Kind::Worse) continue;
      phrases.push_back(changePhrase(change, metric));
      size = std::max(size, std::abs(std::log1p(std::max(change.gain, -0.999))));
    }
    if (const Status now = match.after.status;
        !match.isAbsent && (now == Status::Failed || now == Status::Timeout || now == Status::Unsupported)) {
      phrases = {now == Status::Timeout ? "now times out" : "no longer works"};
      size = HUGE_VAL;
    }
    if (phrases.empty()) continue;
    // memcpy shows the machine, and no codec.
    bySize.emplace(match.before.spec.isPlainCopy() ? 0 : size,
                   fmt::format("{}{} {}", match.before.label(),
                               namesData ? " on " + titleOf(match.before.within({}), namesChunks) : "",
                               fmt::join(phrases, " and ")));
  }
  std::vector<std::string> changes;
  for (const auto& [size, text] : bySize) changes.push_back(text);
  return changes.empty() ? "Nothing surely changed." : firstFew(changes, "; ", 3) + '.';
}

}  // namespace

std::string daysMeasured(const Run& run) {
  std::set<std::string> days;
  for (const std::time_t day : distinct(run.rows, [](const Row& row) { return row.surveyedAt / 86400; })) {
    if (day) days.insert(timeText(day * 86400).substr(0, 10));
  }
  if (days.empty()) return run.created.substr(0, 10);
  return days.size() == 1 ? *days.begin() : *days.begin() + " to " + *days.rbegin();
}

std::string captionOf(const Run& run) {
  std::vector<std::string> data;
  for (const DatasetPtr& dataset : run.datasets()) data.push_back(describeBriefly(*dataset));
  const auto chunks = distinct(run.rows, [](const Row& row) {
    return row.chunkBytes ? formatExactSize(row.chunkBytes) + " chunks" : std::string("not chunked");
  });
  std::string lossy;
  for (const ErrorBound& bound : distinct(run.rows, &Row::bound)) {
    if (bound)
      lossy += fmt::format(" ±{} is {}.", bound.text(),
                           data.size() == 1 ? boundPhrase(bound, *run.datasets()[0]) : boundPhrase(bound));
  }
  std::set<std::string> libraries;
  for (const CodecPtr& codec : codecsOf(run.rows))
    libraries.emplace(trimmed(codec->library + ' ' + codec->versionText()));
  const auto cpus = distinct(run.datasets(), [&](const DatasetPtr& dataset) {
    const std::string& cpu = run.machineFor(*dataset).cpu;
    const std::string name = dataset->siteName();
    return name.empty() ? cpu : name.starts_with(cpu) ? name : fmt::format("{} on {}", cpu, name);
  });
  if (run.isImported())
    return fmt::format("Data: {}. Measured by lzbench, with {}.", firstFew(data, ", "),
                       fmt::join(libraries, ", "));
  return fmt::format("Data: {}, {}.{} CPU: {}. Libraries: {}. Packscope {}, {}.", firstFew(data, ", "),
                     fmt::join(chunks, ", "), lossy, firstFew(cpus, ", "), fmt::join(libraries, ", "),
                     run.packscopeVersion, daysMeasured(run));
}

std::string dataNotice(const std::vector<DatasetPtr>& datasets) {
  std::vector<std::string> sentences;
  for (const DatasetPtr& dataset : datasets) {
    if (dataset->isSample())
      sentences.push_back(fmt::format("{} is measured on {}.", dataset->title, dataset->sampleText()));
    if (!dataset->notRecorded.empty()) sentences.emplace_back(trimmed(gapsOf(*dataset)));
  }
  return firstFew(sentences, " ");
}

std::string disclosureOn(const Run& run) {
  const bool isAtHome = std::ranges::any_of(run.rows, [](const Row& row) {
    return row.spec.codec->name == ownCodec && row.dataset->isTrace() && findBundled(row.dataset->name);
  });
  return isAtHome ? "tensor is Packscope's own codec, and was tuned on the bundled traces." : "";
}

std::string noticeOn(const Run& run) {
  return std::string(trimmed(dataNotice(run.datasets()) + ' ' + disclosureOn(run)));
}

std::string about(const Dataset& dataset, bool isEarly) {
  return dataset.title + (isEarly ? ", so far: " : ": ");
}

std::string describe(const Steadiness& steadiness) {
  using Cause = Steadiness::Cause;
  if (steadiness.samples == 0) return "";
  if (steadiness.cause == Cause::None) return "The machine was steady.";
  if (steadiness.cause == Cause::Clock) {
    return fmt::format(
        "The machine's clock speed moved by {:.0f}%. That widens the intervals. A fixed clock, without "
        "turbo, would help.",
        steadiness.clockRange * 100);
  }
  if (steadiness.cause == Cause::Memory) {
    return fmt::format(
        "The machine's memory speed moved by {:.0f}%. That widens the intervals of "
        "the quickest codecs and of those with large tables. A machine of your own would help.",
        steadiness.memoryRange * 100);
  }
  const auto [cause, remedy] =
      steadiness.cause == Cause::Packscope ? std::pair{"Packscope's own", "Running one Packscope at a time"}
      : steadiness.cause == Cause::OtherPrograms
          ? std::pair{"other programs or a quota on the CPU", "Stopping them, or more time,"}
          : std::pair{"on the same physical core, as on a shared host",
                      "More time, or a machine of your own,"};
  if (steadiness.rowsNeverCalm > 0) {
    return fmt::format(
        "Other work disturbed the timing of {}. It was mostly {}, and widens the intervals there. {} would "
        "help.",
        counted(steadiness.rowsNeverCalm, "row", "rows"), cause, remedy);
  }
  return fmt::format(
      "Other work disturbed {:.0f}% of {}. It was mostly {}, and those are set aside. {} would help.",
      100.0 * static_cast<double>(steadiness.disturbed) / static_cast<double>(steadiness.samples),
      counted(steadiness.samples, "sample", "samples"), cause, remedy);
}

std::string_view verdictOn(const Match& match, Metric metric) {
  const Change::Kind kind = match.change(metric).kind;
  if (kind == Change::Kind::Lost) return nameOf(match.after.status);
  return std::array{"same", "within noise", "better", "worse", "", "absent", "too few samples"}.at(
      static_cast<size_t>(kind));
}

std::string summaryOf(const Comparison& comparison, const std::vector<Metric>& metrics) {
  if (!comparison.hasCommonRows()) return "No measured row is in both.";
  using Kind = Change::Kind;
  std::map<Kind, size_t> counts;
  for (const Match& match : comparison.matches) {
    for (const Metric metric : metrics) ++counts[match.change(metric).kind];
  }
  const auto ifAny = [&](Kind kind, const char* what) {
    return counts[kind] ? fmt::format(", {} {}", counts[kind], what) : "";
  };
  return fmt::format("{} Of {} figures: {} better, {} worse, {} the same or within noise{}{}{}.",
                     changesIn(comparison, metrics), formatCount(comparison.matches.size() * metrics.size()),
                     counts[Kind::Better], counts[Kind::Worse],
                     counts[Kind::Same] + counts[Kind::WithinNoise],
                     ifAny(Kind::TooFewSamples, "with too few samples to tell"),
                     ifAny(Kind::Lost, "not measured"), ifAny(Kind::Absent, "absent"));
}

std::vector<std::string> warningsOn(const Comparison& comparison) {
  std::vector<std::string> warnings;
  for (const auto& [old, now] : comparison.changedDatasets)
    warnings.push_back(fmt::format("the {} of {} differ, so the runs measured different bytes",
                                   old->hash && now->hash ? "hashes" : "sizes", old->name));
  for (const DatasetPtr& dataset : comparison.tracesWithGaps)
    warnings.push_back(fmt::format("in {}, these were {}", dataset->name, noteOnGaps(*dataset)));
  if (comparison.rowsWithOtherBase)
    warnings.push_back(counted(comparison.rowsWithOtherBase, "row of prev+ has", "rows of prev+ have") +
                       " another base, and so no match");
  for (const auto& [old, now] : comparison.changedLibraries)
    warnings.push_back(
        fmt::format("the version of {} changed from {} to {}", old->library, old->version, now->version));
  if (const auto& cpus = comparison.changedCpu)
    warnings.push_back(fmt::format("the CPUs differ: {} and {}", cpus->first.cpuBeside(cpus->second),
                                   cpus->second.cpuBeside(cpus->first)));
  constexpr double worthAWord = 0.05;
  if (const double change = comparison.paceChange(); std::abs(change) > worthAWord)
    warnings.push_back(
        fmt::format("the machine ran {:.0f}% {} in the later run, which the verdicts allow for",
                    std::abs(change) * 100, change > 0 ? "faster" : "slower"));
  if (comparison.hasImportedRun) {
    warnings.emplace_back(
        "lzbench gives one time, by default its fastest, so no speed gets a verdict; it tells neither the "
        "hash nor the chunk size");
  } else if (comparison.rowsNotOk) {
    warnings.push_back(counted(comparison.rowsNotOk, "row has", "rows have") +
                       " too few samples for a verdict on speed; a longer --time gives more");
  }
  if (const size_t absent = std::ranges::count_if(comparison.matches, &Match::isAbsent))
    warnings.push_back(counted(absent, "row is", "rows are") + " absent from the later run");
  if (comparison.newRows)
    warnings.push_back(counted(comparison.newRows, "row is", "rows are") + " only in the later run");
  return warnings;
}

std::string summaryOfMerge(const Run& run, size_t inputs) {
  std::map<Status, size_t> counts;
  for (const Row& row : run.rows) ++counts[row.status];
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", formatCount(count), nameOf(status)));
  return fmt::format("Merged {} into {} of {}{}{}.", counted(inputs, "run", "runs"),
                     counted(run.rows.size(), "row", "rows"),
                     counted(distinct(run.datasets(), &Dataset::name).size(), "dataset", "datasets"),
                     parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

std::string describe(const Progress& progress) {
  using Phase = Progress::Phase;
  const auto& [phase, done, total, elapsed, left] = progress;
  if (phase == Phase::Wait) return "Waiting for another Packscope to finish measuring";
  const double seconds = std::max(1.0, std::ceil(left.count()));
  return fmt::format(
      "{} · {} left",
      phase == Phase::Search                    ? fmt::format("Searching: {} measurements", done)
      : phase == Phase::Refine && done == total ? "Timing them again, until they are steady"
                                                : fmt::format("{} {} of {}",
                                                              phase == Phase::Survey    ? "Measured"
                                                              : phase == Phase::Sharpen ? "Exact sizes for"
                                                              : phase == Phase::Send    ? "Sent"
                                                                                        : "Timing",
                                                              done, total),
      seconds < 100 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60));
}

}  // namespace packscope
