cmake_minimum_required(VERSION 3.25)
project(Packscope VERSION 0.3.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(PACKSCOPE_TENSOR_ONLY "Build only the tensor library, as within another project" OFF)
if(PACKSCOPE_TENSOR_ONLY OR NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/TensorOnly.cmake)
  return()
endif()

option(PACKSCOPE_WINDOW "Build the Qt window" ON)
option(PACKSCOPE_CORE_CODECS_ONLY "Leave out the optional codecs and the recorder, as if their libraries were not installed" OFF)
option(PACKSCOPE_TESTS "Build the tests and benchmarks" ON)

set(PACKSCOPE_CONDA_PREFIX "$ENV{CONDA_PREFIX}" CACHE PATH "Where to look for the libraries that the system lacks")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# For all but codecs and hot loops. It takes a third less time to compile.
set(untimed_options $<$<CONFIG:Release>:-O1>)
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)  # With them moc reads <concepts>, which it cannot parse.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)
add_link_options(LINKER:--as-needed)

# The build tree has the layout of an installation, so programs find their parts in one way.
set(PACKSCOPE_LIB_DIR lib/packscope)
set(PACKSCOPE_DATA_DIR share/packscope)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${PACKSCOPE_DATA_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/datasets ${PROJECT_BINARY_DIR}/${PACKSCOPE_DATA_DIR}/datasets SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/codecs ${PROJECT_BINARY_DIR}/${PACKSCOPE_DATA_DIR}/recipes SYMBOLIC)

include(cmake/Packages.cmake)
include(cmake/Modules.cmake)
include(cmake/Unity.cmake)

add_subdirectory(codecs)
add_subdirectory(core)
add_subdirectory(readers)
add_subdirectory(writers)
add_subdirectory(recorder)
if(PACKSCOPE_WINDOW)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(python)
include(cmake/Install.cmake)
if(PACKSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
