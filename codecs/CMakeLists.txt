add_library(packscope_codec_interface INTERFACE)
target_include_directories(packscope_codec_interface INTERFACE include)

add_subdirectory(filters)
add_subdirectory(tensor)
add_subdirectory(tensor/hdf5)
add_dependencies(packscope_modules packscope_hdf5_plugin)

# Most of an adapter's time goes into these.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(packscope_adapter_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_precompile_headers(packscope_adapter_headers PRIVATE <algorithm> <memory> <stdexcept> <string> <vector>)

# Where a codec that is an HDF5 filter looks last: in the environments that the build knows.
set(folders ${PACKSCOPE_CONDA_PREFIX} ${zstd_PREFIX} $ENV{PACKSCOPE_NEWER_PYTHON})
list(TRANSFORM folders APPEND /lib/python3*/site-packages/hdf5plugin/plugins)
list(JOIN folders : PACKSCOPE_HDF5_FILTERS)

file(GLOB adapters CONFIGURE_DEPENDS adapters/*.cpp)
foreach(adapter IN LISTS adapters)
  packscope_add_part(codec ${adapter})
endforeach()
target_link_libraries(codec_tensor PRIVATE packscope_tensor)
if(TARGET codec_zfp)
  target_link_libraries(codec_zfp PRIVATE packscope_filters)
endif()
target_link_options(codec_tensor PRIVATE LINKER:--exclude-libs,libpackscope_tensor.a)
