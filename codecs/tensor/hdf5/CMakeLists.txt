# SPDX-License-Identifier: MIT
include(CheckLinkerFlag)

# What the readers and writers share with the plug-in.
add_library(packscope_tensor_hdf5 STATIC chunks.cpp parameters.cpp)
target_compile_options(packscope_tensor_hdf5 PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
target_link_libraries(packscope_tensor_hdf5 PUBLIC packscope_tensor)

# It has the C interface too, and is all that the Python package needs. Any program may load it, with its own
# zstd and C++ library, so it takes in what has a static library.
add_library(packscope_hdf5_plugin MODULE plugin.cpp instruction_sets.cpp $<TARGET_OBJECTS:packscope_tensor_hdf5>
  $<TARGET_OBJECTS:packscope_tensor> $<TARGET_OBJECTS:packscope_filters>)
set_target_properties(packscope_tensor_hdf5 packscope_hdf5_plugin PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_target_properties(packscope_hdf5_plugin PROPERTIES OUTPUT_NAME packscope_hdf5
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/packscope/hdf5 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(packscope_hdf5_plugin PRIVATE $<TARGET_PROPERTY:packscope_tensor,INCLUDE_DIRECTORIES>)
target_link_libraries(packscope_hdf5_plugin PRIVATE ${CMAKE_DL_LIBS})
foreach(name xxhash zstd)
  string(REGEX REPLACE "\\.so$" .a archive "${pkgcfg_lib_${name}_${name}}")
  if(NOT EXISTS "${archive}")
    set(archive PkgConfig::${name})
  endif()
  target_link_libraries(packscope_hdf5_plugin PRIVATE ${archive})
endforeach()
# HDF5 closes its plug-ins while threads still have their contexts.
target_link_options(packscope_hdf5_plugin PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,-z,nodelete,--gc-sections)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" has_static_runtime)
if(has_static_runtime AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_link_options(packscope_hdf5_plugin PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
endif()
