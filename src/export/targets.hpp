#pragma once

#include <string>
#include <string_view>

#include "gramlearn/grammar.hpp"

// One writer for each format. export.cpp runs the passes that each of them relies on.
namespace gramlearn::exporting {

std::string write_antlr4(Grammar grammar, std::string_view name);
std::string write_lark(Grammar grammar);
std::string write_gbnf(Grammar grammar);
std::string write_abnf(Grammar grammar);
std::string write_w3c_ebnf(Grammar grammar);
std::string write_grammar_mutator(Grammar grammar);
std::string write_nautilus(Grammar grammar);
std::string write_nautilus_json(Grammar grammar);
std::string write_fuzzingbook(Grammar grammar);
std::string write_dictionary(const Grammar& grammar);

}  // namespace gramlearn::exporting
