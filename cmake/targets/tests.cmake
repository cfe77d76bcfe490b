if(NOT GRAMLEARN_TESTS)
  return()
endif()
enable_testing()
find_package(GTest REQUIRED)

# Each folder of tests/unit is named after the folder of src that it tests. Those of the oracles are
# a program of their own, since they alone have threads.
file(GLOB library_suites CONFIGURE_DEPENDS LIST_DIRECTORIES true
     RELATIVE ${PROJECT_SOURCE_DIR} tests/unit/*)
set(oracle_suites tests/unit/oracle)
list(REMOVE_ITEM library_suites ${oracle_suites})
foreach(suite library oracle)
  add_executable(test_${suite})
  gramlearn_add_folders(test_${suite} ${${suite}_suites})
  target_include_directories(test_${suite} PRIVATE src tests)
  target_compile_options(test_${suite} PRIVATE -Og)  # compiling tests takes longer than running them
  target_compile_definitions(test_${suite} PRIVATE
    GRAMLEARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GRAMLEARN_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(test_${suite} PRIVATE
    gramlearn::gramlearn GTest::gtest_main absl::flat_hash_map fmt::fmt)
  foreach(shard RANGE 1)
    add_test(NAME ${suite}_${shard} COMMAND test_${suite})
    set_tests_properties(${suite}_${shard} PROPERTIES
      ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endforeach()
