# What the readers link too.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.cpp os/*.cpp items/*.cpp)
add_library(packscope_base STATIC ${base_sources})
target_include_directories(packscope_base PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(packscope_base PUBLIC PACKSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(packscope_base
  PUBLIC packscope_codec_interface fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE PkgConfig::xxhash ${CMAKE_DL_LIBS})
packscope_compile_by_folder(packscope_base "base os items")
target_compile_options(packscope_base PRIVATE ${untimed_options} -ffunction-sections)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${base_sources})
add_library(packscope_core STATIC ${sources})
target_link_libraries(packscope_core PUBLIC packscope_base PRIVATE packscope_filters)
packscope_compile_by_folder(packscope_core
  "corpora reading datasets recording" "codecs results worker measuring runs wire"
  "analysis transfer recommend scenarios words tables")
target_compile_options(packscope_core PRIVATE ${untimed_options} -ffunction-sections -fdata-sections)

# A worker leaves these out, with the code that calls them: the zstd and zlib that they bring would take the
# place of those that a codec is meant to have. packscope-tensor starts sooner without them.
foreach(library PkgConfig::zstd PkgConfig::zlib PkgConfig::curl PkgConfig::md PkgConfig::fftw3)
  target_include_directories(packscope_core SYSTEM PRIVATE $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(packscope_core INTERFACE
    $<$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,packscope-worker$<SEMICOLON>packscope-tensor>>:$<LINK_ONLY:${library}>>)
endforeach()
# These loops are timed beside a codec, run over all the data, or replay a trace for each change of a control.
set_source_files_properties(
  explain/bit_information.cpp explain/value_tally.cpp scenarios/picture_job.cpp transfer/simulation.cpp
  explain/error_tally.cpp explain/evidence.cpp explain/measured_array.cpp explain/spectrum.cpp
  codecs/earlier_messages.cpp datasets/repeats.cpp worker/coder.cpp
  worker/round_trip.cpp worker/thread_chunks.cpp worker/yardstick.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

add_custom_target(packscope_layers COMMAND ${PROJECT_SOURCE_DIR}/cmake/check-layers VERBATIM)
add_dependencies(packscope_core packscope_layers)
