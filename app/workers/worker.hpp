// A worker is this program started again, to do something that a driver might not survive. Whoever uses one
// declares a protocol: a struct with two types, which nlohmann::json must be able to convert.
//   Request   what the parent sends, once or many times
//   Reply     a std::variant of all that the worker sends
// The parent then holds a Worker<Protocol>, and the worker a Parent<Protocol>.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <thread>
#include <variant>

#include "core/progress.hpp"
#include "core/text.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"
#include "platform/stop.hpp"
#include "platform/subprocess.hpp"

namespace clscope {

/// Carries JSON values over a channel, each as its length and then its CBOR. Unlike JSON text, CBOR keeps
/// NaN, and strings that are not UTF-8.
class Connection {
 public:
  explicit Connection(Channel channel) : channel_(channel) {}

  /// Any thread may call it.
  void send(const nlohmann::json& value) const;
  /// The next value, or nothing if the other end closes or sends none for `patience`. Throws Interrupted.
  /// While none comes, it calls `while_silent` 20 times a second, which may throw to end the wait.
  std::optional<nlohmann::json> receive(Seconds patience, const std::function<void()>& while_silent = {});
  [[nodiscard]] bool is_closed() const { return is_closed_; }

 private:
  Channel channel_;
  mutable std::mutex sending_;
  std::string unread_;
  bool is_closed_ = false;
};

/// A worker's first argument.
constexpr const char* kWorkerFlag = "--worker";

/// A reply which says that the work is moving, and how far it is.
struct Heartbeat {
  float fraction = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heartbeat, fraction)

/// A reply which says what the worker is about to do, such as "sending data", for how_it_ended().
struct CurrentStep {
  std::string doing;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CurrentStep, doing)

/// Where the text that a worker and its drivers print goes.
enum class WorkerOutput { kStandardError, kKept, kKeptAndShown };

/// The parent's side. Make and use each on one thread; several threads may each have their own. The process
/// starts at once, and is killed when this object goes.
template <class Protocol>
class Worker {
 public:
  using Reply = typename Protocol::Reply;

  explicit Worker(std::vector<std::string> arguments, WorkerOutput output = WorkerOutput::kStandardError)
      : process_(with_worker_flag(std::move(arguments)), output != WorkerOutput::kStandardError),
        shows_output_(output == WorkerOutput::kKeptAndShown) {}

  /// A request of more than about 100 KiB waits until the worker reads it.
  void send(const typename Protocol::Request& request) { connection_.send(request); }

  /// The next reply, or nothing if the worker ended or was silent for `patience`. If the worker refuses,
  /// this throws an Error with its status and message. It also throws Interrupted.
  std::optional<Reply> receive(Seconds patience, const std::function<void()>& while_silent = {}) {
    patience_ = patience;
    const std::optional<nlohmann::json> message = connection_.receive(patience, while_silent);
    take_output();
    if (!message) return std::nullopt;
    if (message->contains("refusal"))
      throw Error(message->at("status").get<ExitStatus>(), message->at("refusal").get<std::string>());
    return reply_in(*message);
  }

  /// Once receive() has given nothing: whether that was because of silence.
  [[nodiscard]] bool has_hung() const { return !connection_.is_closed(); }
  /// The same in words: "crashed (Segmentation fault)", "ended with status 2" or "hung for 20 s". Any step
  /// that it was `doing` follows, as in "while starting", and then any advice.
  std::string how_it_ended(const std::string& doing = "") {
    const std::string when = doing.empty() ? "" : " while " + doing;
    if (!has_hung()) return process_.wait() + when;
    return fmt::format("hung for {:g} s{}{}", patience_.count(), when, kAdviceOnAHang);
  }
  /// The library in which it crashed, or which ended it. Nothing if that is not known.
  [[nodiscard]] std::string fatal_library() const { return process_.fatal_library(); }
  /// If its output is kept: the last few lines that it printed before receive() last returned.
  [[nodiscard]] std::string last_output() const {
    constexpr std::ptrdiff_t kMostLines = 8;
    std::vector<std::string> lines = split(output_, '\n');
    std::erase(lines, "");
    return join({lines.end() - std::min(std::ssize(lines), kMostLines), lines.end()}, "\n");
  }
  void forget_output() { output_.clear(); }

 private:
  void take_output() {
    constexpr std::size_t kMostBytes = 2000;
    const std::string more = process_.new_output();
    if (shows_output_) std::fwrite(more.data(), 1, more.size(), stderr);
    output_ += more;
    output_.erase(0, output_.size() - std::min(output_.size(), kMostBytes));
  }

  static std::vector<std::string> with_worker_flag(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), kWorkerFlag);
    return arguments;
  }

  template <std::size_t kKind = 0>
  static Reply reply_in(const nlohmann::json& message) {
    if constexpr (kKind + 1 < std::variant_size_v<Reply>) {
      if (message.at("kind") != kKind) return reply_in<kKind + 1>(message);
    }
    return message.at("body").get<std::variant_alternative_t<kKind, Reply>>();
  }

  Subprocess process_;
  Connection connection_{process_.channel()};
  bool shows_output_;
  std::string output_;
  Seconds patience_{};
};

/// The worker's side. Any thread may send, and one may receive.
template <class Protocol>
class Parent {
 public:
  /// Waits for the next request. Throws Interrupted if the parent has gone. A heartbeat goes on meanwhile.
  typename Protocol::Request receive() {
    const std::optional<nlohmann::json> request = connection_.receive(Seconds(INFINITY));
    if (!request) throw Interrupted("the parent process has ended");
    return request->get<typename Protocol::Request>();
  }

  void send(const typename Protocol::Reply& reply) const {
    const auto to_body = [](const auto& body) { return nlohmann::json(body); };
    connection_.send({{"kind", reply.index()}, {"body", std::visit(to_body, reply)}});
  }

  /// Says why the work cannot be done.
  void refuse(ExitStatus status, const std::string& message) const {
    connection_.send({{"refusal", message}, {"status", status}});
  }

  /// A thread that sends ten Heartbeats a second, but only while some thread keeps calling throw_if_stopped.
  /// A worker that is stuck in a driver therefore falls silent, and one that is only slow does not.
  [[nodiscard]] std::jthread start_heartbeat(const Progress& progress) const {
    return std::jthread([this, &progress](const std::stop_token& stop) {
      constexpr Seconds kInterval{0.1};
      for (StallTimer stall; sleep_unless_stopped(stop, kInterval);) {
        if (stall.after(kInterval) == Seconds(0)) send(Heartbeat{progress.fraction});
      }
    });
  }

 private:
  Connection connection_{connect_to_parent()};
};

}  // namespace clscope
