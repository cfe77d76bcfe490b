if(NOT GRAMLEARN_TESTS)
  return()
endif()
enable_testing()
find_package(GTest REQUIRED)

# Each folder of tests/unit is one test program, named after the folder of src that it tests.
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true
     RELATIVE ${PROJECT_SOURCE_DIR}/tests/unit tests/unit/*)
if(GRAMLEARN_THREAD_SANITIZER)
  set(suites oracle)  # see tests_threads.cmake
endif()
foreach(suite IN LISTS suites)
  add_executable(test_${suite})
  gramlearn_add_folder(test_${suite} tests/unit/${suite})
  target_include_directories(test_${suite} PRIVATE src tests)
  target_compile_definitions(test_${suite} PRIVATE
    GRAMLEARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GRAMLEARN_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(test_${suite} PRIVATE
    gramlearn::gramlearn GTest::gtest_main absl::flat_hash_map fmt::fmt)
  add_test(NAME ${suite} COMMAND test_${suite})
endforeach()
