#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

namespace packscope {

// What an http or https address holds. A few redirects are followed, but never from https to http.
// Throws an Error that names the address and the cause.
std::string download(const std::string& url, uint64_t mostBytes,
                     const std::function<void(uint64_t bytes, uint64_t expectedBytes)>& onProgress,
                     const std::stop_token& stop);

}  // namespace packscope
