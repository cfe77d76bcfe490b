#include "gramlearn/report.hpp"

#include <fmt/format.h>

#include <kainjow/mustache.hpp>
#include <set>
#include <utility>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "grammar/walk.hpp"
#include "report/assets.hpp"
#include "report/html_text.hpp"
#include "report/railroad.hpp"
#include "report/rule_examples.hpp"
#include "report/run_section.hpp"

namespace gramlearn {
namespace report {
namespace {

namespace mustache = kainjow::mustache;

// The browser skips whole groups that are off the screen, which keeps a long page quick.
constexpr std::size_t rules_per_group = 32;

// For each rule, the rules that refer to it.
std::vector<std::vector<RuleId>> users_of_rules(const Grammar& grammar) {
  std::vector<std::vector<RuleId>> users(grammar.rules.size());
  for (RuleId user = 0; user < users.size(); ++user) {
    for_each_expr(grammar.rules[user].body, [&](const Expr& expr) {
      if (expr.kind != Expr::Kind::rule) return;
      std::vector<RuleId>& known = users[expr.rule];
      if (known.empty() || known.back() != user) known.push_back(user);
    });
  }
  return users;
}

// Turns one rule at a time into what assets/rule.html shows.
class RuleCards {
 public:
  explicit RuleCards(const Grammar& grammar)
      : grammar_(grammar), generator_(to_bnf(grammar)), users_(users_of_rules(grammar)) {
    if (grammar.lexis) {
      for_each_declared_rule(*grammar.lexis, [&](RuleId rule) { declared_.insert(rule); });
    }
  }

  mustache::object card(RuleId rule) {
    mustache::list examples;
    for (const std::string& example : rule_examples(generator_, rule)) {
      examples.emplace_back(input_html(example));
    }
    mustache::list users;
    for (const RuleId user : users_[rule]) users.emplace_back(link(user));

    mustache::object card = link(rule);
    card.emplace("tags", tags(rule));
    card.emplace("diagram", railroad_svg(grammar_, rule));
    card.emplace("definition", write_expr(grammar_.rules[rule].body, grammar_));
    card.emplace("has_examples", !examples.empty());
    card.emplace("examples", examples);
    card.emplace("has_users", !users.empty());
    card.emplace("users", users);
    return card;
  }

  [[nodiscard]] mustache::object link(RuleId rule) const {
    return {{"id", std::to_string(rule)}, {"name", grammar_.rules[rule].name}};
  }

 private:
  [[nodiscard]] mustache::list tags(RuleId rule) const {
    mustache::list tags;
    if (rule == 0) {
      tags.emplace_back("start");
    } else if (users_[rule].empty() && !declared_.contains(rule)) {
      tags.emplace_back("unused");
    }
    if (grammar_.lexis && grammar_.rules[rule].token) tags.emplace_back("token");
    const auto least = generator_.min_bytes(static_cast<Symbol>(rule));
    if (!least) {
      tags.emplace_back("matches nothing");
    } else if (*least == 0) {
      tags.emplace_back("may be empty");
    } else if (*least > longest_example) {
      tags.emplace_back(fmt::format("no example within {}", count_of(longest_example, "byte")));
    }
    return tags;
  }

  const Grammar& grammar_;
  Generator generator_;
  std::vector<std::vector<RuleId>> users_;
  std::set<RuleId> declared_;
};

// Names from imported grammars can be any bytes.
Grammar with_visible_names(Grammar grammar) {
  for (Rule& rule : grammar.rules) rule.name = visible(rule.name);
  return grammar;
}

std::string page(const Grammar& grammar, const ReportOptions& options) {
  RuleCards cards(grammar);
  mustache::mustache card_template{rule_html};
  mustache::list groups;
  for (RuleId rule = 0; rule < grammar.rules.size();) {
    std::string rendered;
    mustache::list links;
    for (; rule < grammar.rules.size() && links.size() < rules_per_group; ++rule) {
      rendered += card_template.render(cards.card(rule));
      links.emplace_back(cards.link(rule));
    }
    groups.emplace_back(mustache::object{
        {"size", std::to_string(links.size())}, {"links", links}, {"cards", rendered}});
  }

  mustache::data page;
  page.set("title", visible(options.title));
  page.set("style", style_css);
  page.set("script", search_js);
  page.set("rule_count", count_of(grammar.rules.size(), "rule"));
  page.set("groups", groups);
  if (grammar.lexis) page.set("declarations", write_declarations(grammar));
  if (options.stats) page.set("run", run_section(*options.stats));
  return mustache::mustache{page_html}.render(page);
}

}  // namespace
}  // namespace report

std::string report_html(const Grammar& grammar, const ReportOptions& options) {
  return report::page(report::with_visible_names(grammar), options);
}

}  // namespace gramlearn
