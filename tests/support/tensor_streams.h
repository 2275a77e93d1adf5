// The tensor library on strings, with a fence behind each output.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <packscope/tensor.h>

#include <memory>
#include <optional>
#include <string>

namespace packscope::test {

inline packscope_tensor_context* tensorContext() {
  static const std::shared_ptr<packscope_tensor_context> shared(packscope_tensor_create(),
                                                                packscope_tensor_destroy);
  return shared.get();
}

// What `write` wrote, or the text of its status.
inline std::string fenced(size_t capacity, auto write) {
  const std::string fence(64, '#');
  std::string output = std::string(capacity, '\0') + fence;
  size_t written = 0;
  const packscope_tensor_status status = write(output.data(), &written);
  EXPECT_EQ(output.substr(capacity), fence);
  return status == PACKSCOPE_TENSOR_OK ? output.substr(0, written) : packscope_tensor_status_text(status);
}

// Without options, in format 1.
inline std::string compress(std::string_view input, std::optional<packscope_tensor_options> options = {}) {
  const size_t room = packscope_tensor_bound(input.size());
  return fenced(room, [&](char* output, size_t* written) {
    return options ? packscope_tensor_compress_with(tensorContext(), &*options, input.data(), input.size(),
                                                    output, room, written)
                   : packscope_tensor_compress(tensorContext(), input.data(), input.size(), output, room,
                                               written);
  });
}

inline std::string decompress(std::string_view stream, size_t capacity) {
  return fenced(capacity, [&](char* output, size_t* written) {
    return packscope_tensor_decompress(tensorContext(), stream.data(), stream.size(), output, capacity,
                                       written);
  });
}

inline void onEveryInstructionSet(auto test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace packscope::test
