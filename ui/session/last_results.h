#pragma once

#include "ui/models/workbench.h"

// Carries measured rows and finished searches from one start of the window to the next.
namespace packscope {

// The searches and the rows of the listed datasets, `first` before the others, as far as they fit in a file
// that is quick to write. Those that wait in a run that is under way are among them only `withWaiting`.
Run resultsToKeep(const Workbench& workbench, std::vector<RowKey> first, bool withWaiting);

// Adds the rows and searches of `earlier` that cannot be taken up yet, since their dataset is still being
// read or waits for its machine.
void addRowsOfLoadingDatasets(Run& run, const Run& earlier, const Workbench& workbench);

// Whether this Packscope on this machine could have measured `run`.
bool isFromHere(const Run& run);

// Those of `kept` that were measured on the same bytes and machine as one of `datasets`, and with the
// libraries that it has now, made ready to be measured further.
std::vector<Row> rowsThatStillHold(const Run& kept, const std::vector<DatasetPtr>& datasets,
                                   const CodecSelection& codecs);
// Those whose finalists all still hold, since the one that does not may be the winner.
std::vector<SearchRecord> searchesThatStillHold(const Run& kept, const std::vector<DatasetPtr>& datasets,
                                                const CodecSelection& codecs);

}  // namespace packscope
