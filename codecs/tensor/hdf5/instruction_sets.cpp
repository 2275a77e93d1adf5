// What the codec needs of Highway's library, which comes only as a shared one. With them
// the plug-in runs where that is not installed. SPDX-License-Identifier: MIT
#include <hwy/targets.h>

#include <cstdio>
#include <cstdlib>

namespace hwy {

// Targets that Highway has beyond these are left unused.
int64_t SupportedTargets() {
  int64_t targets = HWY_STATIC_TARGET;
#if HWY_ARCH_X86
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") ||
      !__builtin_cpu_supports("aes"))
    return targets;
  targets |= HWY_SSE4;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma"))
    return targets;
  targets |= HWY_AVX2;
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd"))
    targets |= HWY_AVX3;
#endif
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

// For the assertions of a debug build.
void Abort(const char* file, int line, const char* /*format*/, ...) {
  std::fprintf(stderr, "An assertion failed at %s:%d\n", file, line);
  std::abort();
}

}  // namespace hwy
