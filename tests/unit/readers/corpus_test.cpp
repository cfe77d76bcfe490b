#include <gtest/gtest.h>

#include "fuzz/readers.hpp"

namespace gramlearn::fuzzing {
namespace {

// A file whose name starts with "bad" must be refused, and any other must be read.
TEST(Readers, TakeOrRefuseTheirCorpusAndEveryPrefixOfIt) {
  for (const Reader& reader : readers) {
    const std::filesystem::path corpus = GRAMLEARN_SOURCE_DIR "/tests/fuzz/corpus";
    const Inputs inputs = read_inputs(corpus / reader.name);
    ASSERT_FALSE(inputs.texts.empty()) << reader.name;
    for (std::size_t input = 0; input < inputs.texts.size(); ++input) {
      SCOPED_TRACE(inputs.names[input]);
      const std::string& text = inputs.texts[input];
      const bool bad =
          std::filesystem::path(inputs.names[input]).stem().string().starts_with("bad");
      EXPECT_EQ(run_reader(reader, text), !bad);
      for (std::size_t size = 0; size < text.size(); ++size) {
        EXPECT_NO_THROW(run_reader(reader, text.substr(0, size))) << size;
      }
    }
  }
}

}  // namespace
}  // namespace gramlearn::fuzzing
