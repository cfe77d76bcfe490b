// PEGTL cuts the file into tokens, and EbnfBuilder assembles them on a stack of open groups. So
// nothing recurses, and each mistake is met at a token that knows its place.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>
#include <tao/pegtl/utf8.hpp>
#include <utility>

#include "formats/byte_order_mark.hpp"
#include "formats/declarations.hpp"
#include "formats/native_names.hpp"
#include "formats/rule_table.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "grammar/any_case.hpp"

namespace gramlearn {
namespace {

bool starts_line(std::string_view text, std::size_t offset) {
  const std::size_t before = text.substr(0, offset).find_last_not_of(" \t");
  return before == text.npos || text[before] == '\n' || text[before] == '\r';
}

// No literal or class spans lines, so this needs no parse.
bool has_declarations(std::string_view text) {
  std::size_t mark = text.find('%');
  while (mark != text.npos && !starts_line(text, mark)) mark = text.find('%', mark + 1);
  return mark != text.npos;
}

// Whether `text` starts with a character as the W3C notation writes it, such as #x20.
bool is_w3c_character(std::string_view text) {
  return text.size() > 2 && text.starts_with("#x") && absl::ascii_isxdigit(text[2]);
}

// Each method takes one token, as a view into the text.
class EbnfBuilder {
 public:
  EbnfBuilder(std::string_view text, std::string_view source)
      : text_(text), source_(source), table_(text, source) {
    if (has_declarations(text)) declarations_.emplace(text, source, table_);
  }

  void declaration(std::string_view keyword) {
    if (!starts_line(text_, offset_of(keyword))) stray(keyword);
    end_rule();
    head_ = keyword;
    if (keyword == "%skip") groups_.push_back({.opener = keyword, .divider = keyword});
  }

  void comment(std::string_view token) const {
    const std::size_t end = token.find_first_not_of("0123456789ABCDEFabcdef", 2);
    if (!groups_.empty() && is_w3c_character(token) &&
        (end == token.npos || !absl::ascii_isalpha(token[end]))) {
      refuse_w3c(token, "or put a space after the # of a comment");
    }
  }

  void head(std::string_view name) {
    end_rule();
    head_ = name;
    groups_.emplace_back();
  }

  void defines(std::string_view token) { groups_.back().opener = groups_.back().divider = token; }

  void name(std::string_view token) {
    if (takes_words()) return words_.push_back({token});
    if (head_ == "%skip") declarations_->require_token_name(token);
    add(token, reference(table_.mention(std::string(token), offset_of(token))), 0);
  }

  void text(std::string_view token) {
    const bool any_case = token.ends_with('i');
    std::u32string value;
    for (std::string_view rest = token.substr(1, token.size() - (any_case ? 3 : 2));
         !rest.empty();) {
      value += take_character(rest);
    }
    if (any_case && !declarations_) return add(token, classes_in_any_case(value), 0);
    terminal(token, (any_case ? any_case_literal : literal)(std::move(value)));
  }

  void chars(std::string_view token) {
    const bool complemented = token.starts_with('~');
    std::string_view rest = token.substr(complemented ? 2 : 1);
    const bool negated = rest.starts_with('^');
    rest = rest.substr(negated ? 1 : 0, rest.size() - (negated ? 2 : 1));
    std::vector<CharSet::Range> ranges;
    while (!rest.empty()) {
      if (is_w3c_character(rest)) refuse_w3c(rest, "or move the # to the end of the class");
      ranges.push_back(take_range(rest));
    }
    CharSet members(std::move(ranges));
    members = negated ? CharSet::unicode() - members : members;
    terminal(token, one_of(complemented ? CharSet::any() - members : members));
  }

  void open(std::string_view token) {
    group(token);
    check_nesting(token, groups_.size());
    groups_.push_back({.opener = token, .divider = token});
  }

  void close(std::string_view token) {
    if (groups_.size() < 2) {
      fail(token, "this ) closes nothing; remove it, or add its (");
    }
    const std::size_t depth = groups_.back().depth;
    add(token, end_group(), depth + 1);
  }

  void bar(std::string_view token) {
    end_alternative(group(token));
    groups_.back().divider = token;
  }

  void repeat(std::string_view token) {
    Group& open = group(token);
    if (open.items.empty()) {
      fail(token, fmt::format("{0} follows nothing; put it after an item, or write \"{0}\" for the "
                              "character",
                              token));
    }
    Expr item = std::move(open.items.back());
    open.items.pop_back();
    const auto wrap = token == "?" ? zero_or_one : (token == "*" ? zero_or_more : one_or_more);
    add(token, wrap(std::move(item)), open.last_depth + 1);
  }

  [[noreturn]] void stray(std::string_view token) const {
    const std::string_view rest = text_.substr(offset_of(token));
    if (token == "\"" || token == "'" || token == "[") {
      fail(token, fmt::format("this {} is not closed on its line; add the closing {}", token,
                              token == "[" ? "]" : token));
    }
    if (token == ":" || token == "=") {
      fail(token, "a rule is a name, then ::=, then its alternatives; correct this one");
    }
    if (token == "{" && groups_.empty()) {
      fail(token, "this looks like JSON; give the file the extension .json");
    }
    std::size_t size = 0;
    decode_next(rest, size);
    fail(token, fmt::format("unexpected {}; put text in straight quotes, and comments after #",
                            quote(rest.substr(0, size))));
  }

  Grammar finish() && {
    end_rule();
    if (!declarations_ || table_.empty()) return std::move(table_).finish();
    Lexis lexis = std::move(*declarations_).finish();
    Grammar grammar = std::move(table_).finish({}, std::move(lexis));
    for (Rule& rule : grammar.rules) rule.token = is_token_name(rule.name);
    return grammar;
  }

 private:
  struct Group {
    std::string_view opener;
    std::string_view divider;  // the token before the current alternative
    std::vector<Expr> alternatives;
    std::vector<Expr> items;
    std::size_t depth = 0;       // of the deepest item
    std::size_t last_depth = 0;  // of the last item
  };

  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.data() - text_.data());
  }

  [[noreturn]] void fail(std::string_view token, std::string_view message) const {
    throw InputError(located(source_, text_, offset_of(token), message));
  }

  [[noreturn]] void refuse_w3c(std::string_view token, std::string_view otherwise) const {
    fail(token, fmt::format(R"(this looks like a character in W3C notation, which is not read; )"
                            R"(write #x20 as \u{{20}} inside quotes or a class, {})",
                            otherwise));
  }

  [[nodiscard]] bool takes_words() const { return head_.starts_with('%') && head_ != "%skip"; }

  void terminal(std::string_view token, Expr value) {
    if (takes_words()) return words_.push_back({token, std::move(value)});
    add(token, std::move(value), 0);
  }

  Group& group(std::string_view token) {
    if (takes_words()) {
      fail(token, fmt::format("{} takes a plain list; remove this {}", head_, token));
    }
    if (groups_.empty()) {
      fail(token, "expected a rule; start with a name and ::=");
    }
    return groups_.back();
  }

  void check_nesting(std::string_view token, std::size_t depth) const {
    if (depth > limits::grammar_nesting) {
      fail(token, fmt::format("nested deeper than the limit of {}; move a part into its own rule",
                              limits::grammar_nesting));
    }
  }

  void add(std::string_view token, Expr item, std::size_t depth) {
    check_nesting(token, depth);
    Group& open = group(token);
    open.items.push_back(std::move(item));
    open.last_depth = depth;
    open.depth = std::max(open.depth, depth);
  }

  void end_alternative(Group& open) const {
    if (open.items.empty()) {
      fail(open.divider,
           fmt::format("nothing follows this {}; write \"\" for the empty string", open.divider));
    }
    open.alternatives.push_back(sequence(std::exchange(open.items, {})));
  }

  Expr end_group() {
    end_alternative(groups_.back());
    Expr expr = choice(std::move(groups_.back().alternatives));
    groups_.pop_back();
    return expr;
  }

  void end_rule() {
    if (groups_.size() > 1) {
      fail(groups_.back().opener, "this ( is not closed; add its )");
    }
    if (takes_words()) {
      declarations_->declare(head_, std::exchange(words_, {}));
    } else if (head_ == "%skip") {
      Group& items = groups_.back();
      if (!items.items.empty() || !items.alternatives.empty()) end_alternative(items);
      declarations_->skip(std::move(items.alternatives));
      groups_.clear();
    } else if (!groups_.empty()) {
      table_.define(std::string(head_), offset_of(head_), end_group());
    }
  }

  CharSet::Range take_range(std::string_view& rest) const {
    const std::string_view begin = rest;
    const char32_t low = take_character(rest);
    if (rest.size() < 2 || !rest.starts_with('-')) {
      return {low, low};
    }
    rest.remove_prefix(1);
    const char32_t high = take_character(rest);
    if (is_raw_byte(low) != is_raw_byte(high)) {
      fail(begin,
           "this range mixes characters with the raw bytes \\x80 to \\xFF; split it, or write "
           "characters as \\u{FF}");
    }
    if (low > high) {
      fail(begin, "this range runs backwards; swap its ends, or write \\- for a hyphen");
    }
    return {low, high};
  }

  char32_t take_character(std::string_view& rest) const {
    const std::string_view begin = rest;
    std::size_t size = 0;
    const char32_t code = decode_next(rest, size);
    rest.remove_prefix(size);
    if (is_raw_byte(code)) {
      fail(begin, fmt::format("this byte is not valid UTF-8; save the file as UTF-8, or write "
                              "\\x{:02X} for the raw byte",
                              static_cast<unsigned>(code - raw_byte_base)));
    }
    if (code != '\\') {
      return code;
    }
    constexpr std::string_view letters = "nrtfv\\\"'[]^-/";
    constexpr std::u32string_view meanings = U"\n\r\t\f\v\\\"'[]^-/";
    const char letter = rest.front();  // The token rules let no backslash come last.
    rest.remove_prefix(1);
    if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
      return meanings[index];
    }
    if (letter != 'x' && letter != 'u') {
      fail(begin, R"(unknown escape; write \\ for a backslash, or use \n \r \t \xNN \u{NNNN})");
    }
    return take_number(begin, letter == 'x', rest);
  }

  // The NN of \xNN, or the NNNN or {N...} of \u.
  char32_t take_number(std::string_view escape, bool is_byte, std::string_view& rest) const {
    const bool braced = !is_byte && rest.starts_with('{');
    const std::size_t size = braced ? rest.find('}') - 1 : (is_byte ? 2 : 4);
    const std::string_view digits = rest.substr(braced ? 1 : 0, size);
    std::uint32_t code = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), code, 16);
    if (error != std::errc{} || stop != digits.end() || digits.size() != size) {
      fail(escape, R"(malformed escape; write \xNN, \uNNNN or \u{N} with hexadecimal digits)");
    }
    if (code > max_code_point || (code >= 0xD800 && code <= 0xDFFF && !is_raw_byte(code))) {
      fail(escape, "this is not a Unicode scalar value; use 0 to D7FF, or E000 to 10FFFF");
    }
    rest.remove_prefix(size + (braced ? 2 : 0));
    return is_byte && code >= 0x80 ? raw_byte_base + code : code;
  }

  std::string_view text_;
  std::string_view source_;
  RuleTable table_;
  std::optional<Declarations> declarations_;
  std::string_view head_;  // the name of the current rule, or the keyword of a declaration
  std::vector<Declarations::Word> words_;
  std::vector<Group> groups_;  // the rule itself, then its open parentheses
};

namespace ebnf_tokens {

namespace peg = tao::pegtl;

struct NameCharacter {
  template <typename Input>
  static bool match(Input& input) {
    std::size_t size = 0;
    if (input.empty() || !is_name_character(decode_next({input.current(), input.size()}, size))) {
      return false;
    }
    input.bump(size);
    return true;
  }
};

// A token that is handed to a method of the builder.
template <auto Method, typename Rule>
struct Token : peg::seq<Rule> {};

template <typename Rule>
struct Action : peg::nothing<Rule> {};

template <auto Method, typename Rule>
struct Action<Token<Method, Rule>> {
  template <typename Input>
  static void apply(const Input& input, EbnfBuilder& builder) {
    (builder.*Method)(input.string_view());
  }
};

using InLine = peg::not_one<'\r', '\n'>;
using Comment = Token<&EbnfBuilder::comment, peg::seq<peg::one<'#'>, peg::star<InLine>>>;
using Layout = peg::star<peg::sor<peg::space, Comment>>;
using Name = peg::plus<NameCharacter>;
using Defines = peg::string<':', ':', '='>;
template <char Open, char Close>
using Quoted =
    peg::seq<peg::one<Open>, peg::until<peg::one<Close>, peg::opt<peg::one<'\\'>>, InLine>>;
using AnyCase = peg::seq<peg::one<'i'>, peg::not_at<NameCharacter>>;
using Text = peg::seq<peg::sor<Quoted<'"', '"'>, Quoted<'\'', '\''>>, peg::opt<AnyCase>>;

using AnyToken =
    peg::sor<peg::seq<Token<&EbnfBuilder::head, peg::seq<Name, peg::at<Layout, Defines>>>, Layout,
                      Token<&EbnfBuilder::defines, Defines>>,
             Token<&EbnfBuilder::name, Name>, Token<&EbnfBuilder::text, Text>,
             Token<&EbnfBuilder::chars, peg::seq<peg::opt<peg::one<'~'>>, Quoted<'[', ']'>>>,
             Token<&EbnfBuilder::open, peg::one<'('>>, Token<&EbnfBuilder::close, peg::one<')'>>,
             Token<&EbnfBuilder::bar, peg::one<'|'>>,
             Token<&EbnfBuilder::repeat, peg::one<'?', '*', '+'>>,
             Token<&EbnfBuilder::declaration, peg::seq<peg::one<'%'>, peg::opt<Name>>>,
             Token<&EbnfBuilder::stray, peg::any>>;
using File = peg::seq<Layout, peg::star<AnyToken, Layout>>;

}  // namespace ebnf_tokens
}  // namespace

Grammar read_ebnf(std::string_view text, std::string_view source) {
  text = grammar_text(text, source);
  EbnfBuilder builder(text, source);
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text.data(), text.size(), "");
  tao::pegtl::parse<ebnf_tokens::File, ebnf_tokens::Action>(input, builder);
  return std::move(builder).finish();
}

}  // namespace gramlearn
