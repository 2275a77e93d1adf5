# SPDX-License-Identifier: MIT
include(GNUInstallDirs)
set(tensor_version 1.1.0)

# The static library goes into the codec's module and the tests; the shared one is for other programs.
add_library(packscope_tensor STATIC
  choice.cpp decoder.cpp dictionary.cpp encoder.cpp huffman_code.cpp huffman_decode.cpp huffman_encode.cpp
  planes.cpp repeats.cpp sparse.cpp statistics.cpp tensor.cpp)
set_target_properties(packscope_tensor PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(packscope_tensor PUBLIC include)
target_compile_definitions(packscope_tensor PRIVATE PACKSCOPE_TENSOR_VERSION="${tensor_version}")
# The loops over histograms are left to the compiler's vectoriser.
target_compile_options(packscope_tensor PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
target_link_libraries(packscope_tensor PUBLIC packscope_filters PkgConfig::xxhash PkgConfig::zstd)

add_library(packscope_tensor_shared SHARED $<TARGET_OBJECTS:packscope_tensor>)
set_target_properties(packscope_tensor_shared PROPERTIES
  OUTPUT_NAME packscope_tensor VERSION ${tensor_version} SOVERSION 1 LINKER_LANGUAGE CXX)
target_link_libraries(packscope_tensor_shared PRIVATE packscope_tensor)

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(packscope-tensor.pc.in packscope-tensor.pc @ONLY)
install(TARGETS packscope_tensor_shared LIBRARY COMPONENT tensor)
install(FILES include/packscope/tensor.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/packscope COMPONENT tensor)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/packscope-tensor.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT tensor)
