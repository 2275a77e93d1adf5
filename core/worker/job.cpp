#include "core/worker/job.h"

namespace packscope {

CoderSetup coderFor(const Spec& spec) { return {spec.codec->module, spec.level, spec.values, spec.filter}; }

Job nextJobOf(const Row& row, bool alone) {
  return {coderFor(row.spec),
          {row.dataset, &row.dataset->messages},
          row.chunkBytes,
          !isMeasured(row.status),
          alone,
          row.peakMemoryBytes};
}

}  // namespace packscope
