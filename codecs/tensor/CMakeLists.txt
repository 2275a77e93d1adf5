# SPDX-License-Identifier: MIT
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(tensor_version 1.2.0)

# The static library goes into the codec's module and the tests; the shared one is for other programs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp changes/*.cpp numbers/*.cpp)
add_library(packscope_tensor STATIC ${sources})
set_target_properties(packscope_tensor PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(packscope_tensor PUBLIC include)
target_compile_definitions(packscope_tensor PRIVATE PACKSCOPE_TENSOR_VERSION="${tensor_version}")
# Simple loops are left to the compiler's vectoriser. A fused multiplication rounds otherwise, so instruction
# sets that have one would restore other values.
target_compile_options(packscope_tensor PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-fast-math -ffp-contract=off -fno-trapping-math)
target_link_libraries(packscope_tensor PUBLIC packscope_filters PkgConfig::xxhash PkgConfig::zstd)

add_library(packscope_tensor_shared SHARED $<TARGET_OBJECTS:packscope_tensor>)
set_target_properties(packscope_tensor_shared PROPERTIES
  OUTPUT_NAME packscope_tensor VERSION ${tensor_version} SOVERSION 1 LINKER_LANGUAGE CXX EXPORT_NAME tensor
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(packscope_tensor_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
add_library(packscope::tensor ALIAS packscope_tensor_shared)
target_link_libraries(packscope_tensor_shared PRIVATE packscope_tensor)

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(packscope-tensor.pc.in packscope-tensor.pc @ONLY)
install(TARGETS packscope_tensor_shared EXPORT tensor LIBRARY COMPONENT tensor)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/packscope)
install(EXPORT tensor NAMESPACE packscope:: FILE packscope-targets.cmake DESTINATION ${config_folder} COMPONENT tensor)
file(CONFIGURE OUTPUT packscope-config.cmake CONTENT "include(\${CMAKE_CURRENT_LIST_DIR}/packscope-targets.cmake)\n" @ONLY)
write_basic_package_version_file(packscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/packscope-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/packscope-config-version.cmake
        DESTINATION ${config_folder} COMPONENT tensor)
install(FILES include/packscope/tensor.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/packscope COMPONENT tensor)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/packscope-tensor.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT tensor)
