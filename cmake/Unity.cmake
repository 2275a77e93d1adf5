# Compiles each folder of the target as one unit, or the folders of each further argument, such as "base os",
# together. Most of a file's time goes into headers and templates that its neighbours need too. The price:
# names in unnamed namespaces must differ within a unit.
function(packscope_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes the files for headers, where an unnamed namespace would be suspect.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    foreach(group IN LISTS ARGN)
      if(" ${group} " MATCHES " ${folder} ")
        string(REGEX MATCH "^[^ ]+" folder "${group}")
      endif()
    endforeach()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
