// The shim's folder system/, with no libtorch. It expects large.bin, which has "end" at 5 GB.
#include "system/sockets.h"

#include "system/files.h"
#include "system/memory.h"
#include "system/process.h"
#include "system/running.h"

#include <atomic>
#include <thread>
#include <utility>

namespace {

namespace fs = std::filesystem;
namespace sys = atb::system;

#define REQUIRE(condition)                                                                         \
  ((condition) ? void()                                                                            \
               : (printf("line %d: %s (errno %d)\n", __LINE__, #condition, errno), exit(1)))

bool save(const std::string &path, const char *text) {
  return sys::replace_file(path, [&](FILE *file) { return fputs(text, file) >= 0; });
}

std::string content(int file, uint64_t offset = 0) {
  char text[16] = "";
  return sys::read_at(file, offset, text, sizeof text - 1) < 0 ? "failed" : text;
}

std::string content(const std::string &path) {
  uint64_t size = 0;
  int file = sys::open_to_read(path, size);
  REQUIRE(file >= 0);
  std::string text = content(file);
  sys::close_file(file);
  REQUIRE(size == text.size());
  return text;
}

int64_t count_files(const std::string &folder) {
  return std::distance(fs::directory_iterator(sys::path_of(folder)), fs::directory_iterator());
}

void check_saves(const char *program) {
  std::string path = "saves/é 模型";
  fs::create_directory("saves");
  REQUIRE(save(path, "old\n") && content(path) == "old\n");
  REQUIRE(sys::text_of(fs::directory_iterator("saves")->path()) == path);
  REQUIRE(!sys::replace_file(
      path, [](FILE *file) { return fputs("half", file), errno = ENOSPC, false; }));
  REQUIRE(errno == ENOSPC && content(path) == "old\n" && count_files("saves") == 1);

  const char *killed[] = {program, path.c_str(), "a \"b\" \\", nullptr};
  REQUIRE(sys_run(
              killed, SYS_OUTPUT, [](const char *, size_t, void *) {}, nullptr) == 9);
  REQUIRE(content(path) == "old\n" && count_files("saves") == 1);

  uint64_t size = 0;
  int reader = sys::open_to_read(path, size);
  std::thread briefly([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    REQUIRE(content(reader) == "old\n");
    sys::close_file(reader);
  });
  REQUIRE(save(path, "new") && content(path) == "new" && count_files("saves") == 1);
  briefly.join();
  REQUIRE(!save("saves", "") && errno == EISDIR);
  REQUIRE(!save("absent/file", "") && errno == ENOENT);
  REQUIRE(sys::open_to_read("absent", size) < 0 && errno == ENOENT);
}

void check_long_paths_and_large_files() {
  std::string folder = ".";
  for (int depth = 0; depth < 4; depth++)
    REQUIRE(fs::create_directory(sys::path_of(folder += "/" + std::string(100, 'x'))));
  REQUIRE(save(folder + "/é", "deep") && save(folder + "/é", "again") &&
          content(folder + "/é") == "again");

  uint64_t size = 0, end = uint64_t{5} << 30;
  int file = sys::open_to_read("large.bin", size);
  REQUIRE(size == end + 3 && content(file, end) == "end" && content(file, size).empty());
  std::shared_ptr<char> mapped = sys::map_file(file, size);
  REQUIRE(mapped && mapped.get()[end] == 'e');
  mapped.get()[end] = 'X';
  REQUIRE(content(file, end) == "end");
}

// The allocator joins neighbouring runs, and gives back any part of them.
void check_pages() {
  constexpr size_t kRun = 1 << 20;
  auto *first = static_cast<char *>(sys::map_pages(kRun));
  auto *second = static_cast<char *>(sys::map_pages(kRun));
  for (int tries = 0; tries < 100 && second != first + kRun && first != second + kRun; tries++)
    first = std::exchange(second, static_cast<char *>(sys::map_pages(kRun)));
  REQUIRE(second == first + kRun || first == second + kRun);
  char *both = std::min(first, second);
  memset(both, 7, 2 * kRun);
  sys::empty_pages(both + kRun / 2, kRun);
  REQUIRE(sys::refill_pages(both + kRun / 2, kRun));
  REQUIRE(both[0] == 7 && both[kRun - 1] == 0 && both[kRun] == 0 && both[2 * kRun - 1] == 7);
  REQUIRE(sys::memory_limit() > int64_t{1} << 28 && sys::can_map(kRun) &&
          !sys::can_map(SIZE_MAX / 4));
}

void check_threads() {
  static const sys::ThreadEnd end([](void *count) { ++*static_cast<std::atomic<int> *>(count); });
  std::atomic<int> ended{0};
  std::thread([&] { end.give(&ended); }).join();
  std::thread([] {}).join();
  REQUIRE(ended == 1);
}

void check_sockets() {
  sys::start_network();
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto *place = reinterpret_cast<sockaddr *>(&address);
  socklen_t length = sizeof address;
  auto connects = [&] {
    return sys::connect_within(sys::open_socket(AF_INET), place, length, std::chrono::seconds(9));
  };
  int listener = sys::open_socket(AF_INET);
  REQUIRE(sys::listen_on(listener, place, length) == 0 &&
          getsockname(listener, place, &length) == 0);
  REQUIRE(connects() == 0 &&
          sys::listen_on(sys::open_socket(AF_INET), place, length) == EADDRINUSE);
  sys::close_socket(listener);
  REQUIRE(connects() == ECONNREFUSED);
}

} // namespace

int main(int argc, char **argv) {
  char room[LONGEST_PATH];
  if (argc == 3) { // it is killed in the middle of a save
    REQUIRE(strcmp(sys_argument(argv, 2, room), "a \"b\" \\") == 0);
    sys::replace_file(sys_argument(argv, 1, room), [](FILE *file) {
      fputs("half", file);
      return fflush(file) == 0 && TerminateProcess(GetCurrentProcess(), 9);
    });
    return 1;
  }
  REQUIRE(sys_executable(room));
  check_saves(room);
  check_long_paths_and_large_files();
  check_pages();
  check_threads();
  check_sockets();
  puts("all hold");
}
