file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(packscope_core STATIC ${sources})
target_include_directories(packscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(packscope_core PUBLIC PACKSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(packscope_core
  PUBLIC packscope_codec_interface fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE packscope_filters PkgConfig::xxhash PkgConfig::zstd PkgConfig::curl PkgConfig::md ${CMAKE_DL_LIBS})
# The window replays a trace thousands of times for each change of a control.
set_source_files_properties(transfer/simulation.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_precompile_headers(packscope_core PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <map> <memory> <thread> <fmt/format.h> <nlohmann/json.hpp>)

# Without one of these, opening such an image says which package to install.
foreach(format PNG JPEG)
  find_package(${format})
  if(${format}_FOUND)
    target_link_libraries(packscope_core PUBLIC ${format}::${format})
    target_compile_definitions(packscope_core PUBLIC PACKSCOPE_HAS_${format})
  endif()
endforeach()
