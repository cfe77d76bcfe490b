add_library(gramlearn_afl MODULE)
gramlearn_add_folders(gramlearn_afl apps/afl_mutator)
target_link_libraries(gramlearn_afl PRIVATE gramlearn::gramlearn fmt::fmt)
# Only the hooks are exported, so calls inside the library stay direct.
target_link_options(gramlearn_afl PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
