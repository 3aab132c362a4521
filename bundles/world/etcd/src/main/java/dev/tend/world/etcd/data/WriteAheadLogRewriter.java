package dev.tend.world.etcd.data;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Copies the files of etcd's write-ahead log, in order, and edits the raft entries in them.
 *
 * <p>A file is a series of frames: eight bytes with the length and the padding, a record, and zeros
 * up to a multiple of eight. Each record has the CRC-32C of all data so far, and each file begins
 * with a record that repeats the last of the file before.
 */
final class WriteAheadLogRewriter {
  // The numbers of the fields of etcd's walpb.Record, and two of its types.
  private static final int TYPE = 1;
  private static final int CRC = 2;
  private static final int DATA = 3;
  private static final long ENTRY_RECORD = 2;
  private static final long CRC_RECORD = 4;

  private static final int LENGTH_BITS = 56;
  private static final int CASTAGNOLI = 0x82F63B78;

  /** Gives the raft entry to write in place of the one that was read. */
  interface Edit {
    ByteString apply(ByteString entry) throws InvalidProtocolBufferException;
  }

  private final Edit edit;
  private long crcRead;
  private long crcWritten;

  WriteAheadLogRewriter(Edit edit) {
    this.edit = edit;
  }

  /** The last file may end in a record that a crash has torn, which etcd would drop too. */
  Bytes rewrite(Path file, boolean last) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    // etcd allocates a file ahead, so zeros follow its last frame.
    while (in.remaining() >= Long.BYTES && in.getLong(in.position()) != 0) {
      Optional<ProtobufMessage> record = read(in);
      if (record.isEmpty()) {
        if (last && out.size() > 0 && isTorn(in)) {
          break;
        }
        throw new Failure(file + " is damaged");
      }
      write(record.get(), out);
    }
    return Bytes.copyOf(out.toByteArray());
  }

  /** Gives nothing for a damaged frame. Either way, the buffer is left after the frame. */
  private Optional<ProtobufMessage> read(ByteBuffer in) {
    long header = in.getLong();
    long length = header & ((1L << LENGTH_BITS) - 1);
    long padding = header < 0 ? (header >>> LENGTH_BITS) & 7 : 0;
    if (length + padding > in.remaining()) {
      in.position(in.limit());
      return Optional.empty();
    }
    ByteString bytes = ByteString.copyFrom(in, (int) length);
    in.position(in.position() + (int) padding);
    try {
      ProtobufMessage record = ProtobufMessage.parse(bytes);
      crcRead =
          record.number(TYPE) == CRC_RECORD
              ? record.number(CRC)
              : crc32c(crcRead, record.bytes(DATA));
      return Optional.of(record).filter(it -> it.number(CRC) == crcRead);
    } catch (InvalidProtocolBufferException _) {
      return Optional.empty();
    }
  }

  /** Only a write that was cut short leaves zeros where its frame should end. */
  private static boolean isTorn(ByteBuffer in) {
    return !in.hasRemaining() || in.getLong(in.position() - Long.BYTES) == 0;
  }

  private void write(ProtobufMessage record, ByteArrayOutputStream out) throws IOException {
    ProtobufMessage next =
        record.number(TYPE) == ENTRY_RECORD
            ? record.with(DATA, edit.apply(record.bytes(DATA)))
            : record;
    crcWritten = crc32c(crcWritten, next.bytes(DATA));
    ByteString bytes = next.with(CRC, crcWritten).encode();
    int padding = -bytes.size() & 7;
    long header = bytes.size() | (padding == 0 ? 0 : (0x80L | padding) << LENGTH_BITS);
    out.write(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(header).array());
    bytes.writeTo(out);
    out.write(new byte[padding]);
  }

  /**
   * The JDK's CRC32C cannot continue from a given value. That is needed here, because etcd deletes
   * the oldest files of its log.
   */
  static long crc32c(long soFar, ByteString data) {
    int crc = ~(int) soFar;
    for (int i = 0; i < data.size(); i++) {
      crc ^= data.byteAt(i) & 0xFF;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = (crc >>> 1) ^ (CASTAGNOLI & -(crc & 1));
      }
    }
    return Integer.toUnsignedLong(~crc);
  }
}
