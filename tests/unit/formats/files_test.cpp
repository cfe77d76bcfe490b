#include "gramlearn/files.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

namespace fs = std::filesystem;

class Files : public ::testing::Test {
 protected:
  void SetUp() override { make_folder(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path folder_ = fs::temp_directory_path() / ("gramlearn files é " + std::to_string(getpid()));
};

TEST_F(Files, AFolderIsReadInOrderAsExactBytes) {
  const std::string odd("\xEF\xBB\xBF\r\n\0\xFF", 7);
  make_folder(folder_ / "a");
  make_folder(folder_ / ".git");
  write_file(folder_ / "b", odd);
  write_file(folder_ / "a" / "empty", "");
  write_file(folder_ / ".DS_Store", "junk");
  write_file(folder_ / ".git" / "HEAD", "junk");
  const Inputs inputs = read_inputs(folder_);
  EXPECT_EQ(inputs.texts, (std::vector<std::string>{"", odd}));
  EXPECT_EQ(inputs.names.back(), folder_ / "b");
}

TEST_F(Files, AJsonListCanHoldRawBytes) {
  write_file(folder_ / "list", "\xEF\xBB\xBF[\"é\\udcff\\u0000\",\r\n\"\"]");
  EXPECT_EQ(read_inputs(folder_ / "list").texts,
            (std::vector<std::string>{std::string("é\xFF\0", 4), ""}));
}

TEST_F(Files, AnyOtherFileIsOneInput) {
  for (const std::string text : {"[\"a\", 1]", "[]", "", "\xFF\xFE", "[\"a\"] x"}) {
    write_file(folder_ / "one", text);
    EXPECT_EQ(read_inputs(folder_ / "one").texts, std::vector{text});
  }
}

TEST_F(Files, SizeLimitsHoldForFilesAndStreams) {
  write_file(folder_ / "five", "12345");
  EXPECT_EQ(read_file(folder_ / "five", 5), "12345");
  EXPECT_MENTIONS(message_of<InputError>([&] { read_inputs(folder_, 4); }), "limit of 4 bytes");
  EXPECT_MENTIONS(message_of<InputError>([] { read_file("/dev/zero", limits::mebibyte); }),
                  "1 MiB");
}

TEST_F(Files, WritingKeepsLinksAndPermissions) {
  write_file(folder_ / "real", "old");
  fs::permissions(folder_ / "real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder_ / "link");
  write_file(folder_ / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_EQ(read_file(folder_ / "real"), "new");
  EXPECT_EQ(fs::status(folder_ / "real").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  write_file(folder_ / "out", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{4, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string message =
      message_of<InputError>([&] { write_file(folder_ / "out", "too long"); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_MENTIONS(message, "free some space");
  EXPECT_EQ(read_file(folder_ / "out"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(Files, MistakenPathsGetARemedy) {
  EXPECT_MENTIONS(message_of<InputError>([&] { read_file(folder_); }), "name a file");
  EXPECT_MENTIONS(message_of<InputError>([&] { read_inputs(folder_ / "no"); }), "check the path");
  EXPECT_MENTIONS(message_of<InputError>([&] { check_writable(folder_); }), "name a file");
  EXPECT_MENTIONS(message_of<InputError>([&] { check_writable(folder_ / "no" / "out"); }),
                  "create its folder first");
}

}  // namespace
}  // namespace gramlearn
