# Adds every .cpp file below FOLDER to TARGET. With CMAKE_UNITY_BUILD the folder becomes one
# translation unit, which is what keeps the sanitizer builds and clang-tidy short.
function(gramlearn_add_folder target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} group)
  target_sources(${target} PRIVATE ${files})
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
