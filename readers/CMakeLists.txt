add_compile_options(${untimed_options} -ffunction-sections)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX _main)
add_library(packscope_reader_support STATIC ${support})
target_link_libraries(packscope_reader_support PUBLIC packscope_base)
packscope_compile_by_folder(packscope_reader_support)

add_library(packscope_reader_main OBJECT support/reader_main.cpp)
target_link_libraries(packscope_reader_main PUBLIC packscope_reader_support)
target_precompile_headers(packscope_reader_main PRIVATE <map> <set> support/reader.h)

# A reader is one file, and the sources in a folder of the same name.
file(GLOB readers CONFIGURE_DEPENDS *.cpp)
foreach(reader IN LISTS readers)
  packscope_add_part(reader ${reader})
endforeach()
