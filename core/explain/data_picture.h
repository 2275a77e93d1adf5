#pragma once

#include "core/explain/bit_information.h"
#include "core/explain/cost_map.h"
#include "core/explain/data_focus.h"
#include "core/explain/item_tree.h"

namespace packscope {

// One look into a dataset.
struct DataPicture {
  // All that decides it.
  struct Subject {
    PictureKind kind = PictureKind::Along;
    DatasetPtr dataset{};
    size_t node = ItemTree::root;  // An item, unless it is along the data.
    uint64_t slice = 0;
    std::vector<RowKey> keys{};  // Of a map of cost. A second is subtracted from the first.
    bool hasSizes = false;       // Whether their rows have ended.

    bool isMap() const { return kind == PictureKind::Over || kind == PictureKind::Along; }
    bool operator==(const Subject&) const = default;
  };

  // `rows` are those of the subject's keys. What goes wrong, a stop too, becomes the problem.
  DataPicture(Subject subject, const ItemTree& tree, std::span<const Row> rows, const ProbeLimits& limits);
  // Of a map from probes, given the share that each row has measured for its node.
  void fitTo(std::span<const double> measured);

  Subject subject;
  std::string name;  // The node's.
  std::vector<size_t> items;
  std::optional<Slice> slice;
  std::optional<CostsOver> over;
  std::optional<CostsAlong> along;
  std::optional<BitInformation> bits;
  std::string problem;

  // Along the data: where each of the node's members lies. One that is scattered has several.
  struct Member {
    std::string label;
    uint64_t offset;
    uint64_t bytes;
  };
  std::vector<Member> members;

  bool isCoarse() const { return (over && over->isCoarse) || (along && along->isCoarse); }

  // Costs count in bits for each value where all have one size, and otherwise for each byte.
  uint64_t unitBytes = 1;
  // For each place of a map: the first key's bits, less the second's.
  std::vector<double> costs() const;
  double bitsAt(size_t key, size_t place) const;
  double meanBits(size_t key) const;

 private:
  const Shares& shares() const { return over ? over->shares : along->shares; }
  void findMembers(const ItemTree& tree);
  void mapAlong(std::span<const Row> rows, const ProbeLimits& limits);
  void countBits(const ProbeLimits& limits);
};

}  // namespace packscope
