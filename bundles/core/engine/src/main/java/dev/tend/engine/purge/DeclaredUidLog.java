package dev.tend.engine.purge;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.engine.Observer;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The UIDs that graphs have declared on this prefix, so that a later purge can tell them from
 * strays, in this process or another. Every graph adds to it, also one that purges nothing. It is
 * therefore a plain file and no table of the ledger, which would make every run load SQLite.
 *
 * <p>The format's version comes first. Each entry is a NUL, a scheme, a tab and a key, in UTF-8.
 * New UIDs are appended, and because the NUL comes first, an append that was cut short does not
 * spoil the next one.
 */
public final class DeclaredUidLog {
  /** The log may hold this many UIDs beyond twice its last size before it asks to be pruned. */
  private static final int SLACK = 1000;

  private static final String FORMAT = "format ";
  private static final String HEADER = FORMAT + 1;

  private final Path file;
  private final boolean readOnly;
  private final Observer observer;
  private final Set<Uid> uids = new HashSet<>();
  private boolean loaded;
  private int lastSize;

  /** A log that is read-only keeps its changes in memory. */
  public DeclaredUidLog(Path prefix, boolean readOnly, Observer observer) {
    file = prefix.resolve("declared");
    this.readOnly = readOnly;
    this.observer = observer;
  }

  /** Reads the file, once. Call it before any other method. */
  void load() throws Failure {
    if (!loaded && Files.exists(file)) {
      try {
        String[] parts =
            new String(Files.readAllBytes(file), StandardCharsets.UTF_8).split("\0", -1);
        if (parts.length > 1 && parts[0].startsWith(FORMAT) && !parts[0].equals(HEADER)) {
          throw new Failure(file + " was written by a newer Tend; upgrade this one");
        }
        for (String uid : parts) {
          int tab = uid.indexOf('\t');
          if (tab > 0) {
            uids.add(new Uid(uid.substring(0, tab), uid.substring(tab + 1)));
          }
        }
      } catch (IOException e) {
        throw new Failure(file + " cannot be read: " + Failure.reasonOf(e));
      }
    }
    loaded = true;
  }

  Set<Uid> all() {
    return Collections.unmodifiableSet(uids);
  }

  /** Returns whether the log has grown so much that it should be pruned. */
  boolean add(List<Uid> declared) {
    lastSize = Math.max(lastSize, declared.size());
    List<Uid> added = new ArrayList<>();
    for (Uid uid : declared) {
      if (uids.add(uid)) {
        added.add(uid);
      }
    }
    if (added.isEmpty()) {
      return false;
    }
    save(added, true);
    return uids.size() > 2 * lastSize + SLACK;
  }

  void prune(Predicate<Uid> obsolete) {
    forget(uids.stream().filter(obsolete).toList());
    lastSize = uids.size();
  }

  void forget(Collection<Uid> gone) {
    if (!gone.isEmpty()) {
      gone.forEach(uids::remove);
      save(uids, false);
    }
  }

  private void save(Collection<Uid> some, boolean append) {
    if (readOnly) {
      return;
    }
    StringBuilder text = new StringBuilder();
    for (Uid uid : some) {
      text.append('\0').append(uid.scheme()).append('\t').append(uid.key());
    }
    Path target = append ? file : file.resolveSibling("declared.new");
    try {
      if (Files.notExists(target)) {
        Files.createFile(
            target,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      try (FileOutputStream out = new FileOutputStream(target.toFile(), append)) {
        if (Files.size(target) == 0) {
          text.insert(0, HEADER);
        }
        out.write(text.toString().getBytes(StandardCharsets.UTF_8));
        // An append is not synced: if a power cut loses it, the next run of the graph repeats it.
        if (!append) {
          out.getFD().sync();
          Files.move(target, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    } catch (IOException e) {
      observer.log(Observer.Level.WARN, "", file + " cannot be written: " + Failure.reasonOf(e));
    }
  }
}
