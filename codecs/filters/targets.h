// Comes before Highway's headers. SPDX-License-Identifier: MIT
#pragma once

// The filters keep vectors in arrays and need their length at compile time, which these cannot give.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
