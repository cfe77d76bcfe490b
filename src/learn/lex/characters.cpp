#include "learn/lex/characters.hpp"

#include "gramlearn/text.hpp"

namespace gramlearn::learning {

const std::vector<Atom>& atoms() {
  static const std::vector<Atom> all = [] {
    std::vector<Atom> list;
    for (char32_t code = 0; code < 0x80; ++code) list.push_back({code, CharSet(code)});
    list.push_back({U'é', CharSet({{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x24F}})});  // Latin letters
    list.push_back({U'中', CharSet({{0x410, 0x44F}, {0x4E00, 0x9FA5}})});          // other letters
    list.push_back({0x85, CharSet(0x80, 0x9F)});                                   // controls
    list.push_back({0x2028, CharSet(0x2028, 0x2029)});                             // line breaks
    list.push_back({0xFFFF, CharSet(0xFFFE, 0xFFFF)});                             // noncharacters
    list.push_back({0x1F600, CharSet(0x10000, max_code_point)});
    CharSet rest = CharSet::unicode();
    for (const Atom& atom : list) rest = rest - atom.chars;
    list.push_back({U'×', rest});
    list.push_back({raw_byte_base + 0xFF, CharSet::raw_bytes()});
    return list;
  }();
  return all;
}

}  // namespace gramlearn::learning
