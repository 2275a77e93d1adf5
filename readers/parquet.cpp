// Needs: CONDA libparquet HEADER parquet/arrow/reader.h LINK parquet arrow
// Parquet. A column's messages are the bodies of its pages, which are what a writer hands to a codec: the
// file's own pages, those of writing it again with the library's defaults, or those that the Parquet recipe
// writes.
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>

#include "readers/support/reader.h"

namespace packscope {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throwLibraryError("Apache Parquet", status.ToString());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

class Parquet : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);  // It would hold the whole column.
    parquet::arrow::FileReaderBuilder builder;
    parquet::ReaderProperties pages;
    pages.set_page_checksum_verification(true);
    check(builder.OpenFile(source.path(), false, pages));
    file_ = checked(builder.properties(properties)->Build());
    const parquet::SchemaDescriptor& schema = *file_->parquet_reader()->metadata()->schema();
    if (source.time.isLimited()) planPreview();
    // A nested column has several leaves.
    for (int leaf = 0; leaf < schema.num_columns();) {
      const parquet::schema::Node* column = schema.GetColumnRoot(leaf);
      std::vector<int> leaves;
      while (leaf < schema.num_columns() && schema.GetColumnRoot(leaf) == column) leaves.push_back(leaf++);
      about("column", column->name(), [&] {
        try {
          listColumn(column->name(), leaves);
        } catch (const parquet::ParquetException& failure) {
          throwLibraryError("Apache Parquet", failure.what());
        }
      });
    }
  }

 private:
  // Columns come one after the other, so the clock cannot tell when each has had its share.
  void planPreview() {
    constexpr double bytesPerSecond = 500e6;
    const std::shared_ptr<parquet::FileMetaData> metadata = file_->parquet_reader()->metadata();
    double bytes = 0;
    for (int group = 0; group < metadata->num_row_groups(); ++group)
      bytes += static_cast<double>(metadata->RowGroup(group)->total_byte_size());
    const double wanted = std::max<double>(source.time.left().count() * bytesPerSecond, MiB);
    if (wanted >= bytes) return;
    source.listing.isPartial = true;
    const int groups = metadata->num_row_groups();
    groupStep_ = static_cast<int>(std::max(std::min(bytes / wanted, 1.0 * groups / 3), 1.0));
    shareOfPages_ = wanted / bytes * groupStep_;
  }

  void listColumn(const std::string& name, const std::vector<int>& leaves) {
    ListedItem item = ListedItem::bytesAt(name, 0, 0);
    const std::shared_ptr<parquet::FileMetaData> metadata = file_->parquet_reader()->metadata();
    std::vector<int> groups;
    for (int group = groupStep_ / 2; group < metadata->num_row_groups(); group += groupStep_) {
      groups.push_back(group);
      const std::unique_ptr<parquet::RowGroupMetaData> rows = metadata->RowGroup(group);
      for (const int leaf : leaves) {
        const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = rows->ColumnChunk(leaf);
        if (!chunk->file_path().empty()) return source.leaveOut(name, "its data lies in other files");
        item.storedBytes += source.newPages != NewPages() ? bytesWithIndexes(*chunk)
                                                          : takeOwnPages(*chunk, group, leaf, item);
        item.storedAs = fmt::format(
            "{} pages of {}", arrow::util::Codec::GetCodecAsString(chunk->compression()),
            leaves.size() > 1 ? "nested values" : lowercase(parquet::TypeToString(chunk->type())));
        item.marks.push_back({item.bytes, item.storedBytes});
      }
    }
    if (source.newPages != NewPages()) item.marks.clear();
    if (source.newPages.layout == NewPages::Layout::Kept) {
      for (const int group : groups) rewriteAsRecipe(group, leaves, item);
    } else if (source.newPages.layout == NewPages::Layout::Default) {
      const std::unique_ptr<arrow::RecordBatchReader> batches =
          checked(file_->GetRecordBatchReader(groups, leaves));
      while (rewriteRowGroup(*batches, item)) continue;
    }
    source.add(std::move(item));
  }

  // All that writing it again replaces.
  static int64_t bytesWithIndexes(const parquet::ColumnChunkMetaData& chunk) {
    int64_t bytes = chunk.total_compressed_size();
    for (const auto& index : {chunk.GetColumnIndexLocation(), chunk.GetOffsetIndexLocation()})
      bytes += index ? index->length : 0;
    return bytes;
  }

  // Returns what their bodies take in the file. Both of the chunk's totals count the pages' headers.
  int64_t takeOwnPages(const parquet::ColumnChunkMetaData& chunk, int group, int leaf, ListedItem& item) {
    const auto allBytes = static_cast<double>(chunk.total_uncompressed_size());
    const int64_t taken = takePages(*file_->parquet_reader(), group, leaf, item,
                                    shareOfPages_ < 1 ? allBytes * shareOfPages_ : HUGE_VAL);
    if (shareOfPages_ < 1)
      return std::llround(static_cast<double>(chunk.total_compressed_size()) * static_cast<double>(taken) /
                          std::max(allBytes, 1.0));
    const int64_t headers = chunk.total_uncompressed_size() - taken;
    return chunk.total_compressed_size() -
           std::clamp<int64_t>(headers, 0, std::max<int64_t>(chunk.total_compressed_size(), 0));
  }

  // Returns their bytes.
  int64_t takePages(parquet::ParquetFileReader& file, int group, int leaf, ListedItem& item,
                    double enoughBytes = HUGE_VAL) {
    const uint64_t before = item.bytes;
    const std::unique_ptr<parquet::PageReader> pages = file.RowGroup(group)->GetColumnPageReader(leaf);
    while (const std::shared_ptr<parquet::Page> page = pages->NextPage()) {
      std::span body(page->data(), page->size());
      if (page->type() == parquet::PageType::DATA_PAGE_V2) {
        const auto& newer =
            static_cast<const parquet::DataPageV2&>(*page);  // Its levels are never compressed.
        body = body.subspan(std::min<size_t>(body.size(), int64_t{newer.definition_levels_byte_length()} +
                                                              newer.repetition_levels_byte_length()));
      }
      source.spool(item, body);
      if (!body.empty()) item.parts.push_back(body.size());
      if (static_cast<double>(item.bytes - before) >= enoughBytes) break;
    }
    return static_cast<int64_t>(item.bytes - before);
  }

  // Returns whether there may be more.
  bool rewriteRowGroup(arrow::RecordBatchReader& batches, ListedItem& item) {
    const std::shared_ptr<arrow::io::BufferOutputStream> written =
        checked(arrow::io::BufferOutputStream::Create());
    const std::unique_ptr<parquet::arrow::FileWriter> writer =
        checked(parquet::arrow::FileWriter::Open(*batches.schema(), arrow::default_memory_pool(), written));
    const int64_t mostRows = parquet::default_writer_properties()->max_row_group_length();
    int64_t rows = 0;
    for (std::shared_ptr<arrow::RecordBatch> batch; rows < mostRows && (batch = checked(batches.Next()));
         source.keepAlive()) {
      check(writer->WriteRecordBatch(*batch));
      rows += batch->num_rows();
    }
    check(writer->Close());
    takePagesOfCopy(checked(written->Finish()), item);
    return rows >= mostRows;
  }

  // As codecs/targets/parquet.recipes does.
  void chooseAsRecipe(const arrow::Schema& column, const std::vector<int>& leaves,
                      parquet::WriterProperties::Builder& pages,
                      parquet::ArrowWriterProperties::Builder& types) const {
    const std::shared_ptr<parquet::FileMetaData> metadata = file_->parquet_reader()->metadata();
    const std::unique_ptr<parquet::RowGroupMetaData> first = metadata->RowGroup(0);
    pages.max_row_group_length(INT64_MAX)->enable_page_checksum()->disable_write_page_index();
    if (source.newPages.pageBytes) pages.data_pagesize(static_cast<int64_t>(source.newPages.pageBytes));
    for (int leaf = 0; leaf < metadata->num_columns(); ++leaf) {
      const parquet::ColumnDescriptor& stored = *metadata->schema()->Column(leaf);
      const parquet::Type::type type = stored.physical_type();
      if (first->ColumnChunk(leaf)->GetOffsetIndexLocation()) pages.enable_write_page_index();
      if (type == parquet::Type::INT96) types.enable_deprecated_int96_timestamps();
      if (stored.logical_type()->is_decimal() &&
          (type == parquet::Type::INT32 || type == parquet::Type::INT64))
        pages.enable_store_decimal_as_integer();
    }
    std::shared_ptr<parquet::SchemaDescriptor> written;
    check(parquet::arrow::ToParquetSchema(&column, *pages.build(), *types.build(), &written));
    for (int i = 0; i < std::min<int>(written->num_columns(), std::ssize(leaves)); ++i) {
      using enum parquet::Encoding::type;
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = first->ColumnChunk(leaves[i]);
      if (!chunk->is_stats_set() && !chunk->GetColumnIndexLocation())
        pages.disable_statistics(written->Column(i)->path());
      constexpr std::array kept{BYTE_STREAM_SPLIT, DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY,
                                DELTA_LENGTH_BYTE_ARRAY};
      if (const auto encoding = std::ranges::find_first_of(kept, chunk->encodings()); encoding != kept.end())
        pages.disable_dictionary(written->Column(i)->path())->encoding(written->Column(i)->path(), *encoding);
    }
  }

  void rewriteAsRecipe(int group, const std::vector<int>& leaves, ListedItem& item) {
    const std::shared_ptr<arrow::Table> table =
        checked(checked(file_->GetRecordBatchReader({group}, leaves))->ToTable());
    parquet::WriterProperties::Builder pages;
    parquet::ArrowWriterProperties::Builder types;
    chooseAsRecipe(*table->schema(), leaves, pages, types);
    const auto written = [&](const arrow::Schema& schema, bool hasRows) {
      const std::shared_ptr<arrow::io::BufferOutputStream> bytes =
          checked(arrow::io::BufferOutputStream::Create());
      const std::unique_ptr<parquet::arrow::FileWriter> writer = checked(parquet::arrow::FileWriter::Open(
          schema, arrow::default_memory_pool(), bytes, pages.build(), types.build()));
      if (hasRows) check(writer->WriteTable(*table, std::max<int64_t>(table->num_rows(), 1)));
      check(writer->Close());
      return checked(bytes->Finish());
    };
    const std::shared_ptr<arrow::Buffer> copy = written(*table->schema(), true);
    const uint64_t before = item.bytes;
    takePagesOfCopy(copy, item);

    // The column's schema counts once for the column, a row group's entry once for the group, and the rest of
    // the footer once for the file.
    constexpr int64_t rowGroupEntry = 9;  // Less what the offsets in a whole file are longer by.
    const std::shared_ptr<parquet::FileMetaData> metadata = file_->parquet_reader()->metadata();
    int64_t framing =
        copy->size() - static_cast<int64_t>(item.bytes - before) - (leaves[0] > 0 ? rowGroupEntry : 0);
    if (group > 0) {
      framing -= written(*table->schema(), false)->size();
    } else if (leaves[0] > 0) {
      framing -= written(*arrow::schema(arrow::FieldVector()), false)->size();
    } else if (const auto& pairs = metadata->key_value_metadata()) {
      for (int64_t i = 0; i < pairs->size(); ++i)
        framing += std::ssize(pairs->key(i)) + std::ssize(pairs->value(i)) + 6;
    }
    for (const int leaf : leaves)
      framing += metadata->RowGroup(0)->ColumnChunk(leaf)->bloom_filter_length().value_or(0);
    item.framingOfNewPages += std::max<int64_t>(framing, 0);
  }

  void takePagesOfCopy(const std::shared_ptr<arrow::Buffer>& bytes, ListedItem& item) {
    const std::unique_ptr<parquet::ParquetFileReader> copy =
        parquet::ParquetFileReader::Open(std::make_shared<arrow::io::BufferReader>(bytes));
    for (int group = 0; group < copy->metadata()->num_row_groups(); ++group) {
      for (int leaf = 0; leaf < copy->metadata()->num_columns(); ++leaf) takePages(*copy, group, leaf, item);
    }
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
  int groupStep_ = 1;
  double shareOfPages_ = 1;
};

}  // namespace

PACKSCOPE_READER(Parquet)

}  // namespace packscope
