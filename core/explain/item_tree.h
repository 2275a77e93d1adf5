#pragma once

#include "core/datasets/dataset.h"

namespace packscope {

// A dataset's items in their files, folders and layers, as their names tell.
class ItemTree {
 public:
  static constexpr size_t root = 0;

  // An item, the items whose names start alike, or a run of a group's members where it has too many.
  struct Node {
    std::string name;  // The item's, or that start with its separator.
    size_t labelStart = 0;
    size_t parent = root;            // It comes before its children.
    std::vector<size_t> children{};  // The largest first.
    size_t firstItem = 0;            // Among the dataset's.
    size_t items = 1;
    uint64_t bytes = 0;
    uint64_t storedBytes = 0;
    bool isRun = false;

    bool isItem() const { return children.empty(); }
    std::string label() const;  // What its name adds to its parent's.
  };

  explicit ItemTree(const std::vector<DatasetItem>& items);

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](size_t node) const { return nodes_[node]; }
  std::optional<size_t> find(std::string_view name) const;
  std::vector<size_t> itemsOf(size_t node) const;         // In the dataset's order.
  std::vector<size_t> largestItemsOf(size_t node) const;  // Their nodes, the largest first.
  std::vector<size_t> pathTo(size_t node) const;          // From the root, with both.
  bool holds(size_t node, size_t other) const;

 private:
  struct Group;
  std::vector<size_t> itemNodesOf(size_t node) const;
  void split(const Group& group, std::vector<Group>& open);
  size_t add(size_t parent, std::string name, size_t labelStart);

  std::vector<Node> nodes_;
};

}  // namespace packscope
