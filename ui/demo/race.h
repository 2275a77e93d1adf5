#pragma once

#include <QImage>
#include <map>

#include "core/scenarios/picture_job.h"
#include "core/transfer/sweep.h"

namespace packscope {

// What the three lanes work on: a picture and its filter, or a dataset.
struct Work {
  QString name;  // Short, for the chooser.
  QString description;
  DatasetPtr dataset;
  std::shared_ptr<const PictureJob> job{};
  QImage original{};
  QImage filtered{};

  uint64_t chunkBytes() const { return job ? 0 : defaultTransferChunk; }
};

// One work for each filter. Throws an Error if the file is not a picture that can be read.
std::vector<Work> pictureWorks(const QString& path, const QString& name, const QString& credit);
Work datasetWork(const DatasetPtr& dataset);

// The stops of the link dial, slowest first.
const std::vector<Link>& dialLinks();

// Everything that one race shows, worked out before it starts. Times are simulated seconds.
struct Race {
  // A chunk from when it sets out until it arrives. One of no bytes is a request or its answer.
  struct Packet {
    bool returning;
    double departs;
    double arrives;
    double originalBytes;
    double wireBytes;
  };

  struct Track {
    QString title;
    double seconds = 0;
    double wireBytes = 0;
    std::string_view bottleneck{};
    std::vector<Packet> packets{};
    std::vector<std::pair<double, double>> progress{};  // When the result has grown to which share.
    std::map<Stage, double> busySeconds{};

    double shareDoneAt(double time) const;
  };

  struct Stop {
    QString winner;
    bool rawWins;
  };

  // An empty `spec` takes the codec that is fastest on the link.
  Race(Work work, const std::vector<Row>& rows, size_t stop, const std::string& spec);

  Work work;
  size_t stop;
  Study study;
  size_t lane = 0;
  std::array<Track, 3> tracks{};  // Local, raw, compressed.
  std::vector<Stop> stops{};
  double slowMotion = 1;

  double seconds() const { return std::max({tracks[0].seconds, tracks[1].seconds, tracks[2].seconds}); }
  bool codecWins() const { return study.beatsRaw(study.lanes[lane]); }
  QString headline() const;
};

}  // namespace packscope
