# Adds every .cpp file below the folders to TARGET. With CMAKE_UNITY_BUILD the files of one call
# become one translation unit. That reads the headers and makes their templates once, which is what
# keeps the builds and clang-tidy short.
function(gramlearn_add_folders target)
  set(files "")
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
         ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    list(APPEND files ${found})
  endforeach()
  target_sources(${target} PRIVATE ${files})
  string(MAKE_C_IDENTIFIER ${ARGV1} group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
