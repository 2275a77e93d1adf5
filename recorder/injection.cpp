// SPDX-License-Identifier: MIT
// The CUDA driver loads this module into every process that has CUDA_INJECTION64_PATH set.
#include <cupti.h>

#include <cstdlib>

#include "recorder/driver_calls.h"

namespace {

using namespace packscope::recorder;

void CUPTIAPI onCall(void* writer, CUpti_CallbackDomain, CUpti_CallbackId, const void* data) {
  thread_local bool inside = false;  // The recorder's own driver calls come here too.
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (inside || call.callbackSite != CUPTI_API_EXIT) return;
  const auto* result = static_cast<const CUresult*>(call.functionReturnValue);
  if (result && *result != CUDA_SUCCESS) return;
  inside = true;
  recordDriverCall(*static_cast<TraceWriter*>(writer), call.functionName, call.functionParams);
  inside = false;
}

bool subscribe() {
  // Never destroyed: driver calls go on while the program exits.
  static auto* const writer = new TraceWriter(std::getenv(ledgerVariable));
  if (!writer->attached()) return false;
  CUpti_SubscriberHandle subscriber = nullptr;
  const bool subscribed = cuptiSubscribe(&subscriber, onCall, writer) == CUPTI_SUCCESS &&
                          cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API) == CUPTI_SUCCESS;
  if (!subscribed) writer->count(Gap::OtherSubscriber);
  return subscribed;
}

}  // namespace

// Reports success either way, since the program must run whether or not it is recorded.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  [[maybe_unused]] static const bool subscribed = subscribe();
  return 1;
}
