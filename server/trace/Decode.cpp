#include "server/trace/Decode.h"
#include "lib/Syntax/Text.h"
#include "server/support/TemporaryFile.h"
#include "llvm/ADT/ScopeExit.h"
#include <iconv.h>
#include <zlib.h>

namespace lens {

constexpr size_t blockBytes = 1 << 20;
/// Logs shrink up to a hundredfold, so a file may well hold more than a disk.
constexpr uint64_t maxDecodedBytes = uint64_t{32} << 30;

static Expected<ReadBytes> gunzip(const ReadBytes &bytes) {
  constexpr int windowBitsForGzip = 16 + MAX_WBITS;
  z_stream stream{};
  inflateInit2(&stream, windowBitsForGzip);
  llvm::scope_exit end([&] { inflateEnd(&stream); });
  TemporaryFile copy;
  std::string block;
  std::string plain(blockBytes, '\0');
  for (uint64_t offset = 0; copy.size() <= maxDecodedBytes;) {
    if (stream.avail_in == 0) {
      block = bytes(offset, blockBytes);
      offset += stream.avail_in = block.size();
      stream.next_in = reinterpret_cast<Bytef *>(block.data());
    }
    stream.next_out = reinterpret_cast<Bytef *>(plain.data());
    stream.avail_out = plain.size();
    int status = inflate(&stream, Z_NO_FLUSH);
    copy.append(StringRef(plain).drop_back(stream.avail_out));
    // As gzip does, this ignores padding after a whole stream.
    if (status == Z_BUF_ERROR ||
        (status == Z_DATA_ERROR && stream.total_out == 0 && copy.size() > 0))
      return copy.bytesFrom(0);
    // Files that were joined have one stream after the other.
    if (status == Z_STREAM_END)
      inflateReset(&stream);
    else if (status != Z_OK)
      return createStringError(Twine("its gzip data is damaged: ") +
                               (stream.msg ? stream.msg : zError(status)));
  }
  return createStringError("it unpacks to more than 32 GB");
}

static Expected<ReadBytes> fromUTF16(const ReadBytes &bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  llvm::scope_exit close([&] { iconv_close(converter); });
  TemporaryFile copy;
  std::string plain(2 * blockBytes, '\0');
  for (uint64_t offset = 0;;) {
    std::string block = bytes(offset, blockBytes);
    char *in = block.data();
    size_t unread = block.size();
    char *out = plain.data();
    size_t room = plain.size();
    if (iconv(converter, &in, &unread, &out, &room) == ~size_t{0} &&
        errno != EINVAL)
      return createStringError("its UTF-16 is damaged at byte " +
                               Twine(offset + block.size() - unread));
    if (unread == block.size())
      return copy.bytesFrom(0);
    copy.append(StringRef(plain).drop_back(room));
    offset += block.size() - unread;
  }
}

Expected<ReadBytes> decodeBytes(const ReadBytes &bytes) {
  Expected<ReadBytes> plain = isGzip(bytes(0, 2)) ? gunzip(bytes) : bytes;
  return plain && isUTF16((*plain)(0, 2)) ? fromUTF16(*plain)
                                          : std::move(plain);
}

Expected<std::string> decodeText(StringRef bytes) {
  Expected<ReadBytes> plain = decodeBytes(bytesOf(bytes));
  if (!plain)
    return plain.takeError();
  std::string text;
  for (std::string block; text.size() <= maxTextSize &&
                          !(block = (*plain)(text.size(), blockBytes)).empty();)
    text += block;
  return text;
}

} // namespace lens
