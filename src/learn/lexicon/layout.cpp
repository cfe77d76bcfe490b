#include "learn/lexicon/layout.hpp"

#include <array>
#include <map>
#include <set>

#include "learn/asking/group_test.hpp"

namespace gramlearn::learning {
namespace {

// Harmless in a string, a comment or running text, and in next to no syntax.
constexpr TextView junk = U"~@~";
constexpr std::size_t max_boundaries = 40;
constexpr std::size_t boundaries_per_kind = 2;
constexpr std::size_t confirming_sites = 6;

// Conventions to try. None is assumed: the oracle must accept junk behind it.
constexpr std::array<TextView, 7> line_markers{U"//", U"#", U"--", U";", U"%", U"!", U"'"};
constexpr std::array<std::pair<TextView, TextView>, 8> block_markers{{{U"/*", U"*/"},
                                                                      {U"(*", U"*)"},
                                                                      {U"--[[", U"]]"},
                                                                      {U"{-", U"-}"},
                                                                      {U"#|", U"|#"},
                                                                      {U"#=", U"=#"},
                                                                      {U"(;", U";)"},
                                                                      {U"{", U"}"}}};

char32_t kind_of(char32_t code) { return is_word(code) ? 'a' : code; }

// Whether two tokens plausibly meet between these characters.
bool is_boundary(char32_t left, char32_t right) {
  if (is_blank(left) != is_blank(right)) return true;
  if (is_blank(left)) return false;
  const auto separates = [](char32_t code) {
    return bracket_kind(code) != 0 || among(code, U",;");
  };
  const auto operates = [](char32_t code, char32_t other) {
    return among(code, U"=<>") && (is_word(other) || among(other, U"\"'"));
  };
  return separates(left) || separates(right) || operates(left, right) || operates(right, left);
}

// Boundaries of as many kinds as possible.
std::vector<Slot> sample_boundaries(std::span<const Text> seeds) {
  std::vector<Slot> slots;
  std::map<std::pair<char32_t, char32_t>, std::size_t> taken;
  std::set<std::pair<std::size_t, std::size_t>> used;
  for (std::size_t quota = 1; quota <= 4 * boundaries_per_kind; quota *= 2) {
    for (std::size_t index = 0; index < seeds.size(); ++index) {
      const Text& seed = seeds[index];
      std::size_t from_this_seed = 0;
      for (std::size_t at = 1; at < seed.size() && slots.size() < max_boundaries; ++at) {
        if (!is_boundary(seed[at - 1], seed[at]) ||
            from_this_seed > 4 + max_boundaries / seeds.size())
          continue;
        std::size_t& count = taken[{kind_of(seed[at - 1]), kind_of(seed[at])}];
        if (count >= quota || !used.emplace(index, at).second) continue;
        ++count;
        ++from_this_seed;
        slots.push_back({seed.substr(0, at), seed.substr(at)});
      }
    }
  }
  return slots;
}

std::vector<bool> accepted_in(const std::vector<Slot>& slots, TextView filling,
                              Questioner& questioner) {
  std::vector<Text> texts;
  for (const Slot& slot : slots) texts.push_back(slot.around(filling));
  return questioner.accepts(texts);
}

std::vector<Slot> those_with(const std::vector<Slot>& slots, const std::vector<bool>& flags,
                             bool wanted) {
  std::vector<Slot> kept;
  for (std::size_t at = 0; at < slots.size(); ++at) {
    if (flags[at] == wanted) kept.push_back(slots[at]);
  }
  return kept;
}

// Nearly every boundary takes a space, and no character refuses one after it every time.
bool is_free(const std::vector<Slot>& code, const std::vector<bool>& spaced) {
  std::map<char32_t, std::pair<int, int>> by_left;
  for (std::size_t at = 0; at < code.size(); ++at) {
    auto& [refused, accepted] = by_left[code[at].before.back()];
    ++(spaced[at] ? accepted : refused);
  }
  const bool exception = std::ranges::any_of(by_left, [](const auto& entry) {
    return entry.second.first >= 2 && entry.second.second == 0;
  });
  const auto accepted = static_cast<std::size_t>(std::count(spaced.begin(), spaced.end(), true));
  return !exception && accepted > 0 && 4 * accepted >= 3 * code.size();
}

// Places in the middle of lines, after as many different characters as possible.
std::vector<Slot> mid_line_sites(std::vector<Slot> sites) {
  std::set<char32_t> lefts;
  const auto is_new = [&](const Slot& site) {
    const std::size_t left = site.before.find_last_not_of(U" \t");
    const std::size_t right = site.after.find_first_not_of(U" \t");
    return left != Text::npos && right != Text::npos && !is_blank(site.before[left]) &&
           !is_blank(site.after[right]) && lefts.insert(kind_of(site.before[left])).second;
  };
  std::vector<Slot> chosen;
  for (const Slot& site : sites) {
    if (chosen.size() < confirming_sites && is_new(site)) chosen.push_back(site);
  }
  if (chosen.empty()) chosen.push_back(sites.front());
  return chosen;
}

bool fits_all(const std::vector<Slot>& sites, TextView filling, Questioner& questioner) {
  if (!questioner.accepts(sites.front().around(filling))) return false;
  const std::vector<bool> answers = accepted_in(sites, filling, questioner);
  return std::count(answers.begin(), answers.end(), false) == 0;
}

CharSet comment_body(const Comment& comment, const Slot& site, Questioner& questioner) {
  const Lexicon alphabet = Lexicon::of_characters();
  Sentence tokens;
  for (Token token = 0; token < alphabet.size(); ++token) {
    if (!comment.close.empty() || token != '\n') tokens += token;
  }
  const auto chosen = [&](const std::vector<bool>& flags) {
    Sentence kept;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (flags[at]) kept += tokens[at];
    }
    return kept;
  };
  return alphabet.char_set(
      chosen(harmless_changes(tokens.size(), [&](const std::vector<bool>& flags) {
        return questioner.accepts(site.around(
            concat(U" ", comment.open, U" ", alphabet.write(chosen(flags)), junk, comment.close)));
      })));
}

// `line_sites` stand before a line end.
std::vector<Comment> find_comments(const std::vector<Slot>& sites,
                                   const std::vector<Slot>& line_sites, Questioner& questioner) {
  std::vector<Comment> comments;
  for (const auto& [open, close] : block_markers) comments.push_back({Text(open), Text(close)});
  for (const TextView open : line_markers) comments.push_back({Text(open)});
  questioner.concurrently(comments.size(), [&](std::size_t at) {
    Comment& comment = comments[at];
    const bool block = !comment.close.empty();
    const std::vector<Slot>& places = block ? sites : line_sites;
    const Text body = block ? concat(U" ", junk, U"\n", junk, U" ") : concat(U" ", junk);
    if (!places.empty() &&
        fits_all(places, concat(U" ", comment.open, body, comment.close), questioner)) {
      comment.body = comment_body(comment, places.front(), questioner);
      const Text doubtful = concat(U"!*/<", comment.open.back());
      questioner.concurrently(doubtful.size(), [&](std::size_t index) {
        if (!fits_all(places, concat(U" ", comment.open, doubtful[index], body, comment.close),
                      questioner)) {
          comment.never_first |= CharSet(doubtful[index]);
        }
      });
    }
  });
  std::erase_if(comments, [](const Comment& comment) { return comment.body.empty(); });
  return comments;
}

void find_margins(const Text& seed, Layout& layout, Questioner& questioner) {
  const Text bare = seed.substr(0, seed.find_last_not_of(U"\r\n") + 1);
  layout.at_start = questioner.accepts(U" " + seed);
  layout.at_end = questioner.accepts(seed + U" ");
  layout.comment_at_end =
      layout.at_end && std::ranges::any_of(layout.comments, [&](const Comment& comment) {
        return comment.close.empty() &&
               questioner.accepts(concat(bare, U" ", comment.open, U" ", junk));
      });
}

}  // namespace

Layout discover_layout(std::span<const Text> seeds, Questioner& questioner) {
  const std::vector<Slot> boundaries = sample_boundaries(seeds);
  const std::vector<Slot> code =
      those_with(boundaries, accepted_in(boundaries, junk, questioner), false);
  const std::vector<bool> spaced = accepted_in(code, U" ", questioner);
  if (4 * code.size() < boundaries.size() || !is_free(code, spaced)) return {};

  const std::vector<Slot> open = those_with(code, spaced, true);
  const std::vector<Slot> sites = mid_line_sites(open);
  Layout layout{.free = true, .blanks = CharSet(' ')};
  const TextView others = U"\t\n\r\f\v";
  questioner.concurrently(others.size(), [&](std::size_t at) {
    if (fits_all(sites, others.substr(at, 1), questioner)) layout.blanks |= CharSet(others[at]);
  });
  std::vector<Slot> line_sites;
  for (const Slot& site : layout.lines_matter() ? open : sites) {
    if (!layout.lines_matter()) line_sites.push_back({site.before, U"\n" + site.after});
    if (layout.lines_matter() && among(site.after[0], U"\r\n")) line_sites.push_back(site);
  }
  line_sites.resize(std::min<std::size_t>(line_sites.size(), 2));
  if (layout.lines_matter() && !line_sites.empty()) {
    layout.crlf =
        line_sites.front().after[0] == '\r' || questioner.accepts(line_sites.front().around(U"\r"));
    layout.continuation = fits_all(sites, U" \\\n", questioner);
  }
  layout.comments = find_comments(sites, line_sites, questioner);
  find_margins(open.front().around({}), layout, questioner);
  return layout;
}

}  // namespace gramlearn::learning
