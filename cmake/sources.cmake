# Adds every .cpp file below FOLDER to TARGET. With CMAKE_UNITY_BUILD each folder or subfolder
# becomes one translation unit, which is what keeps the sanitizer builds and clang-tidy short.
function(gramlearn_add_folder target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  target_sources(${target} PRIVATE ${files})
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH parent)
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
