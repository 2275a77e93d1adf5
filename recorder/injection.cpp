// SPDX-License-Identifier: MIT
// The CUDA driver loads this module into every process that has CUDA_INJECTION64_PATH set.
#include <cupti.h>

#include <cstdlib>
#include <new>

#include "recorder/driver_calls.h"

namespace {

using namespace packscope::recorder;

struct Injected {
  TraceWriter writer{std::getenv(ledgerVariable)};
  DriverCalls calls{writer};
};

std::atomic<bool> listening = true;

void CUPTIAPI onCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId, const void* data) {
  if (!listening) return;
  auto& [writer, calls] = *static_cast<Injected*>(self);
  try {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE)
      return calls.destroy(static_cast<const CUpti_ResourceData*>(data)->context);
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    if (call.callbackSite == CUPTI_API_ENTER)
      return calls.enter(call.functionName, call.functionParams, call.context);
    const auto* result = static_cast<const CUresult*>(call.functionReturnValue);
    calls.leave(call.functionName, call.functionParams, result ? *result : CUDA_SUCCESS);
  } catch (const std::bad_alloc&) {
    listening = false;  // After a missed call no buffer can be trusted.
    writer.fail(ENOMEM);
  }
}

void countRefusal(TraceWriter& writer, CUptiResult result) {
  switch (result) {
    case CUPTI_ERROR_NOT_INITIALIZED: return writer.count(Gap::OldDriver);
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED: return writer.count(Gap::OtherSubscriber);
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES: return writer.count(Gap::NoPrivileges);
    default: return writer.countRefusal(result);
  }
}

bool subscribe() {
  // Never destroyed: driver calls go on while the program exits.
  static auto* const self = new Injected;
  if (!self->writer.attached()) return false;
  // A forked child cannot use its parent's CUDA, and may have inherited a locked mutex.
  pthread_atfork(nullptr, nullptr, [] { listening = false; });
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, onCallback, self);
  if (result == CUPTI_SUCCESS) {
    result = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                 CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    if (result == CUPTI_SUCCESS) result = cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
    if (result != CUPTI_SUCCESS) cuptiUnsubscribe(subscriber);  // The program may want the one seat.
  }
  if (result != CUPTI_SUCCESS) countRefusal(self->writer, result);
  return result == CUPTI_SUCCESS;
}

}  // namespace

// For `record`, which compares it with the driver's before it starts the program.
extern "C" __attribute__((visibility("default"))) const int packscopeToolkitVersion = CUDA_VERSION;

// Reports success either way, since the program must run whether or not it is recorded.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  [[maybe_unused]] static const bool subscribed = subscribe();
  return 1;
}
