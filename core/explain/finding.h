#pragma once

#include <string>
#include <variant>

#include "codecs/filters/plain_layout.h"
#include "core/results/error_bound.h"

namespace packscope {

// One reason why an item compresses as it does.
struct Finding {
  struct NarrowerType {
    std::string type;
    bool hasMarkers;  // NaN, -0 or the fill value take codes of that type.
  };
  struct Duplicate {
    std::string original;
    uint64_t times = 0;  // In place of that, how often it holds its own first part.
  };
  struct Constant {
    std::string value;
  };
  struct MostlyMissing {
    uint64_t missing;  // Of the values that were checked.
    uint64_t values;
  };
  struct Decimals : NarrowerType {
    int digits;
    bool needsCodec;  // The integers are as wide as the floats, and only compress better.
  };
  struct NoiseBits {
    int bits;
    int mantissaBits;  // 0 if all of the item is noise.
    uint64_t bytes;    // What they take.
    // Of its range, a bound that lets about those bits go. 0 if there is no signal to tell them from.
    double boundPercent = 0;
  };
  struct Records {
    filters::PlainLayout layout;
    bool byDifferences;
    uint64_t packedBytes;     // With zstd 1, as it is.
    uint64_t bytesByColumns;  // And column by column.

    bool gains() const { return bytesByColumns < packedBytes; }
  };
  struct AlreadyCompressed {
    std::string method;  // Empty if only its statistics say so.
    bool isUnpacked;     // Its reader gives the bytes behind that method.
  };

  size_t item = 0;  // Among the input's contents, or a trace's copies.
  std::string name{};
  std::string type{};
  uint64_t bytes = 0;
  uint64_t storedBytes = 0;

  std::variant<NarrowerType, Duplicate, Constant, MostlyMissing, Decimals, NoiseBits, Records,
               AlreadyCompressed>
      what{};
  // Of `storedBytes`, besides what the item's other findings save.
  uint64_t savingBytes = 0;
  bool isSavingEstimated = false;
  uint64_t checkedBytes = 0;
  bool restsOnSample = false;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&what);
  }
  bool isLossy() const { return as<NoiseBits>(); }
  std::string_view kind() const;  // "narrower-type"
};

std::string nameOfNumbers(filters::NumberType type);  // "uint16"

// What to measure to see a finding at work.
struct FindingTrial {
  std::vector<std::string> specs{};  // The last makes use of it, and the first is the same without.
  ErrorBound bound{};

  bool isPossible() const { return !specs.empty(); }
};

// Findings that one sentence covers, the largest saving first.
struct FindingGroup {
  std::vector<Finding> findings;
  FindingTrial trial{};

  uint64_t sumOf(uint64_t Finding::*bytes) const;
  uint64_t savingBytes() const { return sumOf(&Finding::savingBytes); }
  bool isLossy() const { return findings[0].isLossy(); }
  bool restsOnSample() const;
};

// The largest saving first, without those on next to nothing of `allBytes`.
std::vector<FindingGroup> groupFindings(std::vector<Finding> findings, uint64_t allBytes);

}  // namespace packscope
