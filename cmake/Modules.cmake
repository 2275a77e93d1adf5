# A module is a shared object that a worker loads. One that cannot be built costs only itself: it
# leaves NAME.missing, with the reason, in the place of NAME.so.

# Says at each build what was left out.
add_custom_target(packscope_modules VERBATIM
  COMMAND ${PROJECT_SOURCE_DIR}/cmake/list-left-out ${PROJECT_BINARY_DIR})

function(packscope_leave_out module reason)
  file(REMOVE ${module}.so)
  file(WRITE ${module}.missing "${reason}")
endfunction()

# A library that is too old or too new shows only when its module is compiled or linked. Where
# warnings are errors, so is that.
function(packscope_optional target module)
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    return()
  endif()
  set(launcher ${PROJECT_SOURCE_DIR}/cmake/try-step ${module})
  set_target_properties(${target} PROPERTIES
    C_COMPILER_LAUNCHER "${launcher}" CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)  # Its sanitizers leave their symbols to the program.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

# Builds NAME.so in FOLDER, which exports nothing but the codec interface.
function(packscope_add_module name source folder)
  add_library(codec_${name} MODULE ${source})
  target_include_directories(codec_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_CODEC_NAME="${name}")
  target_link_libraries(codec_${name} PRIVATE packscope_codec_interface)
  set_target_properties(codec_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Sets `include_folder` and `libraries` for the caller's `needs_` variables, or else `lacking`.
function(packscope_find_needs)
  set(lacking "")
  set(libraries "")
  foreach(name IN LISTS needs_LINK)
    unset(library)
    find_library(library ${name} NO_CACHE ${ARGN})
    list(APPEND libraries ${library})
    if(NOT library)
      set(lacking lib${name}.so)
    endif()
  endforeach()
  unset(include_folder)
  if(needs_HEADER)
    find_path(include_folder ${needs_HEADER} PATH_SUFFIXES ${needs_SUBFOLDER} NO_CACHE ${ARGN})
    if(NOT include_folder)
      set(lacking ${needs_HEADER})
    endif()
  endif()
  return(PROPAGATE include_folder libraries lacking)
endfunction()

# An adapter says what it needs in comments, of which ./run reads the packages:
#   // Needs: PACKAGE libzstd-dev CONDA zstd HEADER zstd.h LINK zstd REQUIRED
# PACKAGE is Debian's and CONDA is conda-forge's. SUBFOLDER is the folder under include/ that has the
# header, SOURCES are files beside the header that have to be compiled, and DEFINE their macros.
function(packscope_add_adapter source)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} needs REGEX "^// Needs: ")
  list(TRANSFORM needs REPLACE "^// Needs: " "")
  list(JOIN needs " " needs)
  separate_arguments(needs UNIX_COMMAND "${needs}")
  cmake_parse_arguments(needs "REQUIRED" "PACKAGE;CONDA;HEADER;SUBFOLDER" "LINK;SOURCES;DEFINE" ${needs})

  set(shared ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR}/codecs)
  set(folder ${shared})
  set(other_folder ${shared}/isolated)
  packscope_find_needs()
  if(lacking AND PACKSCOPE_CONDA_PREFIX)
    packscope_find_needs(NO_DEFAULT_PATH HINTS ${PACKSCOPE_CONDA_PREFIX}/include ${PACKSCOPE_CONDA_PREFIX}/lib)
    # These bring their own zstd and zlib under the system's names, so they get workers of their own.
    set(folder ${shared}/isolated)
    set(other_folder ${shared})
  endif()
  file(REMOVE ${other_folder}/${name}.so ${other_folder}/${name}.missing ${folder}/${name}.missing)

  packscope_name_packages(packages "${needs_PACKAGE}" "${needs_CONDA}")
  if(lacking AND needs_REQUIRED)
    message(FATAL_ERROR "Packscope needs ${name}, which comes in ${packages}.")
  elseif(lacking)
    packscope_leave_out(${folder}/${name} "${lacking} was not found at build time; it comes in ${packages}")
    return()
  elseif(PACKSCOPE_CORE_CODECS_ONLY AND needs_HEADER AND NOT needs_REQUIRED)
    packscope_leave_out(${folder}/${name} "this build has only the required codecs")
    return()
  endif()

  packscope_add_module(${name} ${source} ${folder})
  add_dependencies(packscope_modules codec_${name})
  if(needs_HEADER AND NOT needs_REQUIRED)
    packscope_optional(codec_${name} ${folder}/${name})
  endif()
  target_compile_definitions(codec_${name} PRIVATE ${needs_DEFINE})
  if(NOT needs_SOURCES)
    target_precompile_headers(codec_${name} REUSE_FROM packscope_adapter_headers)
  endif()
  target_link_libraries(codec_${name} PRIVATE ${libraries})
  if(needs_HEADER)
    packscope_package_version(version ${include_folder} "${needs_PACKAGE}" "${needs_CONDA}")
    target_compile_definitions(codec_${name} PRIVATE PACKSCOPE_PACKAGE_VERSION="${version}")
    target_include_directories(codec_${name} SYSTEM PRIVATE ${include_folder})
  endif()
  foreach(packaged IN LISTS needs_SOURCES)
    target_sources(codec_${name} PRIVATE ${include_folder}/${packaged})
    # The package's code, not ours.
    set_source_files_properties(${include_folder}/${packaged} PROPERTIES COMPILE_OPTIONS -w)
  endforeach()
endfunction()
