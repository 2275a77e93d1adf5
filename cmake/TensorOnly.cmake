# The tensor library without Qt or any other codec. It changes no setting of a project that includes this one.
find_package(PkgConfig REQUIRED)
find_package(hwy REQUIRED)
foreach(name xxhash zstd)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET lib${name})
endforeach()
add_subdirectory(codecs/filters)
add_subdirectory(codecs/tensor)
target_compile_options(packscope_filters PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
