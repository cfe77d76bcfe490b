#include "formats/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "formats/native_names.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

void Declarations::declare(std::string_view keyword, std::vector<Word> words) {
  keyword_ = keyword;
  words_ = std::move(words);
  next_ = 0;
  if (keyword == "%reserved" || keyword == "%soft") {
    auto& list = keyword == "%soft" ? lexis_.soft : lexis_.reserved;
    while (!done()) list.push_back(take_literal(R"("word" ...)"));
  } else if (keyword == "%apart" || keyword == "%touch") {
    contacts(keyword == "%apart" ? lexis_.apart : lexis_.touch);
  } else if (keyword == "%glue") {
    contacts(lexis_.glue);
  } else if (keyword == "%accept") {
    while (!done()) lexis_.accepted.push_back(take_input());
  } else if (keyword == "%newline") {
    newline();
  } else if (keyword == "%continue") {
    continuation();
  } else if (keyword == "%indent") {
    indent();
  } else if (keyword == "%scope") {
    scope();
  } else {
    fail(keyword,
         "unknown declaration; use %skip, %reserved, %soft, %apart, %touch, %glue, %newline, "
         "%continue, %indent, %scope or %accept");
  }
}

void Declarations::skip(std::vector<Expr> items) {
  std::ranges::move(items, std::back_inserter(lexis_.skip));
}

void Declarations::require_token_name(std::string_view name) const {
  if (!is_token_name(name)) {
    fail(name, fmt::format("{} is a syntax rule, but a token must stand here; write the rule's "
                           "name in capitals",
                           quote(name)));
  }
}

Lexis Declarations::finish() && {
  if (!lexis_.newline && !needs_lines_.empty()) {
    fail(needs_lines_, "this needs lines; name the token that ends one in %newline");
  }
  if (lexis_.indentation && lexis_.newline_skipped_anywhere) {
    fail(needs_lines_, "%indent needs to see each line; remove it, or %continue anywhere");
  }
  for (const std::string_view name : indentation_names_) {
    table_.define(std::string(name), name.data() - text_.data(), {});
  }
  return std::move(lexis_);
}

void Declarations::fail(std::string_view place, std::string_view message) const {
  throw InputError(located(source_, text_, place.data() - text_.data(), message));
}

void Declarations::misuse(std::string_view form) const {
  fail(done() ? keyword_ : words_[next_].spelling,
       fmt::format("{}; write {} {}", done() ? "this is incomplete" : "this does not belong here",
                   keyword_, form));
}

bool Declarations::take(std::string_view word) {
  const bool found = !done() && words_[next_].spelling == word;
  next_ += found ? 1 : 0;
  return found;
}

RuleId Declarations::take_rule(bool token, std::string_view form) {
  if (done() || words_[next_].value) misuse(form);
  const std::string_view name = words_[next_].spelling;
  if (token) {
    require_token_name(name);
  } else if (is_token_name(name)) {
    fail(name, fmt::format("{} is a token; name a syntax rule", quote(name)));
  }
  ++next_;
  return table_.mention(std::string(name), name.data() - text_.data());
}

Expr Declarations::take_literal(std::string_view form) {
  if (done() || words_[next_].value.value_or(Expr{}).kind != Expr::Kind::text) misuse(form);
  return *words_[next_++].value;
}

std::u32string Declarations::take_input() {
  const std::optional<Expr>& value = words_[next_].value;
  if (!value || (*value != sequence({}) && (value->kind != Expr::Kind::text || value->any_case))) {
    misuse(R"("whole input" ...)");
  }
  ++next_;
  return value->text;
}

Expr Declarations::take_token(std::string_view form) {
  return done() || words_[next_].value ? take_literal(form) : reference(take_rule(true, form));
}

void Declarations::contacts(std::vector<Contact>& list) {
  const auto at_class = [&] {
    return !done() && words_[next_].value && words_[next_].value->kind == Expr::Kind::chars;
  };
  do {
    std::vector<Expr> tokens;
    while (tokens.empty() || !at_class()) tokens.push_back(take_token("TOKEN ... [characters]"));
    for (Expr& token : tokens) list.push_back({std::move(token), words_[next_].value->chars});
    ++next_;
  } while (!done());
}

void Declarations::newline() {
  constexpr std::string_view form = "NEWLINE, or %newline NEWLINE or end";
  if (lexis_.newline) fail(keyword_, "%newline is declared twice; remove one");
  lexis_.newline = take_rule(true, form);
  lexis_.final_newline_implied = take("or");
  if ((lexis_.final_newline_implied && !take("end")) || !done()) misuse(form);
}

void Declarations::continuation() {
  needs_lines_ = keyword_;
  if (take("after")) {
    while (!done()) lexis_.newline_skipped_after.push_back(take_token("after TOKEN ..."));
  } else if (take("with")) {
    while (!done()) lexis_.line_joiners.push_back(take_token("with TOKEN ..."));
  } else if (take("inside")) {
    while (!done()) {
      constexpr std::string_view form = "inside OPENER CLOSER ...";
      Expr opener = take_token(form);
      lexis_.newline_skipped_inside.emplace_back(std::move(opener), take_token(form));
    }
  } else if (take("anywhere") && done()) {
    lexis_.newline_skipped_anywhere = true;
  } else {
    misuse(
        "after TOKEN ..., %continue with TOKEN ..., %continue inside OPENER CLOSER ..., or "
        "%continue anywhere");
  }
}

void Declarations::indent() {
  constexpr std::string_view form = "INDENT DEDENT";
  if (lexis_.indentation) fail(keyword_, "%indent is declared twice; remove one");
  needs_lines_ = keyword_;
  const RuleId deeper = take_rule(true, form);
  lexis_.indentation.emplace(deeper, take_rule(true, form));
  if (!done()) misuse(form);
  indentation_names_ = {words_[0].spelling, words_[1].spelling};
}

void Declarations::scope() {
  constexpr std::string_view form = "TOKEN on RULE ... off RULE ...";
  Scope scope{take_token(form)};
  if (!take("on")) misuse(form);
  while (!done() && !take("off")) scope.on.push_back(take_rule(false, form));
  while (!done()) scope.off.push_back(take_rule(false, form));
  lexis_.scopes.push_back(std::move(scope));
}

}  // namespace gramlearn
