package dev.tend.resource.cron;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Planning;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** A timer's file, as it was found. */
record TimerFile(Disk disk, Path path, Optional<Bytes> content, boolean isPublic) {
  static final String NONE = "none";
  private static final int LARGEST = 1 << 20;

  static TimerFile read(Disk disk, Path path) throws IOException {
    try (Entry entry = disk.find(path).orElse(null)) {
      if (entry == null) {
        return new TimerFile(disk, path, Optional.empty(), true);
      }
      Status status = entry.status();
      if (status.type() != Status.Type.FILE || status.size() > LARGEST) {
        throw new Failure(path + " is not a timer's file; remove it, or unmask the timer");
      }
      try (InputStream in = entry.read()) {
        Bytes content = Bytes.copyOf(in.readAllBytes());
        return new TimerFile(disk, path, Optional.of(content), (status.mode() & 4) != 0);
      }
    }
  }

  /** A digest of the content, which the ledger stores in its place. */
  static String digest(Optional<Bytes> content) {
    return content.map(it -> UUID.nameUUIDFromBytes(it.toArray()).toString()).orElse(NONE);
  }

  /** Names the settings that differ. */
  Diff diff(Optional<Bytes> wanted, Context context) {
    Optional<Planning> plan = context.planning();
    if (!isPublic && plan.filter(Planning::showsPrivateContent).isEmpty()) {
      return Diff.of("file", content, wanted);
    }
    Diff diff = Diff.of("file", linesOnlyIn(content, wanted), linesOnlyIn(wanted, content));
    return plan.isPresent() ? diff.withTexts(text(content), text(wanted)) : diff;
  }

  private static Optional<String> linesOnlyIn(Optional<Bytes> one, Optional<Bytes> other) {
    Set<String> shared = text(other).lines().collect(Collectors.toSet());
    List<String> own = text(one).lines().filter(line -> !shared.contains(line)).toList();
    boolean few = other.isPresent() && !own.isEmpty() && own.size() <= 3;
    return one.map(bytes -> few ? String.join(", ", own) : bytes.toString());
  }

  private static String text(Optional<Bytes> content) {
    return content.map(Bytes::lossyText).orElse("");
  }

  void write(Optional<Bytes> wanted) throws IOException, InterruptedException {
    Path parent = Objects.requireNonNull(path.getParent());
    if (wanted.isPresent()) {
      // A user who has no units yet has no folder for them.
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      disk.replace(
          path, wanted.get(), content.isEmpty() ? Access.KEEP.withMode(0644) : Access.KEEP);
      return;
    }
    try (Folder folder = DiskEntries.openFolder(parent, disk).orElse(null)) {
      if (folder != null) {
        folder.remove(String.valueOf(path.getFileName()));
        folder.sync();
      }
    }
  }
}
