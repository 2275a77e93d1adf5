# Builds NAME.so in FOLDER: a module that exports nothing but the codec interface.
function(packscope_add_module name source folder)
  add_library(codec_${name} MODULE ${source})
  target_include_directories(codec_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_CODEC_NAME="${name}")
  target_link_libraries(codec_${name} PRIVATE packscope_codec_interface)
  set_target_properties(codec_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# For libraries that do not tell their version at run time.
function(packscope_package_version package result)
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Upstream-Version}" ${package}
                  OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT package)  # dpkg-query has then listed every package.
    set(version "")
  endif()
  string(REGEX REPLACE "\\+(dfsg|ds|repack).*" "" version "${version}")
  if(NOT version)
    set(version unknown)
  endif()
  set(${result} ${version} PARENT_SCOPE)
endfunction()

# An adapter says what it needs in comments, of which ./run reads the Debian package:
#   // Needs: PACKAGE libzstd-dev HEADER zstd.h LINK zstd
# CONDA names a conda-forge package instead, SUBFOLDER the folder under include/ that has the header,
# SOURCES files beside the header that have to be compiled, and DEFINE their macros.
function(packscope_add_adapter source)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} needs REGEX "^// Needs: ")
  list(TRANSFORM needs REPLACE "^// Needs: " "")
  list(JOIN needs " " needs)
  separate_arguments(needs UNIX_COMMAND "${needs}")
  cmake_parse_arguments(needs "" "PACKAGE;CONDA;HEADER;SUBFOLDER" "LINK;SOURCES;DEFINE" ${needs})

  set(folder ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}/codecs)
  set(hints "")
  if(needs_CONDA)
    # These bring their own zstd and zlib under the system's names, so they get workers of their own.
    string(APPEND folder /isolated)
    set(hints ${PACKSCOPE_CONDA_PREFIX}/include ${PACKSCOPE_CONDA_PREFIX}/lib)
  endif()

  set(found TRUE)
  set(libraries "")
  if(needs_HEADER)
    find_path(${name}_INCLUDE_DIR ${needs_HEADER} HINTS ${hints} PATH_SUFFIXES ${needs_SUBFOLDER})
    if(NOT ${name}_INCLUDE_DIR)
      set(found FALSE)
    endif()
  endif()
  foreach(library IN LISTS needs_LINK)
    find_library(${library}_LIBRARY ${library} HINTS ${hints})
    list(APPEND libraries ${${library}_LIBRARY})
    if(NOT ${library}_LIBRARY)
      set(found FALSE)
    endif()
  endforeach()
  if(PACKSCOPE_CORE_CODECS_ONLY AND needs_HEADER AND NOT name IN_LIST core_codecs)
    set(found FALSE)
  endif()

  # A codec that is not built leaves a note in its module's place, so that it can be listed.
  if(NOT found)
    set(remedy "install the Debian package ${needs_PACKAGE}")
    if(needs_CONDA)
      set(remedy "install ${needs_CONDA} from conda-forge, set PACKSCOPE_CONDA_PREFIX")
    endif()
    if(name IN_LIST core_codecs)
      message(FATAL_ERROR "${name} is required: ${remedy}")
    endif()
    file(REMOVE ${folder}/${name}.so)
    file(WRITE ${folder}/${name}.missing "${remedy} and build again")
    return()
  endif()
  file(REMOVE ${folder}/${name}.missing)

  packscope_add_module(${name} ${source} ${folder})
  add_dependencies(packscope_codecs codec_${name})
  packscope_package_version("${needs_PACKAGE}" version)
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_PACKAGE_VERSION="${version}" ${needs_DEFINE})
  target_link_libraries(codec_${name} PRIVATE ${libraries})
  if(needs_HEADER)
    target_include_directories(codec_${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
  endif()
  foreach(packaged IN LISTS needs_SOURCES)
    target_sources(codec_${name} PRIVATE ${${name}_INCLUDE_DIR}/${packaged})
    # The package's code, not ours.
    set_source_files_properties(${${name}_INCLUDE_DIR}/${packaged} PROPERTIES COMPILE_OPTIONS -w)
  endforeach()
endfunction()
