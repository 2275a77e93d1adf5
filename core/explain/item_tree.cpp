#include "core/explain/item_tree.h"

#include <algorithm>

namespace packscope {
namespace {

constexpr size_t mostChildren = 100;

struct NamedItem {
  std::string_view name;
  size_t index;

  auto operator<=>(const NamedItem&) const = default;
};

// Dots part the layers of a model, but not a file from its ending.
std::string_view separatorsIn(const std::vector<DatasetItem>& items) {
  const auto arrays = std::ranges::count_if(items, [](const Item& item) { return !item.dimensions.empty(); });
  return 2 * arrays > std::ssize(items) ? "/." : "/";
}

// The longest start of both that ends in a separator, and is neither of them whole.
std::string_view sharedStartOf(std::string_view first, std::string_view last, std::string_view separators) {
  const size_t same = std::ranges::mismatch(first, last).in1 - first.begin();
  first = first.substr(0, std::min(same, std::max<size_t>(first.size(), 1) - 1));
  return first.substr(0, first.find_last_of(separators) + 1);
}

// A child to be, before it has a node.
struct Member {
  std::string_view name;
  std::span<const NamedItem> items;
  size_t firstItem;
};

}  // namespace

struct ItemTree::Group {
  size_t node;
  size_t labelStart;  // Of its members.
  std::vector<Member> members;
};

std::string ItemTree::Node::label() const {
  const bool endsInSeparator = !isItem() && !isRun && name.size() > labelStart;
  return name.substr(labelStart, name.size() - labelStart - endsInSeparator);
}

ItemTree::ItemTree(const std::vector<DatasetItem>& items) {
  const std::string_view separators = separatorsIn(items);
  std::vector<NamedItem> sorted;
  for (const DatasetItem& item : items) sorted.push_back({item.name, sorted.size()});
  std::ranges::sort(sorted);
  const auto startOf = [&](std::span<const NamedItem> some) {
    return some.size() == 1 ? some[0].name : sharedStartOf(some.front().name, some.back().name, separators);
  };
  const auto membersOf = [&](std::span<const NamedItem> rest, size_t startBytes) {
    std::vector<Member> members;
    while (!rest.empty()) {
      const size_t end = rest[0].name.find_first_of(separators, startBytes);
      const bool isLast = end >= rest[0].name.size() - 1;
      const auto isWithIt = [start = rest[0].name.substr(0, end + 1)](const NamedItem& one) {
        return one.name.starts_with(start);
      };
      const auto own = rest.first(isLast ? 1 : std::ranges::find_if_not(rest, isWithIt) - rest.begin());
      members.push_back({startOf(own), own, std::ranges::min(own, {}, &NamedItem::index).index});
      rest = rest.subspan(own.size());
    }
    std::ranges::sort(members, {}, &Member::firstItem);
    return members;
  };

  nodes_.push_back({std::string(sorted.empty() ? "" : startOf(sorted))});
  std::vector<Group> open;
  if (sorted.size() > 1)
    open.push_back({root, nodes_[root].name.size(), membersOf(sorted, nodes_[root].name.size())});
  while (!open.empty()) {
    const Group group = std::move(open.back());
    open.pop_back();
    if (group.members.size() > mostChildren) {
      split(group, open);
      continue;
    }
    for (const Member& member : group.members) {
      const size_t node = add(group.node, std::string(member.name), group.labelStart);
      nodes_[node].firstItem = member.firstItem;
      if (member.items.size() > 1)
        open.push_back({node, member.name.size(), membersOf(member.items, member.name.size())});
    }
  }

  for (size_t i = items.empty() ? 0 : nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    if (node.isItem()) {
      node.bytes = items[node.firstItem].bytes;
      node.storedBytes = items[node.firstItem].storedBytes;
      continue;
    }
    node.items = 0;
    node.firstItem = SIZE_MAX;
    for (const size_t child : node.children) {
      node.items += nodes_[child].items;
      node.firstItem = std::min(node.firstItem, nodes_[child].firstItem);
      node.bytes += nodes_[child].bytes;
      node.storedBytes += nodes_[child].storedBytes;
    }
    std::ranges::stable_sort(node.children, std::greater(),
                             [this](size_t child) { return nodes_[child].bytes; });
  }
}

// Runs of a hundred, ten thousand and so on, so that every item is a few steps from the root.
void ItemTree::split(const Group& group, std::vector<Group>& open) {
  size_t length = mostChildren;
  while (length * mostChildren < group.members.size()) length *= mostChildren;
  for (auto first = group.members.begin(); first != group.members.end();) {
    const auto end = first + std::min<ptrdiff_t>(static_cast<ptrdiff_t>(length), group.members.end() - first);
    size_t node = group.node;
    if (end - first > 1) {
      node = add(group.node,
                 std::string(first->name) + " … " + std::string(end[-1].name.substr(group.labelStart)),
                 group.labelStart);
      nodes_[node].isRun = true;
    }
    open.push_back({node, group.labelStart, {first, end}});
    first = end;
  }
}

size_t ItemTree::add(size_t parent, std::string name, size_t labelStart) {
  nodes_[parent].children.push_back(nodes_.size());
  nodes_.push_back({std::move(name), labelStart, parent});
  return nodes_.size() - 1;
}

std::optional<size_t> ItemTree::find(std::string_view name) const {
  const auto found = std::ranges::find(nodes_, name, &Node::name);
  return found == nodes_.end() ? std::nullopt : std::optional<size_t>(found - nodes_.begin());
}

std::vector<size_t> ItemTree::itemNodesOf(size_t node) const {
  std::vector<size_t> found;
  for (std::vector<size_t> open{node}; !open.empty();) {
    const Node& one = nodes_[open.back()];
    if (one.isItem()) found.push_back(open.back());
    open.pop_back();
    open.insert(open.end(), one.children.begin(), one.children.end());
  }
  return found;
}

std::vector<size_t> ItemTree::itemsOf(size_t node) const {
  std::vector<size_t> items = itemNodesOf(node);
  for (size_t& item : items) item = nodes_[item].firstItem;
  std::ranges::sort(items);
  return items;
}

std::vector<size_t> ItemTree::largestItemsOf(size_t node) const {
  std::vector<size_t> found = itemNodesOf(node);
  std::ranges::sort(found, {},
                    [this](size_t one) { return std::pair(~nodes_[one].bytes, nodes_[one].firstItem); });
  return found;
}

std::vector<size_t> ItemTree::pathTo(size_t node) const {
  std::vector<size_t> path{node};
  while (path.back() != root) path.push_back(nodes_[path.back()].parent);
  std::ranges::reverse(path);
  return path;
}

bool ItemTree::holds(size_t node, size_t other) const {
  while (other > node) other = nodes_[other].parent;
  return other == node;
}

}  // namespace packscope
