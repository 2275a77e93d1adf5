// As much of libcuda.so.1 as `record` asks before it starts a program.
#include <cstdio>
#include <cstdlib>

extern "C" {

int cuInit(unsigned) { return 0; }
int cuDeviceGet(int*, int) { return 0; }
int cuDeviceGetName(char* name, int bytes, int) { return std::snprintf(name, bytes, "Mock") < 0; }

int cuDriverGetVersion(int* version) {
  *version = std::atoi(std::getenv("MOCK_DRIVER_VERSION"));
  return 0;
}
}
