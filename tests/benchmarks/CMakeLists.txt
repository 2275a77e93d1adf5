set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)

add_executable(engine_benchmark engine_benchmark.cpp)
target_link_libraries(engine_benchmark PRIVATE test_support zstd lz4 z snappy)

foreach(name before after)
  packscope_add_module(${name} slowed_codec.cpp ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_link_libraries(codec_${name} PRIVATE snappy)
endforeach()

foreach(name estimate_benchmark findings_benchmark recommend_benchmark remote_benchmark)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()

add_executable(merge_benchmark merge_benchmark.cpp)
target_link_libraries(merge_benchmark PRIVATE test_support)

add_executable(tensor_benchmark tensor_benchmark.cpp)
target_link_libraries(tensor_benchmark PRIVATE test_support packscope_tensor)
if(TARGET codec_blosc)
  target_compile_definitions(tensor_benchmark PRIVATE WITH_BLOSC)
  target_link_libraries(tensor_benchmark PRIVATE $<TARGET_PROPERTY:codec_blosc,LINK_LIBRARIES>)
endif()

if(PACKSCOPE_WINDOW)
  foreach(name window_benchmark big_data_benchmark first_look_benchmark map_benchmark slider_benchmark)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE window_driver)
  endforeach()
endif()
