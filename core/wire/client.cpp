#include "core/wire/client.h"

#include <algorithm>
#include <future>
#include <random>
#include <thread>

#include "core/base/error.h"
#include "core/measuring/exclusive_timing.h"
#include "core/os/host.h"
#include "core/os/scheduling.h"
#include "core/wire/rounds.h"
#include "core/wire/sessions.h"
#include "core/wire/token.h"
#include "core/worker/worker.h"

namespace packscope::wire {
namespace {

constexpr size_t fillerBytes = 256 * KiB;

// Times filler followed by a ping.
class Probe {
 public:
  explicit Probe(FrameStream& stream) : stream_(stream) {}

  // The median of as many rounds as fit in `time`, and at least `fewest`.
  double seconds(uint64_t bytes, Seconds time, size_t fewest, Seconds pause = {}) {
    std::vector<double> samples;
    for (const auto start = Clock::now();
         samples.size() < fewest || (Clock::now() - start < time && samples.size() < 400);) {
      std::this_thread::sleep_for(pause);
      samples.push_back(once(bytes));
    }
    return estimate(samples).median;
  }

  // What each of many tiny messages in a row adds.
  double secondsForEachMessage(double roundTrip) {
    constexpr int messages = 100;
    double least = HUGE_VAL;
    for (int round = 0; round < 5; ++round) least = std::min(least, once(messages, 1));
    return std::max(0.0, least - roundTrip) / messages;
  }

  // Whatever disturbs a transfer of filler can only slow it.
  double leastSeconds(uint64_t bytes, size_t rounds, Seconds pause) {
    double least = HUGE_VAL;
    for (; rounds > 0; --rounds) {
      std::this_thread::sleep_for(pause);
      least = std::min(least, once(bytes));
    }
    return least;
  }

 private:
  double once(uint64_t bytes, size_t frameBytes = fillerBytes) {
    const auto start = Clock::now();
    while (bytes > 0) {
      const size_t size = std::min<uint64_t>(bytes, frameBytes);
      stream_.send(FrameType::Filler, std::span(filler_).first(size), start);
      bytes -= size;
    }
    stream_.send(FrameType::Ping);
    stream_.receive(FrameType::Pong);
    return Seconds(Clock::now() - start).count();
  }

  // Noise, so that a link which compresses by itself is not flattered.
  static std::vector<uint8_t> makeFiller() {
    std::vector<uint8_t> bytes(fillerBytes);
    std::ranges::generate(bytes, std::minstd_rand());
    return bytes;
  }

  FrameStream& stream_;
  std::vector<uint8_t> filler_ = makeFiller();
};

}  // namespace

Client::Client(ClientSettings settings, DatasetPtr dataset, std::stop_token stop)
    : settings_(std::move(settings)),
      dataset_(std::move(dataset)),
      stop_(std::move(stop)),
      script_(scriptOf(*dataset_, settings_.chunkBytes, settings_.hello.schedule)),
      link_(std::async(std::launch::async, &Client::measureLink, this).get()) {}

Descriptor Client::greet(Hello hello, Welcome& welcome) const {
  hello.machine = machineIdentity();
  constexpr Seconds greetingTime{10};
  const Seconds patience = std::min(settings_.patience, greetingTime);
  Descriptor socket = connectTo(settings_.to, patience, stop_);
  if (hello.token.empty()) hello.token = ownTokenFor(peerOf(socket));
  FrameStream stream(socket.duplicate(), patience, Patience::InAll);
  const std::stop_callback onStop(stop_, [&] { socket.shutDown(); });
  stream.send(FrameType::Hello, hello.encode());
  welcome = Welcome::parse(stream.receive(FrameType::Welcome, largestHello));
  return socket;
}

// Two sizes give the rate without the costs that do not grow, and what is left of the smaller one's
// time after a pause tells how much a shaper let through at once.
MeasuredLink Client::measureLink() const {
  Hello hello = settings_.hello;
  hello.spec = "none";
  Welcome welcome;
  const Descriptor socket = greet(hello, welcome);
  const std::stop_callback onStop(stop_, [&] { socket.shutDown(); });
  FrameStream stream(socket.duplicate(), settings_.patience);
  stream.setPace(static_cast<double>(hello.paceBytesPerSecond));
  const unsigned sharedCores = welcome.machine == machineIdentity() ? thisMachine().cores : 0;
  if (sharedCores) keepToHalfTheCores(false);
  Probe probe(stream);
  // A far end that has been asleep takes longer to answer than one in a rally, and a transfer has both.
  const double inRally = probe.seconds(0, Seconds(0.02), 3);
  const double afterPause = probe.seconds(0, Seconds(0.05), 3, Seconds(300e-6));
  const double roundTrip = (inRally + afterPause) / 2;
  const double withMessage = probe.seconds(1, Seconds(0.02), 3);
  const double eachMessage = probe.secondsForEachMessage(withMessage);

  uint64_t bytes = 4 * KiB;
  while (bytes < 256 * MiB && probe.seconds(bytes, {}, 1) < std::max(0.015, 3 * roundTrip)) bytes *= 2;
  const Seconds pause(0.01);
  const double small = probe.leastSeconds(bytes, 4, pause);
  const double empty = probe.leastSeconds(0, 4, pause);
  const Seconds busyBefore = threadTime();
  const double large = probe.leastSeconds(4 * bytes, 3, pause);
  const Seconds busy = (threadTime() - busyBefore) / 3;

  const auto size = static_cast<double>(bytes);
  const double rate = large > small ? 3 * size / (large - small) : 4 * size / large;
  MeasuredLink measured{customLink(rate, roundTrip / 2), sharedCores};
  // Noise in those two times looks like a burst too, so one counts only if it really passes at once.
  const double burst = std::clamp(size - (small - empty) * rate, 0.0, size);
  if (probe.leastSeconds(static_cast<uint64_t>(burst), 5, pause) - empty < 0.5 * burst / rate)
    measured.link.burstBytes = burst;
  stream.send(FrameType::Goodbye);
  // What a lone message takes beyond that is spent waking up, which a run of them pays once.
  measured.link.messageSeconds = eachMessage;
  measured.link.latencySeconds += std::max(0.0, withMessage - inRally - eachMessage) / 2;
  if (hello.threads >= (sharedCores ? sharedCores / 2 : thisMachine().cores))
    measured.link.coreSecondsPerByte = busy.count() / (4 * size);
  measured.link.basis = "measured to " + settings_.to.text();
  return measured;
}

// On the cores that will compress, whose speed may differ from the others'.
Row Client::timeCodec(Trial& trial) const {
  if (link_.sharedCores) keepToHalfTheCores(false);
  Outcome outcome = Worker().run(nextJobOf(*trial.row), *dataset_, settings_.engine.limits(), stop_);
  if (outcome.status != Status::Ok) throw Error("{}", outcome.problem);
  const Samples only{{{outcome.timing, outcome.pace}}};
  trial.row->record(std::move(outcome));
  Row latest = *trial.row;
  latest.samples = only;
  return latest;
}

Trial Client::tryOut(const Spec* spec, const std::function<void(double seconds)>& onPrediction) const {
  Trial trial{spec ? spec->text : "none", link_.link};
  if (spec) trial.row = Row{dataset_, *spec, settings_.chunkBytes};
  Rounds rounds;
  ExclusiveTiming exclusive(settings_.engine.refineBudget, stop_);
  const auto start = Clock::now();
  do {
    Rounds::Round round;
    bool hadCores = false;
    const bool wasAlone = exclusive.run([&] {
      const Row latest =
          spec ? std::async(std::launch::async, &Client::timeCodec, this, std::ref(trial)).get() : Row();
      round.predictedSeconds = predictSeconds(script_, spec ? &latest : nullptr, link_, settings_.hello);
      if (onPrediction && rounds.isEmpty()) onPrediction(round.predictedSeconds);
      const int cores = link_.sharedCores > 1 ? 2 : 1;
      hadCores = awaitIdleCores(cores);
      transfer(trial);
      round.measuredSeconds = trial.measuredSeconds;
      hadCores &= awaitIdleCores(cores);
    });
    rounds.add(round, wasAlone && hadCores);
  } while (!rounds.areEnough() && Clock::now() - start - exclusive.waited() < settings_.engine.refineBudget);
  trial.predictedSeconds = rounds.typical(&Rounds::Round::predictedSeconds);
  trial.measuredSeconds = rounds.typical(&Rounds::Round::measuredSeconds);
  // The link was measured once, perhaps in a bad spell, and may have changed since.
  const Row* row = spec ? &*trial.row : nullptr;
  const MeasuredLink now = std::async(std::launch::async, &Client::measureLink, this).get();
  const double drift = predictSeconds(script_, row, now, settings_.hello) /
                       predictSeconds(script_, row, link_, settings_.hello);
  trial.isDisturbed = rounds.areDisturbed() || std::abs(drift - 1) > 0.05;
  return trial;
}

void Client::transfer(Trial& trial) const {
  Session session{settings_.hello, {}, settings_.patience, 0, link_.sharedCores > 0};
  session.hello.spec = trial.spec;
  if (trial.row) {
    const Job job = nextJobOf(*trial.row);
    session.coder = job.coder;
    session.hello.hasBase = job.hasBase;
    session.dictionaries = Worker().dictionariesFor(job, *dataset_, settings_.engine.limits(), stop_);
  }
  Welcome welcome;
  const Descriptor socket = greet(session.hello, welcome);
  Worker worker;
  const FilePlace data = dataset_->open();
  worker.call({{"op", "map"},
               {"offset", data.offset},
               {"bytes", dataset_->measuredBytes * (session.hello.hasBase ? 2 : 1)}},
              &data.file, stop_);
  const Json answer = worker.call(
      {{"op", "replay"}, {"session", session}, {"script", Json::binary(script_.encode())}}, &socket, stop_);
  trial.measuredSeconds = answer.at("seconds");
  trial.wireBytes = answer.at("wire");
}

}  // namespace packscope::wire
