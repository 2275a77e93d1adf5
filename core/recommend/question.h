#pragma once

#include "core/analysis/shortlist.h"
#include "core/recipes/recipe.h"
#include "core/rewriting/storage_terms.h"
#include "core/transfer/route.h"

namespace packscope {

enum class Goal : uint8_t { Transfer, Download, Storage };

std::string_view nameOf(Goal goal);
Goal parseGoal(std::string_view text);  // Throws UsageError.

// The codecs that win where compressing is done once are slow, so those searches get longer.
Seconds usualBudgetOf(Goal goal);

// What the user wants to know. Every goal is a route of the transfer model.
struct Question {
  Route route{};  // Storage takes only its volume.
  Goal goal = Goal::Transfer;
  StorageTerms storage{};
  std::optional<RecipeTarget> format{};  // Only what it can store is considered.
  std::vector<Requirement> requirements{};

  // A download is a route on which compressing takes no time. Storage is a serial one whose seconds are
  // money: its link carries as many bytes a second as one unit of money keeps.
  Route modelled() const;

  bool allows(const RowKey& key) const;
  // The factor by which it misses the requirement that it is furthest from; at most 1 if it meets them all.
  double shortfallOf(const Result& result) const;

  // Other figures only rank the same finalists anew. Another goal or format has other finalists.
  bool hasSameAim(const Question& other) const { return goal == other.goal && format == other.format; }

  // Throws a UsageError if its parts contradict each other.
  void check() const;

  bool operator==(const Question&) const = default;
};

}  // namespace packscope
