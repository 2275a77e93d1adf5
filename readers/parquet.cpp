// Needs: CONDA libparquet HEADER parquet/arrow/reader.h LINK parquet arrow
// Parquet. Each column is written again with the library's default pages and encodings and no codec. The
// bodies of those pages, which are what a codec would be handed, are the item's messages.
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>

#include "readers/support/reader.h"

namespace packscope {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw Error("it is cut short or damaged: {}", status.message());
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
    check(builder.OpenFile(source.path()));
    file_ = checked(builder.properties(properties)->Build());
    const parquet::SchemaDescriptor& schema = *file_->parquet_reader()->metadata()->schema();
    // A nested column has several leaves.
    for (int leaf = 0; leaf < schema.num_columns();) {
      const parquet::schema::Node* column = schema.GetColumnRoot(leaf);
      std::vector<int> leaves;
      while (leaf < schema.num_columns() && schema.GetColumnRoot(leaf) == column) leaves.push_back(leaf++);
      about("column", column->name(), [&] { listColumn(column->name(), leaves); });
    }
  }

 private:
  void listColumn(const std::string& name, const std::vector<int>& leaves) {
    ListedItem item = ListedItem::bytesAt(name, 0, 0);
    const std::shared_ptr<parquet::FileMetaData> metadata = file_->parquet_reader()->metadata();
    std::vector<int> groups;
    for (int group = 0; group < metadata->num_row_groups(); ++group) {
      groups.push_back(group);
      const std::unique_ptr<parquet::RowGroupMetaData> rows = metadata->RowGroup(group);
      for (const int leaf : leaves) {
        const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = rows->ColumnChunk(leaf);
        if (!chunk->file_path().empty()) return source.leaveOut(name, "its data lies in other files");
        item.storedBytes += chunk->total_compressed_size();
        for (const auto& index : {chunk->GetColumnIndexLocation(), chunk->GetOffsetIndexLocation()})
          item.storedBytes += index ? index->length : 0;
        item.storedAs = fmt::format(
            "{} pages of {}", arrow::util::Codec::GetCodecAsString(chunk->compression()),
            leaves.size() > 1 ? "nested values" : lowercase(parquet::TypeToString(chunk->type())));
      }
    }
    const std::unique_ptr<arrow::RecordBatchReader> batches =
        checked(file_->GetRecordBatchReader(groups, leaves));
    while (rewriteRowGroup(*batches, item)) continue;
    source.add(std::move(item));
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

    const std::unique_ptr<parquet::ParquetFileReader> copy = parquet::ParquetFileReader::Open(
        std::make_shared<arrow::io::BufferReader>(checked(written->Finish())));
    for (int group = 0; group < copy->metadata()->num_row_groups(); ++group) {
      for (int leaf = 0; leaf < copy->metadata()->num_columns(); ++leaf) {
        const std::unique_ptr<parquet::PageReader> pages = copy->RowGroup(group)->GetColumnPageReader(leaf);
        while (const std::shared_ptr<parquet::Page> page = pages->NextPage()) {
          source.spool(item, {page->data(), static_cast<size_t>(page->size())});
          if (page->size() > 0) item.parts.push_back(page->size());
        }
      }
    }
    return rows >= mostRows;
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
};

}  // namespace

PACKSCOPE_READER(Parquet)

}  // namespace packscope
