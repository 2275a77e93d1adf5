# SPDX-License-Identifier: MIT
# This folder links NVIDIA's CUPTI, so it must not link the core. It also builds on its own.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
  project(PackscopeRecorder LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-Wall -Wextra)
  find_package(Threads REQUIRED)
endif()
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_library(packscope_trace_writer STATIC trace_writer.cpp)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH repository)
target_include_directories(packscope_trace_writer PUBLIC ${repository})
target_link_libraries(packscope_trace_writer PUBLIC Threads::Threads)
if(PACKSCOPE_CORE_CODECS_ONLY)
  return()
endif()

# FindCUDAToolkit insists on nvcc and the CUDA runtime, and the recorder needs neither.
# All parts come from one root, so that two toolkits are never mixed.
function(packscope_find_cupti root)
  file(GLOB targets ${root}/targets/*)
  set(where PATHS ${targets} ${root} ${root}/extras/CUPTI NO_DEFAULT_PATH NO_CACHE)
  find_path(cuda_headers cuda.h ${where} PATH_SUFFIXES include)
  find_path(cupti_headers cupti.h ${where} PATH_SUFFIXES include)
  find_library(cupti cupti ${where} PATH_SUFFIXES lib64 lib lib/${CMAKE_LIBRARY_ARCHITECTURE})
  # CUPTI's headers include those in crt/, which conda packs apart.
  if(cupti_headers AND cupti AND EXISTS ${cuda_headers}/crt/host_defines.h)
    file(STRINGS ${cuda_headers}/cuda.h version REGEX "^#define CUDA_VERSION ")
    string(REGEX MATCH "[0-9]+" version "${version}")
    if(version GREATER_EQUAL 12000)
      message(STATUS "Building the recorder with CUDA ${version} from ${root}")
      return(PROPAGATE cuda_headers cupti_headers cupti)
    endif()
  endif()
endfunction()

if(CUDAToolkit_ROOT)
  set(roots ${CUDAToolkit_ROOT})
else()
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
  set(roots $ENV{CUDAToolkit_ROOT} ${CMAKE_PREFIX_PATH} ${prefixes} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda /usr)
endif()
foreach(root IN LISTS roots)
  if(NOT cupti)
    packscope_find_cupti(${root})
  endif()
endforeach()
set(needs "it needs the CUDA toolkit 12 or 13 with CUPTI")
set(module ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}/libpackscope-recorder)
if(NOT cupti AND TARGET packscope_modules)
  packscope_leave_out(${module} "${needs}")
  return()
elseif(NOT cupti)
  message(FATAL_ERROR "The recorder cannot be built: ${needs}.")
endif()
file(REMOVE ${module}.missing)

add_library(packscope-recorder MODULE
  address_space.cpp arguments.cpp copy_calls.cpp driver_calls.cpp injection.cpp pending_copies.cpp stream_order.cpp)
target_include_directories(packscope-recorder SYSTEM PRIVATE ${cuda_headers} ${cupti_headers})
# Without the driver's library, so a call of the driver, which a callback must not make, fails to link.
target_link_libraries(packscope-recorder PRIVATE packscope_trace_writer ${cupti})
target_link_options(packscope-recorder PRIVATE LINKER:--no-undefined)
cmake_path(GET cupti PARENT_PATH cupti_folder)
set_target_properties(packscope-recorder PROPERTIES
  CUDA_HEADERS "${cuda_headers};${cupti_headers}"  # For the tests.
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}
  UNITY_BUILD ON
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH ${cupti_folder})
if(TARGET packscope_modules)
  packscope_optional(packscope-recorder ${module})
  add_dependencies(packscope_modules packscope-recorder)
endif()
