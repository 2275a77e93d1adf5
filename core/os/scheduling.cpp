#include "core/os/scheduling.h"

#include <fmt/format.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

namespace packscope {
namespace {

const pthread_t firstThread = pthread_self();

Seconds timeOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void lowerThreadPriority() { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10); }

void wakePunctually() { prctl(PR_SET_TIMERSLACK, 1); }

void keepToHalfTheCores(bool upperHalf) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
  for (int core = 0, seen = 0, half = CPU_COUNT(&cores) / 2; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores) && (seen++ >= half) != upperHalf) CPU_CLR(core, &cores);
  }
  sched_setaffinity(0, sizeof cores, &cores);
}

void moveToNextCore() {
  cpu_set_t allowed;
  unsigned here = 0;
  unsigned node = 0;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || syscall(SYS_getcpu, &here, &node, nullptr) != 0)
    return;
  const auto isOnNode = [node](unsigned core) {
    return access(fmt::format("/sys/devices/system/cpu/cpu{}/node{}", core, node).c_str(), F_OK) == 0;
  };
  const bool hasNodes = isOnNode(here);
  for (unsigned step = 1; step < CPU_SETSIZE; ++step) {
    const unsigned core = (here + step) % CPU_SETSIZE;
    if (!CPU_ISSET(core, &allowed) || (hasNodes && !isOnNode(core))) continue;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof one, &one);
    sched_setaffinity(0, sizeof allowed, &allowed);
    return;
  }
}

int currentCore() { return sched_getcpu(); }

Seconds threadTime() { return timeOn(CLOCK_THREAD_CPUTIME_ID); }

bool awaitIdleCores(int wanted) {
  for (int attempt = 0; attempt < 10; ++attempt, std::this_thread::sleep_for(Seconds(0.001))) {
    double load = 0;
    int running = 1;
    std::ifstream("/proc/loadavg") >> load >> load >> load >> running;
    if (static_cast<int>(std::thread::hardware_concurrency()) - running + 1 >= wanted) return true;
  }
  return false;
}

Seconds helperThreadsTime() {
  Seconds others = timeOn(CLOCK_PROCESS_CPUTIME_ID) - threadTime();
  clockid_t first = 0;
  if (!pthread_equal(pthread_self(), firstThread) && pthread_getcpuclockid(firstThread, &first) == 0)
    others -= timeOn(first);
  return others;
}

LostTimeMeter::Usage::Usage() : running(threadTime()) {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  waits = usage.ru_nvcsw;
  preemptions = usage.ru_nivcsw;
}

double LostTimeMeter::share() const {
  const Usage now;
  if (now.waits != start_.waits || now.preemptions == start_.preemptions) return 0;
  return std::clamp(1 - (now.running - start_.running) / (now.wall - start_.wall), 0.0, 0.999);
}

}  // namespace packscope
