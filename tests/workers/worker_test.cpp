// This program is its own worker: main() serves requests when it is started as one.
#include "workers/worker.hpp"

#include <gmock/gmock.h>

#include <future>
#include <random>

#include "platform/stop.hpp"

namespace clscope {
namespace {

constexpr Seconds kAmple{60};

struct Order {
  std::string action;
  std::string text;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, action, text)

struct Echo {
  std::string text;
  double number = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Echo, text, number)

struct TestProtocol {
  using Request = Order;
  using Reply = std::variant<Heartbeat, Echo, CurrentStep>;
};

[[noreturn]] void serve() {
  Parent<TestProtocol> parent;
  for (;;) {
    const Order order = parent.receive();
    const auto echo = [&] { parent.send(Echo{order.text, NAN}); };
    if (order.action == "echo") echo();
    if (order.action == "echo from two threads") {
      const std::jthread other(echo);
      echo();
    }
    if (order.action == "refuse") parent.refuse(ExitStatus::kNothingRan, order.text);
    if (order.action == "exit") std::_Exit(2);
    if (order.action == "crash") {
      parent.send(CurrentStep{"trying"});
      std::fputs(order.text.c_str(), stdout);
      std::fflush(stdout);
      std::abort();
    }
    if (order.action == "work, then hang") {
      const Progress progress{.fraction = 0.5};
      const std::jthread heartbeat = parent.start_heartbeat(progress);
      for (const Stopwatch working; working.elapsed() < Seconds(0.3);
           std::this_thread::sleep_for(Seconds(0.01)))
        throw_if_stopped();
      std::this_thread::sleep_for(10 * kAmple);
    }
  }
}

class Workers : public testing::Test {
 protected:
  Worker<TestProtocol> worker_{{}, WorkerOutput::kKept};
};

Echo next_echo(Worker<TestProtocol>& worker) { return std::get<Echo>(worker.receive(kAmple).value()); }

std::string random_bytes(std::size_t count, unsigned seed) {
  std::string bytes(count, '\0');
  std::ranges::generate(bytes,
                        [random = std::mt19937(seed)]() mutable { return static_cast<char>(random()); });
  return bytes;
}

TEST_F(Workers, AnyTextMakesTheRoundTrip) {
  for (const std::string& text : {std::string(), std::string("two\nlines\r\n"), std::string("caf\xe9.png"),
                                  std::string("a\0b", 3), random_bytes(1 << 20, 1)}) {
    worker_.send({"echo", text});
    const Echo echo = next_echo(worker_);
    EXPECT_TRUE(echo.text == text) << text.size();
    EXPECT_TRUE(std::isnan(echo.number));
  }
}

TEST_F(Workers, RepliesFromTwoThreadsStayWhole) {
  const std::string text = random_bytes(1 << 20, 2);
  worker_.send({"echo from two threads", text});
  EXPECT_TRUE(next_echo(worker_).text == text);
  EXPECT_TRUE(next_echo(worker_).text == text);
}

TEST_F(Workers, ACrashLeavesItsStepAndItsLastOutput) {
  worker_.send({"crash", "first\n\nlast\n"});
  const auto step = std::get<CurrentStep>(worker_.receive(kAmple).value());
  EXPECT_FALSE(worker_.receive(kAmple));
  EXPECT_FALSE(worker_.has_hung());
  EXPECT_EQ(worker_.how_it_ended(step.doing), "crashed (Aborted) while trying");
  EXPECT_EQ(worker_.last_output(), "first\nlast");
}

TEST_F(Workers, ARequestToAWorkerThatHasEndedIsDropped) {
  worker_.send({"exit"});
  EXPECT_FALSE(worker_.receive(kAmple));
  worker_.send({"echo"});
  EXPECT_FALSE(worker_.receive(kAmple));
  EXPECT_EQ(worker_.how_it_ended(), "ended with status 2");
}

TEST_F(Workers, TheHeartbeatStopsWhenTheWorkDoes) {
  worker_.send({"work, then hang"});
  EXPECT_EQ(std::get<Heartbeat>(worker_.receive(kAmple).value()).fraction, 0.5);
  int beats = 0;
  while (beats < 20 && worker_.receive(Seconds(0.4))) ++beats;
  ASSERT_LT(beats, 20);
  EXPECT_TRUE(worker_.has_hung());
  EXPECT_THAT(worker_.how_it_ended(), testing::StartsWith("hung for 0.4 s; "));
}

TEST_F(Workers, TheWaitForOneThatHangsCanBeCancelled) {
  worker_.send({"work, then hang"});
  const auto wait_for_ever = [&] {
    while (worker_.receive(Seconds(INFINITY), [] { throw Interrupted("cancelled"); })) {
    }
  };
  EXPECT_THROW(wait_for_ever(), Interrupted);
}

TEST_F(Workers, ARefusalIsThrownInTheParent) {
  worker_.send({"refuse", "no\ndriver"});
  try {
    worker_.receive(kAmple);
    FAIL() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::kNothingRan);
    EXPECT_STREQ(error.what(), "no\ndriver");
  }
}

TEST(SeveralWorkers, EachHasItsOwnRepliesAndItsOwnEnd) {
  const auto talk = [](unsigned seed) {
    Worker<TestProtocol> worker({});
    for (unsigned round = 0; round < 20; ++round) {
      const std::string text = random_bytes(100, 100 * seed + round);
      worker.send({"echo", text});
      EXPECT_EQ(next_echo(worker).text, text);
    }
    worker.send({"exit"});
    EXPECT_FALSE(worker.receive(kAmple));
    return worker.how_it_ended();
  };
  std::vector<std::future<std::string>> endings;
  for (const unsigned seed : {1, 2, 3, 4}) endings.push_back(std::async(std::launch::async, talk, seed));
  for (auto& ending : endings) EXPECT_EQ(ending.get(), "ended with status 2");
}

}  // namespace
}  // namespace clscope

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == std::string_view(clscope::kWorkerFlag)) clscope::serve();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
