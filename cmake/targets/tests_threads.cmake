if(NOT GRAMLEARN_TESTS OR NOT GRAMLEARN_THREAD_SANITIZER)
  return()
endif()

# All threads live in src/oracle. Its test program compiles that folder again with ThreadSanitizer,
# and takes the rest from the plain library.
gramlearn_add_folders(test_oracle src/oracle)
target_link_libraries(test_oracle PRIVATE $<TARGET_PROPERTY:gramlearn_library,LINK_LIBRARIES>)
target_compile_options(test_oracle PRIVATE -O1 -g1 -fsanitize=thread)
target_link_options(test_oracle PRIVATE -fsanitize=thread)
