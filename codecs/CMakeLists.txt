add_library(packscope_codec_interface INTERFACE)
target_include_directories(packscope_codec_interface INTERFACE include)

add_subdirectory(filters)

set(core_codecs brotli lz4 lz4hc snappy xz zlib zstd)
include(${PROJECT_SOURCE_DIR}/cmake/CodecModule.cmake)
file(GLOB adapters CONFIGURE_DEPENDS adapters/*.cpp)
add_custom_target(packscope_codecs)
foreach(adapter IN LISTS adapters)
  packscope_add_adapter(${adapter})
endforeach()
