find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests lie beside bin/, so that they find the codecs and datasets as the programs do.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Their own code is not what is measured, and compiles much sooner this way.
set(quick_compile -O0)

packscope_add_module(faulty support/faulty_codec.cpp ${PROJECT_BINARY_DIR}/tests/modules)

packscope_add_module(runs ${PROJECT_SOURCE_DIR}/codecs/example/runs.c ${PROJECT_BINARY_DIR}/tests/modules)

add_library(test_support STATIC support/fixtures.cpp support/web_server.cpp)
target_link_libraries(test_support PUBLIC packscope_core)
target_compile_definitions(test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_dependencies(test_support packscope-cli codec_faulty codec_runs)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp app/*.cpp)
add_executable(core_tests ${sources})
target_link_libraries(core_tests PRIVATE test_support packscope_trace_writer GTest::gmock_main rapidcheck)
target_compile_options(core_tests PRIVATE ${quick_compile})
target_precompile_headers(core_tests PRIVATE <filesystem> <thread> <fmt/format.h> <gmock/gmock.h>)
include(GoogleTest)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

if(TARGET packscope-recorder)
  add_executable(recorder_tests recorder/driver_calls_test.cpp)
  target_link_libraries(recorder_tests PRIVATE test_support packscope_driver_calls GTest::gmock_main)
  target_compile_options(recorder_tests PRIVATE ${quick_compile})
  add_test(NAME recorder_tests COMMAND recorder_tests --gtest_brief=1)
endif()

file(GLOB sources CONFIGURE_DEPENDS codecs/*.cpp)
add_executable(codec_tests ${sources})
target_link_libraries(codec_tests PRIVATE test_support packscope_filters packscope_tensor GTest::gmock_main rapidcheck)
target_compile_options(codec_tests PRIVATE -O1)
add_test(NAME codec_tests COMMAND codec_tests --gtest_brief=1)
set_tests_properties(codec_tests PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

if(PACKSCOPE_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_library(window_driver STATIC support/window_driver.cpp)
  target_link_libraries(window_driver PUBLIC test_support packscope_ui Qt6::Test Qt6::DBus)
  target_compile_options(window_driver PUBLIC ${quick_compile})
  target_precompile_headers(window_driver PRIVATE <QtWidgets> <QTest> <filesystem> <stop_token>)
  add_dependencies(window_driver packscope)

  file(GLOB sources CONFIGURE_DEPENDS ui/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE window_driver)
    target_compile_options(${name} PRIVATE -fPIC)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_precompile_headers(${name} REUSE_FROM window_driver)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_DISABLE_STACK_DUMP=1")
  endforeach()
endif()

add_subdirectory(benchmarks)
add_subdirectory(fuzz)
