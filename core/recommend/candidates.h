#pragma once

#include <array>

#include "core/base/units.h"
#include "core/codecs/spec.h"
#include "core/datasets/dataset.h"
#include "core/recipes/recipe.h"

// The space that a recommendation is sought in.
namespace packscope {

constexpr std::array<uint64_t, 5> candidateChunkSizes{16 * KiB, 64 * KiB, 256 * KiB, MiB, 4 * MiB};

// Every available codec at its default level and a spread of others, closer together at the fast end.
// Without those that not every installation of `format` has.
std::vector<Spec> plainCandidates(const Catalog& catalog, const std::optional<RecipeTarget>& format = {});
// The filters that differ from each other on this data.
std::vector<Steps> candidateFilters(const Dataset& dataset);
// The codecs that take a bound. Where a chunk may be written again, also in the mode that holds it then.
std::vector<Spec> boundedCandidates(const Catalog& catalog, bool mayBeRewritten);
// round+ before each of `plain`, with a shuffle and without.
std::vector<Spec> roundingCandidates(const std::vector<Spec>& plain);
// Each of those steps on the first few codecs of `ranking` that take it.
std::vector<Spec> steppedCandidates(const std::vector<Steps>& promising, const std::vector<Spec>& ranking);

}  // namespace packscope
