#pragma once

#include "core/scenarios/halo_study.h"
#include "core/transfer/sweep.h"
#include "core/wire/link_check.h"

namespace packscope {

// "1 GbE (942 Mb/s, 23 µs one way), the h100 bus with ..."
std::string describe(const Route& route);

// A time of the study's, for the route's volume if it has one.
std::string timeIn(const Study& study, double seconds);

// The answer, and one sentence on the alternative.
std::string briefVerdictOn(const Study& study);
// The answer with all that limits it.
std::string verdictOn(const Study& study);
// For the title of a slide: "lz4 is 2.0× as fast as raw on 10 GbE, and raw wins on 100 GbE".
std::string conclusionOn(const Study& study, std::vector<WinnerOnLink> links);
// The same of one lane: "3 ms with lz4 on 10 GbE, against 6 ms raw".
std::string conclusionOn(const Study& study, const Lane& lane);
std::string noteOn(const Study& study, const Lane& lane);
// Short enough for the demo's stage.
std::string headlineOn(const Study& study, const Lane& codec);

// "lz4 in 256 KiB chunks", or "raw".
std::string nameWithChunks(const Lane& lane);
// Parts of a verdict. Each starts with a space, or is empty where it does not apply.
std::string projectionOf(const Study& study, const Lane& lane);
std::string turnaroundOf(const Study& study);  // Where raw wins.
std::string extrapolationOf(const Study& study);
// Where a lossy row wins: what it loses, and what keeping every bit "takes" or "costs".
std::string lossOf(const Study& study, const Lane& winner,
                   const std::function<std::string(const Lane&)>& costOf);
// Where our code wins: the best of the others.
std::string rivalOfOurs(const Study& study, const Lane& winner,
                        const std::function<std::string(const Lane&)>& costOf);

// "staged, overlap, lz4"
std::string wayOf(const HaloStudy::Series& series);
std::string verdictOn(const HaloStudy& study, int side, int gpus);

std::string verdictOn(const wire::LinkCheck& check);
std::string noteOn(const wire::Trial& trial, const Dataset& dataset);
std::string warningOn(const std::vector<wire::Trial>& trials);  // Empty if none was disturbed.

}  // namespace packscope
