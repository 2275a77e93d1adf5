// The module's entry and callback against a CUPTI that this file plays, and `record` with the real module.
#include <sys/wait.h>
#include <unistd.h>

#include "tests/recorder/played_program.h"

extern "C" int InitializeInjection();

namespace {

struct {
  CUptiResult subscribing = CUPTI_SUCCESS, enabling = CUPTI_SUCCESS;
  CUpti_CallbackFunc callback = nullptr;
  void* user = nullptr;
  bool driverCalls = false, contextEnds = false;
} cupti;

bool succeedsInChild(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(!work());
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

class Injection : public PlayedProgram {
 protected:
  Injection() { cupti = {}; }

  // In a child, because a process subscribes once.
  bool inject(const std::function<bool()>& program) {
    return succeedsInChild([&, path = recording.ledgerPath()] {
      setenv(recorder::ledgerVariable, path.c_str(), 1);
      return InitializeInjection() == 1 && program();
    });
  }

  template <class Parameters>
  void call(const char* name, const Parameters& parameters, CUresult result = CUDA_SUCCESS) {
    if (!cupti.driverCalls) return;
    CUpti_CallbackData data{};
    data.functionName = name;
    data.functionParams = &parameters;
    data.context = context;
    for (const auto site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
      data.callbackSite = site;
      data.functionReturnValue = site == CUPTI_API_EXIT ? &result : nullptr;
      cupti.callback(cupti.user, CUPTI_CB_DOMAIN_DRIVER_API, 0, &data);
    }
  }

  Finished recordWithDriver(int version) const {
    return runCommand(
        fmt::format("LD_LIBRARY_PATH='{}' MOCK_DRIVER_VERSION={} packscope-cli record -o new -- echo ran",
                    MOCK_DRIVER_FOLDER, version),
        scratch);
  }
};

TEST_F(Injection, RecordsThroughTheCallbackButNotInAForkedChild) {
  EXPECT_TRUE(inject([&] {
    CALL(cuMemHostRegister_v2, pinned.data(), pinned.size(), 0);
    CALL(cuMemcpyDtoHAsync_v2, pinned.data(), device, 2, first);
    call("cuStreamQuery", cuStreamQuery_params{first}, CUDA_ERROR_NOT_READY);
    hostHolds("ab");
    CALL(cuStreamQuery, first);
    return succeedsInChild([&] {
      CALL(cuMemcpyHtoD_v2, device, "xx", 2);
      return true;
    });
  }));
  EXPECT_EQ(trace(), "d2h:ab sync");
}

TEST_F(Injection, GivesUpCopiesIntoTheMemoryOfAContextThatEnds) {
  EXPECT_TRUE(inject([&] {
    CALL(cuMemHostRegister_v2, pinned.data(), pinned.size(), CU_MEMHOSTREGISTER_PORTABLE);
    CUpti_ResourceData data{};
    data.context = std::exchange(context, handle<CUcontext>(9));
    CALL(cuMemcpyDtoHAsync_v2, pinned.data(), device, 2, first);
    CALL(cuEventRecord, event, first);
    cupti.callback(cupti.user, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, &data);
    CALL(cuMemcpyHtoD_v2, device, "ab", 2);
    CALL(cuEventSynchronize, event);
    return cupti.contextEnds;
  }));
  EXPECT_EQ(trace(), "h2d:ab sync");
  EXPECT_THAT(report, HasSubstr("never certain: 1"));
}

TEST_F(Injection, TellsTheReasonsForARefusalApart) {
  int processes = 0;
  for (const CUptiResult reason :
       {CUPTI_ERROR_NOT_INITIALIZED, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED,
        CUPTI_ERROR_INSUFFICIENT_PRIVILEGES, CUPTI_ERROR_NOT_SUPPORTED}) {
    cupti.subscribing = reason;
    ++processes;
    for (int i = 0; i < processes; ++i) EXPECT_TRUE(inject([] { return !cupti.driverCalls; }));
  }
  trace();
  EXPECT_THAT(report,
              AllOf(HasSubstr("too old for it: 1"), HasSubstr("profiler: 2"), HasSubstr("asks for: 3"),
                    HasSubstr("CUPTI failed: 4"), HasSubstr("its error 27")));
}

TEST_F(Injection, UnsubscribesIfItGetsNoCallbacks) {
  cupti.enabling = CUPTI_ERROR_NOT_INITIALIZED;
  EXPECT_TRUE(inject([] { return !cupti.callback; }));
  trace();
  EXPECT_THAT(report, AllOf(HasSubstr("too old for it: 1"), Not(HasSubstr("profiler"))));
}

TEST_F(Injection, RecordRefusesOnlyADriverOfAnOlderMajorVersion) {
  constexpr int major = CUDA_VERSION / 1000 * 1000;
  const Finished older = recordWithDriver(major - 920);
  EXPECT_EQ(older.status, 1);
  EXPECT_EQ(older.output, "");
  EXPECT_THAT(older.errors, HasSubstr(fmt::format("CUDA {}.8, which is too old", major / 1000 - 1)));
  const Finished same = recordWithDriver(major);
  EXPECT_EQ(same.output, "ran\n");
  EXPECT_THAT(same.errors, Not(HasSubstr("may miss")));
  const Finished newer = recordWithDriver(major + 1000);
  EXPECT_EQ(newer.output, "ran\n");
  EXPECT_THAT(newer.errors, HasSubstr("may miss"));
}

}  // namespace

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void* user) {
  cupti.callback = callback;
  cupti.user = user;
  return cupti.subscribing;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) {
  cupti.callback = nullptr;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  cupti.contextEnds =
      enable && domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle, CUpti_CallbackDomain domain) {
  cupti.driverCalls = enable && domain == CUPTI_CB_DOMAIN_DRIVER_API;
  return cupti.enabling;
}
