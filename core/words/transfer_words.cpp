#include "core/words/transfer_words.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/os/host.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

std::string nameWithChunks(const Lane& lane) {
  return lane.row ? lane.label() + ' ' + chunkPhrase(lane.chunkBytes) : "raw";
}

std::string bestInWords(const Study& study) {
  const Lane* codec = study.bestCodec();
  const std::string& link = study.route.link.title;
  const std::string rawTime = formatDuration(study.raw().seconds.median);
  const Study::Verdict verdict = study.verdictOn(codec);
  switch (verdict) {
    case Study::Verdict::NoCodec:
      return fmt::format("Raw takes {} on {}, and no codec is measured yet.", rawTime, link);
    case Study::Verdict::RawWins:
    case Study::Verdict::Tie:
      return fmt::format(
          "Send raw: it takes {} on {}, and the best codec, {}, {}.", rawTime, link, nameWithChunks(*codec),
          verdict == Study::Verdict::Tie ? "only ties with it"
                                         : "loses with " + formatDuration(codec->seconds.median));
    case Study::Verdict::HardlyHelps:
      return fmt::format(
          "Compression hardly helps on {}: {} saves {}% of raw's {}, and most of the time goes to {}.", link,
          nameWithChunks(*codec), formatNumber((1 - 1 / study.speedup(*codec)) * 100, 2), rawTime,
          codec->bottleneck == "latency" ? "waiting for round trips"
                                         : fmt::format("the {}", codec->bottleneck));
    default:
      return fmt::format(
          "Use {}: on {} it takes {} against {} raw, {} times as fast, and it breaks even at {}.",
          nameWithChunks(*codec), link, formatDuration(codec->seconds.median), rawTime,
          formatNumber(study.speedup(*codec)), formatBitRate(codec->breakEvenBytesPerSecond));
  }
}

std::string projectionOf(const Study& study, const Lane& lane) {
  const Dataset& dataset = *study.dataset;
  if (!dataset.isSample()) return "";
  const double scale = static_cast<double>(dataset.totalBytes) / static_cast<double>(dataset.measuredBytes);
  return fmt::format(
      " That is for the sample; all {} would take about {}{}.",
      formatBytes(static_cast<double>(dataset.totalBytes)), formatDuration(lane.seconds.median * scale),
      lane.row ? ", against " + formatDuration(study.raw().seconds.median * scale) + " raw" : "");
}

bool isExtrapolated(const Route& route) { return route.threads > thisMachine().cores; }

std::string extrapolationOf(const Route& route) {
  if (!isExtrapolated(route)) return "";
  return fmt::format(" It extrapolates from one thread to {}, on a machine with {}.", route.threads,
                     counted(thisMachine().cores, "core", "cores"));
}

}  // namespace

std::string describe(const Route& route) {
  const Link& link = route.link;
  const std::string end =
      !route.bus.hasGpu()
          ? fmt::format("from host to host, {}", nameOf(route.schedule))
          : fmt::format("the {} bus with {} memory, {}, {}", route.bus.name,
                        route.pageable ? "pageable" : "pinned", nameOf(route.schedule),
                        route.path == Path::Direct ? "direct for raw and staged for codecs" : "staged");
  return fmt::format("{} ({}, {} one way), {}, {} at each end", link.title,
                     formatBitRate(link.bytesPerSecond), formatDuration(link.latencySeconds), end,
                     counted(route.threads, "thread", "threads"));
}

std::string verdictOn(const Study& study) {
  return bestInWords(study) + projectionOf(study, study.best()) + extrapolationOf(study.route);
}

std::string noteOn(const Study& study, const Lane& lane) {
  std::string note = "simulated";
  if (study.dataset->isSample()) note += "; on " + study.dataset->sampleText();
  if (lane.row && lane.row->status != Status::Ok) note += "; the codec's speeds are provisional";
  if (lane.row && isExtrapolated(study.route)) note += "; extrapolated to more threads than there are cores";
  return note;
}

std::string headlineOn(const Study& study, const Lane& codec) {
  const std::string& link = study.route.link.title;
  const double speedup = study.speedup(codec);
  const Study::Verdict verdict = study.verdictOn(&codec);
  if (verdict == Study::Verdict::CodecWins)
    return fmt::format("On {}, compressed is {}× as fast as raw", link, formatNumber(speedup, 2));
  constexpr double noticeable = 1.05;
  if (verdict == Study::Verdict::RawWins && 1 / speedup >= noticeable)
    return fmt::format("On {}, raw wins: {}× as fast as compressed", link, formatNumber(1 / speedup, 2));
  if (codec.bottleneck == "latency")
    return fmt::format("On {}, round trips decide: codecs barely help", link);
  return fmt::format("On {}, compression makes {} difference", link,
                     verdict == Study::Verdict::Tie ? "no sure" : "little");
}

std::string verdictOn(const Recommendation& found) {
  const Study& study = found.study;
  const Lane& winner = found.best();
  const std::string time = formatDuration(winner.seconds.median);
  std::string text = winner.row
                         ? fmt::format("Use {}: {} on {}, {} times as fast as raw.", nameWithChunks(winner),
                                       time, study.route.link.title, formatNumber(study.speedup(winner)))
                         : fmt::format("Send raw (none): {} on {}.", time, study.route.link.title);
  text += projectionOf(study, winner);
  std::vector<std::string> close;
  for (const size_t lane : std::span(found.ranking).subspan(1)) {
    if (isTooCloseToCall(study.lanes[lane], winner)) close.push_back(study.lanes[lane].label());
  }
  if (!close.empty()) {
    text += fmt::format(" Too close to call: {}.", firstFew(close, ", ", 6));
  } else if (const Lane* second = found.runnerUp()) {
    text += fmt::format(" The runner-up, {}, takes {}% longer.", nameWithChunks(*second),
                        formatNumber((second->seconds.median / winner.seconds.median - 1) * 100, 2));
  }
  text += fmt::format(" This holds from {} {}.", formatBitRate(found.holdsFrom),
                      std::isinf(found.holdsTo) ? "up" : "to " + formatBitRate(found.holdsTo));
  return text + extrapolationOf(study.route);
}

std::string wayOf(const HaloStudy::Series& series) {
  return fmt::format("{}{}{}", nameOf(series.path), series.overlap ? ", overlap" : "",
                     series.compressed ? ", codec" : "");
}

std::string verdictOn(const HaloStudy& study, int side, int gpus) {
  const auto efficiencyOf = [&](const HaloStudy::Series& series) {
    return series.timings.at({side, gpus}).efficiency * 100;
  };
  const auto ways = study.onInfiniBand();
  const HaloStudy::Series& best = study.best(side, gpus);
  std::string text = fmt::format(
      "On {} GPUs and {}, the best way ({}) reaches {:.0f}% efficiency, and plain staged copies {:.0f}%.",
      gpus, best.link.title, wayOf(best), efficiencyOf(best), efficiencyOf(ways[0]));
  if (!ways.back().compressed) return text;
  const Row& codec = study.bestCodecs.at(side);
  const double saved = 1 - 1 / resultOf(codec).ratio();
  constexpr double little = 0.25;
  return text +
         fmt::format(
             " These floats {}compress: {} saves {:.0f}% of the bytes, and with it efficiency is {:.0f}%.",
             saved < little ? "barely " : "", codec.spec.label(), saved * 100, efficiencyOf(ways.back()));
}

std::string noteOn(const wire::Trial& trial, const Dataset& dataset) {
  std::vector<std::string> notes;
  if (dataset.isSample()) notes.push_back("on " + dataset.sampleText());
  if (trial.isDisturbed) notes.emplace_back("disturbed");
  return fmt::format("{}", fmt::join(notes, "; "));
}

std::string warningOn(const std::vector<wire::Trial>& trials) {
  const size_t disturbed = std::ranges::count_if(trials, &wire::Trial::isDisturbed);
  if (disturbed == 0) return "";
  return fmt::format(
      "{} disturbed by other work or an unsteady machine, so the error says little about the model. A "
      "quieter moment, or more time, would help.",
      counted(disturbed, "check was", "checks were"));
}

std::string verdictOn(const wire::LinkCheck& check) {
  std::vector<double> errors;
  for (const wire::Trial& trial : check.trials()) errors.push_back(std::abs(trial.errorPercent()));
  std::string text = fmt::format(
      "Over {} transfers {}, the prediction was off by {:.1f}% in the median and {:.1f}% at worst.",
      errors.size(), check.isLoopback() ? "on paced loopback" : "to " + check.request.client.to.text(),
      estimate(errors).median, std::ranges::max(errors));
  if (const std::string warning = warningOn(check.trials()); !warning.empty()) text += ' ' + warning;
  const std::vector<wire::Trial>& fastest = check.rates[0].trials;
  if (fastest.size() == 1) return text;
  const wire::Trial& best =
      *std::ranges::min_element(fastest.begin() + 1, fastest.end(), {}, &wire::Trial::measuredSeconds);
  return text + fmt::format(" At {}, {} really was {} times as fast as raw.",
                            formatBitRate(best.link.bytesPerSecond), best.row->spec.label(),
                            formatNumber(fastest[0].measuredSeconds / best.measuredSeconds));
}

}  // namespace packscope
