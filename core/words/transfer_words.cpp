#include "core/words/transfer_words.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/os/host.h"
#include "core/recommend/recommendation.h"
#include "core/results/cutting_chunk.h"
#include "core/transfer/what_if.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

// Well ahead of raw in the median, but within the interval.
bool isUnsureLead(const Study& study, const Lane& codec) {
  return study.verdictOn(&codec) == Study::Verdict::Tie && study.speedup(codec) >= Study::worthTheTrouble;
}

// "it" or, with a volume, "14.0 GB".
std::string whatIsSent(const Study& study) {
  return study.route.volumeBytes ? formatBytes(static_cast<double>(study.route.volumeBytes)) : "it";
}

std::string bestInWords(const Study& study) {
  const Lane* codec = study.bestCodec();
  const std::string& link = study.route.link.title;
  const std::string what = whatIsSent(study);
  const std::string rawTime = timeIn(study, study.raw().seconds.median);
  if (!codec)
    return fmt::format("Raw, {} takes {} on {}, and no codec is measured yet.", what, rawTime, link);
  const std::string name = nameWithChunks(*codec);
  const std::string time = timeIn(study, codec->seconds.median);
  if (isUnsureLead(study, *codec)) {
    return fmt::format("Too close to call: {} takes {} on {} with {}, against {} raw, but not surely.", what,
                       time, link, name, rawTime);
  }
  switch (const Study::Verdict verdict = study.verdictOn(codec)) {
    case Study::Verdict::RawWins:
    case Study::Verdict::Tie:
      return fmt::format("Send raw: {} takes {} on {}, and the best codec, {}, {}.", what, rawTime, link,
                         name, verdict == Study::Verdict::Tie ? "only ties with it" : "loses with " + time);
    case Study::Verdict::HardlyHelps:
      return fmt::format(
          "Compression hardly helps on {}: {} saves {}% of the {} that {} takes raw, and most of the time "
          "goes to {}.",
          link, name, formatNumber((1 - 1 / study.speedup(*codec)) * 100, 2), rawTime, what,
          codec->bottleneck == "latency" ? "waiting for round trips"
                                         : fmt::format("the {}", codec->bottleneck));
    default:
      return fmt::format("Use {}: {} takes {} on {} against {} raw, {} times as fast.", name, what, time,
                         link, rawTime, formatNumber(study.speedup(*codec)));
  }
}

std::string timeTakenBy(const Study& study, const Lane& lane) {
  return "takes " + timeIn(study, lane.seconds.median);
}

// The best codec of others where ours wins, and otherwise one that may be as quick as the winner.
std::string alternativeTo(const Study& study, const Lane& winner) {
  if (study.bestWithoutOurs(winner))
    return rivalOfOurs(study, winner, std::bind_front(timeTakenBy, std::cref(study)));
  const Lane* next = nullptr;
  for (const Lane& lane : study.lanes) {
    if (lane.row && &lane != &winner && (!next || lane.seconds.median < next->seconds.median)) next = &lane;
  }
  if (!winner.row || !next || !isTooCloseToCall(*next, winner)) return "";
  return fmt::format(" {} {}, which is too close to call.", next->label(), timeTakenBy(study, *next));
}

// What the model knows of so many threads. Empty for one.
std::string threadsNoteOn(const Lane& lane, unsigned threads) {
  if (!lane.row || threads == 1) return "";
  if (lane.coding->isSequential) return "on one thread, since each message needs those before it";
  const size_t measured = lane.coding->slowdowns.size();
  if (!lane.extrapolatesTo(threads)) return "with measured scaling";
  return fmt::format("extrapolated from {} to {}", counted(measured, "thread", "threads"), threads);
}

}  // namespace

std::string nameWithChunks(const Lane& lane) {
  if (!lane.row) return "raw";
  return lane.label() + ' ' + chunkPhrase(lane.row->inChunksOf(chunkBytesThatCut(*lane.row)));
}

std::string projectionOf(const Study& study, const Lane& lane) {
  const Dataset& dataset = *study.dataset;
  if (!study.route.volumeBytes && !dataset.isSample()) return "";
  const auto bytes =
      static_cast<double>(study.route.volumeBytes ? study.route.volumeBytes : dataset.totalBytes);
  const auto time = [&](const Lane& one) { return formatWait(secondsForVolume(study, one, bytes)); };
  if (study.route.volumeBytes)
    return fmt::format(" {}: {}{}.", formatBytes(bytes), time(lane),
                       lane.row ? " in place of " + time(study.raw()) : "");
  return fmt::format(" That is for the sample; all {} would take about {}{}.", formatBytes(bytes), time(lane),
                     lane.row ? ", against " + time(study.raw()) + " raw" : "");
}

std::string turnaroundOf(const Study& study) {
  if (study.best().row || !study.bestCodec()) return "";
  if (isUnsureLead(study, *study.bestCodec())) return " More samples could settle it.";
  const Turnaround turn(study);
  std::vector<std::string> ways;
  if (turn.threads) {
    ways.push_back(fmt::format("{} would win with {} threads at each end{}", turn.withThreads->label(),
                               turn.threads,
                               turn.withThreads->extrapolatesTo(turn.threads) ? " (extrapolated)" : ""));
  }
  if (turn.onSlowerLink) {
    ways.push_back(fmt::format("{} {}on a link below {}", turn.onSlowerLink->label(),
                               turn.threads ? "" : "would win ",
                               formatBitRate(turn.onSlowerLink->breakEvenBytesPerSecond)));
  }
  if (ways.empty()) {
    return study.bestCodec()->seconds.median < study.raw().seconds.median
               ? " More samples could settle it."
               : " Neither more threads nor a slower link would change that.";
  }
  return fmt::format(" {}{}.", fmt::join(ways, ", and "),
                     turn.threads ? "" : "; more threads would not help here");
}

std::string lossOf(const Study& study, const Lane& winner,
                   const std::function<std::string(const Lane&)>& costOf) {
  if (!winner.isLossy()) return "";
  const Lane* exact = &study.bestWithoutLoss();
  return fmt::format(" That is {}, and moves values by up to {}; the best without loss, {}, {}.",
                     boundPhrase(winner.row->bound, *study.dataset),
                     errorText(winner.row->distortion.maxError, winner.row->worst, *study.dataset),
                     exact->label(), costOf(*exact));
}

std::string rivalOfOurs(const Study& study, const Lane& winner,
                        const std::function<std::string(const Lane&)>& costOf) {
  const Lane* other = study.bestWithoutOurs(winner);
  if (!other) return "";
  const char* standing = isTooCloseToCall(*other, winner) ? ", which is too close to call"
                         : study.beatsRaw(*other)         ? ""
                         : study.speedup(*other) > 1      ? ", which leads raw, but not surely"
                                                          : ", which does not beat raw";
  return withoutOurCode(other->label(), costOf(*other) + standing);
}

std::string extrapolationOf(const Study& study) {
  const Lane* codec = study.bestCodec();
  if (!codec || !codec->extrapolatesTo(study.route.threads)) return "";
  return fmt::format(" It extrapolates from {} to {}.",
                     counted(codec->coding->slowdowns.size(), "thread", "threads"), study.route.threads);
}

std::string describe(const Route& route) {
  const Link& link = route.link;
  const std::string end =
      !route.bus.hasGpu()
          ? fmt::format("from host to host, {}", nameOf(route.schedule))
          : fmt::format("the {} bus with {} memory, {}, {}", route.bus.name,
                        route.pageable ? "pageable" : "pinned", nameOf(route.schedule),
                        route.path == Path::Direct ? "direct for raw and staged for codecs" : "staged");
  return fmt::format("{} ({}, {} one way), {}, {} at each end{}", link.title,
                     formatBitRate(link.bytesPerSecond), formatDuration(link.latencySeconds), end,
                     counted(route.threads, "thread", "threads"),
                     route.farEnd ? ", and the far end's speeds from " + placeOf(*route.farEnd) : "");
}

std::string timeIn(const Study& study, double seconds) { return formatWait(seconds * volumeFactorOf(study)); }

std::string briefVerdictOn(const Study& study) {
  const Lane& best = study.best();
  const Lane& exact = study.bestWithoutLoss();
  if (best.isLossy())
    return bestInWords(study) +
           fmt::format(" That is lossy; without loss, {} {}.", exact.label(), timeTakenBy(study, exact));
  return bestInWords(study) + alternativeTo(study, best) + turnaroundOf(study);
}

std::string verdictOn(const Study& study) {
  const Lane& best = study.best();
  const auto takes = std::bind_front(timeTakenBy, std::cref(study));
  return bestInWords(study) +
         (study.verdictOn(study.bestCodec()) == Study::Verdict::CodecWins
              ? " It breaks even at " + formatBitRate(best.breakEvenBytesPerSecond) + '.'
              : "") +
         (study.route.volumeBytes ? "" : projectionOf(study, best)) + lossOf(study, best, takes) +
         alternativeTo(study, best) + turnaroundOf(study) + extrapolationOf(study) + gapsOf(*study.dataset);
}

std::string conclusionOn(const Study& study, std::vector<WinnerOnLink> links) {
  std::ranges::stable_sort(links, {}, [](const WinnerOnLink& one) { return one.link.bytesPerSecond; });
  const auto phrase = [&](const WinnerOnLink& one, bool isAfterItself) {
    const double speedup = one.winner.rawSeconds / one.winner.seconds;
    const std::string& link = one.link.title;
    if (speedup < Study::worthTheTrouble)
      return (one.winner.lane ? "compressing hardly helps on " : "no codec surely beats raw on ") + link;
    return isAfterItself ? fmt::format("{}× on {}", formatNumber(speedup, 2), link)
                         : fmt::format("{} is {}× as fast as raw on {}", study.lanes[one.winner.lane].label(),
                                       formatNumber(speedup, 2), link);
  };
  const Winner& first = links.front().winner;
  if (links.size() == 1) return phrase(links[0], false);
  if (std::ranges::all_of(links, [](const WinnerOnLink& one) { return one.winner.lane == 0; }))
    return phrase(links[0], false) + (links.size() == 2 ? " or " : " up to ") + links.back().link.title;
  return phrase(links.front(), false) + ", and " +
         phrase(links.back(), first.lane == links.back().winner.lane &&
                                  first.rawSeconds / first.seconds >= Study::worthTheTrouble);
}

std::string conclusionOn(const Study& study, const Lane& lane) {
  const std::string raw = timeIn(study, study.raw().seconds.median) + " raw";
  return fmt::format("{} takes {} on {}{}", whatIsSent(study),
                     lane.row ? timeIn(study, lane.seconds.median) + " with " + lane.label() : raw,
                     study.route.link.title, lane.row ? ", against " + raw : "");
}

std::string noteOn(const Study& study, const Lane& lane) {
  std::string note = "simulated";
  if (lane.isLossy()) note += "; " + boundPhrase(lane.row->bound);
  if (study.dataset->isSample()) note += "; on " + study.dataset->sampleText();
  if (!study.dataset->notRecorded.empty()) note += "; " + noteOnGaps(*study.dataset);
  if (lane.row && lane.row->status != Status::Ok) note += "; the codec's speeds are provisional";
  if (const std::string threads = threadsNoteOn(lane, study.route.threads); !threads.empty())
    note += "; " + threads;
  if (lane.row && lane.row->usesBase()) note += "; the far end holds the base already";
  return note;
}

std::string headlineOn(const Study& study, const Lane& codec) {
  const unsigned threads = study.route.threads;
  const std::string link =
      study.route.link.title + (threads > 1 ? fmt::format(" with {} threads", threads) : "");
  const double speedup = study.speedup(codec);
  const Study::Verdict verdict = study.verdictOn(&codec);
  if (verdict == Study::Verdict::CodecWins)
    return fmt::format("On {}, compressed is {}× as fast as raw", link, formatNumber(speedup, 2));
  constexpr double noticeable = 1.05;
  if (verdict == Study::Verdict::RawWins && 1 / speedup >= noticeable)
    return fmt::format("On {}, raw wins: {}× as fast as compressed", link, formatNumber(1 / speedup, 2));
  if (isUnsureLead(study, codec))
    return fmt::format("On {}, compressed leads by {}×, but not surely", link, formatNumber(speedup, 2));
  if (codec.bottleneck == "latency")
    return fmt::format("On {}, round trips decide: codecs barely help", link);
  return fmt::format("On {}, compression makes {} difference", link,
                     verdict == Study::Verdict::Tie ? "no sure" : "little");
}

std::string wayOf(const HaloStudy::Series& series) {
  return fmt::format("{}{}{}", nameOf(series.path), series.overlap ? ", overlap" : "",
                     series.codec ? ", " + series.codec->label() : "");
}

std::string verdictOn(const HaloStudy& study, int side, int gpus) {
  const auto efficiencyOf = [&](const HaloStudy::Series& series) {
    return series.timings.at({side, gpus}).efficiency * 100;
  };
  const auto ways = study.onNetwork();
  const HaloStudy::Series& best = study.best(side, gpus);
  std::string text = fmt::format(
      "On {} GPUs and {}, the best way ({}) reaches {:.0f}% efficiency, and plain staged copies {:.0f}%.",
      gpus, best.link.title, wayOf(best), efficiencyOf(best), efficiencyOf(ways[0]));
  if (!study.codec) return text + " No codec has shrunk these planes.";
  const double saved = 1 - 1 / resultOf(*study.codec).ratio();
  return text +
         fmt::format(" Compressing {}: {} saves {:.0f}% of the bytes, and gives {:.0f}%.",
                     &best == &ways.back() ? "pays" : "does not pay", study.codec->spec.label(), saved * 100,
                     efficiencyOf(ways.back())) +
         (study.withoutOurs
              ? withoutOurCode(study.withoutOurs->spec.label(),
                               fmt::format("saves {:.0f}%", 100 - 100 / resultOf(*study.withoutOurs).ratio()))
              : "") +
         (study.route.threads > 1 ? fmt::format(" It extrapolates from 1 thread to {}.", study.route.threads)
                                  : "");
}

std::string noteOn(const wire::Trial& trial, const Dataset& dataset) {
  std::vector<std::string> notes;
  if (dataset.isSample()) notes.push_back("on " + dataset.sampleText());
  if (!dataset.notRecorded.empty()) notes.push_back(noteOnGaps(dataset));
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
      errors.size(), check.isLoopback() ? "on paced loopback" : "to the server", estimate(errors).median,
      std::ranges::max(errors));
  if (const std::string warning = warningOn(check.trials()); !warning.empty()) text += ' ' + warning;
  text += gapsOf(*check.request.dataset);
  const std::vector<wire::Trial>& fastest = check.rates[0].trials;
  if (fastest.size() == 1) return text;
  const wire::Trial& best =
      *std::ranges::min_element(fastest.begin() + 1, fastest.end(), {}, &wire::Trial::measuredSeconds);
  return text + fmt::format(" At {}, {} really was {} times as fast as raw.",
                            formatBitRate(best.link.bytesPerSecond), best.row->spec.label(),
                            formatNumber(fastest[0].measuredSeconds / best.measuredSeconds));
}

}  // namespace packscope
