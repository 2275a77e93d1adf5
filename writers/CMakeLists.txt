add_compile_options(${untimed_options} -ffunction-sections)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(packscope_writer_support STATIC ${support})
target_link_libraries(packscope_writer_support PUBLIC packscope_reader_support)
packscope_compile_by_folder(packscope_writer_support)

# A writer is one file, and the sources in a folder of the same name.
file(GLOB writers CONFIGURE_DEPENDS *.cpp)
foreach(writer IN LISTS writers)
  packscope_add_part(writer ${writer})
  cmake_path(GET writer STEM name)
  if(TARGET writer_${name})
    target_link_libraries(writer_${name} PRIVATE packscope_writer_support packscope_unpackers)
  endif()
endforeach()

if(TARGET writer_hdf5)
  file(GLOB shared CONFIGURE_DEPENDS ../readers/hdf5/*.cpp)
  target_sources(writer_hdf5 PRIVATE ${shared})
endif()
