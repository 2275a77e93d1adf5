#pragma once

#include "core/datasets/dataset.h"

namespace packscope {

// How far back a dataset's bytes were last seen, and how varied they are. That is a crude model of a codec,
// which is cheap enough for all of the data, and so tells how an excerpt differs from the whole.
class Repeats {
 public:
  explicit Repeats(const Dataset& dataset);

  // Shares of the bytes.
  struct Size {
    double cautious;     // What the crude codec leaves if a short repeat from afar saves little.
    double hopeful;      // And if every repeat is free.
    double uncopied;     // What is no long copy from afar.
    double noise;        // The standard error of the first one's logarithm.
    double copiesNoise;  // And of the third one's.
    double unevenness;   // The relative standard error of the first, if it is seen in only so many `pieces`.
  };
  // It finds repeats up to `windowBytes` back, and unless it `isSequential` only within a chunk.
  Size sizeOf(const std::vector<Message>& messages, uint64_t chunkBytes, uint64_t windowBytes,
              bool isSequential, size_t pieces) const;

  // Eight bytes that were picked by their hash, so that they are picked wherever they stand.
  struct Sighting {
    uint64_t offset;
    uint64_t distance = UINT64_MAX;  // To the one before.
    float entropy = 0;               // Of the bytes around it, from 0 to 1.
    uint32_t length = 0;             // Of the stretch that it shares with the one before.
  };

 private:
  uint64_t bytes_;
  int rarity_;  // One place in 2^rarity_ is picked.
  std::vector<Sighting> sightings_;
};

}  // namespace packscope
