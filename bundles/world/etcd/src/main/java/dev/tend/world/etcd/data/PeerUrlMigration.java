package dev.tend.world.etcd.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tend.api.Bytes;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Changes the scheme of the members' URLs in the data of a stopped etcd.
 *
 * <p>etcd dials its peers as their stored URLs say, and changes those only with a quorum. Members
 * that were all stopped in plain text and are started with TLS would therefore never meet. The URLs
 * are JSON in the snapshots, and in the log's changes of membership. No index, term or key changes,
 * so each member does this for itself.
 */
public final class PeerUrlMigration {
  // The numbers of fields in etcd's raftpb.Entry, raftpb.ConfChange and both sorts of Snapshot.
  private static final int ENTRY_TYPE = 1;
  private static final int ENTRY_DATA = 4;
  private static final int CHANGE_CONTEXT = 4;
  private static final int FILE_CRC = 1;
  private static final int FILE_DATA = 2;
  private static final int SNAPSHOT_DATA = 1;

  private static final long CHANGE_OF_MEMBERSHIP = 1;
  private static final Access PRIVATE = Access.KEEP.withMode(0600);

  private final Path member;
  private final String scheme;
  private final Disk disk;

  public PeerUrlMigration(Path dataDirectory, String scheme, Disk disk) {
    member = dataDirectory.resolve("member");
    this.scheme = scheme;
    this.disk = disk;
  }

  /** It can be cut short at any point, and run again. The old log stays, as {@code wal.old}. */
  public void run() throws IOException, InterruptedException {
    Path log = member.resolve("wal");
    Path draft = member.resolve("wal.new");
    Path old = member.resolve("wal.old");
    if (Files.isDirectory(log)) {
      for (Path file : filesIn(member.resolve("snap"), ".snap")) {
        rewriteSnapshot(file);
      }
      delete(draft);
      Files.createDirectory(draft);
      // The checksums run through all files of the log, so they must be replaced together.
      WriteAheadLogRewriter rewriter = new WriteAheadLogRewriter(this::rewriteEntry);
      List<Path> files = filesIn(log, ".wal");
      for (Path file : files) {
        Bytes content = rewriter.rewrite(file, file.equals(files.getLast()));
        disk.replace(draft.resolve(file.getFileName()), content, PRIVATE);
      }
      delete(old);
      Files.move(log, old);
    }
    if (Files.isDirectory(draft)) {
      Files.move(draft, log);
      try (var folder = disk.follow(member).orElseThrow()) {
        folder.sync();
      }
    }
  }

  private ByteString rewriteEntry(ByteString bytes) throws InvalidProtocolBufferException {
    ProtobufMessage entry = ProtobufMessage.parse(bytes);
    if (entry.number(ENTRY_TYPE) != CHANGE_OF_MEMBERSHIP) {
      return bytes;
    }
    ProtobufMessage change = ProtobufMessage.parse(entry.bytes(ENTRY_DATA));
    return entry.with(ENTRY_DATA, withNewUrls(change, CHANGE_CONTEXT)).encode();
  }

  private void rewriteSnapshot(Path file) throws IOException, InterruptedException {
    try {
      ProtobufMessage whole = ProtobufMessage.parse(ByteString.copyFrom(Files.readAllBytes(file)));
      if (WriteAheadLogRewriter.crc32c(0, whole.bytes(FILE_DATA)) == whole.number(FILE_CRC)) {
        ByteString data = withNewUrls(ProtobufMessage.parse(whole.bytes(FILE_DATA)), SNAPSHOT_DATA);
        ProtobufMessage next =
            whole.with(FILE_DATA, data).with(FILE_CRC, WriteAheadLogRewriter.crc32c(0, data));
        disk.replace(file, Bytes.copyOf(next.encode().toByteArray()), PRIVATE);
      }
    } catch (InvalidProtocolBufferException _) {
      // etcd itself skips a snapshot that is damaged or has a wrong checksum.
    }
  }

  private ByteString withNewUrls(ProtobufMessage message, int field) {
    String json = message.bytes(field).toString(ISO_8859_1);
    String next = json.replaceAll("\"https?://", "\"" + scheme + "://");
    return message.with(field, ByteString.copyFrom(next, ISO_8859_1)).encode();
  }

  private static List<Path> filesIn(Path folder, String ending) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  private static void delete(Path folder) throws IOException {
    for (Path file : filesIn(folder, "")) {
      Files.delete(file);
    }
    Files.deleteIfExists(folder);
  }
}
