# SPDX-License-Identifier: MIT
# This folder links NVIDIA's libraries, so it must not link the core.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_library(packscope_trace_writer STATIC trace_writer.cpp)
target_include_directories(packscope_trace_writer PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(packscope_trace_writer PUBLIC Threads::Threads)

# FindCUDAToolkit insists on nvcc and the CUDA runtime, and the recorder needs neither.
set(roots ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
find_path(CUDA_HEADERS cuda.h HINTS ${roots} PATH_SUFFIXES include)
find_path(CUPTI_HEADERS cupti.h HINTS ${roots} PATH_SUFFIXES include extras/CUPTI/include)
find_library(CUDA_DRIVER cuda HINTS ${roots} PATH_SUFFIXES lib64/stubs lib/stubs)
find_library(CUPTI_LIBRARY cupti HINTS ${roots} PATH_SUFFIXES lib64 lib extras/CUPTI/lib64)
if(CUDA_HEADERS)
  file(STRINGS ${CUDA_HEADERS}/cuda.h cuda_version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" cuda_version "${cuda_version}")
endif()
if(PACKSCOPE_CORE_CODECS_ONLY OR NOT (CUPTI_HEADERS AND CUDA_DRIVER AND CUPTI_LIBRARY AND cuda_version GREATER_EQUAL 13000))
  message(STATUS "Leaving out the recorder, which needs the CUDA toolkit 13 with CUPTI")
  return()
endif()

add_library(packscope_driver_calls STATIC driver_calls.cpp)
target_include_directories(packscope_driver_calls SYSTEM PUBLIC ${CUDA_HEADERS} ${CUPTI_HEADERS})
target_link_libraries(packscope_driver_calls PUBLIC packscope_trace_writer)

add_library(packscope-recorder MODULE injection.cpp)
target_link_libraries(packscope-recorder PRIVATE packscope_driver_calls ${CUPTI_LIBRARY} ${CUDA_DRIVER})
target_link_options(packscope-recorder PRIVATE LINKER:--no-undefined)
# The path leads to CUPTI only. The driver must be the real one, and never the toolkit's stub.
cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
set_target_properties(packscope-recorder PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH ${cupti_folder})
