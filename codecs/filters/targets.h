// Comes before Highway's headers. SPDX-License-Identifier: MIT
#pragma once

// The filters keep vectors in arrays and need their length at compile time, which SVE and RVV cannot give.
// SSSE3 would add a fifth to the build for processors from before 2008, which can run the portable code.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
