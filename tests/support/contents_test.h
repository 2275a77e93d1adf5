// What the tests of readers and of cutting start with.
#pragma once

#include <numeric>

#include "core/analysis/coordinates.h"
#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "tests/support/cli_test.h"

inline std::string lengthField(uint64_t value, int bytes) {
  std::string field;
  for (int i = 0; i < bytes; ++i) field += static_cast<char>(value >> (8 * i));
  return field;
}

inline std::string npy(std::string_view descr, std::string_view shape, const std::string& data,
                       char version = 1, bool fortran = false) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}  \n", descr,
                                         fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY") + version + '\0' + lengthField(header.size(), version == 1 ? 2 : 4) +
         header + data;
}

inline std::string entry(std::string_view name, std::string_view dtype, std::string_view shape,
                         uint64_t start, uint64_t end) {
  return fmt::format(R"("{}":{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})", name, dtype, shape, start,
                     end);
}

inline std::string safetensors(const std::string& entries, const std::string& data) {
  return lengthField(entries.size() + 2, 8) + '{' + entries + '}' + data;
}

inline std::string swapped(std::string bytes, size_t width) {
  for (size_t i = 0; i < bytes.size(); i += width) std::reverse(&bytes[i], &bytes[i] + width);
  return bytes;
}

// "bytes type channels width" for each message.
inline std::vector<std::string> shapesOf(const Dataset& dataset) {
  std::vector<std::string> shapes;
  for (const Message& message : dataset.messages) {
    shapes.push_back(fmt::format("{} {} {} {}", message.bytes,
                                 nameOf(static_cast<packscope_element>(message.shape.element)),
                                 message.shape.channels, message.shape.width));
  }
  return shapes;
}

template <class Number>
std::string packed(const std::vector<Number>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)};
}

// 0, 1, 2 and so on.
template <class Number>
std::string counting(size_t count, Number first = 0) {
  std::vector<Number> values(count);
  std::iota(values.begin(), values.end(), first);
  return packed(values);
}

// "title: first to last, heading" for its rows, and for its columns.
inline std::vector<std::string> axesOf(const Slice& slice) {
  std::vector<std::string> lines;
  for (const SliceAxis& axis : {slice.rows, slice.columns}) {
    lines.push_back(
        titleOf(axis) +
        (axis.values.empty() ? "" : fmt::format(": {:g} to {:g}", axis.values[0], axis.values.back())) +
        std::array{"", ", north", ", south", ", up", ", down", ", left"}[static_cast<size_t>(axis.heading)]);
  }
  return lines;
}

class ContentsTest : public Cli {
 protected:
  Dataset load(const std::string& name, std::string_view content, const Reading& options = {}) const {
    return loadDataset(scratch.write(name, content), options);
  }

  ContentsPtr list(const std::string& name) const {
    return listInput(scratch.path(name), {.opening = {true}});
  }

  // "name type shape", and the fill value if there is one.
  std::vector<std::string> itemsOf(const std::string& name) const {
    std::vector<std::string> lines;
    for (const ContentsPtr contents = list(name); const Item& item : contents->items) {
      lines.push_back(fmt::format("{} {} {}{}", item.name, item.type, shapeText(item.dimensions),
                                  item.fill.empty() ? "" : " fill " + item.fillText()));
    }
    return lines;
  }

  std::vector<Meaning> meaningsOf(const std::string& name) const {
    std::vector<Meaning> meanings;
    for (const ContentsPtr contents = list(name); const Item& item : contents->items)
      meanings.push_back(item.meaning);
    return meanings;
  }

  Slice sliceOf(const std::string& name, const std::string& item, uint64_t plane = 0) const {
    const ContentsPtr contents = list(name);
    return {*contents, selectItems(*contents, {item}).at(0), plane};
  }

  Dataset open(const std::string& name, const std::string& pattern = "*", const std::string& cutting = "",
               uint64_t sampleBytes = wholeInput) const {
    return loadDataset(scratch.path(name), {sampleBytes, {true}, {pattern}, false, {parseCutting(cutting)}});
  }

  // With no time at all, which gives the smallest preview on any machine.
  Loaded hurried(const std::string& name, const Reading& reading = Reading::ofContents()) const {
    return loadInput(scratch.path(name), reading, {.time = TimeSlot::ofNext(Seconds(0))});
  }

  std::string valuesOf(const std::string& name, const std::string& pattern = "*") const {
    return bytesOf(open(name, pattern));
  }

  // Its chunks, and a sample of it, must be those of the same array in a NumPy file.
  void expectLikeNpy(const std::string& name, const std::string& item, const std::string& npyFile,
                     const std::string& chunk) const {
    scratch.write("same.npy", npyFile);
    for (const auto& [cutting, sample] :
         {std::pair<std::string, uint64_t>{"", wholeInput}, {chunk, wholeInput}, {"", 100}}) {
      const Dataset expected = open("same.npy", "*", cutting, sample);
      Dataset found = open(name, item, cutting, sample);
      for (Message& message : found.messages) {
        if (!message.shape.array) continue;
        packscope_array withoutFill = *message.shape.array;  // NumPy has none.
        withoutFill.has_fill = 0;
        std::ranges::fill(withoutFill.fill, 0);
        message.shape = message.shape.in(withoutFill);
      }
      EXPECT_TRUE(found.hasSameMessages(expected)) << name << " in " << cutting << ", sample " << sample;
    }
  }

  void expectRefusedIfCut(const std::string& name, size_t bytesOff) const {
    const std::string whole = contentOf(scratch.path(name));
    scratch.write("cut", whole.substr(0, whole.size() - bytesOff));
    EXPECT_REFUSED(open("cut"), "cut short");
  }
};
