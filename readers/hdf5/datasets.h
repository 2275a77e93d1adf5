#pragma once

#include "readers/hdf5/handle.h"

// What the reader and the writer must see alike.
namespace packscope::hdf5 {

void prepareLibrary();
hid_t openFile(Source& source);  // It prepares the library too.

struct Link {
  std::string name;
  H5L_type_t type;
  uint64_t address;  // Of what a hard link leads to.
  uint64_t valueBytes;
  int64_t creationOrder;  // 0 unless it is tracked.
  H5T_cset_t characterSet;
};

// By name. With `isDeep`, also those of all groups below, each once.
std::vector<Link> linksOf(hid_t group, bool isDeep, Source& source);

// Without the mark that netCDF gives a variable that is named like a dimension.
std::string itemNameOf(std::string path);

// Even asking for a virtual dataset's shape may open its sources.
bool liesInOtherFiles(hid_t creation);

Dimensions sidesOf(hid_t space);
Dimensions chunkOf(hid_t creation);  // None unless it is chunked.

// An element may be an array itself. Returns the type of its numbers, and appends its dimensions.
hid_t innermostOf(hid_t type, Dimensions& dimensions);

std::string typeNameOf(hid_t type);
bool isBigEndian(hid_t type);

// What the library gives for places that were never written, if the writer chose it.
std::string fillPropertyOf(hid_t creation, hid_t type);

// Any further dimensions of `box` are those of whole elements.
struct Selection {
  Selection(hid_t dataset, const Box& box);
  Handle inFile;
  Handle inMemory;
};

void readBox(hid_t dataset, hid_t type, const Box& box, void* into);

}  // namespace packscope::hdf5
