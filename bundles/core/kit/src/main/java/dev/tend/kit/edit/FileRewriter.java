package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.kit.edit.FileLocation.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes any number of edits in one replacement of a file, and loses nothing that another program
 * writes meanwhile. Lines that the program appends are copied to the new file. After any other
 * write, the edits are made again in the text that the program wrote.
 */
final class FileRewriter {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MIN_ATTEMPTS = 5;

  /** Applies or reverts one resource's edit. */
  interface Revision {
    TextEdit.Result of(Bytes text) throws Failure, InterruptedException;
  }

  /**
   * One resource's part in the rewrite.
   *
   * @param ifNew the mode and owners that the file gets if it has to be made
   * @param removesIfEmpty whether the file is removed if nothing is left in it
   */
  record Request(Revision revision, Access ifNew, boolean removesIfEmpty) {}

  private final FileLocation location;
  private final List<Request> requests;
  private final Map<Request, Failure> refusals = new HashMap<>();

  private FileRewriter(FileLocation location, List<Request> requests) {
    this.location = location;
    this.requests = requests;
  }

  /**
   * Returns the failure of each request that was refused. All other requests have been carried out.
   */
  static Map<Request, Failure> run(Path path, Disk disk, List<Request> requests)
      throws IOException, InterruptedException {
    try (FileLocation location = FileLocation.of(path, disk)) {
      if (location == null) {
        throw new Failure(noFolder(path)).untouched();
      }
      try (Folder.Reservation _ = location.folder().reserve(location.name())) {
        FileRewriter rewrite = new FileRewriter(location, requests);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        for (int attempt = 1; !rewrite.attempt(); attempt++) {
          if (attempt >= MIN_ATTEMPTS && System.nanoTime() - deadline > 0) {
            throw new Failure(
                    "another program keeps writing to " + path + "; try again once it has finished")
                .untouched();
          }
        }
        return rewrite.refusals;
      }
    }
  }

  static String noFolder(Path path) {
    return "the folder of " + path + " does not exist; declare it with a file resource";
  }

  /** Returns false, having changed nothing, if another program has got in the way. */
  private boolean attempt() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (location.beingWritten().isPresent()) {
      return location.isHeldByAppenders() && appendInPlace();
    }
    Snapshot found = location.read();
    Bytes text = revise(found.text());
    if (text.equals(found.text())) {
      return true;
    }
    if (text.size() == 0 && requests.stream().anyMatch(Request::removesIfEmpty)) {
      return remove(found);
    }
    return found.status().isEmpty() ? create(text) : replace(found, text);
  }

  private Bytes revise(Bytes original) throws InterruptedException {
    refusals.clear();
    Bytes text = original;
    for (Request request : requests) {
      try {
        text = request.revision().of(text).text();
      } catch (Failure refusal) {
        refusals.put(request, refusal);
      }
    }
    return text;
  }

  /** A program that keeps the file open would go on writing to the old one after a replacement. */
  private boolean appendInPlace() throws IOException, InterruptedException {
    try (Entry file = location.folder().find(location.name()).orElse(null)) {
      if (file == null) {
        return false;
      }
      Snapshot found = FileLocation.read(file);
      Bytes added = found.appendedIn(revise(found.text())).orElse(null);
      if (added != null) {
        file.append(added);
        file.sync();
      }
      return added != null;
    }
  }

  private boolean remove(Snapshot found) throws IOException, InterruptedException {
    if (!location.isUnchangedSince(found)) {
      return false;
    }
    location.folder().remove(location.name());
    location.folder().sync();
    return true;
  }

  private boolean create(Bytes text) throws IOException, InterruptedException {
    // One edit with a secret makes the whole file private.
    Access access =
        requests.stream()
            .map(Request::ifNew)
            .reduce((one, other) -> one.mode().isPresent() ? one : other)
            .orElseThrow();
    try (Draft draft = location.folder().draftNew(location.name(), text.stream(), access)) {
      if (!draft.commitIfAbsent()) {
        return false;
      }
    }
    location.folder().sync();
    return true;
  }

  private boolean replace(Snapshot found, Bytes text) throws IOException, InterruptedException {
    // The draft would otherwise take the mode and owners of whatever has the name by now.
    try (Draft draft = location.folder().draft(location.name(), text.stream(), found.access())) {
      draft.sync();
      if (location.beingWritten().isPresent()) {
        return false;
      }
      Snapshot last = location.isUnchangedSince(found) ? found : location.read();
      Bytes added = found.appendedIn(last.text()).orElse(null);
      if (added == null || !last.access().equals(found.access())) {
        return false;
      }
      draft.append(added);
      try (Entry replaced = draft.commitAndHoldReplaced().orElse(null)) {
        if (replaced == null) {
          location.folder().sync();
        } else {
          keepLateWrites(replaced, last);
        }
      }
      return true;
    }
  }

  /** A program that opened the file just before it was replaced writes to the replaced one. */
  private void keepLateWrites(Entry replaced, Snapshot last)
      throws IOException, InterruptedException {
    try {
      Snapshot kept = carryOver(replaced, last);
      location.folder().sync();
      // A program may have looked up the old file by name, and only now have finished opening it.
      var _ = carryOver(replaced, kept);
    } catch (Failure failure) {
      // The file has been replaced, so the failure cannot promise that nothing was changed.
      throw new Failure(failure.message(), failure.detail());
    }
  }

  /**
   * Waits until the replaced file is closed, copies what was written to it, and returns its text.
   */
  private Snapshot carryOver(Entry replaced, Snapshot kept)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + TIMEOUT.toNanos();
    while (true) {
      try (Entry file = replaced.reexamine()) {
        Snapshot late = FileLocation.readText(file);
        boolean closed = location.disk().beingWritten(file).isEmpty();
        if (closed || System.nanoTime() - end > 0) {
          mergeLateWrite(kept, late);
          if (closed) {
            return late;
          }
          throw new Failure(
              "a program opened %s just before it was replaced, and still writes to the old file; restart that program"
                  .formatted(file.path()));
        }
      }
    }
  }

  private void mergeLateWrite(Snapshot kept, Snapshot late)
      throws IOException, InterruptedException {
    Bytes added = kept.appendedIn(late.text()).orElse(null);
    if (added != null && added.size() == 0) {
      return;
    }
    // A link to a private file may have been put in its place, whose text must not be copied out.
    if (!late.access().equals(kept.access())) {
      throw new Failure(
          "another program put a file with another owner or mode at %s/%s just as Tend replaced it; run that program again"
              .formatted(location.folder().path(), location.name()));
    }
    try (Entry file = location.folder().find(location.name()).orElse(null)) {
      if (added != null && file != null) {
        file.append(added);
        file.sync();
        return;
      }
    }
    Snapshot now = location.read();
    if (now.status().isPresent() && !replace(now, revise(late.text()))) {
      // The other program has written the file anew once more, which outdates its earlier text.
      var _ = attempt();
    }
  }
}
