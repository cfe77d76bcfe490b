// Compiles a Lua chunk, and runs nothing. Needs Lua 5.4's sources, with onelua.c, on the include
// path.

#include <stdint.h>

#define MAKE_LIB
#define luai_makeseed(state) 0  // or hash tables would cover other edges in each run
#include "onelua.c"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lua_State* state = luaL_newstate();
  const int status = luaL_loadbufferx(state, (const char*)data, size, "input", "t");
  lua_close(state);
  return status == LUA_OK ? 0 : -1;
}
