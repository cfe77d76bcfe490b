#include "gramlearn/text.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "gramlearn/char_set.hpp"
#include "gramlearn/errors.hpp"

namespace gramlearn {
namespace {

TEST(Text, RoundTripsAnyBytes) {
  constexpr std::string_view alphabet = "a\x80\x90\x9F\xA0\xBF\xC0\xC2\xE0\xED\xEF\xF0\xF4\xFF";
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes(random() % 7, ' ');
    for (char& byte : bytes) {
      byte = alphabet[random() % alphabet.size()];
    }
    ASSERT_EQ(encode(decode(bytes)), bytes);
  }
}

TEST(Text, DecodesWhatIsNotUtf8AsRawBytes) {
  EXPECT_EQ(decode("aé€😀"), U"aé€😀");
  EXPECT_EQ(decode("\xC0\xAF"), (std::u32string{0xDCC0, 0xDCAF}));              // overlong
  EXPECT_EQ(decode("\xED\xB2\x80"), (std::u32string{0xDCED, 0xDCB2, 0xDC80}));  // a surrogate
  EXPECT_EQ(decode("é\xE2\x82"), (std::u32string{0xE9, 0xDCE2, 0xDC82}));       // cut short
  EXPECT_THROW(encode(std::u32string{0xD800}), InputError);
}

TEST(Text, QuotesWhatATerminalWouldActOn) {
  EXPECT_EQ(quote("a\"\\\n\x1B\x7F\xFFé\u0085\u200B"), R"("a\"\\\n\x1B\x7F\xFFé\u{85}\u{200B}")");
  EXPECT_EQ(quote_json("a\"\\\n\x1B\xFFé😀"), R"("a\"\\\n\u001b\udcff\u00e9\ud83d\ude00")");
}

TEST(CharSet, AgreesWithABitset) {
  constexpr char32_t size = 24;
  std::mt19937 random(2);
  const auto from_bits = [](std::bitset<size> bits) {
    CharSet chars;
    for (char32_t code = 0; code < size; ++code) {
      chars |= bits[code] ? CharSet(code) : CharSet();
    }
    return chars;
  };
  for (int round = 0; round < 1000; ++round) {
    const std::bitset<size> left(random());
    const std::bitset<size> right(random());
    ASSERT_EQ(from_bits(left) | from_bits(right), from_bits(left | right));
    ASSERT_EQ(from_bits(left) & from_bits(right), from_bits(left & right));
    ASSERT_EQ(from_bits(left) - from_bits(right), from_bits(left & ~right));
    const CharSet chars = from_bits(right);
    ASSERT_EQ(chars.size(), right.count());
    for (char32_t code = 0, index = 0; code < size; ++code) {
      ASSERT_EQ(chars.contains(code), right[code]);
      ASSERT_TRUE(!right[code] || chars.at(index++) == code);
    }
  }
}

}  // namespace
}  // namespace gramlearn
